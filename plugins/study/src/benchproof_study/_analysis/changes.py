"""A change of one factor, with its effect in each of many backgrounds."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchproof_study._analysis.backgrounds import Backgrounds, with_levels
from benchproof_study._analysis.findings import LEVEL, Estimate
from benchproof_study._analysis.model import Model
from benchproof_study._analysis.slices import Slice, average, bounds
from benchproof_study._reading.results import Configurations, Values
from benchproof_surface import inert

DIFFERENCE = np.array([-1.0, 1.0])
_DIFFERENCE_OF_DIFFERENCES = np.array([1.0, -1.0, -1.0, 1.0])

Rows = NDArray[np.bool_]


class Move(NamedTuple):
    """A factor and two of its levels. Those of a range are its halves."""

    factor: int
    old: int
    new: int


class Change(ABC):
    move: Move
    pairs: Configurations
    """Before and after, in each background: (backgrounds, 2, factors), with ranges in halves."""

    @property
    @abstractmethod
    def effects(self) -> Values: ...

    def by_level_of(self, other: int) -> dict[int, float]:
        counts = np.bincount(self.pairs[:, 0, other])
        sums = np.bincount(self.pairs[:, 0, other], self.effects)
        return {int(level): sums[level] / counts[level] for level in np.flatnonzero(counts)}

    @abstractmethod
    def estimate(self, rows: Rows | None = None) -> Estimate:
        """Average the effect over some backgrounds, or all."""

    @abstractmethod
    def with_another(self, other: Move) -> Estimate | None:
        """Estimate what another change adds to the effect of this one."""


class ListedChange(Change):
    """Between levels alone: outcomes are as measured where they were, and else as predicted."""

    def __init__(self, model: Model, backgrounds: Backgrounds, move: Move) -> None:
        self._model, self._backgrounds, self.move = model, backgrounds, move
        self.pairs = backgrounds.of_change(*move)

    @cached_property
    def effects(self) -> Values:
        return np.asarray(self._model.values(self.pairs) @ DIFFERENCE)

    def estimate(self, rows: Rows | None = None) -> Estimate:
        pairs = self.pairs if rows is None else self.pairs[rows]
        return self._model.estimate(pairs, DIFFERENCE, sampling=self._backgrounds.sampling_error)

    def in_one(self, row: int) -> Estimate:
        """The extremes of many backgrounds are partly luck, so this interval is a stricter one."""
        strict = 1 - (1 - LEVEL) / len(self.pairs)
        return self._model.estimate(self.pairs[[row]], DIFFERENCE, level=strict)

    def with_another(self, other: Move) -> Estimate | None:
        corners = self._backgrounds.of_two_changes(self.pairs, *other)
        corners = corners[~inert(self._model.space, corners)[..., other.factor].all(axis=1)]
        if not len(corners):
            return None
        sampling = self._backgrounds.sampling_error
        return self._model.estimate(corners, _DIFFERENCE_OF_DIFFERENCES, sampling=sampling)


class DrawnChange(Change):
    """Worked out on each surface that was drawn, as it must be where there are ranges."""

    def __init__(self, model: Model, part: Slice, move: Move) -> None:
        self._model, self.move, self._widening = model, move, part.widening
        at_stops = with_levels(part.backgrounds[0, :1, None], move.factor, *part.levels)[0]
        halves = model.halves.of(at_stops)[:, move.factor]
        sides = [part.weights * (halves == level) for level in (move.old, move.new)]
        self._usable = part.active & sides[0].any(axis=2) & sides[1].any(axis=2)
        before, after = (side / side.sum(axis=2, keepdims=True).clip(1e-300) for side in sides)
        self._draws: Values = np.einsum("gdbs,gbs->gdb", part.values, after - before)
        ends = [part.levels[halves == level][0] for level in (move.old, move.new)]
        self._points = with_levels(part.backgrounds[self._usable][:, None], move.factor, *ends)
        self.pairs = model.halves.of(self._points)

    @cached_property
    def effects(self) -> Values:
        return np.asarray(self._draws.mean(axis=1)[self._usable])

    def spread(self) -> tuple[float, float]:
        """Return the least and the greatest effect that a possible surface typically has."""
        groups = [draws[:, rows] for draws, rows in zip(self._draws, self._usable, strict=True)]
        extremes = [[each.min(axis=1), each.max(axis=1)] for each in groups if each.size]
        least, greatest = np.median(extremes, axis=(0, 2))
        return least, greatest

    def estimate(self, rows: Rows | None = None) -> Estimate:
        rows = np.ones(len(self.pairs), dtype=bool) if rows is None else rows
        of_folds = self._model.fold_margin(self._points[rows], DIFFERENCE, LEVEL)
        return self._summarize(average(self._draws, self._among(rows)), of_folds)

    def with_another(self, other: Move) -> Estimate | None:
        idle = inert(self._model.space, self._points)[..., other.factor].all(axis=1)
        levels = np.where(idle, -1, self.pairs[:, 0, other.factor])
        before, after = self._among(levels == other.old), self._among(levels == other.new)
        both = before.any(axis=1, keepdims=True) & after.any(axis=1, keepdims=True)
        if not both.any():
            return None
        sides = [average(self._draws, side & both) for side in (before, after)]
        return self._summarize(sides[1] - sides[0])

    def _among(self, rows: Rows) -> Rows:
        chosen: Rows = self._usable.copy()
        chosen[self._usable] = rows
        return chosen

    def _summarize(self, draws: Values, further_margin: float = 0.0) -> Estimate:
        mean, ends = float(draws.mean()), bounds(draws, self._widening)
        below, above = (math.hypot(end - mean, further_margin) for end in ends)
        return Estimate(mean=mean, low=mean - below, high=mean + above, measured=False)
