"""Members pooled into predictions and intervals."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from benchproof import Space, Surface
from benchproof_fitters._design import Configurations, Values
from benchproof_fitters._mixture.cells import Cells
from benchproof_fitters._mixture.posterior import VALUES_AT_A_TIME, Posterior
from benchproof_fitters._mixture.sampler import Learner, Sampler, Swarm
from benchproof_surface import grid_size, representatives

LARGE_GRID_CELLS = 2048
_COVARIANCES_HELD = 8 << 20
_MEMBERS_ON_A_LARGE_GRID = 48
_MEDIAN_ITERATIONS = 12
_QUANTILE_ITERATIONS = 30
_TINY = 1e-14


class Belief(Surface):
    def __init__(self, space: Space, cells: Cells, sampler: Sampler, learner: Learner) -> None:
        self._space, self._cells, self._sampler = space, cells, sampler
        self._training_cells = cells.subset(sampler.max_cells, sampler.seed)
        self._staged = learner.to_last_stage(sampler, self._training_cells)

    def predict(self, configurations: Configurations) -> Values:
        medians = [
            pooled_median(*beliefs) for beliefs in self._sums(configurations[:, None], np.ones(1))
        ]
        return self._cells.floor + self._cells.span * np.concatenate(medians)

    def interval(
        self, contrasts: Configurations, weights: Values, level: float
    ) -> tuple[Values, Values] | None:
        if not self._cells.span:
            return None
        bounds = [
            _pooled_bounds(*beliefs, level, self._thorough.freedom)
            for beliefs in self._sums(contrasts, weights)
        ]
        low, high = self._cells.floor * weights.sum() + self._cells.span * np.hstack(bounds)
        return low, high

    @cached_property
    def _swarm(self) -> Swarm:
        """The members, once they have also met the cells past the last stage."""
        staged, cells = self._staged, self._training_cells
        return (
            staged if staged.cells == len(cells.means) > 2 else self._sampler.advance(staged, cells)
        )

    @cached_property
    def _visited(self) -> Values:
        """More members than a design needs, drawn only once a prediction is asked for."""
        return self._sampler.wander(self._swarm, self._training_cells)

    @cached_property
    def _thorough(self) -> Posterior:
        latent = self._visited
        # A large grid may have to be predicted whole.
        large = grid_size(self._space) > LARGE_GRID_CELLS
        return self._posterior(
            thin(latent, _MEMBERS_ON_A_LARGE_GRID) if large else latent, len(self._cells.means)
        )

    def _posterior(self, latent: Values, points: int) -> Posterior:
        chosen = thin(latent, max(3, _COVARIANCES_HELD // points**2))
        return Posterior(self._sampler.kernel(chosen), self._cells)

    def _sums(self, contrasts: Configurations, weights: Values) -> Iterator[tuple[Values, Values]]:
        """Yield each member's mean and variance of the weighted sums, a block of them at a time."""
        posterior, terms = self._thorough, len(weights)
        size = len(contrasts) * terms * max(terms, len(self._cells.means)) * posterior.count
        for block in np.array_split(
            contrasts, max(1, min(len(contrasts), size // VALUES_AT_A_TIME))
        ):
            medians, covariances, _ = posterior.moments(representatives(self._space, block))
            yield medians @ weights, np.maximum(covariances @ weights @ weights, 0) + _TINY


def thin(latent: Values, count: int) -> Values:
    rows = np.linspace(0, len(latent) - 1, min(count, len(latent)))
    return latent.take(rows.round().astype(int), axis=0)


def pooled_median(means: Values, variances: Values) -> Values:
    """Minimise the expected absolute error, by Weiszfeld's iteration on a smooth form of it."""
    estimate: Values = np.median(means, axis=0)
    for _ in range(_MEDIAN_ITERATIONS):
        pulls = 1 / np.sqrt(np.square(means - estimate) + 1.5 * variances)
        estimate = (pulls * means).sum(axis=0) / pulls.sum(axis=0)
    return estimate


def _pooled_bounds(means: Values, variances: Values, level: float, freedom: float) -> Values:
    """Find the mixture's central interval by bisection: shape (2, sums)."""
    from scipy.special import ndtr, ndtri, stdtrit

    tails = np.array([[(1 - level) / 2], [(1 + level) / 2]])
    # Each member is Student's t. A normal with the same interval is many times cheaper.
    margins = stdtrit(freedom, tails[1]) * np.sqrt(variances)
    deviations = margins / ndtri(tails[1])
    low, high = (means - margins).min(axis=0), (means + margins).max(axis=0)
    for _ in range(_QUANTILE_ITERATIONS):
        middle = (low + high) / 2
        below = ndtr((middle[..., None, :] - means) / deviations).mean(axis=-2) < tails
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    return np.stack([low[0], high[1]])
