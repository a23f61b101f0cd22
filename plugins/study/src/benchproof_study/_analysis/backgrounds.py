"""The settings of the other factors over which an effect is averaged."""

import math

import numpy as np

from benchproof_study._analysis.cells import keys
from benchproof_study._analysis.model import Model
from benchproof_study._analysis.regression import main_terms
from benchproof_study._reading.results import Configurations, Results, Values
from benchproof_surface import grid, grid_size, representatives, sample

_MOST_PREDICTIONS = 5000
_PREDICTIONS_TIMES_CELLS = 1_200_000
_FEWEST_SAMPLED = 36
_COMMON_MULTIPLE_OF_LEVELS = 12
_MOST_LISTED = 1 << 20


class Backgrounds:
    """All of them where that is cheap, and otherwise one sample that every effect shares."""

    def __init__(self, results: Results, model: Model, seed: int) -> None:
        self._space, self._allowed = results.space, results.allowed
        space, size, cells = results.space, grid_size(results.space), len(model.cells)
        affordable = min(_MOST_PREDICTIONS, _PREDICTIONS_TIMES_CELLS // cells)
        if model.approximate:
            affordable = 20 * _MOST_PREDICTIONS
        self.sampled = size > min(_MOST_LISTED, cells + affordable)
        if not self.sampled:
            self.points = grid(space)
            return
        generator = np.random.default_rng(seed)
        count = max(_FEWEST_SAMPLED, affordable // (sum(space.shape) - len(space.shape) + 1))
        if results.allowed is None:
            # With each level equally often, interactions of two factors cancel from an average.
            rows = np.arange(count - count % _COMMON_MULTIPLE_OF_LEVELS)
            columns = [generator.permutation(rows % levels) for levels in space.shape]
            self.points = np.column_stack(columns)
        else:
            self.points = self._permitted(sample(space, 20 * count, generator)[:, None])[:count, 0]

    def sampling_error(self, groups: Configurations, sums: Values) -> float:
        """Return the standard error of the mean of sums, over some of the backgrounds."""
        if not self.sampled:
            return 0.0
        balanced = self._allowed is None and len(groups) == len(self.points)
        if not balanced or len(sums) < 2 * sum(self._space.shape) or self._space.rules:
            return float(sums.std()) / math.sqrt(len(sums))
        terms = main_terms(self._space, groups[:, 0])
        slopes, _, rank, _ = np.linalg.lstsq(terms, sums)
        return math.sqrt(np.square(sums - terms @ slopes).sum() / (len(sums) - rank) / len(sums))

    def permitted_points(self) -> Configurations:
        return self._permitted(self.points[:, None])[:, 0]

    def of_change(self, factor: int, old: int, new: int) -> Configurations:
        """Return pairs from one level to another, where the factor can have an effect."""
        points = self.points if self.sampled else self.points[self.points[:, factor] == 0]
        pairs = self._permitted(with_levels(points[:, None], factor, old, new))
        classes = keys(representatives(self._space, pairs))
        active: Configurations = pairs[classes[:, 0] != classes[:, 1]]
        return active

    def of_two_changes(
        self, pairs: Configurations, factor: int, old: int, new: int
    ) -> Configurations:
        """Return each pair with a second factor at one level, and then at another."""
        pairs = pairs if self.sampled else pairs[pairs[:, 0, factor] == 0]
        return self._permitted(with_levels(pairs, factor, old, new))

    def _permitted(self, groups: Configurations) -> Configurations:
        if self._allowed is None:
            return groups
        allowed = self._allowed(groups.reshape(-1, groups.shape[-1])).reshape(groups.shape[:2])
        permitted: Configurations = groups[allowed.all(axis=1)]
        return permitted


def with_levels(groups: Configurations, factor: int, *levels: int) -> Configurations:
    """Repeat each group once for each level of a factor."""
    repeated = np.tile(groups, (1, len(levels), 1))
    repeated[:, :, factor] = np.repeat(levels, groups.shape[1])
    return repeated
