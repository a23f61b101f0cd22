"""The charts of an analysis. Each caption is derived from what its chart holds."""

from collections.abc import Iterator, Sequence
from typing import Any

from benchproof_html import Interval, Intervals, Lines, Panel, Point, Scatter
from benchproof_study._analysis.findings import Findings
from benchproof_study._output.numbers import ratio
from benchproof_study._output.tables import title
from benchproof_study._output.wording import Wording, about_the_best, spell


def shown(analysis: Findings, *changes: float | None) -> list[float | None]:
    return [ratio(each) if analysis.log and each is not None else each for each in changes]


def effects(analysis: Findings) -> Iterator[Panel]:
    known = [each for each in analysis.effects if each.mean is not None]
    known.sort(key=lambda each: -abs(each.mean or 0))
    all_measured = all(each.basis == "measured" for each in known)
    intervals = [
        Interval(
            label=_change(each.factor, each.from_, each.to),
            value=value,
            low=low,
            high=high,
            spread=None if least is None else (least, greatest),
            series="" if all_measured else each.basis,
        )
        for each in known
        for value, low, high, least, greatest in [
            shown(analysis, each.mean, each.low, each.high, each.least, each.greatest)
        ]
    ]
    if not intervals:
        return
    caption = "The largest first." + _about_lines(intervals)
    if any(each.spread and each.spread[0] != each.spread[1] for each in intervals):
        caption += (
            " An effect with a band is an average over the other factors' settings, and the band"
            " spans it across them."
        )
    if unknown := len(analysis.effects) - len(known):
        caption += f" The runs cannot tell {unknown} more, which the table below lists."
    yield Intervals(
        title="What each change does",
        caption=caption,
        intervals=intervals,
        wide=True,
        **_of_changes(analysis),
    )


def interactions(analysis: Findings) -> Iterator[Panel]:
    all_measured = all(each.measured for each in analysis.interactions)
    intervals = [
        Interval(
            label=" with ".join(
                _change(factor, *levels)
                for factor, levels in zip(each.factors, each.changes, strict=True)
            ),
            value=value,
            low=low,
            high=high,
            series="" if all_measured else "measured" if each.measured else "predicted",
        )
        for each in analysis.interactions
        for value, low, high in [shown(analysis, each.mean, each.low, each.high)]
    ]
    if intervals:
        yield Intervals(
            title="The strongest interactions",
            caption="What two changes do together beyond each alone." + _about_lines(intervals),
            intervals=intervals,
            **_of_changes(analysis),
        )


def importance(analysis: Findings) -> Iterator[Panel]:
    if len(analysis.factors) < 2 or not analysis.importance:
        return
    intervals = [
        Interval(label=each.factor, value=share, low=low, high=high, series=series)
        for each in analysis.importance
        for series, share, low, high in [
            ("alone", each.share, each.low, each.high),
            ("with others", each.total, each.total_low, each.total_high),
        ]
    ]
    caption = (
        "Alone is the share that a factor explains by its average effect. With others adds its "
        "interactions, so those shares can sum to more than 1." + _about_lines(intervals)
    )
    told = {each.factor for each in analysis.importance}
    if untold := [name for name in analysis.factors if name not in told]:
        caption += f" The runs cannot tell the share of {', '.join(untold)}."
    yield Intervals(
        title="Shares of the variance",
        caption=caption,
        intervals=intervals,
        axis=f"share of the variance of {analysis.outcome}",
        limits=(0, 1),
        wide=True,
    )


def curves(analysis: Findings) -> Iterator[Panel]:
    """Draw them on one scale, so that a flat one looks flat."""
    ranks = {each.factor: rank for rank, each in enumerate(analysis.importance)}
    ends = [end for curve in analysis.curves for p in curve.points for end in (p.low, p.high)]
    matter = Wording(analysis).curves_that_matter()
    for curve in sorted(analysis.curves, key=lambda each: ranks.get(each.factor, 0)):
        yield Lines(
            title=curve.factor,
            caption="The model's average over the other factors, with its 95% interval."
            + (f" {about_the_best(curve)}" if curve in matter else ""),
            points=[Point(x=p.value, y=p.mean, low=p.low, high=p.high) for p in curve.points],
            x_axis=curve.factor,
            y_axis=title(analysis),
            limits=(min(ends), max(ends)) if min(ends) < max(ends) else None,
            log_x=curve.log,
            band=True,
        )


def trade_offs(analysis: Findings) -> Iterator[Panel]:
    for other in analysis.others:
        better = (
            f"{'lower' if each.minimize else 'higher'} {each.outcome}" for each in (analysis, other)
        )
        yield Scatter(
            title=f"{analysis.outcome} against {other.outcome}",
            caption=f"Only the best trade-offs are drawn. Better is {' and '.join(better)}.",
            points=[
                Point(
                    x=each.outcomes[other.outcome],
                    y=each.outcomes[analysis.outcome],
                    label=spell(each.setting),
                )
                for each in analysis.trade_offs
            ],
            x_axis=title(other),
            y_axis=title(analysis),
            log_x=other.log,
        )


def _about_lines(intervals: Sequence[Interval]) -> str:
    if all(each.low == each.high for each in intervals):
        return ""
    some = ", where the runs allow one" if any(each.low is None for each in intervals) else ""
    return f" A line is a 95% interval{some}."


def _of_changes(analysis: Findings) -> dict[str, Any]:
    if analysis.log:
        return {"axis": f"ratio of {analysis.outcome}", "reference": 1}
    return {"axis": f"change in {title(analysis)}", "reference": 0}


def _change(factor: str, old: str, new: str) -> str:
    return f"{factor}: {old} \N{RIGHTWARDS ARROW} {new}"
