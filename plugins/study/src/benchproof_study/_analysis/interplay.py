"""Where what one change does depends on another factor: reversals and interactions."""

from collections.abc import Sequence

import numpy as np

from benchproof_study._analysis.changes import Change, ListedChange, Move
from benchproof_study._analysis.findings import Estimate, Interaction, Reversal, Setting, Side
from benchproof_study._analysis.model import Model
from benchproof_study._analysis.ranges import setting_of

_NEGLIGIBLE_SHARE = 0.005
_INTERACTIONS_TRIED = 8
_INTERACTIONS_SHOWN = 5


class Interplay:
    def __init__(self, model: Model) -> None:
        self._space, self._factors = model.halves.space, model.halves.space.factors
        self._points = model.halves.of(model.cells.points)
        self._negligible = _NEGLIGIBLE_SHARE * float(np.ptp(model.cells.means))

    def reversal(self, change: Change) -> Reversal | None:
        """Find both signs with intervals clear of zero: by one other factor, if that will do."""
        if min(change.effects.max(), -change.effects.min()) <= self._negligible:
            return None
        splits = {other: change.by_level_of(other) for other in self._others(change)}
        margins = {other: min(max(by.values()), -min(by.values())) for other, by in splits.items()}
        other = max(margins, key=margins.__getitem__)
        if margins[other] > self._negligible:
            by_level, factor = splits[other], self._factors[other]
            raises, lowers = (
                _side(
                    change.estimate(change.pairs[:, 0, other] == level),
                    {factor.name: factor.levels[level]},
                )
                for level in (
                    max(by_level, key=by_level.__getitem__),
                    min(by_level, key=by_level.__getitem__),
                )
            )
            if _clear_of_zero(raises, lowers):
                return Reversal(raises=raises, lowers=lowers)
        if not isinstance(change, ListedChange):
            return None
        raises, lowers = (
            _side(change.in_one(row), self._background(change, row))
            for row in (int(change.effects.argmax()), int(change.effects.argmin()))
        )
        return Reversal(raises=raises, lowers=lowers) if _clear_of_zero(raises, lowers) else None

    def _background(self, change: Change, row: int) -> Setting:
        """Name the other factors that have any effect before or after the change."""
        before, after = (setting_of(self._space, each) for each in change.pairs[row])
        names = [self._factors[number].name for number in self._others(change)]
        return {name: level for name in names if (level := (before | after).get(name)) is not None}

    def _others(self, change: Change) -> list[int]:
        return [number for number in range(len(self._factors)) if number != change.move.factor]

    def interactions(self, changes: Sequence[Change]) -> tuple[Interaction, ...]:
        """Estimate the pairs that look strongest, among those whose four corners were run."""
        leads = []
        for number, change in enumerate(changes):
            splits = {other: change.by_level_of(other) for other in self._others(change)}
            for other in (each.move for each in changes):
                by_level = splits.get(other.factor, {})
                if other.old in by_level and other.new in by_level:
                    leads.append((abs(by_level[other.new] - by_level[other.old]), number, other))
        found: dict[frozenset[int], Interaction] = {}
        for _, number, other in sorted(leads, reverse=True):
            both = frozenset([changes[number].move.factor, other.factor])
            if both not in found and (interaction := self._interaction(changes[number], other)):
                found[both] = interaction
            if len(found) == _INTERACTIONS_TRIED:
                break
        strongest = sorted(found.values(), key=lambda each: -abs(each.mean))
        return tuple(each for each in strongest if abs(each.mean) > self._negligible)[
            :_INTERACTIONS_SHOWN
        ]

    def _interaction(self, change: Change, other: Move) -> Interaction | None:
        one, another = sorted([change.move, other])
        met = set(map(tuple, self._points[:, [one.factor, another.factor]].tolist()))
        corners = {(a, b) for a in (one.old, one.new) for b in (another.old, another.new)}
        if not corners <= met or (estimate := change.with_another(other)) is None:
            return None
        first, second = self._factors[one.factor], self._factors[another.factor]
        return Interaction(
            factors=(first.name, second.name),
            changes=(
                (first.levels[one.old], first.levels[one.new]),
                (second.levels[another.old], second.levels[another.new]),
            ),
            **estimate.model_dump(),
        )


def _side(estimate: Estimate, when: Setting) -> Side:
    return Side(when=when, **estimate.model_dump())


def _clear_of_zero(raises: Side, lowers: Side) -> bool:
    return (raises.low or 0) > 0 > (lowers.high or 0)
