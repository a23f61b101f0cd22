"""Surfaces that the runs leave possible, each followed along one factor at a time.

Shares of variance, curves and the spread of an effect are no sums of outcomes, so their intervals
come from working them out on many such surfaces.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchproof_study._analysis.backgrounds import with_levels
from benchproof_study._analysis.findings import LEVEL
from benchproof_study._analysis.model import Model
from benchproof_study._analysis.ranges import stops
from benchproof_study._reading.results import Configurations, Results, Values
from benchproof_surface import grid, grid_size, inert, levels_at

_GROUPS = _DRAWS = 16
_MOST_LISTED = 2048
_FEWEST_BACKGROUNDS, _MOST_BACKGROUNDS = 16, 256
_POINTS_TIMES_CELLS = 12_000_000
_CELLS_AT_LEAST = 400
_VALUES_OF_A_MEASURED_GRID = 1 << 22
_FEWEST_MEASURED_DRAWS = 20
_UNEVEN_BY_CHANCE = 0.7
_CROWDED = 0.1
# No model is exactly right, least of all far from its runs. These make intervals cover as often
# as they should on the development problems of benchmarks/study_tuning.py.
_WIDENING, _WIDENING_BY_CROWDING = 1.1, 1.7


class Slice(NamedTuple):
    """One factor's stops in many backgrounds. Groups of draws have backgrounds of their own."""

    levels: Configurations
    backgrounds: Configurations
    """(groups, backgrounds, factors)"""
    weights: Values
    """(groups, backgrounds, stops), and 0 where a configuration is forbidden."""
    active: NDArray[np.bool_]
    """(groups, backgrounds): where the factor is not inert."""
    values: Values
    """(groups, draws, backgrounds, stops)"""
    widening: float
    """By how much an interval must be wider than the draws say."""


