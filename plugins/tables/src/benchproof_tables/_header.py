"""Headers of several rows, as pandas writes a MultiIndex and as papers group their columns."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from benchproof_tables._numbers import leading_number

Row = Sequence[str]

_MOST_ROWS = 4
_ROWS_SAMPLED = 10


@dataclass(frozen=True)
class Header:
    names: Row
    end: int
    """The index of the first row under it."""
    parts: Row
    """What a column may be asked for by: the names, and the cells that they were joined from."""

    @property
    def width(self) -> int:
        """Count the names. The first column may have none, as when it holds row numbers."""
        return 1 + sum(map(bool, self.names[1:]))


def plain_header(rows: Sequence[Row], top: int) -> Header:
    return Header(rows[top], top + 1, rows[top])


def stacked_header(rows: Sequence[Row], top: int) -> Header:
    """Read the header that starts at a row, joining with dots the rows that carry it on."""
    names, parts, end = list(rows[top]), list(rows[top]), top + 1
    while end < min(len(rows) - 1, top + _MOST_ROWS) and _is_heading(names):
        # A cell that is merged downwards repeats.
        lower = [
            "" if cell == above else cell
            for cell, above in zip(rows[end], rows[end - 1], strict=True)
        ]
        upper = _spread(names, lower)
        body = [row for row in rows[end + 1 : end + 1 + _ROWS_SAMPLED] if any(row)]
        if not _carries_on(upper, lower, body):
            break
        names = [".".join(filter(None, pair)) for pair in zip(upper, lower, strict=True)]
        parts += lower
        end += 1
    if top + 1 < end < len(rows) and names_the_index(rows[top], rows[end]):
        names = [cell or name for cell, name in zip(rows[end], names, strict=True)]
        end += 1
    return Header(names, end, [*names, *parts])


def names_the_index(top: Row, row: Row) -> bool:
    """Tell whether a row only names the first columns, as pandas does under a header."""
    count = sum(map(bool, row))
    named = row[:count]
    return bool(named) and all(named) and not any(top[:count]) and not any(map(_is_number, named))


def _is_heading(names: Row) -> bool:
    """Tell names from a title, which may be merged across the table."""
    return len({*names} - {""}) > 1 or (not names[0] and any(names))


def _spread(upper: Row, lower: Row) -> Row:
    """Where only the first column of each group has its name, give it to the others."""
    below = [cell for cell in lower if cell]
    if len(below) == len(set(below)):
        return upper
    spread = list(upper)
    for place in range(1, len(spread)):
        if not spread[place] and lower[place] and lower[place - 1]:
            spread[place] = spread[place - 1]
    return spread


def _carries_on(upper: Row, lower: Row, body: Sequence[Row]) -> bool:
    """Tell a header's next row from the first row of data."""
    if not body or not any(lower):
        return False
    has_numbers = any(map(_is_number, lower))
    heads_numbers = any(
        cell and any(_is_number(row[place]) for row in body) for place, cell in enumerate(lower)
    )
    groups = [
        places
        for name, run in itertools.groupby(range(len(upper)), upper.__getitem__)
        if name and len(places := list(run)) > 1
    ]
    if not groups:
        # With one column to a group, only the gap under the first name shows a second row.
        has_gap = not lower[0] and all(row[0] for row in body)
        is_optuna = any(name == "params" and cell for name, cell in zip(upper, lower, strict=True))
        return has_gap and not has_numbers and (heads_numbers or is_optuna)
    if not all(lower[place] for group in groups for place in group):
        return False
    grouped = {place for group in groups for place in group}
    others = [(upper[place], lower[place]) for place in range(len(upper)) if place not in grouped]
    if not has_numbers:
        return heads_numbers or not lower[0]
    # Numbers can be names, as of learning rates, but not beside a row's other values.
    has_values = any(cell and (name or _is_number(cell)) for name, cell in others[:1])
    return any(not (name and cell) for name, cell in others[:1]) and not has_values


def _is_number(cell: str) -> bool:
    return bool(leading_number(cell))
