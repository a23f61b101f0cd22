"""Observations with their replicates pooled."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from benchproof import Observations, Space, UsageError
from benchproof_fitters._design import Configurations, Values, distinct_rows
from benchproof_fitters._kriging import MAX_OBSERVATIONS
from benchproof_surface import representatives

MAX_LEVELS = 400
_LIKE_THE_REST = 0.25


class Cells(NamedTuple):
    """One row for each observed class, in the order in which they were first seen."""

    points: Configurations
    means: Values
    counts: Values
    scatter: Values
    """The sum of squares about the mean."""

    @classmethod
    def pool(cls, space: Space, seen: Observations) -> Self:
        classes = representatives(space, seen.configurations)
        firsts, cell = distinct_rows(classes)
        if len(firsts) > MAX_OBSERVATIONS or sum(space.shape) > MAX_LEVELS:
            raise UsageError(
                f"The mixture takes at most {MAX_OBSERVATIONS:,} different configurations and "
                f"{MAX_LEVELS} levels in all, not {len(firsts):,} and {sum(space.shape)}."
            )
        counts = np.bincount(cell).astype(float)
        # About the first value, so that equal replicates have exactly no scatter.
        offsets = seen.values - seen.values[firsts][cell]
        shifts = np.bincount(cell, offsets) / counts
        scatter = np.bincount(cell, np.square(offsets - shifts[cell])).astype(float)
        return cls(classes[firsts], seen.values[firsts] + shifts, counts, scatter)

    def take(self, rows: slice | NDArray[np.intp]) -> Self:
        return type(self)(
            self.points[rows], self.means[rows], self.counts[rows], self.scatter[rows]
        )

    def subset(self, count: int, seed: int) -> Self:
        """Keep the first cells, so that a later fit can go on, unless they look sorted."""
        if len(self.means) <= count:
            return self
        drift = np.abs(self.points[:count].mean(axis=0) - self.points.mean(axis=0))
        if (drift <= _LIKE_THE_REST * self.points.std(axis=0)).all():
            return self.take(slice(count))
        return self.take(np.random.default_rng(seed).permutation(len(self.means))[:count])

    @property
    def floor(self) -> float:
        return float(self.means.min())

    @property
    def span(self) -> float:
        """The unit of the outcome inside the model. It is 0 if all observations are equal."""
        return max(
            float(np.ptp(self.means)), float(np.sqrt(self.scatter.sum() / self.counts.sum()))
        )
