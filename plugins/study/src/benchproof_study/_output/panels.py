"""An analysis as an HTML page. Imported only when one is asked for."""

import itertools
from collections.abc import Iterable, Iterator
from typing import TextIO

from benchproof_html import Facts, Panel, Table, Text, write_page
from benchproof_study._analysis.findings import Findings
from benchproof_study._output import charts, tables
from benchproof_study._output.numbers import Numbers
from benchproof_study._output.wording import ABOUT_TRADE_OFFS, Wording


def write_html(analysis: Findings, out: TextIO) -> None:
    outcomes = (analysis, *analysis.others)
    sections: dict[str, Iterable[Panel]] = {
        "Read this first": _text("What was left out or assumed", Wording(analysis).reservations()),
        "Trade-offs": _trade_offs(analysis),
    }
    parts = {
        "What matters most": charts.importance,
        "Ranges": charts.curves,
        "Effects": _effects,
        "Interactions": charts.interactions,
        "What to run next": _next,
        "How far to trust it": _trust,
    }
    for name, part in parts.items():
        sections[name] = [
            panel.model_copy(update={"title": f"{each.outcome}: {panel.title}"})
            if analysis.others
            else panel
            for each in outcomes
            for panel in part(each)
        ]
    subtitle = " ".join(Wording(each).headline() for each in outcomes)
    write_page(out, "What worked", sections, subtitle=subtitle)


def _text(title: str, lines: Iterable[str]) -> Iterator[Panel]:
    if paragraphs := list(lines):
        yield Text(title=title, paragraphs=paragraphs)


def _trade_offs(analysis: Findings) -> Iterator[Panel]:
    if analysis.trade_offs:
        yield from charts.trade_offs(analysis)
        yield Table(
            title="The best trade-offs",
            caption=ABOUT_TRADE_OFFS,
            header=(*map(tables.title, (analysis, *analysis.others)), "runs", *analysis.factors),
            rows=[
                (*each.outcomes.values(), each.runs, *tables.levels(analysis, each.setting))
                for each in analysis.trade_offs
            ],
            wide=True,
        )
    if analysis.others and analysis.effects:
        header, rows, _ = tables.side_by_side(analysis)
        yield Table(title="Effects side by side", header=header, rows=rows, wide=True)


def _effects(analysis: Findings) -> Iterator[Panel]:
    if not analysis.effects:
        return
    wording = Wording(analysis)
    yield from charts.effects(analysis)
    yield from _text("Changes that both help and hurt", wording.reversals())
    yield from _text("Caveats", itertools.chain(wording.about_spread(), wording.caveats()))
    yield Table(
        title="Every effect",
        caption="Low and high bound the 95% interval. Least and greatest are across backgrounds."
        + (" All are ratios." if analysis.log else ""),
        header=("factor", "from", "to", "basis", "effect", "low", "high", "least", "greatest"),
        rows=[
            (
                *(each.factor, each.from_, each.to, each.basis),
                *charts.shown(analysis, each.mean, each.low, each.high, each.least, each.greatest),
            )
            for each in analysis.effects
        ],
        wide=True,
    )


def _next(analysis: Findings) -> Iterator[Panel]:
    bests = {"measured": analysis.best, "predicted, not run": analysis.best_predicted}
    spell = Numbers(analysis).with_interval
    yield Table(
        title="The best configuration",
        caption="In brackets is the 95% interval, where the runs allow one.",
        header=("basis", tables.title(analysis), "runs", *analysis.factors),
        rows=[
            (basis, spell(best), best.runs, *tables.levels(analysis, best.setting))
            for basis, best in bests.items()
            if best
        ],
        wide=True,
    )
    if analysis.next_runs:
        header, rows, _ = tables.next_runs(analysis)
        yield Table(title="The runs that would teach the most", header=header, rows=rows, wide=True)
    elif analysis.all_run:
        lines = ["Every allowed configuration has a result."]
        lines += ["Only repeats can teach more."] if analysis.trust.noise != 0 else []
        yield from _text("Nothing new is left to run", lines)


def _trust(analysis: Findings) -> Iterator[Panel]:
    trust = analysis.trust
    facts = {
        "Cross-validated error": trust.error,
        "Error of guessing": trust.error_of_guessing,
        "Noise of one run": trust.noise if trust.noise_from != "cross-validation" else None,
    }
    if known := {name: value for name, value in facts.items() if value is not None}:
        units = "natural logarithms" if analysis.log else "the units"
        yield Facts(
            title="The model",
            caption=f"Fitted by {trust.model}. In {units} of {analysis.outcome}.",
            facts=known,
            wide=True,
        )
    yield from _text("Notes", Wording(analysis).trust())
