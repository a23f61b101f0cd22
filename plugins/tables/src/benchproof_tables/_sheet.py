"""A table's cells as text, and the numbers in them."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from benchproof import UsageError
from benchproof_tables._numbers import first_decimal_mark, parse_number, possible_marks

Cells = NDArray[Any]
"""Text, of NumPy's StringDType. In a verbatim table, they may be values."""
Value: TypeAlias = "str | bytes | list[Value] | dict[str, Value]"
Key = Callable[[str], str]

_NAMES_SHOWN = 40
_UNIT = re.compile(r"(?>\([^()]*\)|\[[^\[\]]*\]|[%↑↓⬆⬇ ])++$")


def as_cells(texts: object) -> Cells:
    """Store text compactly: as Python strings, a large table takes three times the memory."""
    cells: Cells = np.strings.strip(np.asarray(texts, dtype=np.dtypes.StringDType()))
    return cells


def fold(text: str) -> str:
    """Remove differences of case, of the width of spaces, and of how accents are encoded."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def without_unit(name: str) -> str:
    """Take "Acc (%) ↑" down to "Acc"."""
    return _UNIT.sub("", name) if len(name) < 200 else name


def _short_names(name: str) -> list[str]:
    """Return what a column such as "CIFAR.Acc (%)" also goes by."""
    first, dot, _ = name.partition(".")
    return [without_unit(name), without_unit(name.rpartition(".")[2]), first if dot else name]


def suggest(name: str, names: Sequence[str], key: Key) -> str:
    """Say which columns are near a wrong name, and which there are."""
    by_key = {key(title): title for title in names if title}
    near = [repr(by_key[found]) for found in difflib.get_close_matches(key(name), by_key)]
    shown = [title[:60] for title in names if title]
    if len(shown) > _NAMES_SHOWN:
        shown[_NAMES_SHOWN:] = [f"and {len(shown) - _NAMES_SHOWN} more"]
    question = f" Did you mean {' or '.join(near)}?" if near else ""
    return question + (f" Columns: {', '.join(shown)}." if shown else "")


@dataclass(frozen=True, eq=False)
class Sheet:
    """The rows under a header, without those that are empty or sum up the others."""

    source: str
    """What to call the table in a message."""
    names: Sequence[str]
    """The header. A name may be empty, or repeat another."""
    totals: Sequence[str]
    """Where rows of totals were left out, such as "line 9"."""
    _columns: Sequence[Cells]
    _lines: NDArray[np.intp]
    _unit: str
    _key: Key
    _dots_may_group: bool = False
    """Whether it was saved as spreadsheets do where 1.250 is more than a thousand."""

    def __len__(self) -> int:
        return len(self._lines)

    def where(self, row: int) -> str:
        """Say where a row is in the source, such as "line 7" or "row 7"."""
        return f"{self._unit} {self._lines[row]}"

    def position(self, name: str) -> int:
        """Find the one column with a name, or raise a UsageError that lists the near ones."""
        spellings = [(fold, self.names), (self._key, self.names)]
        spellings += [(self._key, titles) for titles in self._short_names]
        for key, titles in spellings:
            matches = [place for place, title in enumerate(titles) if key(title) == key(name)]
            if len(matches) == 1:
                return matches[0]
            if matches:
                found = ", ".join(self.names[place] for place in matches)
                raise UsageError(
                    f"{self.source}: several columns are named {name!r}: {found}. "
                    "Give the full name of one, or rename the others."
                )
        advice = suggest(name, self.names, self._key)
        raise UsageError(f"{self.source}: no column is named {name!r}.{advice}")

    @cached_property
    def _short_names(self) -> list[tuple[str, ...]]:
        return list(zip(*map(_short_names, self.names), strict=True))

    def cells(self, position: int) -> list[str]:
        """Return a column's text, without surrounding spaces. A missing value is empty."""
        column = self._columns[position]
        cells: list[str] = column.tolist()
        return list(map(str, cells)) if column.dtype == object else cells

    def values(self, position: int) -> list[Value]:
        """Return a column's cells. In a verbatim table one may hold a list, an object or bytes."""
        values: list[Value] = self._columns[position].tolist()
        return values

    def with_columns(self, columns: Mapping[str, Sequence[str]]) -> "Sheet":
        """Return the same rows with more columns, each of which has a cell for every row."""
        if any(len(cells) != len(self) for cells in columns.values()):
            raise ValueError(f"a column must have {len(self)} cells")
        added = [as_cells(cells) for cells in columns.values()]
        return replace(self, names=(*self.names, *columns), _columns=[*self._columns, *added])

    def decimal_mark(self, position: int) -> str | None:
        """Return the mark that a column shows, or else the one that the other columns agree on."""
        cells = self.cells(position)
        if not any("." in cell or "," in cell for cell in cells):
            return None
        return first_decimal_mark(cells) or self._common_mark

    @cached_property
    def _common_mark(self) -> str | None:
        marks = {first_decimal_mark(self.cells(place)) for place in range(len(self.names))} - {None}
        return marks.pop() if len(marks) == 1 else None

    def numbers(self, position: int) -> NDArray[np.float64]:
        """Return a column's numbers, with NaN for other cells. Refuse one that is ambiguous."""
        cells, mark = self.cells(position), self.decimal_mark(position)
        values = np.array([parse_number(cell, mark) for cell in cells])
        for row in np.flatnonzero(np.isnan(values)).tolist():
            if not possible_marks(cells[row]):
                continue
            if mark:
                advice = f"Earlier numbers mark their decimals with {mark!r}: use one mark."
            else:
                advice = "Its comma may mark decimals or thousands: save numbers without grouping."
            raise self.error(row, position, f"{cells[row][:40]!r} is not a plain number. {advice}")
        if mark is None and self._dots_may_group:
            self._refuse_doubtful_dots(position, cells, values)
        return values

    def _refuse_doubtful_dots(
        self, position: int, cells: Sequence[str], values: NDArray[np.float64]
    ) -> None:
        """Beside 980, the reading of 1.250 decides the order. Among its like, only the unit."""
        dotted = np.array(["." in cell for cell in cells])
        is_nonzero = np.abs(values) > 0
        if (is_nonzero & dotted).any() and (is_nonzero & ~dotted).any():
            row = int((is_nonzero & dotted).argmax())
            raise self.error(
                row,
                position,
                f"the dot in {cells[row][:40]!r} may mark decimals or thousands. Save numbers "
                "without grouping, or with four decimals.",
            )

    def error(self, row: int, position: int, fault: str) -> UsageError:
        """Make an error that points to a cell."""
        column = self.names[position]
        return UsageError(f"{self.source}, {self.where(row)}, column {column!r}: {fault}")
