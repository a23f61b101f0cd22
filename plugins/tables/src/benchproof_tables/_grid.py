"""What every format shares: limits, finding the header, and keeping the rows that are data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from benchproof import UsageError
from benchproof_tables._sheet import Cells, Key, Sheet, suggest
from benchproof_tables._totals import count_totals

MAX_MEBIBYTES = 256
MAX_COLUMNS = 20_000
MAX_CELLS = 50_000_000
HEADER_ROWS = 50


def as_cells(texts: object) -> Cells:
    """Store text compactly: as Python strings, a large table takes three times the memory."""
    cells: Cells = np.strings.strip(np.asarray(texts, dtype=np.dtypes.StringDType()))
    return cells


def header_width(row: Sequence[str]) -> int:
    """Count a row's names. The first column may have none, as when it holds row numbers."""
    return 1 + sum(map(bool, row[1:]))


@dataclass(frozen=True)
class Request:
    """What the caller asked to be read."""

    source: str
    column: str
    key: Key
    max_rows: int | None

    def check_size(self, rows: int, columns: int) -> None:
        for count, limit, things in (
            (rows, self.max_rows, "rows"),
            (columns, MAX_COLUMNS, "columns"),
            (rows * columns, MAX_CELLS, "cells"),
        ):
            if limit is not None and count > limit:
                raise UsageError(f"{self.source}: more than the limit of {limit:,} {things}.")

    def check_unpacked_size(self, size: int) -> None:
        if size > MAX_MEBIBYTES << 20:
            raise UsageError(
                f"{self.source}: unpacks to more than the limit of {MAX_MEBIBYTES} MiB."
            )

    def find_header(self, rows: Sequence[Sequence[str]]) -> int | None:
        """Return the index of the widest row that names the column."""
        wanted = self.key(self.column)
        found = [index for index, row in enumerate(rows) if wanted in map(self.key, row)]
        return max(found, key=lambda index: header_width(rows[index]), default=None)

    def no_header(self, rows: Iterable[Sequence[str]]) -> UsageError:
        likely: Sequence[str] = max(rows, key=header_width, default=[])
        advice = suggest(self.column, likely, self.key) or " They are empty."
        return UsageError(
            f"{self.source}: no column is named {self.column!r} in the first {HEADER_ROWS} "
            f"lines.{advice}"
        )

    def sheet(
        self, names: Sequence[str], columns: list[Cells], lines: NDArray[np.intp], unit: str
    ) -> Sheet:
        """Make a sheet of the rows under a header. This changes `columns`, to save a copy."""
        filled = np.zeros(len(lines), dtype=bool)
        for column in columns:
            filled |= column != ""
        if not filled.any():
            raise UsageError(f"{self.source}: there are no rows under the header.")
        if not filled.all():
            lines = lines[filled]
            for position, column in enumerate(columns):
                columns[position] = column[filled]
        end = len(lines) - count_totals(columns)
        self.check_size(end, len(columns))
        totals = tuple(f"{unit} {line}" for line in lines[end:])
        data = [column[:end] for column in columns]
        sheet = Sheet(self.source, tuple(names), totals, data, lines[:end], unit, self.key)
        sheet.position(self.column)
        return sheet
