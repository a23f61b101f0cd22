"""Reading a workflow's data from delimited text, as spreadsheets and people save it."""

import csv
import io
import itertools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np
from numpy.typing import NDArray

from benchproof import UsageError, read_bytes
from benchproof_workflows._numbers import decimal_mark, parse_number
from benchproof_workflows._samples import Samples

_MAX_MEBIBYTES = 256
# The comma last: in a single column, a comma belongs to a number.
_DELIMITERS = "\t;|,"
_LINES_ABOVE_HEADER = 50
_SUMMARY_LABELS = {"total", "totals", "grand total", "sum", "mean", "average"}


def read_samples(path: Path, target: str, ignored: Sequence[str] = ()) -> Samples:
    """Read a file with a header. Every column but the target and the ignored is a feature."""
    sheet = _Sheet(path, target)
    others = {sheet.position(name) for name in (target, *ignored)}
    features = [
        sheet.numbers(position, "Name the column in `ignored` if it is not a feature.")
        for position in sheet.named_positions()
        if position not in others
    ]
    if not features:
        raise UsageError(f"{path}: no column is left as a feature.")
    return Samples(np.column_stack(features), sheet.numbers_or_labels(sheet.position(target)))


def read_series(path: Path, *columns: str) -> NDArray[np.float64]:
    """Read the named columns row by row as one series. A blank takes the last earlier value."""
    sheet = _Sheet(path, columns[0])
    parts = [sheet.numbers(sheet.position(name), "", blanks=True) for name in columns]
    series = np.column_stack(parts).ravel()
    if np.isnan(series[0]):
        raise UsageError(f"{path}: the series starts with a blank.")
    last_known = np.maximum.accumulate(np.where(np.isnan(series), 0, np.arange(len(series))))
    return series[last_known]


def _fold(name: str) -> str:
    return " ".join(name.casefold().split())


class _Sheet:
    """The rows under the header, which is the widest early line that names a known column."""

    def __init__(self, path: Path, known_column: str) -> None:
        self._path = path
        content = read_bytes(path, max_mebibytes=_MAX_MEBIBYTES)
        self._text = str(charset_normalizer.from_bytes(content).best() or "")
        try:
            delimiter, top, self._header = self._find_header(known_column)
            rows = self._split(delimiter)
            self._rows = [(line, cells) for line, cells in rows if line > top and any(cells)]
        except csv.Error as error:
            raise UsageError(f"{path}: {error}.") from error
        if not self._rows:
            raise UsageError(f"{path}: there are no rows under the header.")
        for line, cells in self._rows:
            if any(cells[len(self._header) :]):
                raise UsageError(f"{path}, line {line}: more cells than the header has names.")
            cells += [""] * (len(self._header) - len(cells))
        self._refuse_a_row_of_totals()
        self._mark = decimal_mark(cell for _, cells in self._rows for cell in cells)

    def _find_header(self, column: str) -> tuple[str, int, list[str]]:
        found = [
            (delimiter, line, cells)
            for delimiter in _DELIMITERS
            for line, cells in itertools.islice(self._split(delimiter), _LINES_ABOVE_HEADER)
            if _fold(column) in map(_fold, cells)
        ]
        if not found:
            raise UsageError(
                f"{self._path}: no column is named {column!r} in the first "
                f"{_LINES_ABOVE_HEADER} lines."
            )
        return max(found, key=lambda candidate: sum(map(bool, candidate[2])))

    def _split(self, delimiter: str) -> Iterator[tuple[int, list[str]]]:
        lines = io.StringIO(self._text, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)

    def _refuse_a_row_of_totals(self) -> None:
        labels = [_fold(cells[0]).rstrip(":") in _SUMMARY_LABELS for _, cells in self._rows]
        if labels[-1] and not labels[0] and sum(labels) <= 2:
            raise UsageError(
                f"{self._path}, line {self._rows[-1][0]}: this row sums up the others. Delete it."
            )

    def position(self, name: str) -> int:
        matches = [place for place, title in enumerate(self._header) if _fold(title) == _fold(name)]
        if len(matches) != 1:
            count = "several columns are" if matches else "no column is"
            raise UsageError(
                f"{self._path}: {count} named {name!r}. Columns: {', '.join(self._header)}."
            )
        return matches[0]

    def named_positions(self) -> list[int]:
        """Leave out columns with no name, such as the row numbers that pandas and R write."""
        return [place for place, title in enumerate(self._header) if title]

    def numbers(self, position: int, advice: str, *, blanks: bool = False) -> NDArray[np.float64]:
        values = np.empty(len(self._rows))
        for row, (line, cells) in enumerate(self._rows):
            cell = cells[position]
            values[row] = parse_number(cell, self._mark)
            if math.isfinite(values[row]) or (blanks and not cell):
                continue
            if decimal_mark([cell]):
                advice = f"Earlier numbers mark their decimals with {self._mark!r}."
            elif math.isfinite(parse_number(cell, ",")):
                advice = "Its comma may mark decimals or thousands: save numbers without grouping."
            fault = f"{cell[:40]!r} is not a plain number. {advice}" if cell else "it is blank."
            raise UsageError(f"{self._where(line, position)}: {fault}".rstrip())
        return values

    def numbers_or_labels(self, position: int) -> NDArray[Any]:
        """Take a column as numbers if most of it is, so that one typo does not turn it to text."""
        cells = [cells[position] for _, cells in self._rows]
        if "" in cells:
            line = self._rows[cells.index("")][0]
            raise UsageError(f"{self._where(line, position)}: it is blank.")
        if 2 * sum(math.isfinite(parse_number(cell, self._mark)) for cell in cells) > len(cells):
            return self.numbers(position, "The rest of this column is numbers.")
        return np.array([_fold(cell) for cell in cells])

    def _where(self, line: int, position: int) -> str:
        return f"{self._path}, line {line}, column {self._header[position]!r}"
