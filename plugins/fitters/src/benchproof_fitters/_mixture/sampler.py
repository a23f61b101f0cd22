"""Sequential Monte Carlo: members meet the cells in stages, and move to where they fit.

At each stage, those that predicted the new cells well are copied in place of the rest, and all then
take a few steps. No Langevin step is ever rejected: the bias is small beside the prior's own.
"""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from benchproof_fitters._design import Values
from benchproof_fitters._mixture.cells import Cells
from benchproof_fitters._mixture.posterior import Kernel
from benchproof_fitters._mixture.prior import Prior

_FIRST_STAGE = 3
_EVERY_CELL_UNTIL = 34
_ALL_MEMBERS_UNTIL = 14
_GROWTH = 1.25
_FEWEST_MEMBERS = 7
_CELLS_IN_ALL_ROUNDS = 200


class Effort(NamedTuple):
    members: int
    steps: int
    """At each stage."""
    rounds: int
    """Further stages on all the cells, whose members together make the prediction."""


# A small grid says little about the shape, so members that are many do better than moved ones.
_ON_A_SMALL_GRID = Effort(members=128, steps=2, rounds=1)
_ON_A_LARGER_GRID = Effort(members=64, steps=8, rounds=3)
_SMALL_GRID_CELLS = 16


class Swarm(NamedTuple):
    """Equally weighted members, which have met the first `cells`."""

    cells: int
    latent: Values
    log_likelihood: Values


class Evidence(Protocol):
    """The likelihood of some cells, as a function of the members' standard normal numbers."""

    def log_likelihood(self, latent: Values) -> Values: ...


@dataclass(frozen=True)
class Sampler(ABC):
    prior: Prior
    shape: tuple[int, ...]
    seed: int

    selectiveness: ClassVar[float] = 1.0
    """The power of the likelihood by which members are resampled."""

    @property
    def effort(self) -> Effort:
        return _ON_A_SMALL_GRID if math.prod(self.shape) <= _SMALL_GRID_CELLS else _ON_A_LARGER_GRID

    @property
    @abstractmethod
    def max_cells(self) -> int:
        """The most that members learn their shapes from. They then predict from all."""

    @property
    @abstractmethod
    def latent_size(self) -> int: ...

    @abstractmethod
    def evidence(self, cells: Cells) -> Evidence: ...

    @abstractmethod
    def kernel(self, latent: Values) -> Kernel: ...

    @abstractmethod
    def move(self, latent: Values, cells: Cells, generator: np.random.Generator) -> Values: ...

    def stages(self) -> Iterator[int]:
        """Yield numbers of cells. They do not depend on the total, so a later fit can go on."""
        count, stride = _FIRST_STAGE, max(1, len(self.shape) // 4)
        while count < self.max_cells:
            yield count
            count = count + stride if count < _EVERY_CELL_UNTIL else math.ceil(count * _GROWTH)
        yield self.max_cells

    def start(self) -> Swarm:
        size = (self.effort.members, self.latent_size)
        latent = np.random.default_rng([self.seed, 0]).standard_normal(size)
        return Swarm(_FIRST_STAGE - 1, latent, np.zeros(len(latent)))

    def advance(self, swarm: Swarm, cells: Cells) -> Swarm:
        count = len(cells.means)
        if not _informative(cells):
            return swarm._replace(cells=count)
        generator = np.random.default_rng([self.seed, count])
        evidence = self.evidence(cells)
        surprise = evidence.log_likelihood(swarm.latent) - swarm.log_likelihood
        # After many cells at once a single member would take all the weight.
        surprise /= math.sqrt(max(1, count - swarm.cells))
        kept = _resample(self.selectiveness * surprise, self._members_for(count), generator)
        latent = self.move(swarm.latent[kept], cells, generator)
        return Swarm(count, latent, evidence.log_likelihood(latent))

    def wander(self, swarm: Swarm, cells: Cells) -> Values:
        """Return the members together with those that further steps lead to."""
        visited = [swarm.latent]
        rounds = min(self.effort.rounds, _CELLS_IN_ALL_ROUNDS // len(cells.means))
        if rounds and _informative(cells):
            generator = np.random.default_rng([self.seed, len(cells.means), 1])
            for _ in range(rounds):
                visited.append(self.move(visited[-1], cells, generator))
        return np.concatenate(visited)

    def _members_for(self, cells: int) -> int:
        """Many cells cost more, and leave less doubt about the shape."""
        share = min(1.0, (_ALL_MEMBERS_UNTIL / cells) ** 0.9)
        return max(_FEWEST_MEMBERS, round(self.effort.members * share))


class Learner:
    """Takes members through the stages, skipping those that would repeat the last fit."""

    def __init__(self) -> None:
        self._last: tuple[Sampler, Cells, Swarm] | None = None

    def to_last_stage(self, sampler: Sampler, cells: Cells) -> Swarm:
        swarm = self._remembered(sampler, cells) or sampler.start()
        for stage in itertools.takewhile(len(cells.means).__ge__, sampler.stages()):
            if stage > swarm.cells:
                known = cells.take(slice(stage))
                swarm = sampler.advance(swarm, known)
                self._last = sampler, known, swarm
        return swarm

    def _remembered(self, sampler: Sampler, cells: Cells) -> Swarm | None:
        if self._last is None:
            return None
        last_sampler, known, swarm = self._last
        same = last_sampler == sampler and all(
            map(np.array_equal, known, cells.take(slice(swarm.cells)))
        )
        return swarm if same else None


def _informative(cells: Cells) -> bool:
    """Two observations, or equal ones, only fix the level and the scale."""
    return cells.span > 0 and cells.counts.sum() >= _FIRST_STAGE


def _resample(log_weights: Values, count: int, generator: np.random.Generator) -> list[int]:
    shares = np.cumsum(np.exp(log_weights - log_weights.max()))
    marks = (np.arange(count) + generator.random()) / count * shares[-1]
    kept: list[int] = np.searchsorted(shares, marks).tolist()
    return kept
