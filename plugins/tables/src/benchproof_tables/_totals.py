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
# In units of the last digit. A paper averages its numbers before it rounds them.
_ROUNDED_ONCE, _ROUNDED_TWICE = 0.501, 1.001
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
    labelled, *others = (column for column in columns if column[row])
    texts = [column for column in others if not leading_number(column[row])]
    if (labelled[:end] == labelled[row]).any():
        return False
    # A value that every row has shows nothing.
    telling = [
        column
        for column in others
        if leading_number(column[row]) and (column[:end] != column[row]).any()
    ]
    misses = sorted(_miss(column, row, end, _STATISTICS[label]) for column in telling)
    if label in _TOTALS:
        return misses[0] <= _ROUNDED_ONCE if misses else len(texts) == len(others)
    if not misses or misses[0] > _ROUNDED_ONCE or misses[-1] > _ROUNDED_TWICE:
        return False
    if any(_is_a_level(column, row, end) for column in texts):
        return False
    levels = labelled[: min(end, _ROWS_SAMPLED)].tolist()
    if label in _SUMS or all(map(leading_number, levels)):
        return True
    # A run can score the mean of two or three others by chance, and often ties with the best.
    if any(_word(level) in _STATISTICS for level in levels):
        return False
    gaps = [column[:end] != "" for column in columns if not column[row]]
    has_gaps = any(filled.all() or (end > 2 and filled.any()) for filled in gaps)
    has_company = len(labelled) - end > 1
    return has_gaps or has_company or (end > 3 and label not in {"min", "max"})


def _is_a_level(column: Cells, row: int, end: int) -> bool:
    """Tell whether a cell picks one of its column's settings, as only a run does."""
    same = column[:end] == column[row]
    return bool(same.any() and not same.all()) and any(map(str.isalnum, column[row]))


def _is_unlabelled_sum(columns: Sequence[Cells], row: int) -> bool:
    if row < 3 or columns[0][row] or not (columns[0][:row] != "").all():
        return False
    filled = [column for column in columns if column[row]]
    return all(_miss(column, row, row, (np.sum,)) <= _ROUNDED_ONCE for column in filled)


def _miss(column: Cells, row: int, end: int, statistics: Sequence[Statistic]) -> float:
    """Say by how many of its last digit a cell misses the nearest statistic of its column."""
    if not (shown := leading_number(column[row])):
        return math.inf
    cells = list(map(leading_number, column[:end].tolist()))
    mark = first_decimal_mark([*cells, shown])
    above = np.array([parse_number(cell, mark) for cell in cells if cell])
    value = parse_number(shown, mark)
    if len(above) < 2:
        return math.inf
    # A spreadsheet shows 0.80 as 0.8, so the column's digits count as well as the cell's.
    step = max(
        min(_last_digit(cell, mark) for cell in (shown, cells[0] or shown)), abs(value) / 5e3
    )
    with np.errstate(all="ignore"):
        misses = [abs(float(statistic(above)) - value) / step for statistic in statistics]
    return min((miss for miss in misses if not math.isnan(miss)), default=math.inf)


def _last_digit(number: str, mark: str | None) -> float:
    """Return what the last digit of a number is worth, or next to nothing if it has an exponent."""
    decimals = re.search(rf"[{mark or '.'}](\d{{1,20}})", number)
    places = (len(decimals[1]) if decimals else 0) + 2 * number.endswith("%")
    return 10.0 ** -(300 if "e" in number.lower() else places)
