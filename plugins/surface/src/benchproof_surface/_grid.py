"""Listing and sampling configurations, and the edges between them."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from benchproof import Space, UsageError

Configurations = NDArray[np.intp]
Values = NDArray[np.float64]

MAX_CELLS = 1 << 20


def grid_size(space: Space) -> int:
    """Count the configurations, without listing them."""
    return math.prod(space.shape)


def grid(space: Space) -> Configurations:
    """List every configuration, with the last factor changing fastest."""
    if grid_size(space) > MAX_CELLS:
        raise UsageError(
            f"A full grid holds at most {MAX_CELLS:,} configurations, not {grid_size(space):,}."
        )
    return np.indices(space.shape).reshape(len(space.shape), -1).T


def positions(space: Space, configurations: Configurations) -> NDArray[np.intp]:
    """Find configurations, given along the last axis, in the grid."""
    return np.asarray(np.ravel_multi_index(tuple(np.moveaxis(configurations, -1, 0)), space.shape))


def sample(space: Space, count: int, generator: np.random.Generator) -> Configurations:
    """Draw configurations uniformly, with replacement. A range is drawn evenly along its line."""
    if any(factor.positions for factor in space.factors):
        return levels_at(space, generator.random((count, len(space.factors))))
    return generator.integers(space.shape, size=(count, len(space.shape)), dtype=np.intp)


def levels_at(space: Space, fractions: Values) -> Configurations:
    """Turn points of the unit cube, given along the last axis, into configurations."""
    columns = []
    for factor, column in zip(space.factors, np.moveaxis(fractions, -1, 0), strict=True):
        count = len(factor.levels)
        centres = np.array(factor.positions or (np.arange(count) + 0.5) / count)
        columns.append(np.searchsorted((centres[1:] + centres[:-1]) / 2, column))
    return np.stack(columns, axis=-1)


def edges(space: Space) -> Configurations:
    """List the pairs that differ in one factor, lower level first: shape (edges, 2, factors)."""
    cells = grid(space)
    pairs = []
    for factor, low, high in _level_changes(space):
        before = cells[cells[:, factor] == low]
        after = before.copy()
        after[:, factor] = high
        pairs.append(np.stack([before, after], axis=1))
    return np.concatenate(pairs)


def sample_edges(space: Space, count: int, generator: np.random.Generator) -> Configurations:
    """Draw edges uniformly, with replacement, in the shape that `edges` gives."""
    changes = np.array(_level_changes(space))
    # A change has as many backgrounds as the other factors have configurations.
    shares = 1 / np.array(space.shape)[changes[:, 0]]
    factor, low, high = generator.choice(changes, size=count, p=shares / shares.sum()).T
    pairs = np.repeat(sample(space, count, generator)[:, None], 2, axis=1)
    pairs[np.arange(count), 0, factor] = low
    pairs[np.arange(count), 1, factor] = high
    return pairs


def _level_changes(space: Space) -> list[tuple[int, int, int]]:
    return [
        (factor, low, high)
        for factor, levels in enumerate(space.shape)
        for low, high in itertools.combinations(range(levels), 2)
    ]
