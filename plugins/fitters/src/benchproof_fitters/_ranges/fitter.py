"""The fitter: it samples shapes, and answers every question from surfaces drawn under them."""

from functools import cached_property

import numpy as np

from benchproof import Fitter, Observations, Space, Surface, UsageError
from benchproof_fitters._design import (
    Configurations,
    Values,
    distinct_rows,
    most_informative,
    open_candidates,
)
from benchproof_fitters._kriging import MAX_OBSERVATIONS
from benchproof_fitters._ranges.features import Features, Layout
from benchproof_fitters._ranges.sampler import sample_shapes
from benchproof_fitters._ranges.shape import Prior
from benchproof_fitters._ranges.solution import Data, Solution
from benchproof_surface import representatives, sample

_SHAPES = 16
_DRAWS = 32
_BLOCK = 128
_MOST_BLOCKS = 4
_EVALUATIONS = 800
_EVALUATIONS_PER_CELL = 16
_FEWEST_TO_LEARN_FROM = 3
_POINTS_AT_A_TIME = 8192
_CANDIDATES = _TARGETS = 256


class RangeGP(Fitter):
    """Learns where along each range the outcome changes, and where it saturates."""

    takes_ranges = True

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        return _Process(space, seen, seed)


class _Process(Surface):
    def __init__(self, space: Space, seen: Observations, seed: int) -> None:
        self._space, self._seed, self._layout = space, seed, Layout(space)
        classes = representatives(space, seen.configurations)
        firsts, cells = distinct_rows(classes)
        if len(firsts) > MAX_OBSERVATIONS:
            raise UsageError(
                f"The fitter gp-range takes at most {MAX_OBSERVATIONS:,} different "
                f"configurations, not {len(firsts):,}."
            )
        self._points, self._counts = classes[firsts], np.bincount(cells)
        means = np.bincount(cells, seen.values - seen.values[0]) / self._counts + seen.values[0]
        self._floor, self._span = float(means.min()), float(np.ptp(means))
        # Rounded, as sampling would magnify the last digits in which other units differ.
        self._outcomes = ((means - self._floor) / (self._span or 1)).round(9)

    def _data(self, rows: Configurations) -> Data:
        # Half of what a shape leaves unexplained is taken to belong to the configuration.
        noisiness = (1 + 1 / self._counts[rows]) / 2
        return Data(self._layout.features(self._points[rows]), self._outcomes[rows], noisiness)

    @cached_property
    def _solutions(self) -> list[Solution]:
        prior, generator = Prior(self._layout), np.random.default_rng([self._seed, 0])
        rows = generator.permutation(len(self._points))
        learned = rows[: _MOST_BLOCKS * _BLOCK]
        blocks = [self._data(each) for each in np.array_split(learned, -(-len(learned) // _BLOCK))]
        if self._span and len(rows) >= _FEWEST_TO_LEARN_FROM:
            # Few observations leave the prior nearly as it is, and many make each step dear.
            evaluations = min(_EVALUATIONS_PER_CELL * (len(rows) + 10), _EVALUATIONS // len(blocks))
            shapes = sample_shapes(prior, blocks, _SHAPES, evaluations, generator)
        else:
            shapes = [prior.shape(np.zeros(prior.size))]
        everything = self._data(rows)
        return [Solution(shape, everything) for shape in shapes]

    def _draw(
        self, number: int, points: Configurations, count: int, precision: type = np.float64
    ) -> tuple[Values, Values]:
        """Evaluate the surfaces of this number, which are the same whatever the points."""
        solution, parts = self._solutions[number % len(self._solutions)], []
        for block in np.array_split(points, len(points) // _POINTS_AT_A_TIME + 1):
            features = Features(*(each.astype(precision) for each in self._layout.features(block)))
            generator = np.random.default_rng([self._seed, 1, number])
            parts.append(solution.draws(features, count, generator))
        expected, deviations = self._span * np.concatenate(parts, axis=2, dtype=float)
        return self._floor + expected, deviations

    def _pooled(self, points: Configurations) -> tuple[Values, Values]:
        draws = [self._draw(number, points, _DRAWS) for number in range(_SHAPES)]
        expected, deviations = np.concatenate(draws, axis=1)
        return expected, deviations

    def draws(self, groups: Configurations, count: int) -> tuple[Values, Values]:
        # Single precision is several times faster, and its errors are far below any doubt.
        draws = [self._draw(*numbered, count, np.float32) for numbered in enumerate(groups)]
        expected, deviations = np.stack(draws, axis=1)
        return expected, deviations

    def predict(self, configurations: Configurations) -> Values:
        total = sum(self._draw(n, configurations, _DRAWS)[0].mean(axis=0) for n in range(_SHAPES))
        return np.asarray(total / _SHAPES)

    def interval(
        self, contrasts: Configurations, weights: Values, level: float
    ) -> tuple[Values, Values] | None:
        if not self._span:
            return None
        bounds, tails = [], [(1 - level) / 2, (1 + level) / 2]
        blocks = min(len(contrasts), len(contrasts) * len(weights) // _POINTS_AT_A_TIME) + 1
        for block in np.array_split(contrasts, blocks):
            expected, _ = self._pooled(block.reshape(-1, block.shape[-1]))
            sums = expected.reshape(len(expected), *block.shape[:2]) @ weights
            bounds.append(np.quantile(sums, tails, axis=0))
        low, high = np.hstack(bounds)
        return low, high

    def propose(self, count: int, candidates: Configurations | None = None) -> Configurations:
        """Choose what removes the most doubt from the whole surface."""
        space, generator = self._space, np.random.default_rng([self._seed, 2, len(self._points)])
        offered = open_candidates(space, self._points, candidates, count, generator, _CANDIDATES)
        if not len(offered) or not self._span:
            return offered[:count]
        expected, deviations = self._pooled(
            np.vstack([offered, sample(space, _TARGETS, generator)])
        )
        doubt = (expected - expected.mean(axis=0)) / self._span
        covariances = doubt.T @ doubt[:, : len(offered)] / len(doubt)
        noise = np.square(deviations[:, : len(offered)] / self._span).mean(axis=0)
        among = covariances[: len(offered)] + np.diag(noise)
        return offered[most_informative(covariances[len(offered) :], among, count)]
