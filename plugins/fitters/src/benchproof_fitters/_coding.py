"""Levels as numbers: Helmert contrasts of unit variance, which are -1 and +1 for two levels."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from benchproof_fitters._design import Configurations, Values


def encode(shape: tuple[int, ...], configurations: Configurations) -> Values:
    """Return a column for each level of each factor but its first."""
    columns = owners(shape)
    codes: Values = _by_level(shape)[configurations[..., columns], np.arange(len(columns))]
    return codes


@lru_cache(maxsize=16)
def owners(shape: tuple[int, ...]) -> NDArray[np.intp]:
    """Return the factor of each column."""
    return np.repeat(np.arange(len(shape)), np.array(shape) - 1)


@lru_cache(maxsize=16)
def _by_level(shape: tuple[int, ...]) -> Values:
    steps = np.concatenate([np.arange(1, levels) for levels in shape])
    rows = np.arange(max(shape))[:, None]
    contrasts = np.where(rows == steps, steps, -1.0 * (rows < steps))
    codes: Values = contrasts * np.sqrt(np.array(shape)[owners(shape)] / (steps * (steps + 1)))
    return codes
