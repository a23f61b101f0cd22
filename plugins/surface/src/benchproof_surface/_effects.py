"""The effects that a complete table holds."""

import itertools

import numpy as np

from benchproof import Space
from benchproof_surface._grid import Values


def conditional_effects(
    space: Space, table: Values, factor: int, low: int = 0, high: int = 1
) -> Values:
    """Return what moving a factor from `low` to `high` does, with an axis for each other factor."""
    cube = table.reshape(space.shape)
    return np.asarray(cube.take(high, axis=factor) - cube.take(low, axis=factor))


def reversing_factors(space: Space, table: Values, threshold: float) -> list[int]:
    """List the factors of which one change both helps and hurts by more than the threshold."""
    reversing = []
    for factor, levels in enumerate(space.shape):
        for low, high in itertools.combinations(range(levels), 2):
            effects = conditional_effects(space, table, factor, low, high)
            if effects.max() > threshold and effects.min() < -threshold:
                reversing.append(factor)
                break
    return reversing
