"""How the outcome changes along each range."""

from collections.abc import Iterator

import numpy as np

from benchproof_study._analysis.findings import Curve, CurvePoint
from benchproof_study._analysis.slices import Slices, average, bounds
from benchproof_study._reading.results import Results


def curves(results: Results, slices: Slices) -> Iterator[Curve]:
    for number, factor in enumerate(results.space.factors):
        if factor.name not in results.ranges:
            continue
        part = slices.along(number)
        draws = average(part.values, part.active & (part.weights > 0).all(axis=2))
        if not len(draws):
            continue
        values = [float(factor.levels[level]) for level in part.levels]
        columns = np.vstack([draws.mean(axis=0), bounds(draws, part.widening)])
        outcomes = np.exp(columns.T) if results.log else columns.T
        merits = -draws if results.minimize else draws
        best = int(merits.mean(axis=0).argmax())
        first, last = bounds(merits.argmax(axis=1), part.widening)
        # The very best may lie between two stops, unless there is no number between them.
        slack = int(len(values) < len(factor.levels))
        yield Curve(
            factor=factor.name,
            log=results.ranges[factor.name].log,
            points=tuple(
                CurvePoint(value=value, mean=mean, low=low, high=high)
                for value, (mean, low, high) in zip(values, outcomes, strict=True)
            ),
            best=values[best],
            best_low=values[max(0, min(best, round(first)) - slack)],
            best_high=values[min(len(values) - 1, max(best, round(last)) + slack)],
        )
