"""What each change of level does on average, and what the runs leave in doubt about it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from benchproof_study._analysis.backgrounds import Backgrounds, with_levels
from benchproof_study._analysis.changes import (
    DIFFERENCE,
    Change,
    DrawnChange,
    ListedChange,
    Move,
    Rows,
)
from benchproof_study._analysis.confounding import Confounding
from benchproof_study._analysis.findings import Effect, Estimate, Interaction
from benchproof_study._analysis.interplay import Interplay
from benchproof_study._analysis.model import Model
from benchproof_study._analysis.slices import Slices
from benchproof_study._reading.results import Results
from benchproof_surface import inert


class Effects:
    def __init__(self, results: Results, model: Model, seed: int) -> None:
        self._results, self._model, self._seed = results, model, seed
        self._factors = model.space.factors
        self._acting = ~inert(model.space, model.cells.points)
        self.backgrounds = None if model.ranged else Backgrounds(results, model, seed)
        self.all_run = bool(
            self.backgrounds
            and not self.backgrounds.sampled
            and (model.cells.find(self.backgrounds.permitted_points()) >= 0).all()
        )
        self.confounding = Confounding(model.halves.space, model.halves.of(model.cells.points))
        self._interplay = Interplay(model)
        self._changes: list[Change] = []
        self.averages = tuple(
            self._average(Move(number, level - 1 if factor.name in results.steps else 0, level))
            for number, factor in enumerate(self._factors)
            if factor.name not in results.ranges
            for level in range(1, len(factor.levels))
        )

    @cached_property
    def slices(self) -> Slices:
        return Slices(self._results, self._model, self._seed, all_run=self.all_run)

    def interactions(self) -> tuple[Interaction, ...]:
        of_ranges = [
            self._drawn(Move(number, 0, 1))
            for number, factor in enumerate(self._factors)
            if factor.name in self._results.ranges
        ]
        return self._interplay.interactions([*self._changes, *of_ranges])

    def _drawn(self, move: Move) -> DrawnChange:
        return DrawnChange(self._model, self.slices.along(move.factor), move)

    def _cells_at(self, move: Move) -> list[Rows]:
        levels, acting = self._model.cells.points[:, move.factor], self._acting[:, move.factor]
        return [acting & (levels == each) for each in (move.old, move.new)]

    def _average(self, move: Move) -> Effect:
        model, cells, named = self._model, self._model.cells, self._factors[move.factor]
        at_level = self._cells_at(move)
        runs = [int(cells.counts[rows].sum()) for rows in at_level]
        matched = with_levels(cells.points[at_level[1], None], *move)
        matched = matched[cells.find(matched[:, 0]) >= 0]
        facts: dict[str, Any] = {
            "factor": named.name,
            "from_": named.levels[move.old],
            "to": named.levels[move.new],
            "runs": runs,
            "matched_pairs": len(matched),
            "matched_mean": (model.values(matched) @ DIFFERENCE).mean() if len(matched) else None,
        }
        rarer = named.levels[move.old if runs[0] < runs[1] else move.new]
        if not min(runs):
            return Effect(basis="not run", caveat=f"no run at {rarer} has a result", **facts)
        change = (
            ListedChange(model, self.backgrounds, move) if self.backgrounds else self._drawn(move)
        )
        if not len(change.pairs):
            return Effect(basis="not run", caveat="no background allows both levels", **facts)
        caveats = []
        if min(runs) == 1:
            caveats.append(f"one run only at {rarer if max(runs) > 1 else 'either level'}")

        averaged, partners = False, self.confounding.partners(move.factor, change.pairs)
        if partners and set(partners) <= self._own_settings(move):
            estimate = self._as_run(at_level)
            caveats.append(f"with {', '.join(partners)} as they were run, and not at every setting")
        elif partners is not None:
            caveats.append(f"confounded with {', '.join(partners) or 'its other levels'}")
            basis = "one run only" if min(runs) == 1 else "confounded"
            return Effect(basis=basis, caveat="; ".join(caveats), confounded_with=partners, **facts)
        elif len(change.pairs) > 1 and self._in_one_background(move, len(matched)):
            estimate = model.estimate(matched, DIFFERENCE)
            caveats.append("measured in one background only")
        else:
            averaged, estimate = len(change.pairs) > 1, change.estimate()
            caveats += self._gaps(move) if min(runs) > 1 else []
        if not self._results.designed:
            caveats += self._misleading_means(move, estimate)
        facts |= {"mean": estimate.mean, "caveat": "; ".join(caveats) or None}
        if min(runs) == 1 and not (estimate.measured and model.trust.noise == 0):
            return Effect(basis="one run only", **facts)
        if averaged and len(self._factors) > 1:
            self._changes.append(change)
            facts["least"], facts["greatest"] = self._spread(change, estimate)
            facts["reversal"] = self._interplay.reversal(change)
        basis = "measured" if estimate.measured else "predicted"
        return Effect(basis=basis, low=estimate.low, high=estimate.high, **facts)

    def _in_one_background(self, move: Move, matched: int) -> bool:
        if matched == 1 and len(self._model.cells) == self.confounding.needed:
            return True  # As in a table whose rows each add one part to the row above.
        # A model with no settings has one configuration, which is all that it can have.
        rarest = min(self._cells_at(move), key=np.sum)
        others = self._acting[rarest].sum(axis=1) - 1
        return matched > 0 and len(others) == 1 and bool(others.any())

    def _own_settings(self, move: Move) -> set[str]:
        """Name the factors that act at one of the two levels only."""
        before, after = (self._acting[rows].any(axis=0) for rows in self._cells_at(move))
        return {self._factors[number].name for number in np.flatnonzero(before != after)}

    def _as_run(self, at_level: list[Rows]) -> Estimate:
        """Compare the configurations that were run at one level with those at the other."""
        weights = at_level[1] / at_level[1].sum() - at_level[0] / at_level[0].sum()
        return self._model.estimate(self._model.cells.points[None], weights)

    def _spread(self, change: Change, estimate: Estimate) -> tuple[float, float]:
        ends = [change.effects.min(), change.effects.max()]
        if not estimate.measured:
            # Predictions shrink towards each other, and differ less than any real surface does.
            drawn = change if isinstance(change, DrawnChange) else self._drawn(change.move)
            ends += drawn.spread() if len(drawn.pairs) else []
            ends += [end for end in (estimate.low, estimate.high) if end is not None]
        return min(ends), max(ends)

    def _misleading_means(self, move: Move, estimate: Estimate) -> Iterator[str]:
        """Warn the reader who would simply compare the runs at the two levels."""
        if estimate.measured or estimate.low is None or estimate.high is None:
            return
        if self._model.ranged and not self.slices.crowded:
            return  # In a random sweep, nothing but chance parts the two.
        cells, at_level = self._model.cells, self._cells_at(move)
        before, after = (np.average(cells.means, weights=cells.counts * rows) for rows in at_level)
        others = self.confounding.imbalanced(move.factor, at_level)
        if others and not estimate.low <= after - before <= estimate.high:
            yield (
                f"the plain difference of means, {after - before:+.5g}, is confounded with "
                f"{', '.join(others)}, and the effect above allows for that"
            )

    def _gaps(self, move: Move) -> Iterator[str]:
        for level in (move.old, move.new):
            if missing := self.confounding.never_met(move.factor, level):
                yield (
                    f"partly confounded: {self._factors[move.factor].levels[level]} was never run "
                    "with " + " or ".join(f"{name} = {value}" for name, value in missing.items())
                )
