"""Least squares on main effects and pairs, for more configurations than a fitter takes."""

import numpy as np
from scipy.special import ndtri

from benchproof import Fitter, Observations, Space, Surface
from benchproof_study._reading.results import Configurations, Values
from benchproof_surface import representatives, sample, unobserved

_MAX_PAIR_TERMS = 1000
_VALUES_AT_A_TIME = 4 << 20
_PENALTY = 1e-6
_CANDIDATES = 1024


def main_terms(space: Space, configurations: Configurations) -> Values:
    """Return a constant, and an indicator for each level but each factor's first."""
    factors = term_factors(space)
    levels = np.concatenate([np.arange(1, count) for count in space.shape])
    terms = np.ones((*configurations.shape[:-1], 1 + len(factors)))
    terms[..., 1:] = representatives(space, configurations)[..., factors] == levels
    return terms


def term_factors(space: Space) -> Configurations:
    return np.repeat(np.arange(len(space.shape)), np.array(space.shape) - 1)


def blocks(rows: int, width: int) -> list[slice]:
    step = max(1, _VALUES_AT_A_TIME // width)
    return [slice(start, start + step) for start in range(0, max(rows, 1), step)]


class Regression(Fitter):
    def __init__(self, space: Space) -> None:
        factors = term_factors(space)
        self._first, self._second = np.nonzero(factors[:, None] < factors)
        self.name = "least squares on main effects and pairs"
        if len(self._first) > _MAX_PAIR_TERMS:
            self._first = self._second = self._first[:0]
            self.name = "least squares on main effects"
        self.width = 1 + len(factors) + len(self._first)

    def terms(self, space: Space, configurations: Configurations) -> Values:
        mains = main_terms(space, configurations)
        return np.concatenate(
            [mains, mains[..., 1 + self._first] * mains[..., 1 + self._second]], -1
        )

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        return _Solution(self, space, seen, seed)


class _Solution(Surface):
    def __init__(self, model: Regression, space: Space, seen: Observations, seed: int) -> None:
        self._model, self._space, self._seen, self._seed = model, space, seen.configurations, seed
        self._centre = seen.values.mean()
        centred = seen.values - self._centre
        gram, moments = _PENALTY * np.eye(model.width), np.zeros(model.width)
        for rows in blocks(len(centred), model.width):
            terms = model.terms(space, seen.configurations[rows])
            gram += terms.T @ terms
            moments += terms.T @ centred[rows]
        self._inverse = np.linalg.inv(gram)
        self._coefficients = self._inverse @ moments
        misfit = max(centred @ centred - self._coefficients @ moments, 0)
        self._variance = misfit / (len(centred) - model.width)

    def predict(self, configurations: Configurations) -> Values:
        parts = [
            self._model.terms(self._space, configurations[rows]) @ self._coefficients
            for rows in blocks(len(configurations), self._model.width)
        ]
        predicted: Values = self._centre + np.concatenate(parts)
        return predicted

    def interval(
        self, contrasts: Configurations, weights: Values, level: float
    ) -> tuple[Values, Values]:
        terms = weights @ self._model.terms(self._space, contrasts)
        means = terms @ self._coefficients + self._centre * weights.sum()
        # What the terms miss is a property of each configuration, and not only noise.
        variances = self._variance * (self._leverage(terms) + weights @ weights)
        margins = ndtri((1 + level) / 2) * np.sqrt(variances)
        return means - margins, means + margins

    def draws(self, groups: Configurations, count: int) -> tuple[Values, Values]:
        generator, width = np.random.default_rng(self._seed), self._model.width
        sizes, directions = np.linalg.eigh(self._inverse)
        root = directions * np.sqrt(self._variance * sizes.clip(0))
        expected = np.empty((len(groups), count, groups.shape[1]))
        for group, drawn in zip(groups, expected, strict=True):
            coefficients = self._coefficients + generator.standard_normal((count, width)) @ root.T
            for rows in blocks(len(group), width):
                drawn[:, rows] = coefficients @ self._model.terms(self._space, group[rows]).T
        return self._centre + expected, np.broadcast_to(np.sqrt(self._variance), expected.shape)

    def propose(self, count: int, candidates: Configurations | None = None) -> Configurations:
        if candidates is None:
            candidates = sample(self._space, _CANDIDATES, np.random.default_rng(self._seed))
        candidates = unobserved(self._space, candidates, self._seen)[:_CANDIDATES]
        leverage = self._leverage(self._model.terms(self._space, candidates))
        return candidates[np.argsort(-leverage, kind="stable")[:count]]

    def _leverage(self, terms: Values) -> Values:
        leverage: Values = np.maximum(np.sum(terms @ self._inverse * terms, axis=1), 0)
        return leverage
