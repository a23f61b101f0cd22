"""An analysis as tables of plain text."""

from collections.abc import Sequence

from benchproof import Table
from benchproof_study._analysis.findings import Curve, Findings, Setting
from benchproof_study._output.numbers import Numbers, percent, percents

_POINTS_OF_A_CURVE = 5


def title(analysis: Findings) -> str:
    return f"{analysis.outcome} ({analysis.unit})" if analysis.unit else analysis.outcome


def effects(analysis: Findings) -> Table:
    numbers = Numbers(analysis)
    rows = [
        [
            *(effect.factor, effect.from_, effect.to, effect.basis),
            numbers.change(effect.mean),
            numbers.between(effect.low, effect.high),
            numbers.between(effect.least, effect.greatest),
        ]
        for effect in analysis.effects
    ]
    header = ["factor", "from", "to", "basis", "effect", "95% interval", "across backgrounds"]
    if all(effect.least is None for effect in analysis.effects):
        return Table(header[:-1], [row[:-1] for row in rows], 4)
    return Table(header, rows, 4)


def side_by_side(analysis: Findings) -> Table:
    header = ["factor", "from", "to"]
    rows = [[effect.factor, effect.from_, effect.to] for effect in analysis.effects]
    for each in (analysis, *analysis.others):
        header += [title(each), "95% interval"]
        numbers = Numbers(each)
        for row, effect in zip(rows, each.effects, strict=True):
            row += [numbers.change(effect.mean), numbers.between(effect.low, effect.high)]
    return Table(header, rows, 3)


def importance(analysis: Findings) -> Table:
    rows = [
        [
            each.factor,
            *(percent(each.share), percents(each.low, each.high)),
            *(percent(each.total), percents(each.total_low, each.total_high)),
        ]
        for each in analysis.importance
    ]
    return Table(
        ["share of variance", "alone", "95% interval", "with others", "95% interval"], rows
    )


def curves(analysis: Findings, shown: Sequence[Curve]) -> Table:
    numbers, rows = Numbers(analysis), []
    for curve in shown:
        last = len(curve.points) - 1
        kept = {round(last * n / (_POINTS_OF_A_CURVE - 1)) for n in range(_POINTS_OF_A_CURVE)}
        rows += [
            [curve.factor, f"{point.value:g}", numbers.with_interval(point)]
            for number, point in enumerate(curve.points)
            if number in kept or point.value == curve.best
        ]
    return Table(["range", "at", f"average {title(analysis)} (95% interval)"], rows)


def interactions(analysis: Findings) -> Table:
    numbers = Numbers(analysis)
    rows = [
        [
            *(
                f"{name} {old} to {new}"
                for name, (old, new) in zip(each.factors, each.changes, strict=True)
            ),
            numbers.change(each.mean),
            numbers.between(each.low, each.high),
        ]
        for each in analysis.interactions
    ]
    beyond = f"beyond their {'product' if analysis.log else 'sum'}"
    return Table(["strongest interactions", "with", beyond, "95% interval"], rows, 2)


def trade_offs(analysis: Findings, most: int) -> Table:
    """Keep both ends of the front, and evenly spaced ones between."""
    outcomes, last = (analysis, *analysis.others), len(analysis.trade_offs) - 1
    rows = [
        [
            *levels(analysis, kept.setting),
            *(Numbers(each).outcome(kept.outcomes[each.outcome]) for each in outcomes),
        ]
        for place in sorted({round(last * n / (most - 1)) for n in range(most)})
        for kept in [analysis.trade_offs[place]]
    ]
    return Table([*analysis.factors, *map(title, outcomes)], rows, len(analysis.factors))


def next_runs(analysis: Findings) -> Table:
    rows = [levels(analysis, setting) for setting in analysis.next_runs]
    return Table(list(analysis.factors), rows, len(analysis.factors))


def levels(analysis: Findings, setting: Setting) -> list[str]:
    return [setting.get(factor, "") for factor in analysis.factors]
