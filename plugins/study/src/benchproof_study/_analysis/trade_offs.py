"""The configurations that are best in some balance of several outcomes: the Pareto front."""

from collections.abc import Iterator

import numpy as np

from benchproof_study._analysis.cells import Cells
from benchproof_study._analysis.findings import TradeOff
from benchproof_study._analysis.ranges import setting_of
from benchproof_study._reading.results import Results


def trade_offs(results: Results) -> Iterator[TradeOff]:
    """Compare the configurations that have every outcome, and give the best in the first, first."""
    outcomes, cells = [results, *results.others], Cells(results)
    columns = []
    for outcome in outcomes:
        own = Cells(outcome)
        places, means = own.find(cells.points), np.exp(own.means) if outcome.log else own.means
        columns.append(np.where(places >= 0, means[places], np.nan))
    values = np.column_stack(columns)
    costs = values * [1 if outcome.minimize else -1 for outcome in outcomes]
    left = np.lexsort(costs.T[::-1])
    left = left[~np.isnan(values[left]).any(axis=1)]
    while len(left):
        # In this order, none that is left can beat the first.
        first, left = left[0], left[1:]
        yield TradeOff(
            setting=setting_of(results.space, cells.points[first]),
            outcomes=dict(zip((each.outcome for each in outcomes), values[first], strict=True)),
            runs=cells.counts[first],
        )
        left = left[(costs[left] < costs[first]).any(axis=1) | (costs[left] == costs[first]).all(1)]
