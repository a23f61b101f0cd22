"""Shapes that fit the observations, found by Hamiltonian Monte Carlo."""

from typing import NamedTuple

import numpy as np

from benchproof_fitters._design import Values
from benchproof_fitters._ranges.shape import Prior, Shape
from benchproof_fitters._ranges.solution import Data, Solution

_LEAPS = 8
_FIRST_STEP = 0.1
_ACCEPTANCE = 0.75
_WARM_UP_SHARE = 0.25


class _State(NamedTuple):
    latent: Values
    energy: float
    slope: Values


def sample_shapes(
    prior: Prior, blocks: list[Data], count: int, evaluations: int, generator: np.random.Generator
) -> list[Shape]:
    """Take the blocks of observations as independent, which is far cheaper than one large one."""

    def state_at(latent: Values) -> _State:
        shape, energy, slope = prior.shape(latent), float(latent @ latent / 2), latent.copy()
        try:
            for solution in (Solution(shape, block) for block in blocks):
                energy -= solution.log_likelihood
                slope -= prior.pull_back(solution.gradient())
        except np.linalg.LinAlgError:
            return _State(latent, np.inf, latent)
        return _State(latent, energy, slope)

    rounds = evaluations // _LEAPS
    warm_up = int(rounds * _WARM_UP_SHARE)
    state, step, visited = state_at(np.zeros(prior.size)), _FIRST_STEP, []
    for number in range(rounds):
        velocity: Values = generator.standard_normal((prior.size,))
        before, moved = state.energy + velocity @ velocity / 2, state
        size = step * generator.uniform(0.7, 1.3)
        for _ in range(_LEAPS):
            velocity = velocity - size / 2 * moved.slope
            moved = state_at(moved.latent + size * velocity)
            velocity = velocity - size / 2 * moved.slope
        chance = np.exp(min(0.0, float(before - moved.energy - velocity @ velocity / 2)))
        if generator.random() < chance:
            state = moved
        step *= np.exp((chance - _ACCEPTANCE) / np.sqrt(1 + number / 2))
        visited.append(state.latent)
    kept = np.linspace(warm_up, rounds - 1, count).round().astype(int)
    return [prior.shape(visited[number]) for number in kept]
