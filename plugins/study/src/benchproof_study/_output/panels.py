"""An analysis as an HTML page. Imported only when one is asked for."""

from collections.abc import Iterator
from typing import TextIO

from benchproof_html import Facts, Interval, Intervals, Panel, Table, Text, write_page
from benchproof_study._analysis.findings import Findings
from benchproof_study._output.wording import Wording


def write_html(analysis: Findings, out: TextIO) -> None:
    wording = Wording(analysis)
    sections = {
        "Effects": _effects(analysis, wording),
        "Interactions": _interactions(analysis),
        "What to run next": _next(analysis, wording),
        "How far to trust it": _trust(analysis, wording),
    }
    write_page(out, "What worked", sections, subtitle=wording.headline())


def _effects(analysis: Findings, wording: Wording) -> Iterator[Panel]:
    known = [(effect.mean, effect) for effect in analysis.effects if effect.mean is not None]
    all_measured = all(effect.basis == "measured" for _, effect in known)
    if known:
        caption = "The mean over all settings of the other factors, largest first."
        if any(effect.low != effect.high for _, effect in known):
            caption += " A line is its 95% interval."
        if any(effect.least != effect.greatest for _, effect in known):
            caption += " A band spans the effect across those backgrounds."
        if unknown := len(analysis.effects) - len(known):
            caption += f" The runs cannot tell {unknown} more, which the table below lists."
        yield Intervals(
            title="What each change does",
            caption=caption,
            intervals=[
                Interval(
                    label=_change(effect.factor, effect.from_, effect.to),
                    value=mean,
                    low=effect.low,
                    high=effect.high,
                    spread=None if effect.least is None else (effect.least, effect.greatest),
                    series="" if all_measured else effect.basis,
                )
                for mean, effect in sorted(known, key=lambda each: -abs(each[0]))
            ],
            axis=f"change in {analysis.outcome}",
            reference=0,
            wide=True,
        )
    if reversals := list(wording.reversals()):
        yield Text(title="Changes that both help and hurt", paragraphs=reversals)
    if caveats := list(wording.caveats()):
        yield Text(title="Caveats", paragraphs=caveats)
    yield Table(
        title="Every effect",
        caption="Low and high bound the 95% interval. Least and greatest are across backgrounds.",
        header=("factor", "from", "to", "basis", "effect", "low", "high", "least", "greatest"),
        rows=[
            (
                *(effect.factor, effect.from_, effect.to, effect.basis, effect.mean),
                *(effect.low, effect.high, effect.least, effect.greatest),
            )
            for effect in analysis.effects
        ],
        wide=True,
    )


def _interactions(analysis: Findings) -> Iterator[Panel]:
    if not analysis.interactions:
        return
    all_measured = all(each.measured for each in analysis.interactions)
    yield Intervals(
        title="The strongest interactions",
        caption="What two changes do together beyond the sum of each alone, with a 95% interval "
        "where the runs allow one.",
        intervals=[
            Interval(
                label=" with ".join(
                    _change(factor, *levels)
                    for factor, levels in zip(each.factors, each.changes, strict=True)
                ),
                value=each.mean,
                low=each.low,
                high=each.high,
                series="" if all_measured else "measured" if each.measured else "predicted",
            )
            for each in analysis.interactions
        ],
        axis=f"change in {analysis.outcome}",
        reference=0,
    )


def _next(analysis: Findings, wording: Wording) -> Iterator[Panel]:
    bests = {"measured": analysis.best, "predicted, not run": analysis.best_predicted}
    yield Table(
        title="The best configuration",
        caption="In brackets is the 95% interval, where the runs allow one.",
        header=("basis", analysis.outcome, "runs", *analysis.factors),
        rows=[
            (basis, wording.with_interval(best), best.runs, *_levels(analysis, best.setting))
            for basis, best in bests.items()
            if best
        ],
        wide=True,
    )
    if analysis.next_runs:
        yield Table(
            title="The runs that would teach the most",
            header=tuple(analysis.factors),
            rows=[_levels(analysis, setting) for setting in analysis.next_runs],
            wide=True,
        )
    else:
        yield Text(title="Nothing new is left to run", paragraphs=["Only repeats can teach more."])


def _trust(analysis: Findings, wording: Wording) -> Iterator[Panel]:
    trust = analysis.trust
    facts = {
        "Cross-validated error": trust.error,
        "Error of guessing": trust.error_of_guessing,
        "Noise of one run": trust.noise,
    }
    if known := {name: value for name, value in facts.items() if value is not None}:
        yield Facts(
            title="The model",
            caption=f"Fitted by {trust.model}. In the units of {analysis.outcome}.",
            facts=known,
            wide=True,
        )
    if remarks := [*wording.trust(), *wording.left_aside(), *analysis.notes]:
        yield Text(title="Notes", paragraphs=remarks)


def _change(factor: str, old: str, new: str) -> str:
    return f"{factor}: {old} \N{RIGHTWARDS ARROW} {new}"


def _levels(analysis: Findings, setting: dict[str, str]) -> list[str | None]:
    return [setting.get(factor) for factor in analysis.factors]
