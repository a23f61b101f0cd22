"""The first revision of the mixture, which runs that were made with it get back.

It knows no hints or gates, takes levels as unordered, and evaluates its kernels pair by pair. Its
numbers must never change, and so neither may the arithmetic of the modules that it shares.
The current revision still uses it on small grids.
"""

import math
from dataclasses import dataclass

import numpy as np

from benchproof import Fitter, Observations, Space, Surface
from benchproof_fitters._coding import encode
from benchproof_fitters._design import Configurations, EffectDesign, Values
from benchproof_fitters._mixture.belief import Belief
from benchproof_fitters._mixture.cells import Cells
from benchproof_fitters._mixture.likelihood import Solution
from benchproof_fitters._mixture.posterior import VALUES_AT_A_TIME, shares_in_a_design
from benchproof_fitters._mixture.prior import Members, Prior, latent_size
from benchproof_fitters._mixture.sampler import Learner, Sampler

_MAX_CELLS = 256
_NARROWING_FROM = 34
_MAX_PULL = 5.0
_STEP_SIZE = 0.15
_MOMENTUM = 0.85
_MAX_FEATURE_VALUES = 8 << 20


class FirstMixture(Fitter):
    """Averages over shapes of surface, and measures what most narrows the conditional effects."""

    earlier = ()
    prior = Prior()

    def __init__(self) -> None:
        self._learner = Learner()

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        cells, sampler = Cells.pool(space, seen), _Sampler(self.prior, space.shape, seed)
        return _Belief(space, cells, sampler, self._learner)


@dataclass(frozen=True)
class _Sampler(Sampler):
    @property
    def max_cells(self) -> int:
        return min(_MAX_CELLS, math.isqrt(_MAX_FEATURE_VALUES // (sum(self.shape) + 1)))

    @property
    def latent_size(self) -> int:
        return latent_size(self.prior, self.shape)

    def evidence(self, cells: Cells) -> "_Evidence":
        return _Evidence(self.prior, self.shape, cells)

    def kernel(self, latent: Values) -> "_Kernel":
        return _Kernel(Members(self.prior, self.shape, latent), self.shape)

    def move(self, latent: Values, cells: Cells, generator: np.random.Generator) -> Values:
        # More cells make a narrower posterior.
        narrowing = math.sqrt(_NARROWING_FROM / len(cells.means))
        evidence = self.evidence(cells)
        size = _STEP_SIZE * min(1.0, narrowing)
        velocity = generator.standard_normal(latent.shape)
        for step in range(self.effort.steps):
            force = evidence.gradient(latent).clip(-_MAX_PULL, _MAX_PULL) - latent
            if step:
                kick = math.sqrt(1 - _MOMENTUM**2) * generator.standard_normal(latent.shape)
                velocity = _MOMENTUM * velocity + kick + size * force
            else:
                velocity += size * force / 2
            latent = latent + size * velocity
        return latent


class _Belief(Belief):
    def propose(self, count: int, candidates: Configurations | None = None) -> Configurations:
        design = EffectDesign(
            self._space, self._cells.points, count, candidates, self._sampler.seed
        )
        if not len(design.offered):
            return design.points[:0]
        points = max(len(design.points), len(self._cells.means))
        posterior = self._posterior(self._swarm.latent, points)
        medians, covariances, noise = (
            part[:, 0] for part in posterior.moments(design.points[None])
        )
        doubt = covariances.diagonal(axis1=1, axis2=2) + (medians - np.median(medians, axis=0)) ** 2
        shares = shares_in_a_design((doubt + noise)[:, design.offered])
        departures = medians - shares @ medians
        between = (departures.T * shares) @ departures
        pooled = np.tensordot(shares, covariances, 1) + between
        return design.choose(pooled, shares @ noise, absolute=True)


class _Kernel:
    def __init__(self, members: Members, shape: tuple[int, ...]) -> None:
        self.members, self._shape = members, shape

    def across(self, left: Configurations, right: Configurations) -> Values:
        return self._of_pairs(left[..., None, :], right)

    def within(self, groups: Configurations) -> Values:
        return self._of_pairs(groups[:, :, None], groups[:, None])

    def _of_pairs(self, left: Configurations, right: Configurations) -> Values:
        count, parts, width = self.members.coefficients.shape
        pairs = np.broadcast_shapes(left.shape, right.shape)[:-1]
        if np.prod(pairs) * max(width, count * parts) > VALUES_AT_A_TIME and max(pairs) > 1:
            axis = int(np.argmax(pairs))
            left, right = np.broadcast_arrays(left, right)
            halves = zip(np.array_split(left, 2, axis), np.array_split(right, 2, axis), strict=True)
            return np.concatenate([self._of_pairs(*half) for half in halves], axis=axis + 1)
        kernel = _components(self.members, _pair_features(self._shape, left, right)).sum(axis=1)
        return np.asarray(kernel.reshape(count, *pairs))


class _Evidence:
    """The likelihood of some cells, as a function of the members' standard normal numbers."""

    def __init__(self, prior: Prior, shape: tuple[int, ...], cells: Cells) -> None:
        self.cells = cells
        self._prior, self._shape = prior, shape
        # A gram is symmetric, and its exponentials are most of the cost.
        size = len(cells.means)
        rows, columns = np.triu_indices(size)
        self._features = _pair_features(shape, cells.points[rows], cells.points[columns])
        self._features_of_both_halves = self._features * (2 - (rows == columns))[:, None]
        self._to_triangle = rows * size + columns
        self._to_square = np.empty(size * size, dtype=np.intp)
        self._to_square[self._to_triangle] = np.arange(len(rows))
        self._to_square[columns * size + rows] = np.arange(len(rows))

    def log_likelihood(self, latent: Values) -> Values:
        return self._solve(latent)[2].log_likelihood()

    def gradient(self, latent: Values) -> Values:
        members, parts, solution = self._solve(latent)
        of_gram = solution.gram_gradient()
        weighted = parts * of_gram.take(self._to_triangle, axis=1)[:, None]
        flat = weighted.reshape(-1, parts.shape[2]) @ self._features_of_both_halves
        of_coefficients = flat.reshape(members.coefficients.shape)
        return members.pull_back(solution.gradient(of_gram, of_coefficients))

    def _solve(self, latent: Values) -> tuple[Members, Values, Solution]:
        members = Members(self._prior, self._shape, latent)
        parts = _components(members, self._features)
        gram = parts.sum(axis=1).take(self._to_square, axis=1)
        return members, parts, Solution(members, self.cells, gram)


def _pair_features(shape: tuple[int, ...], left: Configurations, right: Configurations) -> Values:
    """Describe pairs of configurations, whose leading axes broadcast, in a row each."""
    differ = left != right
    features = np.ones((*differ.shape[:-1], sum(shape) + 1))
    features[..., : len(shape)] = differ
    np.add(encode(shape, left), encode(shape, right), out=features[..., len(shape) : -1])
    return features.reshape(-1, features.shape[-1])


def _components(members: Members, features: Values) -> Values:
    """Evaluate the kernels on rows of pair features: shape (members, components, pairs)."""
    count, parts, width = members.coefficients.shape
    logarithms = members.coefficients.reshape(-1, width) @ features.T
    return np.exp(logarithms, out=logarithms).reshape(count, parts, -1)