class Slices:
    """With `all_run`, the draws are the measured grid with fresh noise, and the first has none."""

    def __init__(self, results: Results, model: Model, seed: int, *, all_run: bool) -> None:
        self._space, self._allowed, self._model = results.space, results.allowed, model
        self._generator, self.all_run = np.random.default_rng([seed, 1]), all_run
        self._stops = [stops(factor) for factor in self._space.factors]
        self._listed = all_run or (not model.ranged and grid_size(self._space) <= _MOST_LISTED)
        crowding = 0.0 if all_run else _crowding(model)
        self.crowded = crowding > _CROWDED
        """Whether the runs cover the space unevenly, as an optimiser's do."""
        self._widening = _WIDENING + _WIDENING_BY_CROWDING * crowding
        self.unexplained: Values | float = 0.0
        """The variance of runs about each surface: (groups, draws)."""
        if all_run:
            self._values = self._measured(grid(self._space))
        elif self._listed:
            points = grid(self._space)
            self._values = self._drawn(np.broadcast_to(points, (_GROUPS, *points.shape)))
        else:
            self._backgrounds = self._sample()
            slices = [self._points(self._backgrounds, n) for n in range(len(self._stops))]
            flat = [each.reshape(_GROUPS, -1, each.shape[-1]) for each in slices]
            self._starts = np.cumsum([0, *(each.shape[1] for each in flat)])
            self._values = self._drawn(np.concatenate(flat, axis=1))

    def along(self, factor: int) -> Slice:
        (levels, shares), by_draw = self._stops[factor], self._values.shape[:2]
        if self._listed:
            points = grid(self._space)
            points = points[points[:, factor] == 0]
            backgrounds = np.broadcast_to(points, (by_draw[0], *points.shape))
            values = np.moveaxis(self._values.reshape(*by_draw, *self._space.shape), 2 + factor, -1)
        else:
            backgrounds = self._backgrounds
            values = self._values[..., self._starts[factor] : self._starts[factor + 1]]
        weights = np.broadcast_to(shares, (*backgrounds.shape[:2], len(levels)))
        if self._allowed:
            rows = self._points(backgrounds, factor).reshape(-1, len(self._stops))
            weights = weights * self._allowed(rows).reshape(weights.shape)
        active = ~inert(self._space, backgrounds)[..., factor]
        values = values.reshape(*by_draw, -1, len(levels))
        return Slice(levels, backgrounds, weights, active, values, self._widening)

    def _points(self, backgrounds: Configurations, factor: int) -> Configurations:
        rows = backgrounds.reshape(-1, 1, backgrounds.shape[-1])
        points = with_levels(rows, factor, *self._stops[factor][0])
        return points.reshape(*backgrounds.shape[:2], *points.shape[1:])

    def _sample(self) -> Configurations:
        from scipy.stats import qmc

        cells = _CELLS_AT_LEAST + (0 if self._model.approximate else len(self._model.cells))
        affordable = _POINTS_TIMES_CELLS / cells / sum(len(levels) for levels, _ in self._stops)
        power = int(np.log2(np.clip(affordable, _FEWEST_BACKGROUNDS, _MOST_BACKGROUNDS)))
        # Each run of 2**power points covers the space evenly, and all together do so more finely.
        sobol = qmc.Sobol(len(self._stops), seed=self._generator).random(_GROUPS << power)
        return levels_at(self._space, sobol.reshape(_GROUPS, 1 << power, -1))

    def _drawn(self, points: Configurations) -> Values:
        expected, deviations = self._model.draws(points, _DRAWS)
        if not self._listed or self._model.trust.noise != 0:
            self.unexplained = np.square(deviations).mean(axis=2)
            return expected
        # With no noise, what was run is known, and what the model cannot explain is real.
        cells = self._model.cells.find(points[0])
        drawn = expected + deviations * self._generator.standard_normal(expected.shape)
        return np.where(cells >= 0, self._model.cells.means[cells], drawn)

    def _measured(self, points: Configurations) -> Values:
        cells, noise = self._model.cells, self._model.trust.noise
        affordable = _VALUES_OF_A_MEASURED_GRID // len(points)
        count = np.clip(affordable, _FEWEST_MEASURED_DRAWS, _GROUPS * _DRAWS) if noise else 0
        if cells.by_fold is not None:
            folds = cells.by_fold.shape[1]
            freedom, normal = folds - 1, self._generator.standard_normal((count, folds))
            errors = normal @ cells.by_fold.T / np.sqrt(folds * freedom)
        else:
            freedom = cells.spare_runs or max(1, self._model.trust.held_out - 1)
            normal = self._generator.standard_normal((count, len(cells)))
            errors = normal * (noise or 0) / np.sqrt(cells.counts)
        errors *= np.sqrt(freedom / self._generator.chisquare(freedom, (count, 1)))
        drawn: Values = cells.means + np.vstack([np.zeros(len(cells)), errors])
        return drawn[None, :, cells.find(points)]


def average(values: Values, weights: Values | NDArray[np.bool_]) -> Values:
    """Average over backgrounds, and return a row for each draw of a group that has any weight.

    The shapes are (groups, draws, backgrounds, ...) and (groups, backgrounds).
    """
    totals = weights.sum(axis=1)
    shares = weights[totals > 0] / totals[totals > 0, None]
    means: Values = np.einsum("gdb...,gb->gd...", values[totals > 0], shares)
    return means.reshape(-1, *means.shape[2:])


def bounds(draws: Values, widening: float = 1.0) -> Values:
    """Return the ends of the central interval over the first axis, widened about the median."""
    low, median, high = np.quantile(draws, [(1 - LEVEL) / 2, 0.5, (1 + LEVEL) / 2], axis=0)
    return np.asarray(median + widening * np.stack([low - median, high - median]))


def _crowding(model: Model) -> float:
    """Average how far each factor's runs are from even, beyond what chance would give."""
    points, excesses = model.cells.points, []
    for factor, levels, idle in zip(
        model.space.factors, points.T, inert(model.space, points).T, strict=True
    ):
        if count := int((~idle).sum()):
            seen = np.bincount(levels[~idle], minlength=len(factor.levels)).cumsum()[:-1] / count
            middles = np.array(
                factor.positions or (np.arange(len(seen) + 1) + 0.5) / (len(seen) + 1)
            )
            even = (middles[1:] + middles[:-1]) / 2
            excesses.append(np.abs(seen - even).max() - _UNEVEN_BY_CHANCE / np.sqrt(count))
    return max(0.0, float(np.mean(excesses)))
