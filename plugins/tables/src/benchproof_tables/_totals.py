"""Telling a closing row of totals from a run whose level happens to be "mean" or "sum"."""

import math
from collections.abc import Sequence

from benchproof_tables._numbers import first_decimal_mark, parse_number, possible_marks
from benchproof_tables._sheet import Cells, fold

_TOTALS = {"total", "totals", "grand total", "gesamt", "summe", "totale", "totaal"}
_SUMS = {"sum", "somme", "suma", "soma", "somma"}
_MEANS = {
    *("mean", "average", "avg", "mittelwert", "durchschnitt", "moyenne", "promedio", "media"),
    *("média", "gemiddelde"),
}
_STATISTICS = {*_SUMS, *_MEANS, "median", "min", "max", "std", "sd", "count"}
_MOST_ROWS = 8
_ROWS_SAMPLED = 100


def count_totals(columns: Sequence[Cells]) -> int:
    """Count the rows at the end that sum up those above them."""
    height = len(columns[0])
    end = height
    while end > max(1, height - _MOST_ROWS) and _label(columns, end - 1) in _TOTALS | _STATISTICS:
        end -= 1
    if end == height:
        return int(_is_unlabelled_sum(columns, height - 1))
    for row in range(end, height):
        if _sums_up(columns, row):
            return height - row
    return 0


def _label(columns: Sequence[Cells], row: int) -> str:
    return fold(next(column[row] for column in columns if column[row])).rstrip(": ")


def _sums_up(columns: Sequence[Cells], row: int) -> bool:
    labelled = next(column for column in columns if column[row])
    if (labelled[:row] == labelled[row]).any():
        return False
    if _label(columns, row) in _TOTALS:
        return True
    if not any(possible_marks(column[row]) for column in columns):
        return False
    among_numbers = all(map(possible_marks, labelled[: min(row, _ROWS_SAMPLED)]))
    has_gaps = any(not column[row] and (column[:row] != "").all() for column in columns)
    if row > 1 and (among_numbers or has_gaps):
        return _label(columns, row) not in {"min", "max"} or has_gaps
    if _label(columns, row) in _SUMS:
        return any(_is_sum(column, row, 1) for column in columns)
    # A run can score the mean of two or three others by chance.
    is_mean = _label(columns, row) in _MEANS and row > 3
    return is_mean and any(_is_sum(column, row, row) for column in columns)


def _is_unlabelled_sum(columns: Sequence[Cells], row: int) -> bool:
    if row < 3 or columns[0][row] or not (columns[0][:row] != "").all():
        return False
    return all(_is_sum(column, row, 1) for column in columns if column[row])


def _is_sum(column: Cells, row: int, divisor: int) -> bool:
    if not possible_marks(column[row]):
        return False
    cells = column[: row + 1].tolist()
    mark = first_decimal_mark(cells)
    *above, last = (parse_number(cell, mark) for cell in cells)
    return len(set(above)) > 1 and math.isclose(sum(above) / divisor, last, rel_tol=1e-4)
