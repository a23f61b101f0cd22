"""An analysis as lines and tables of plain text, for every format that people read."""

import math
from collections import defaultdict
from collections.abc import Iterator

from benchproof import Table
from benchproof_study._analysis.findings import Best, Effect, Estimate, Findings, Setting

_PLACES_NAMED = 8


class Wording:
    def __init__(self, analysis: Findings) -> None:
        self._analysis = analysis
        sizes = [abs(effect.mean) for effect in analysis.effects if effect.mean]
        size = max(sizes, default=abs(analysis.best.mean) or 1)
        # As many decimals for all, enough for five digits of the largest effect.
        decimals = max(0, 4 - math.floor(math.log10(size)))
        self._format = f"z.{decimals}f" if 1e-5 < size < 1e12 else ".4e"

    def blocks(self) -> Iterator[str | Table]:
        analysis = self._analysis
        yield self.headline()
        yield self.effects()
        yield from self.caveats()
        yield from self.reversals()
        if analysis.interactions:
            yield self._interactions()
        yield f"Best measured: {self._best(analysis.best)}"
        if analysis.best_predicted:
            yield f"Predicted to be better, but not run: {self._best(analysis.best_predicted)}"
        yield from self.trust()
        if analysis.next_runs:
            yield "These runs would teach the most:"
            rows = [list(setting.values()) for setting in analysis.next_runs]
            yield Table(list(analysis.factors), rows, len(analysis.factors))
        yield from self.reservations()

    def reservations(self) -> Iterator[str]:
        yield from self.left_aside()
        yield from (f"Note: {note}" for note in self._analysis.notes)

    def headline(self) -> str:
        analysis = self._analysis
        return (
            f"{analysis.outcome}, where {'lower' if analysis.minimize else 'higher'} is better: "
            f"{analysis.runs:,} runs of {analysis.configurations:,} configurations."
        )

    def effects(self) -> Table:
        rows = [
            [
                *(effect.factor, effect.from_, effect.to, effect.basis),
                self._signed(effect.mean),
                self._between(effect.low, effect.high),
                self._between(effect.least, effect.greatest),
            ]
            for effect in self._analysis.effects
        ]
        header = ["factor", "from", "to", "basis", "effect", "95% interval", "across backgrounds"]
        if all(effect.least is None for effect in self._analysis.effects):
            return Table(header[:-1], [row[:-1] for row in rows], 4)
        return Table(header, rows, 4)

    def caveats(self) -> Iterator[str]:
        for effect in self._analysis.effects:
            if effect.caveat:
                matched = ""
                if effect.matched_pairs and effect.matched_mean != effect.mean:
                    pairs = (
                        "1 pair" if effect.matched_pairs == 1 else f"{effect.matched_pairs} pairs"
                    )
                    matched = (
                        f" In the {pairs} of runs with nothing else changed, it is "
                        f"{self._signed(effect.matched_mean)}."
                    )
                yield f"{_change(effect)}: {effect.caveat}.{matched}"

    def reversals(self) -> Iterator[str]:
        return (self._reversal(effect) for effect in self._analysis.effects if effect.reversal)

    def _reversal(self, effect: Effect) -> str:
        assert effect.reversal is not None
        sides = [effect.reversal.raises, effect.reversal.lowers]
        helps, hurts = sides[::-1] if self._analysis.minimize else sides
        basis = "measured" if helps.measured and hurts.measured else "predicted"
        change = _change(effect)
        return (
            f"Sign reversal ({basis}): {change} helps ({self._signed(helps.mean)}) "
            f"when {_spell(helps.when)}, but hurts ({self._signed(hurts.mean)}) "
            f"when {_spell(hurts.when)}."
        )

    def _interactions(self) -> Table:
        rows = [
            [
                *(
                    f"{name} {old} to {new}"
                    for name, (old, new) in zip(each.factors, each.changes, strict=True)
                ),
                self._signed(each.mean),
                self._between(each.low, each.high),
            ]
            for each in self._analysis.interactions
        ]
        return Table(
            ["strongest interactions", "with", "beyond their sum", "95% interval"], rows, 2
        )

    def _best(self, best: Best) -> str:
        runs = {0: "", 1: " in one run"}.get(best.runs, f", the mean of {best.runs:,} runs")
        return f"{self.with_interval(best)}{runs}, with {_spell(best.setting)}."

    def trust(self) -> Iterator[str]:
        trust = self._analysis.trust
        if trust.error is not None and trust.error_of_guessing is not None:
            poor = trust.error >= trust.error_of_guessing > 0
            yield (
                f"Cross-validated error: {trust.error:.3g} on {trust.held_out:,} held-out "
                f"configurations, against {trust.error_of_guessing:.3g} for guessing their mean."
                + (" So do not rely on what is predicted." if poor else "")
            )
        if trust.noise_from == "replicates":
            yield f"Noise: a standard deviation of {trust.noise:.3g} between replicates."
        elif trust.noise_from == "cross-validation":
            yield (
                "No run is repeated, so intervals take that error for the noise. Repeat some runs "
                "to measure it, or say that they are deterministic."
            )
        elif trust.noise_from is None:
            yield "No run is repeated, so the noise is unknown and there are no intervals."

    def left_aside(self) -> Iterator[str]:
        places, columns = defaultdict(list), defaultdict(list)
        for skipped in self._analysis.skipped:
            places[skipped.reason].append(skipped.where)
        for column, reason in self._analysis.left_out.items():
            columns[reason].append(column)
        if places:
            yield f"Runs without a usable outcome: {len(self._analysis.skipped):,}."
        for reason, where in list(places.items())[:_PLACES_NAMED]:
            more = f" and {len(where) - _PLACES_NAMED:,} more" if len(where) > _PLACES_NAMED else ""
            yield f"Not counted ({reason}): {', '.join(where[:_PLACES_NAMED])}{more}."
        for reason, names in columns.items():
            yield f"Not a factor ({reason.rstrip('.')}): {', '.join(names)}."

    def with_interval(self, estimate: Estimate) -> str:
        mean = format(estimate.mean, self._format)
        if estimate.low is None or estimate.low == estimate.high:
            return mean
        return f"{mean} ({estimate.low:{self._format}} to {estimate.high:{self._format}})"

    def _signed(self, value: float | None) -> str:
        return "-" if value is None else format(value, f"+{self._format}")

    def _between(self, low: float | None, high: float | None) -> str:
        return "-" if low is None else f"{self._signed(low)} to {self._signed(high)}"


def _change(effect: Effect) -> str:
    return f"{effect.factor} {effect.from_} to {effect.to}"


def _spell(setting: Setting) -> str:
    return ", ".join(f"{name} = {level}" for name, level in setting.items())
