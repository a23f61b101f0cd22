"""An analysis as lines and tables of plain text, for every format that people read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from benchproof import Table
from benchproof_study._analysis.findings import Best, Curve, Effect, Findings, Setting
from benchproof_study._output import tables
from benchproof_study._output.numbers import Numbers, counted, percent

_PLACES_NAMED = 8
_TRADE_OFFS_SHOWN = 12
_NEGLIGIBLE_SHARE = 0.01
ABOUT_TRADE_OFFS = "No configuration that was run beats one of these without losing in an outcome."


class Wording:
    def __init__(self, analysis: Findings) -> None:
        self._analysis, self._numbers = analysis, Numbers(analysis)

    def blocks(self) -> Iterator[str | Table]:
        analysis = self._analysis
        yield from self.reservations()
        if analysis.others and analysis.effects:
            yield "What each change does to each outcome:"
            yield tables.side_by_side(analysis)
        if front := len(analysis.trade_offs):
            some = f" ({_TRADE_OFFS_SHOWN} of {front:,})" if front > _TRADE_OFFS_SHOWN else ""
            yield f"The best trade-offs{some}. {ABOUT_TRADE_OFFS}"
            yield tables.trade_offs(analysis, _TRADE_OFFS_SHOWN)
        for each in (analysis, *analysis.others):
            yield from Wording(each)._of_one_outcome()
        if analysis.next_runs:
            about = f" about {analysis.outcome}" if analysis.others else ""
            yield f"These runs would teach the most{about}:"
            yield tables.next_runs(analysis)

    def _of_one_outcome(self) -> Iterator[str | Table]:
        analysis = self._analysis
        yield self.headline()
        if analysis.effects:
            yield tables.effects(analysis)
        yield from self.about_spread()
        yield from self.caveats()
        yield from self.reversals()
        if analysis.importance and len(analysis.factors) > 1:
            yield tables.importance(analysis)
        if curves := self.curves_that_matter():
            yield tables.curves(analysis, curves)
        yield from self.about_curves()
        if analysis.interactions:
            yield tables.interactions(analysis)
        yield f"Best measured: {self._best(analysis.best)}"
        if analysis.best_predicted:
            yield f"Predicted to be better, but not run: {self._best(analysis.best_predicted)}"
        yield from self.trust()

    def reservations(self) -> Iterator[str]:
        """Say what was left out or assumed, and once only if that holds of several outcomes."""
        said = list(self._reservations())
        yield from said
        for other in self._analysis.others:
            lines = Wording(other)._reservations()
            yield from (f"For {other.outcome}: {line}" for line in lines if line not in said)

    def _reservations(self) -> Iterator[str]:
        yield from self._left_aside()
        yield from (f"Note: {note}" for note in self._analysis.notes)
        if diverged := self._analysis.diverged:
            runs = _some([f"{each.where} with {each.value:.6g}" for each in diverged])
            yield (
                f"Far from the other runs, and counted in every number here: {runs}. To leave "
                "diverged runs out, limit the outcome with --where"
                + ("." if self._analysis.log else "; to give them less weight, try --log.")
            )
            shares = {each.factor: each.without_diverged or 0 for each in self._analysis.importance}
            if len(shares) > 1 and any(shares.values()):
                ranked = sorted(shares, key=lambda name: -shares[name])
                listed = _some([f"{name} {percent(shares[name])}" for name in ranked])
                yield f"Without them, the shares of variance are: {listed}."

    def headline(self) -> str:
        analysis = self._analysis
        return (
            f"{tables.title(analysis)}, where {'lower' if analysis.minimize else 'higher'} is "
            f"better: {counted(analysis.runs, 'run')} of "
            f"{counted(analysis.configurations, 'configuration')}."
            + (" It is on a log scale, so effects are ratios." if analysis.log else "")
        )

    def about_spread(self) -> Iterator[str]:
        effects = self._analysis.effects
        if any(each.least is not None and each.basis == "predicted" for each in effects):
            yield "The range across backgrounds of a predicted effect is the model's, not measured."

    def caveats(self) -> Iterator[str]:
        change = self._numbers.change
        for effect in self._analysis.effects:
            if effect.without_diverged is not None:
                places = _some([each.where for each in self._analysis.diverged])
                yield (
                    f"{_change(effect)}: driven by {places}. From the other runs, it is "
                    f"{self._numbers.small_change(effect.without_diverged)}."
                )
            if effect.caveat:
                matched = ""
                if effect.matched_pairs and effect.matched_mean != effect.mean:
                    matched = (
                        f" In the {counted(effect.matched_pairs, 'pair')} of runs with nothing "
                        f"else changed, it is {change(effect.matched_mean)}."
                    )
                yield f"{_change(effect)}: {effect.caveat}.{matched}"

    def reversals(self) -> Iterator[str]:
        return (self._reversal(effect) for effect in self._analysis.effects if effect.reversal)

    def _reversal(self, effect: Effect) -> str:
        assert effect.reversal is not None
        sides, change = [effect.reversal.raises, effect.reversal.lowers], self._numbers.change
        helps, hurts = sides[::-1] if self._analysis.minimize else sides
        basis = "measured" if helps.measured and hurts.measured else "predicted"
        return (
            f"Sign reversal ({basis}): {_change(effect)} helps ({change(helps.mean)}) "
            f"when {spell(helps.when)}, but hurts ({change(hurts.mean)}) when {spell(hurts.when)}."
        )

    def curves_that_matter(self) -> list[Curve]:
        """List them by their share of the variance, without those that are all but flat."""
        curves = {curve.factor: curve for curve in self._analysis.curves}
        shares = (each for each in self._analysis.importance if each.share >= _NEGLIGIBLE_SHARE)
        return [curves[each.factor] for each in shares if each.factor in curves]

    def about_curves(self) -> Iterator[str]:
        shown = self.curves_that_matter()
        yield from map(about_the_best, shown)
        if flat := [curve.factor for curve in self._analysis.curves if curve not in shown]:
            yield f"Ranges that alone explain under {_NEGLIGIBLE_SHARE:.0%}: {', '.join(flat)}."

    def _best(self, best: Best) -> str:
        runs = {0: "", 1: " in one run"}.get(best.runs, f", the mean of {best.runs:,} runs")
        return f"{self._numbers.with_interval(best)}{runs}, with {spell(best.setting)}."

    def trust(self) -> Iterator[str]:
        trust = self._analysis.trust
        if trust.error is not None and trust.error_of_guessing is not None:
            poor = trust.error >= trust.error_of_guessing > 0 and not self._analysis.all_run
            yield (
                f"Cross-validated error: {trust.error:.3g} on {trust.held_out:,} held-out "
                f"configurations, against {trust.error_of_guessing:.3g} for guessing their mean."
                + (" So do not rely on what is predicted." if poor else "")
            )
        if trust.noise_from == "replicates":
            yield f"Noise: a standard deviation of {trust.noise:.3g} between replicates."
        elif trust.noise_from == "cross-validation" and not self._analysis.curves:
            yield (
                "No run is repeated, so intervals take that error for the noise. Repeat some runs "
                "to measure it, or say that they are deterministic."
            )
        elif trust.noise_from is None and not self._analysis.curves:
            yield "No run is repeated, so the noise is unknown and effects have no intervals."

    def _left_aside(self) -> Iterator[str]:
        places, columns = defaultdict(list), defaultdict(list)
        for skipped in self._analysis.skipped:
            places[skipped.reason].append(skipped.where)
        for column, reason in self._analysis.left_out.items():
            columns[reason].append(column)
        if places:
            yield f"Runs without a usable outcome: {len(self._analysis.skipped):,}."
        for reason, where in list(places.items())[:_PLACES_NAMED]:
            yield f"Not counted ({reason}): {_some(where)}."
        if rest := sum(map(len, list(places.values())[_PLACES_NAMED:])):
            yield f"Not counted for other reasons, which the JSON lists: {rest:,}."
        for reason, names in columns.items():
            yield f"Not a factor ({reason.rstrip('.')}): {', '.join(names)}."


def about_the_best(curve: Curve) -> str:
    ends = (curve.points[0].value, curve.points[-1].value)
    return (
        f"On average {curve.factor} is best at {curve.best:g} "
        f"(95% interval {curve.best_low:g} to {curve.best_high:g})."
        + (" That is an end of its range." if curve.best in ends else "")
    )


def spell(setting: Setting) -> str:
    return ", ".join(f"{name} = {level}" for name, level in setting.items())


def _change(effect: Effect) -> str:
    return f"{effect.factor} {effect.from_} to {effect.to}"


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _PLACES_NAMED:,} more" if len(names) > _PLACES_NAMED else ""
    return ", ".join(names[:_PLACES_NAMED]) + more
