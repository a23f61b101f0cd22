"""The fitter: it samples members, and pools their beliefs into predictions and proposals."""

from functools import cached_property

import numpy as np

from benchproof import Fitter, Hints, Observations, Rule, Space, Surface, UsageError
from benchproof_fitters._design import Configurations, Values, open_candidates
from benchproof_fitters._mixture import design
from benchproof_fitters._mixture.belief import LARGE_GRID_CELLS, Belief, pooled_median, thin
from benchproof_fitters._mixture.cells import Cells
from benchproof_fitters._mixture.first import FirstMixture
from benchproof_fitters._mixture.gates import Gate
from benchproof_fitters._mixture.guess import Guess
from benchproof_fitters._mixture.inputs import Layout
from benchproof_fitters._mixture.kernel import Model
from benchproof_fitters._mixture.moves import GatedSampler
from benchproof_fitters._mixture.posterior import Posterior
from benchproof_fitters._mixture.prior import Prior
from benchproof_fitters._mixture.sampler import Learner
from benchproof_surface import grid_size, representatives

_PLAIN_GRID_CELLS = 64
_VALUES_IN_A_BLOCK = 1 << 19
_MEDIANS_ON_A_GRID = 1 << 18
_FEWEST_ON_A_GRID, _MOST_ON_A_GRID = 16, 48
_COVARIANCES_IN_A_DESIGN = 1 << 19
_FEWEST_IN_A_DESIGN, _MOST_IN_A_DESIGN = 4, 32


class Mixture(Fitter):
    """Averages over shapes of surface, and measures what most narrows the conditional effects."""

    earlier: tuple[type[Fitter], ...] = (FirstMixture,)
    prior = Prior(components=4)

    def __init__(self) -> None:
        self._learner, self._plain = Learner(), FirstMixture()

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        return self.fit_with_hints(space, seen, Hints(), seed=seed)

    def fit_with_hints(
        self, space: Space, seen: Observations, hints: Hints, *, seed: int
    ) -> Surface:
        if grid_size(space) <= _PLAIN_GRID_CELLS and not hints.rules and hints.guess is None:
            # So few cells seldom reveal a gate, and plainer members do as well in half the time.
            return self._plain.fit(space, seen, seed=seed)
        cells = Cells.pool(space, seen)
        layout = Layout(space.shape, frozenset(_gate(space, rule) for rule in hints.rules))
        guess = None if hints.guess is None else Guess(space, hints.guess)
        sampler = GatedSampler(self.prior, space.shape, seed, Model(self.prior, layout, guess))
        return _Belief(space, cells, sampler, self._learner)


def _gate(space: Space, rule: Rule) -> Gate:
    names = [factor.name for factor in space.factors]
    if rule.inert == rule.when or not {rule.inert, rule.when} <= set(names):
        raise UsageError(f"A rule needs two different factors out of {', '.join(names)}.")
    levels = space.factors[names.index(rule.when)].levels
    if rule.equals not in levels:
        raise UsageError(f"The factor {rule.when!r} has no level {rule.equals!r}.")
    return names.index(rule.inert), names.index(rule.when), levels.index(rule.equals)


class _Belief(Belief):
    def predict(self, configurations: Configurations) -> Values:
        if grid_size(self._space) <= LARGE_GRID_CELLS or not len(configurations):
            return super().predict(configurations)
        # The members' variances would be most of the cost, so their scatter stands in for them.
        posterior, pooled = self._for_the_whole_grid, []
        width = max(len(self._cells.means), sum(self._space.shape))
        blocks = 1 + len(configurations) * width * posterior.count // _VALUES_IN_A_BLOCK
        for block in np.array_split(configurations, min(blocks, len(configurations))):
            medians = posterior.medians(representatives(self._space, block))
            pooled.append(pooled_median(medians, medians.var(axis=0) / 4 + 1e-14))
        return self._cells.floor + self._cells.span * np.concatenate(pooled)

    @cached_property
    def _for_the_whole_grid(self) -> Posterior:
        members = max(_FEWEST_ON_A_GRID, _MEDIANS_ON_A_GRID // grid_size(self._space))
        latent = thin(self._visited, min(members, _MOST_ON_A_GRID))
        return self._posterior(latent, len(self._cells.means))

    def propose(self, count: int, candidates: Configurations | None = None) -> Configurations:
        space, seen = self._space, self._cells.points
        generator = np.random.default_rng([self._sampler.seed, len(seen), 2])
        offered = open_candidates(space, seen, candidates, count, generator, design.CANDIDATES)
        if not len(offered):
            return offered
        pairs = design.target_edges(space, generator)
        covariances = min(2 * len(pairs), grid_size(space)) * len(offered)
        members = max(_FEWEST_IN_A_DESIGN, _COVARIANCES_IN_A_DESIGN // covariances)
        # Members of the last stage still predict from every cell, and need not move to do so.
        latent = thin(self._staged.latent, min(members, _MOST_IN_A_DESIGN))
        posterior = self._posterior(latent, max(len(seen), len(offered)))
        return offered[design.narrowing(posterior, space, pairs, offered, count)]
