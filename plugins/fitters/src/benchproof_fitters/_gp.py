"""The paper's Gaussian process on Hamming distance, with its two designs."""

from functools import partial

import numpy as np

from benchproof import Fitter, Observations, Space, Surface
from benchproof_fitters._design import (
    FULL_GRID_CELLS,
    Configurations,
    Values,
    first_best,
    most_informative,
    open_candidates,
    target_edges,
)
from benchproof_fitters._kriging import Kriging
from benchproof_surface import grid, grid_size, representatives, sample

# Largest first, because a tie goes to the longer scale and then to the larger nugget.
_LENGTH_SCALES = (8.0, 4.0, 2.0, 1.0, 0.5, 0.25)
_NUGGETS = (0.3, 0.03, 1e-3, 1e-6)
_POINTS_AT_A_TIME = 256


class GridVarianceGP(Fitter):
    """Measures what removes the most variance from the outcomes of all configurations."""

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        return _Process(space, seen, seed, aim_at_effects=False)


class EffectVarianceGP(Fitter):
    """Measures what removes the most variance from all conditional effects."""

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        return _Process(space, seen, seed, aim_at_effects=True)


class _Process(Surface):
    def __init__(
        self, space: Space, seen: Observations, seed: int, *, aim_at_effects: bool
    ) -> None:
        self._space = space
        self._seen = seen.configurations.copy()
        self._seed = seed
        self._aim_at_effects = aim_at_effects
        krigings = [Kriging(partial(_kernel, space, scale), seen) for scale in _LENGTH_SCALES]
        choices = [(kriging, nugget) for kriging in krigings for nugget in _NUGGETS]
        losses = np.array([kriging.leave_one_out_loss(nugget) for kriging, nugget in choices])
        self._kriging, self._nugget = choices[first_best(-losses)]

    def predict(self, configurations: Configurations) -> Values:
        return self._kriging.mean(configurations, self._nugget)

    def interval(
        self, contrasts: Configurations, weights: Values, level: float
    ) -> tuple[Values, Values] | None:
        from scipy.special import stdtrit

        if len(self._seen) < 2:
            return None
        sums, terms, factors = contrasts.shape
        means = self.predict(contrasts.reshape(-1, factors)).reshape(sums, terms) @ weights
        parts = np.array_split(contrasts, sums * terms // _POINTS_AT_A_TIME + 1)
        variances = np.concatenate([self._variances(part, weights) for part in parts])
        # The kernel has unit amplitude, so the outcome's scale comes from the observations.
        deviations = np.sqrt(np.maximum(variances * self._kriging.amplitude(self._nugget), 0))
        margins = stdtrit(len(self._seen) - 1, (1 + level) / 2) * deviations
        return means - margins, means + margins

    def propose(self, count: int, candidates: Configurations | None = None) -> Configurations:
        space, generator = self._space, np.random.default_rng([self._seed, len(self._seen)])
        candidates = open_candidates(space, self._seen, candidates, count, generator)
        with_candidates = partial(self._kriging.covariance, right=candidates, nugget=self._nugget)
        if self._aim_at_effects:
            pairs = target_edges(space, generator)
            with_targets = with_candidates(pairs[:, 1]) - with_candidates(pairs[:, 0])
        elif grid_size(space) <= FULL_GRID_CELLS:
            with_targets = with_candidates(grid(space))
        else:
            with_targets = with_candidates(sample(space, FULL_GRID_CELLS, generator))
        among = with_candidates(candidates) + self._nugget * np.eye(len(candidates))
        return candidates[most_informative(with_targets, among, count)]

    def _variances(self, contrasts: Configurations, weights: Values) -> Values:
        sums, terms, factors = contrasts.shape
        points = contrasts.reshape(-1, factors)
        covariance = self._kriging.covariance(points, points, self._nugget)
        blocks = covariance.reshape(sums, terms, sums, terms)
        variances: Values = np.einsum("sasb,a,b->s", blocks, weights, weights)
        return variances


def _kernel(space: Space, scale: float, left: Configurations, right: Configurations) -> Values:
    agreements = _one_hot(space, left) @ _one_hot(space, right).T
    similarity: Values = np.exp((agreements - len(space.factors)) / scale)
    return similarity


def _one_hot(space: Space, configurations: Configurations) -> Values:
    offsets = np.cumsum([0, *space.shape])
    encoded = np.zeros((len(configurations), offsets[-1]))
    np.put_along_axis(encoded, representatives(space, configurations) + offsets[:-1], 1.0, axis=1)
    return encoded
