"""The paper's ridge regressions, on main effects or on pairs too, and their designs."""

import itertools
from functools import cached_property

import numpy as np

from benchproof import Fitter, Observations, Space, Surface, UsageError
from benchproof_fitters._coding import encode, owners
from benchproof_fitters._design import (
    Configurations,
    Values,
    first_best,
    open_candidates,
    random_design,
)
from benchproof_fitters._kriging import Kriging
from benchproof_surface import representatives

# Largest first, because a tie goes to the stronger penalty.
_PENALTIES = (10.0, 1.0, 0.1, 1e-3, 1e-5)
_DESIGN_PENALTY = 0.01
_DESIGN_PENALTY_ON_CONSTANT = 1e-8
MAX_FEATURES = 2048


class MainRidge(Fitter):
    """Main effects only. Measures where its own prediction is least certain."""

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        return _Ridge(space, seen, seed, pairs=False)


class PairRidge(Fitter):
    """Main effects and pair interactions. Measures where its own prediction is least certain."""

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        return _Ridge(space, seen, seed, pairs=True)


class RandomRidge(Fitter):
    """Main effects and pair interactions. Measures at random."""

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        return _RandomRidge(space, seen, seed, pairs=True)


class _Ridge(Surface):
    def __init__(self, space: Space, seen: Observations, seed: int, *, pairs: bool) -> None:
        widths = [levels - 1 for levels in space.shape]
        width = sum(widths) + pairs * sum(a * b for a, b in itertools.combinations(widths, 2))
        if width > MAX_FEATURES:
            raise UsageError(f"Ridge takes at most {MAX_FEATURES:,} features, not {width:,}.")
        self._space = space
        self._seen = Observations(seen.configurations.copy(), seen.values.copy())
        self._seed = seed
        self._pairs = pairs

    def predict(self, configurations: Configurations) -> Values:
        kriging, penalty = self._solution
        return kriging.mean(configurations, penalty)

    def propose(self, count: int, candidates: Configurations | None = None) -> Configurations:
        seen = self._seen.configurations
        generator = np.random.default_rng([self._seed, len(seen)])
        candidates = open_candidates(self._space, seen, candidates, count, generator)
        features = self._features(np.concatenate([seen, candidates]))
        known, offered = np.split(np.insert(features, 0, 1.0, axis=1), [len(seen)])
        penalties = [_DESIGN_PENALTY_ON_CONSTANT] + [_DESIGN_PENALTY] * features.shape[1]
        information = known.T @ known + np.diag(penalties)
        picked: list[int] = []
        for _ in range(min(count, len(candidates))):
            leverage = np.sum(offered * np.linalg.solve(information, offered.T).T, axis=1)
            leverage[picked] = -np.inf
            picked.append(first_best(leverage))
            information += np.outer(offered[picked[-1]], offered[picked[-1]])
        return candidates[picked]

    @cached_property
    def _solution(self) -> tuple[Kriging, float]:
        """Solved on demand, as the design does not depend on outcomes."""
        kriging = Kriging(self._kernel, self._seen)
        losses = np.array([kriging.leave_one_out_loss(penalty) for penalty in _PENALTIES])
        return kriging, _PENALTIES[first_best(-losses)]

    def _kernel(self, left: Configurations, right: Configurations) -> Values:
        features = self._features(left)
        return features @ (features if right is left else self._features(right)).T

    def _features(self, configurations: Configurations) -> Values:
        mains = encode(self._space.shape, representatives(self._space, configurations))
        if not self._pairs:
            return mains
        columns = owners(self._space.shape)
        first, second = np.nonzero(columns[:, None] < columns)
        return np.hstack([mains, mains[:, first] * mains[:, second]])


class _RandomRidge(_Ridge):
    def propose(self, count: int, candidates: Configurations | None = None) -> Configurations:
        return random_design(self._space, self._seen.configurations, candidates, count, self._seed)
