"""Effects, sign reversals and purchases as panels."""

import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from benchproof_html import Bar, Bars, Cell, HeatMap, Interval, Intervals, Point, Scatter, Table
from benchproof_whatworked._masks import all_masks
from benchproof_whatworked._metrics import EQUAL, select
from benchproof_whatworked._panels.predictions import NOTABLE_SHARE, Prediction
from benchproof_whatworked._panels.survey import MAX_PURCHASES, purchase_tag

_MAX_EFFECTS, _MAX_POOLED_EFFECTS = 1000, 4000
_BEST_SHOWN = 5
_RIGHT, _WRONG = "right sign, or a small effect", "wrong sign"
_VERDICTS = {(True, False): "missed", (False, True): "invented", (True, True): "found"}


def purchases_by_size(bought: Counter[tuple[int, int]]) -> HeatMap:
    last = max(order for order, _ in bought)
    sizes = [size for _, size in bought]
    cut = f" Only the first {MAX_PURCHASES} are counted." if last == MAX_PURCHASES else ""
    return HeatMap(
        title="What was bought, in order",
        caption="Episodes, by how many options their first, second and later purchases had on. "
        f"Changing one option at a time starts with the fewest on, or the most.{cut}",
        cells=[
            Cell(
                row=str(size),
                column=str(order),
                value=bought[order, size],
                where={"options_on~": purchase_tag(order, size)} if bought[order, size] else None,
            )
            for size in range(max(sizes), min(sizes) - 1, -1)
            for order in range(1, last + 1)
        ],
        axis="episodes",
        row_axis="options on",
        column_axis="purchase",
        limits=(0, max(bought.values())),
        wide=True,
    )


def effects(predictions: Sequence[Prediction], pooled_over: str = "") -> Scatter:
    """Plot one table's effects as they are, or those of several as shares of their ranges."""
    total = sum(each.effect_count for each in predictions)
    stride = -(-total // (_MAX_POOLED_EFFECTS if pooled_over else _MAX_EFFECTS)) | 1
    points = []
    for prediction in predictions:
        table = prediction.table
        scale = (float(np.ptp(table.values)) or 1.0) if pooled_over else 1.0
        for option in prediction.effects():
            at = option.position
            masks = all_masks(table.shape[:at] + table.shape[at + 1 :])
            pairs = zip(masks, option.true.tolist(), option.predicted.tolist(), strict=True)
            for mask, true, predicted in itertools.islice(pairs, 0, None, stride):
                wrong = abs(true) > prediction.notable and true * predicted < 0
                label = f"{option.name} in {mask[:at]}*{mask[at:]}"
                points.append(
                    Point(
                        x=true / scale,
                        y=predicted / scale,
                        label=f"{table.instance}: {label}" if pooled_over else label,
                        series=_WRONG if wrong else _RIGHT,
                        where=prediction.where if pooled_over else None,
                    )
                )
    caption = "A point for each option in each background. A perfect table lies on the line."
    if pooled_over:
        caption += f" Effects are shares of their table's range. {pooled_over}"
    if len(points) < total:
        caption += f" {len(points):,} of {total:,} effects are drawn, at even steps."
    return Scatter(
        title="True against predicted effects",
        caption=caption,
        points=sorted(points, key=lambda point: point.series),
        x_axis="true effect",
        y_axis="predicted effect",
        diagonal=True,
    )


def effects_by_option(prediction: Prediction) -> Intervals:
    return Intervals(
        title="Each option across backgrounds",
        caption="The mean effect of a change of level, in a band from the least to the greatest. "
        "A band that crosses 0 is a sign reversal.",
        intervals=[
            Interval(
                label=option.name, value=each.mean(), spread=(each.min(), each.max()), series=series
            )
            for option in prediction.effects()
            for series, each in (("true", option.true), ("predicted", option.predicted))
        ],
        axis="effect on utility",
        reference=0,
    )


def reversals(predictions: Sequence[Prediction], scope: str) -> Table:
    rows, where = [], {each.table.instance: each.where for each in predictions}
    for prediction in predictions:
        for option in prediction.effects():
            true, predicted = map(prediction.reverses, (option.true, option.predicted))
            if verdict := _VERDICTS.get((true, predicted)):
                span = f"{option.true.min():+z.3f} to {option.true.max():+z.3f}"
                rows.append((verdict, prediction.table.instance, option.name, span))
    rows.sort(key=lambda row: list(_VERDICTS.values()).index(row[0]))
    counts = Counter(row[0] for row in rows)
    return Table(
        title="Sign reversals",
        caption=f"{counts['found']} found, {counts['missed']} missed and {counts['invented']} "
        f"invented. {scope} An option reverses if it both helps and hurts by over "
        f"{NOTABLE_SHARE:.0%} of its table's range.",
        header=("reversal", "task", "option", "true effects"),
        rows=rows,
        where=[where[task] for _, task, *_ in rows],
    )


def best_masks(prediction: Prediction) -> Table:
    """Show the top of a table, which may be far too long to list."""
    true, predicted = prediction.table.values, prediction.values
    masks, chosen = all_masks(prediction.table.shape), select(predicted, prediction.table.shape)
    best = (np.argsort(-each, kind="stable")[:_BEST_SHOWN].tolist() for each in (predicted, true))
    shown = list(dict.fromkeys([chosen, *itertools.chain(*best)]))
    return Table(
        title="The best masks",
        caption=f"The table's best {_BEST_SHOWN} and the true best {_BEST_SHOWN}, of all "
        f"{len(masks):,}. The first row is the one that the table selects.",
        header=("mask", "predicted", "true", "true rank"),
        rows=[
            (masks[at], predicted[at], true[at], 1 + int((true > true[at] + EQUAL).sum()))
            for at in shown
        ],
        tones=["good" if at == chosen else "neutral" for at in shown],
    )


def error_by_option(prediction: Prediction) -> Bars:
    errors: Counter[str] = Counter()
    for option in prediction.effects():
        errors[option.option] += np.abs(option.predicted - option.true).sum()
    size = sum(float(np.abs(option.true).sum()) for option in prediction.effects()) or 1.0
    return Bars(
        title="Where recovery was lost",
        caption="The error in each option's effects, over every background, as a share of all true "
        "effects. Recovery is 1 less the sum of these bars, and at least 0.",
        bars=[Bar(label=name, value=error / size) for name, error in errors.most_common()],
        axis="recovery lost",
    )
