"""The fitter: it samples members, and pools their beliefs into predictions and proposals."""

import itertools
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from benchproof import Fitter, Observations, Space, Surface, UsageError
from benchproof_fitters._design import (
    Configurations,
    EffectDesign,
    Values,
)
from benchproof_fitters._kriging import MAX_OBSERVATIONS
from benchproof_fitters._mixture.cells import Cells
from benchproof_fitters._mixture.posterior import VALUES_AT_A_TIME, Posterior
from benchproof_fitters._mixture.prior import Members, Prior
from benchproof_fitters._mixture.sampler import Sampler, Swarm
from benchproof_surface import grid_size, representatives

MAX_LEVELS = 400
_COVARIANCES_HELD = 8 << 20
_LARGE_GRID_CELLS = 2048
_MEMBERS_ON_A_LARGE_GRID = 48
_MEDIAN_ITERATIONS = 12
_QUANTILE_ITERATIONS = 30
_TINY = 1e-14


class Mixture(Fitter):
    """Averages over shapes of surface, and measures what most narrows the conditional effects."""

    prior = Prior()
    evenness = 0.7
    """From 0, where a design serves the members that expect the wildest surface, to 1."""

    def __init__(self) -> None:
        self._last: tuple[Sampler, Cells, Swarm] | None = None

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        cells = Cells.pool(space, seen)
        if len(cells.means) > MAX_OBSERVATIONS or sum(space.shape) > MAX_LEVELS:
            raise UsageError(
                f"The mixture takes at most {MAX_OBSERVATIONS:,} different configurations and "
                f"{MAX_LEVELS} levels in all, not {len(cells.means):,} and {sum(space.shape)}."
            )
        sampler = Sampler(self.prior, space.shape, seed)
        training_cells = cells.subset(sampler.max_cells, seed)
        return _Belief(
            space,
            cells,
            sampler,
            training_cells,
            self._learn(sampler, training_cells),
            self.evenness,
        )

    def _learn(self, sampler: Sampler, cells: Cells) -> Swarm:
        """Go through the stages, skipping those that would repeat the last fit."""
        count, swarm = len(cells.means), self._remembered(sampler, cells) or sampler.start()
        for stage in itertools.takewhile(count.__ge__, sampler.stages()):
            if stage > swarm.cells:
                known = cells.take(slice(stage))
                swarm = sampler.advance(swarm, known)
                self._last = sampler, known, swarm
        return swarm if swarm.cells == count > 2 else sampler.advance(swarm, cells)

    def _remembered(self, sampler: Sampler, cells: Cells) -> Swarm | None:
        if self._last is None:
            return None
        last_sampler, known, swarm = self._last
        same = last_sampler == sampler and all(
            map(np.array_equal, known, cells.take(slice(swarm.cells)))
        )
        return swarm if same else None


class _Belief(Surface):
    def __init__(
        self,
        space: Space,
        cells: Cells,
        sampler: Sampler,
        training_cells: Cells,
        swarm: Swarm,
        evenness: float,
    ) -> None:
        self._space, self._cells, self._evenness = space, cells, evenness
        self._sampler, self._training_cells, self._swarm = sampler, training_cells, swarm

    def predict(self, configurations: Configurations) -> Values:
        medians = [
            _pooled_median(*beliefs) for beliefs in self._sums(configurations[:, None], np.ones(1))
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

    def propose(self, count: int, candidates: Configurations | None = None) -> Configurations:
        design = EffectDesign(
            self._space, self._cells.points, count, candidates, self._sampler.seed
        )
        if not len(design.offered):
            return design.points[:0]
        return design.choose(*self._pooled_covariance(design.points, design.offered), absolute=True)

    def _pooled_covariance(
        self, points: Configurations, offered: Configurations
    ) -> tuple[Values, Values]:
        posterior = self._posterior(self._swarm.latent, max(len(points), len(self._cells.means)))
        medians, covariances, noise = (part[:, 0] for part in posterior.moments(points[None]))
        doubt = covariances.diagonal(axis1=1, axis2=2) + (medians - np.median(medians, axis=0)) ** 2
        shares = np.maximum((doubt + noise)[:, offered].mean(axis=1), 1e-100) ** -self._evenness
        shares /= shares.sum()
        departures = medians - shares @ medians
        between = (departures.T * shares) @ departures
        return np.tensordot(shares, covariances, 1) + between, shares @ noise

    @cached_property
    def _thorough(self) -> Posterior:
        """More members than a design needs, drawn only once a prediction is asked for."""
        latent = self._sampler.wander(self._swarm, self._training_cells)
        # A large grid may have to be predicted whole.
        large = grid_size(self._space) > _LARGE_GRID_CELLS
        return self._posterior(
            _thin(latent, _MEMBERS_ON_A_LARGE_GRID) if large else latent, len(self._cells.means)
        )

    def _posterior(self, latent: Values, points: int) -> Posterior:
        chosen = _thin(latent, max(3, _COVARIANCES_HELD // points**2))
        shape = self._space.shape
        return Posterior(Members(self._sampler.prior, shape, chosen), shape, self._cells)

    def _sums(self, contrasts: Configurations, weights: Values) -> Iterator[tuple[Values, Values]]:
        """Yield each member's mean and variance of the weighted sums, a block of them at a time."""
        posterior, terms = self._thorough, len(weights)
        size = len(contrasts) * terms * max(terms, len(self._cells.means)) * posterior.count
        for block in np.array_split(
            contrasts, max(1, min(len(contrasts), size // VALUES_AT_A_TIME))
        ):
            medians, covariances, _ = posterior.moments(representatives(self._space, block))
            yield medians @ weights, np.maximum(covariances @ weights @ weights, 0) + _TINY


def _thin(latent: Values, count: int) -> Values:
    rows = np.linspace(0, len(latent) - 1, min(count, len(latent)))
    return latent.take(rows.round().astype(int), axis=0)


def _pooled_median(means: Values, variances: Values) -> Values:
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
