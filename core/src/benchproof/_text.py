"""Showing other people's text on a terminal, as text."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TextIO

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDER_THAN_ANY_ROW = 10_000


class Table(NamedTuple):
    """Cells of plain text. Columns from `first_number` on are aligned to the right."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    first_number: int = 1


def printable(text: str) -> str:
    """Spell out line breaks and control characters, which could drive a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def write_table(table: Table, out: TextIO) -> None:
    """Draw a table that fits the terminal, or has a line for each row in a file or a pipe."""
    import rich.box
    import rich.console
    import rich.table
    import rich.text

    drawn = rich.table.Table(
        box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for number, title in enumerate(table.header):
        drawn.add_column(
            rich.text.Text(printable(title)),
            justify="left" if number < table.first_number else "right",
            overflow="fold",
        )
    for row in table.rows:
        drawn.add_row(*(rich.text.Text(printable(cell)) for cell in row))
    rich.console.Console(file=out, width=None if out.isatty() else _WIDER_THAN_ANY_ROW).print(drawn)
