"""Telling a closing row of totals from a run whose level happens to be "mean" or "sum"."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchproof_tables._numbers import first_decimal_mark, leading_number, parse_number
from benchproof_tables._sheet import Cells, fold

Statistic = Callable[[NDArray[np.float64]], Any]

_TOTALS = ("total", "totals", "grand total", "overall", "gesamt", "summe", "totale", "totaal")
_SUMS = ("sum", "somme", "suma", "soma", "somma")
_MEANS = (
    *("mean", "average", "avg", "mittelwert", "durchschnitt", "moyenne", "promedio", "media"),
    *("média", "gemiddelde"),
)
_STATISTICS: dict[str, tuple[Statistic, ...]] = {
    **dict.fromkeys(_TOTALS, (np.sum, np.mean, len)),
    **dict.fromkeys(_SUMS, (np.sum,)),
    **dict.fromkeys(_MEANS, (np.mean,)),
    **dict.fromkeys(("std", "sd", "stdev"), (np.std, partial(np.std, ddof=1))),
    "median": (np.median,),
    "min": (np.min,),
    "max": (np.max,),
    "count": (len,),
}
_MOST_ROWS = 8
_ROWS_SAMPLED = 100


def count_totals(columns: Sequence[Cells]) -> int:
    """Count the rows at the end whose values sum up those above them."""
    height = len(columns[0])
    start = height
    while start > max(1, height - _MOST_ROWS) and _label(columns, start - 1) in _STATISTICS:
        start -= 1
    if start == height:
        return int(_is_unlabelled_sum(columns, height - 1))
    for end in range(start, height):
        if all(_sums_up(columns, row, end) for row in range(end, height)):
            return height - end
    return 0


def _label(columns: Sequence[Cells], row: int) -> str:
    return _word(next(column[row] for column in columns if column[row]))


def _word(cell: str) -> str:
    return fold(cell).rstrip(":. ")


def _sums_up(columns: Sequence[Cells], row: int, end: int) -> bool:
    """Tell whether a row holds the statistic that it names, of the rows before `end`."""
    label = _label(columns, row)
    labelled = next(column for column in columns if column[row])
    levels = labelled[: min(end, _ROWS_SAMPLED)].tolist()
    if (labelled[:end] == labelled[row]).any():
        return False
    numeric = [column for column in columns if leading_number(column[row])]
    matches = sum(_holds(column, row, end, _STATISTICS[label]) for column in numeric)
    if label in _TOTALS:
        return matches > 0 or not numeric
    if not matches or 2 * matches < len(numeric):
        return False
    if label in _SUMS or all(map(leading_number, levels)):
        return True
    # A run can score the mean of two or three others by chance, and often ties with the best.
    if any(_word(level) in _STATISTICS for level in levels):
        return False
    has_gaps = any(not column[row] and (column[:end] != "").all() for column in columns)
    has_company = len(labelled) - end > 1
    return has_gaps or has_company or (end > 3 and label not in {"min", "max"})


def _is_unlabelled_sum(columns: Sequence[Cells], row: int) -> bool:
    if row < 3 or columns[0][row] or not (columns[0][:row] != "").all():
        return False
    filled = [column for column in columns if column[row]]
    return all(_holds(column, row, row, (np.sum,)) for column in filled)


def _holds(column: Cells, row: int, end: int, statistics: Sequence[Statistic]) -> bool:
    """Tell whether a cell is one of the statistics of its column, to the digits that it shows."""
    if not (shown := leading_number(column[row])):
        return False
    cells = list(map(leading_number, column[:end].tolist()))
    mark = first_decimal_mark([*cells, shown])
    above = np.array([parse_number(cell, mark) for cell in cells if cell])
    if len(above) < 2:
        return False
    value = parse_number(shown, mark)
    decimals = re.search(rf"[{mark or '.'}](\d+)", shown)
    step = 10.0 ** -(len(decimals[1]) if decimals else 0) / (100 if shown.endswith("%") else 1)
    slack = 0.0 if "e" in shown.lower() else 0.501 * step
    with np.errstate(all="ignore"):
        return any(
            math.isclose(statistic(above), value, rel_tol=1e-4, abs_tol=slack)
            for statistic in statistics
        )
