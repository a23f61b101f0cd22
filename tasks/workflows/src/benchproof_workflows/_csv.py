"""Reading a workflow's data from a table, in which every cell that is used must be sound."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchproof import UsageError
from benchproof_tables import Sheet, fold, parse_number, read_table
from benchproof_workflows._samples import Samples


def read_samples(path: Path, target: str, ignored: Sequence[str] = ()) -> Samples:
    """Read a file with a header. Every column but the target and the ignored is a feature."""
    sheet = _read(path, target)
    others = {sheet.position(name) for name in (target, *ignored)}
    # A column with no name holds the row numbers that pandas and R write.
    features = [
        _numbers(sheet, position, "Name the column in `ignored` if it is not a feature.")
        for position, name in enumerate(sheet.names)
        if name and position not in others
    ]
    if not features:
        raise UsageError(f"{path}: no column is left as a feature.")
    return Samples(np.column_stack(features), _numbers_or_labels(sheet, sheet.position(target)))


def read_series(path: Path, *columns: str) -> NDArray[np.float64]:
    """Read the named columns row by row as one series. A blank takes the last earlier value."""
    sheet = _read(path, columns[0])
    parts = [_numbers(sheet, sheet.position(name), "", blanks=True) for name in columns]
    series = np.column_stack(parts).ravel()
    if np.isnan(series[0]):
        raise UsageError(f"{path}: the series starts with a blank.")
    last_known = np.maximum.accumulate(np.where(np.isnan(series), 0, np.arange(len(series))))
    return series[last_known]


def _read(path: Path, known_column: str) -> Sheet:
    sheet = read_table(path, known_column)
    if sheet.totals:
        raise UsageError(f"{path}, {sheet.totals[0]}: this row sums up the others. Delete it.")
    return sheet


def _numbers(
    sheet: Sheet, position: int, advice: str, *, blanks: bool = False
) -> NDArray[np.float64]:
    values = sheet.numbers(position)
    for row, cell in enumerate(sheet.cells(position)):
        if not cell and not blanks:
            raise sheet.error(row, position, "it is blank.")
        if cell and (np.isnan(values[row]) or cell.endswith("%")):
            fault = f"{cell[:40]!r} is not a plain number. {advice}"
            raise sheet.error(row, position, fault.rstrip())
    return values


def _numbers_or_labels(sheet: Sheet, position: int) -> NDArray[Any]:
    """Take a column as numbers if most of it is, so that one typo does not turn it to text."""
    cells, mark = sheet.cells(position), sheet.decimal_mark(position)
    if "" in cells:
        raise sheet.error(cells.index(""), position, "it is blank.")
    numbers = [parse_number(cell, mark) for cell in cells if not cell.endswith("%")]
    if 2 * np.isfinite(numbers).sum() > len(cells):
        return _numbers(sheet, position, "The rest of this column is numbers.")
    return np.array([fold(cell) for cell in cells])
