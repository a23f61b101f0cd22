"""How members move: gates flip by Metropolis and Hastings' rule, and the rest glides."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from benchproof_fitters._design import Values
from benchproof_fitters._mixture.cells import Cells
from benchproof_fitters._mixture.kernel import Model, ProductEvidence, ProductKernel
from benchproof_fitters._mixture.sampler import Sampler, Swarm

_MAX_CELLS = 512
_MOST_FLIPS_FOR_HINTS = 4
_GAIN_THAT_REFUTES_GATES = 10.0
_STEP_SIZE = 0.35
_MOMENTUM = 0.85
_MAX_PUSH = 1.0
_MAX_STIFFNESS = 1e4
_MEMORY_OF_STIFFNESS = 0.7


class _State(NamedTuple):
    latent: Values
    gradient: Values
    log_density: Values
    """Of the posterior, apart from what no flip changes."""
    log_chance_of_trying: Values


@dataclass(frozen=True)
class GatedSampler(Sampler):
    model: Model

    # Members that disagree on a rule seldom cross over, so both sides must live long.
    selectiveness = 0.5

    @property
    def max_cells(self) -> int:
        return _MAX_CELLS

    @property
    def latent_size(self) -> int:
        return sum(self.model.block_sizes)

    @property
    def _first_gate(self) -> int:
        return self.latent_size - len(self.model.layout.gates)

    def evidence(self, cells: Cells) -> ProductEvidence:
        return ProductEvidence(self.model, cells)

    def kernel(self, latent: Values) -> ProductKernel:
        return ProductKernel(self.model, latent)

    def start(self) -> Swarm:
        swarm, generator = super().start(), np.random.default_rng([self.seed, 0, 1])
        shut = self.model.layout.gates.draw(len(swarm.latent), generator)
        swarm.latent[:, self._first_gate :] = shut
        return swarm

    def move(self, latent: Values, cells: Cells, generator: np.random.Generator) -> Values:
        evidence = self.evidence(cells)
        if not len(self.model.layout.gates):
            return self._glide(latent, evidence.gradient(latent), evidence, generator)
        flipped = self._flip(self._without_refuted_gates(latent, evidence), evidence, generator)
        return self._glide(flipped.latent, flipped.gradient, evidence, generator)

    def _without_refuted_gates(self, latent: Values, evidence: ProductEvidence) -> Values:
        """Open all of a member's gates, if it then fits far better.

        Once two of its gates are false, opening either alone gains nothing, so no flip frees it.
        """
        opened = latent.copy()
        opened[:, self._first_gate :] = 0
        gain = evidence.log_likelihood(opened) - evidence.log_likelihood(latent)
        return np.where(gain[:, None] > _GAIN_THAT_REFUTES_GATES, opened, latent)

    def _flip(
        self, latent: Values, evidence: ProductEvidence, generator: np.random.Generator
    ) -> _State:
        gates, first = self.model.layout.gates, self._first_gate

        def look_at(latent: Values) -> _State:
            solution, gradient = evidence.solve(latent)
            shut, slopes = latent[:, first:], gradient[:, first:]
            log_density = solution.log_likelihood() + gates.log_prior(shut)
            return _State(latent, gradient, log_density, gates.log_chance_of_trying(shut, slopes))

        def attempt(state: _State, flips: Values, *, by_promise: bool) -> None:
            shut = np.abs(state.latent[:, first:] - flips)
            other = look_at(np.hstack([state.latent[:, :first], shut]))
            log_ratio = other.log_density - state.log_density
            if by_promise:
                back_and_forth = other.log_chance_of_trying - state.log_chance_of_trying
                log_ratio += np.vecdot(back_and_forth, flips)
            accepted = -generator.exponential(size=len(shut)) < log_ratio
            for old, new in zip(state, other, strict=True):
                old[accepted] = new[accepted]

        state, hints = look_at(latent.copy()), int(gates.hinted.sum())
        if hints > 1:
            attempt(state, gates.hinted.astype(float), by_promise=False)
        for _ in range(self.effort.steps // 2 + min(hints, _MOST_FLIPS_FOR_HINTS)):
            chances = state.log_chance_of_trying
            tried = (chances + generator.gumbel(size=chances.shape)).argmax(axis=1)
            attempt(state, (np.arange(len(gates)) == tried[:, None]) * 1.0, by_promise=True)
        return state

    def _glide(
        self,
        latent: Values,
        gradient: Values,
        evidence: ProductEvidence,
        generator: np.random.Generator,
    ) -> Values:
        """Take Langevin steps, short along the numbers whose gradients are large."""
        position, shut = np.split(latent, [self._first_gate], axis=1)
        velocity, stiffness = generator.standard_normal(position.shape), np.zeros(position.shape[1])
        for step in range(self.effort.steps):
            if step:
                gradient = evidence.gradient(np.hstack([position, shut]))
            pull, memory = gradient[:, : self._first_gate], _MEMORY_OF_STIFFNESS * (step > 0)
            stiffness *= memory
            stiffness += (1 - memory) * np.minimum(pull**2, _MAX_STIFFNESS).mean(axis=0)
            sizes = _STEP_SIZE / np.sqrt(1 + stiffness)
            push = (sizes * (pull - position)).clip(-_MAX_PUSH, _MAX_PUSH)
            if step:
                kick = math.sqrt(1 - _MOMENTUM**2) * generator.standard_normal(position.shape)
                velocity = _MOMENTUM * velocity + kick + push
            else:
                velocity += push / 2
            position = position + sizes * velocity
        return np.hstack([position, shut])
