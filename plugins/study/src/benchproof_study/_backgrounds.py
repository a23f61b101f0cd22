"""The settings of the other factors over which an effect is averaged."""

import numpy as np

from benchproof_study._cells import keys
from benchproof_study._model import Model
from benchproof_study._results import Configurations, Results
from benchproof_surface import grid, grid_size, representatives, sample

_MOST_PREDICTIONS = 5000
_PREDICTIONS_TIMES_CELLS = 1_200_000
_FEWEST_SAMPLED = 32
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
        if self.sampled:
            count = max(_FEWEST_SAMPLED, affordable // (sum(space.shape) - len(space.shape) + 1))
            drawn = sample(space, 20 * count, np.random.default_rng(seed))
            self.points = self._permitted(drawn[:, None])[:count, 0]
        else:
            self.points = grid(space)

    def permitted_points(self) -> Configurations:
        return self._permitted(self.points[:, None])[:, 0]

    def of_change(self, factor: int, level: int) -> Configurations:
        """Return pairs from the first level to this one, where the factor can have an effect."""
        points = self.points if self.sampled else self.points[self.points[:, factor] == 0]
        pairs = self._permitted(with_levels(points[:, None], factor, 0, level))
        classes = keys(representatives(self._space, pairs))
        active: Configurations = pairs[classes[:, 0] != classes[:, 1]]
        return active

    def of_two_changes(self, pairs: Configurations, factor: int, level: int) -> Configurations:
        """Return each pair with a second factor at its first level, and then at this one."""
        pairs = pairs if self.sampled else pairs[pairs[:, 0, factor] == 0]
        return self._permitted(with_levels(pairs, factor, 0, level))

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
