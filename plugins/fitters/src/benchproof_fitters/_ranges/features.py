"""What the kernel needs to know of a configuration: a few numbers for each factor's level."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from benchproof import Factor, Space
from benchproof_fitters._design import Configurations, Values
from benchproof_surface import inert

_STRETCHES = 6
_WAVES = 6
_WAVE_DECAY = 1.5


class Features(NamedTuple):
    """Each has a row for each configuration, or for each level of one factor."""

    steps: Values
    """Weighted, these add up to the coordinates in which distance is measured."""
    waves: Values
    """The terms of what each factor does alone."""


class Layout:
    """The features of a space, and which factor each of their columns belongs to."""

    def __init__(self, space: Space) -> None:
        self._space, self.factors = space, len(space.factors)
        self._tables, axes = zip(*map(_describe, space.factors), strict=True)
        self.axes: Values = block_diag(*axes)
        """A 1 where a step runs along a coordinate."""
        self.step_owners, self.wave_owners = (
            np.repeat(np.arange(self.factors), [table.shape[1] for table in tables])
            for tables in zip(*self._tables, strict=True)
        )

    def features(self, configurations: Configurations) -> Features:
        rows = np.where(inert(self._space, configurations), -1, configurations).T
        return Features(
            *(
                np.hstack([table[levels] for table, levels in zip(tables, rows, strict=True)])
                for tables in zip(*self._tables, strict=True)
            )
        )


def _describe(factor: Factor) -> tuple[Features, Values]:
    """Return a row for each level, and a last one for the factor while it is inert."""
    count, positions = len(factor.levels), _positions(factor)
    if positions is None:
        indicators = np.vstack([np.eye(count), np.full(count, 1 / count)]) - 1 / count
        return Features(indicators / np.sqrt(2), indicators), np.eye(count)
    stretches = min(_STRETCHES, count - 1)
    steps = (np.append(positions, 0.5)[:, None] * stretches - np.arange(stretches)).clip(0, 1)
    frequencies = np.arange(1, min(_WAVES, count - 1) + 1)
    waves = np.cos(np.pi * positions[:, None] * frequencies)
    waves = np.vstack([waves, np.zeros(len(frequencies))])
    # A straight line is the commonest shape, and cosines are flat at both ends.
    waves[:-1, 0] = 2.4 * (0.5 - positions)
    waves /= frequencies**_WAVE_DECAY
    return Features(2 * (steps - 0.5) / stretches, waves), np.ones((stretches, 1))


def _positions(factor: Factor) -> Values | None:
    """Place a range's levels, and also those that are all numbers, evenly and by size."""
    if factor.positions:
        return np.array(factor.positions)
    try:
        ranks = np.argsort(np.argsort([float(level) for level in factor.levels]))
    except ValueError:
        return None
    return ranks / (len(ranks) - 1) if len(ranks) > 2 else None
