"""Each factor's effects: on average, across backgrounds, and together with another's."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from benchproof_study._analysis.backgrounds import Backgrounds, with_levels
from benchproof_study._analysis.best import setting_of
from benchproof_study._analysis.confounding import Confounding
from benchproof_study._analysis.findings import LEVEL, Effect, Estimate, Interaction, Reversal, Side
from benchproof_study._analysis.model import Model
from benchproof_study._reading.results import Configurations, Values
from benchproof_surface import representatives

_DIFFERENCE = np.array([-1.0, 1.0])
_DIFFERENCE_OF_DIFFERENCES = np.array([1.0, -1.0, -1.0, 1.0])
_NEGLIGIBLE_SHARE = 0.005
_INTERACTIONS_TRIED = 8
_INTERACTIONS_SHOWN = 5


class _Change(NamedTuple):
    """A change that the runs can speak of, with its effect in each background."""

    factor: int
    level: int
    pairs: Configurations
    effects: Values

    def by_level_of(self, other: int) -> dict[int, float]:
        counts = np.bincount(self.pairs[:, 0, other])
        sums = np.bincount(self.pairs[:, 0, other], self.effects)
        return {int(level): sums[level] / counts[level] for level in np.flatnonzero(counts)}


class Effects:
    def __init__(self, model: Model, backgrounds: Backgrounds, *, designed: bool) -> None:
        self._designed = designed
        self._model, self._backgrounds, self._factors = model, backgrounds, model.space.factors
        self.confounding = Confounding(model.space, model.cells.points)
        self._negligible = _NEGLIGIBLE_SHARE * float(np.ptp(model.cells.means))
        self._changes: list[_Change] = []
        self.averages = tuple(
            self._average(number, level)
            for number, factor in enumerate(self._factors)
            for level in range(1, len(factor.levels))
        )

    def _average(self, factor: int, level: int) -> Effect:
        model, cells, named = self._model, self._model.cells, self._factors[factor]
        at_level = [cells.points[:, factor] == each for each in (0, level)]
        runs = [int(cells.counts[rows].sum()) for rows in at_level]
        matched = with_levels(cells.points[at_level[1], None], factor, 0, level)
        matched = matched[cells.find(matched[:, 0]) >= 0]
        facts: dict[str, Any] = {
            "factor": named.name,
            "from_": named.levels[0],
            "to": named.levels[level],
            "runs": runs,
            "matched_pairs": len(matched),
            "matched_mean": (model.values(matched) @ _DIFFERENCE).mean() if len(matched) else None,
        }
        rarer = named.levels[0 if runs[0] < runs[1] else level]
        if not min(runs):
            return Effect(basis="not run", caveat=f"no run at {rarer} has a result", **facts)
        pairs, caveats = self._backgrounds.of_change(factor, level), []
        if not len(pairs):
            return Effect(basis="not run", caveat="no background allows both levels", **facts)
        if min(runs) == 1:
            caveats.append(f"one run only at {rarer if max(runs) > 1 else 'either level'}")
        if (partners := self.confounding.partners(factor, pairs)) is not None:
            caveats.append(f"confounded with {', '.join(partners) or 'its other levels'}")
            basis = "one run only" if min(runs) == 1 else "confounded"
            return Effect(basis=basis, caveat="; ".join(caveats), confounded_with=partners, **facts)

        as_run = False
        if len(matched) and min(map(np.sum, at_level)) == 1 and len(pairs) > 1:
            pairs, as_run = matched, True
            caveats.append("measured in one background only")
        elif min(runs) > 1:
            caveats += self._gaps(factor, level)
        sampling = None if as_run else self._backgrounds.sampling_error
        estimate = model.estimate(pairs, _DIFFERENCE, sampling=sampling)
        if not self._designed:
            caveats += self._misleading_means(factor, level, estimate)
        facts |= {"mean": estimate.mean, "caveat": "; ".join(caveats) or None}
        if min(runs) == 1 and not (estimate.measured and model.trust.noise == 0):
            return Effect(basis="one run only", **facts)
        if len(pairs) > 1:
            change = _Change(factor, level, pairs, model.values(pairs) @ _DIFFERENCE)
            self._changes.append(change)
            facts |= {"least": change.effects.min(), "greatest": change.effects.max()}
            facts["reversal"] = self._reversal(change)
        basis = "measured" if estimate.measured else "predicted"
        return Effect(basis=basis, low=estimate.low, high=estimate.high, **facts)

    def _misleading_means(self, factor: int, level: int, estimate: Estimate) -> Iterator[str]:
        """Warn the reader who would simply compare the runs at the two levels."""
        cells = self._model.cells
        before, after = (
            np.average(cells.means, weights=cells.counts * (cells.points[:, factor] == each))
            for each in (0, level)
        )
        if estimate.measured or estimate.low is None or estimate.high is None:
            return
        others = self.confounding.imbalanced(factor, level)
        if others and not estimate.low <= after - before <= estimate.high:
            yield (
                f"the plain difference of means, {after - before:+.5g}, is confounded with "
                f"{', '.join(others)}, and the effect above allows for that"
            )

    def _gaps(self, factor: int, level: int) -> Iterator[str]:
        for each in (0, level):
            if missing := self.confounding.never_met(factor, each):
                yield (
                    f"partly confounded: {self._factors[factor].levels[each]} was never run with "
                    + " or ".join(f"{name} = {value}" for name, value in missing.items())
                )

    def _reversal(self, change: _Change) -> Reversal | None:
        """Find both signs with intervals clear of zero: by one other factor, if that will do."""
        if min(change.effects.max(), -change.effects.min()) <= self._negligible:
            return None
        splits = {other: change.by_level_of(other) for other in self._others(change)}
        margins = {other: min(max(by.values()), -min(by.values())) for other, by in splits.items()}
        other = max(margins, key=margins.__getitem__)
        if margins[other] > self._negligible:
            by_level = splits[other]
            raises, lowers = (
                self._side(change, change.pairs[:, 0, other] == level, [other], LEVEL)
                for level in (
                    max(by_level, key=by_level.__getitem__),
                    min(by_level, key=by_level.__getitem__),
                )
            )
            if _clear_of_zero(raises, lowers):
                return Reversal(raises=raises, lowers=lowers)
        # The extremes of many backgrounds are partly luck, so each must pass a stricter test.
        strict, rows = 1 - (1 - LEVEL) / len(change.effects), np.arange(len(change.effects))
        raises, lowers = (
            self._side(change, rows == row, self._others(change), strict)
            for row in (change.effects.argmax(), change.effects.argmin())
        )
        return Reversal(raises=raises, lowers=lowers) if _clear_of_zero(raises, lowers) else None

    def _side(self, change: _Change, rows: Any, named: list[int], level: float) -> Side:
        pairs = change.pairs[rows]
        sampling = self._backgrounds.sampling_error if len(named) == 1 else None
        estimate = self._model.estimate(pairs, _DIFFERENCE, sampling=sampling, level=level)
        when = setting_of(self._model.space, pairs[0, 0])
        shown = [self._factors[n].name for n in named if len(named) == 1 or self._acts(n, pairs[0])]
        when = {name: when[name] for name in shown}
        return Side(when=when, **estimate.model_dump())

    def _acts(self, factor: int, points: Configurations) -> bool:
        """Say whether the rules leave a factor any effect at one of these configurations."""
        off, on = representatives(
            self._model.space, with_levels(points[:, None], factor, 0, 1)
        ).swapaxes(0, 1)
        return not np.array_equal(off, on)

    def _others(self, change: _Change) -> list[int]:
        return [number for number in range(len(self._factors)) if number != change.factor]

    def interactions(self) -> tuple[Interaction, ...]:
        """Estimate the pairs that look strongest, among those whose four corners were run."""
        known = {(change.factor, change.level) for change in self._changes}
        leads = [
            (abs(by_level[level] - by_level[0]), number, other, level)
            for number, change in enumerate(self._changes)
            for other in self._others(change)
            for by_level in [change.by_level_of(other)]
            for level in by_level
            if 0 in by_level and (other, level) in known
        ]
        found: dict[frozenset[int], Interaction] = {}
        for _, number, other, level in sorted(leads, reverse=True):
            change = self._changes[number]
            both = frozenset([change.factor, other])
            if both not in found and (interaction := self._interaction(change, other, level)):
                found[both] = interaction
            if len(found) == _INTERACTIONS_TRIED:
                break
        strongest = sorted(found.values(), key=lambda each: -abs(each.mean))
        return tuple(each for each in strongest if abs(each.mean) > self._negligible)[
            :_INTERACTIONS_SHOWN
        ]

    def _interaction(self, change: _Change, other: int, level: int) -> Interaction | None:
        first, second = self._model.cells.points[:, [change.factor, other]].T
        if not all(
            ((first == a) & (second == b)).any() for a in (0, change.level) for b in (0, level)
        ):
            return None
        corners = self._backgrounds.of_two_changes(change.pairs, other, level)
        if not len(corners):
            return None
        estimate = self._model.estimate(
            corners, _DIFFERENCE_OF_DIFFERENCES, sampling=self._backgrounds.sampling_error
        )
        (one, its_level), (another, their_level) = (
            (self._factors[number], to)
            for number, to in sorted([(change.factor, change.level), (other, level)])
        )
        return Interaction(
            factors=(one.name, another.name),
            changes=(
                (one.levels[0], one.levels[its_level]),
                (another.levels[0], another.levels[their_level]),
            ),
            **estimate.model_dump(),
        )


def _clear_of_zero(raises: Side, lowers: Side) -> bool:
    return (raises.low or 0) > 0 > (lowers.high or 0)
