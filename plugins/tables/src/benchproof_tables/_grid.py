"""What every format shares: limits, finding the header, and keeping the rows that are data."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from benchproof import UsageError
from benchproof_tables._decoding import tidy
from benchproof_tables._header import Header, Row, plain_header, stacked_header
from benchproof_tables._sheet import Cells, Key, Sheet, as_cells, suggest, without_unit
from benchproof_tables._totals import count_totals

MAX_MEBIBYTES = 256
MAX_COLUMNS = 20_000
MAX_CELLS = 50_000_000
HEADER_ROWS = 50
_NAMES_SHOWN = 3
_LETTER = re.compile(r"[^\W\d]")


@dataclass(frozen=True)
class Request:
    """What the caller asked to be read."""

    source: str
    columns: Sequence[str]
    """The header names at least one of these."""
    key: Key
    max_rows: int | None
    choice: str | None
    """Which of the file's tables."""
    verbatim: bool

    @cached_property
    def spread_lists(self) -> set[str]:
        """The lists of which an item is asked for, as `values_0` is of `values`."""
        items = (re.fullmatch(r"(.+)[._]\d+", column) for column in self.columns)
        return {item[1] for item in items if item and not self.verbatim}

    @cached_property
    def _keys(self) -> set[str]:
        return set(map(self.key, self.columns))

    @property
    def wanted(self) -> str:
        return " or ".join(map(repr, self.columns[:_NAMES_SHOWN]))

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

    def cells(self, texts: Sequence[str]) -> Cells:
        """Store text that was typed into a grid, where spaces around one line mean nothing."""
        if not self.verbatim:
            return as_cells(texts)
        kept = [text if "\n" in text and not text.isspace() else text.strip() for text in texts]
        return np.array(kept, dtype=object)

    def check_no_choice(self) -> None:
        if self.choice is not None:
            raise UsageError(f"{self.source}: only a workbook has sheets.")

    def is_among(self, names: Iterable[str]) -> bool:
        wanted = self._keys
        return any(
            self.key(name) in wanted or self.key(without_unit(name)) in wanted
            for name in map(tidy, names)
        )

    def find_header(self, rows: Sequence[Row]) -> Header | None:
        """Return the widest header that names a column."""
        last = max((top for top, row in enumerate(rows) if self._may_name(row)), default=-1)
        headers = (self._header(rows, top) for top in range(last + 1))
        found = [header for header in headers if self.is_among(header.parts)]
        return max(found, key=lambda header: header.width, default=None)

    def _header(self, rows: Sequence[Row], top: int) -> Header:
        return plain_header(rows, top) if self.verbatim else stacked_header(rows, top)

    def _may_name(self, row: Row) -> bool:
        """Tell quickly whether a row has a wanted name, or a part of a stacked one."""
        if all(map(_LETTER.search, self.columns)):
            row = list(filter(_LETTER.search, row))
        keys = {self.key(without_unit(cell)) for cell in row if cell} - {""}
        return any(key in name for key in keys for name in self._keys) or self.is_among(row)

    def no_header(self, heads: Iterable[Sequence[Row]]) -> UsageError:
        """Say which names there are, given the first rows of each way to read the file."""
        headers = (self._header(rows, top) for rows in heads for top in range(len(rows)))
        likely = max(headers, key=lambda header: header.width, default=None)
        advice = suggest(self.columns[0], likely.names if likely else [], self.key)
        return UsageError(
            f"{self.source}: no column is named {self.wanted} in the first {HEADER_ROWS} "
            f"lines.{advice or ' They are empty.'}"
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
        end = len(lines) - (0 if self.verbatim else count_totals(columns))
        self.check_size(end, len(columns))
        totals = tuple(f"{unit} {line}" for line in lines[end:])
        data = [column[:end] for column in columns]
        sheet = Sheet(
            self.source, tuple(map(tidy, names)), totals, data, lines[:end], unit, self.key
        )
        if len(self.columns) == 1:
            sheet.position(self.columns[0])
        return sheet
