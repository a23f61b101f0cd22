"""Showing other people's text as text: on a terminal, in Markdown and in a spreadsheet."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TextIO

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDER_THAN_ANY_ROW = 10_000
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|~&#!$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|:(?=//)")
_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")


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
    console = rich.console.Console(file=out, width=None if out.isatty() else _WIDER_THAN_ANY_ROW)
    # Left to write by itself, rich would exit the program when a pipe closes.
    lines = console.render_lines(drawn, pad=False)
    out.writelines("".join(part.text for part in line).rstrip() + "\n" for line in lines)


def write_text(blocks: Iterable[str | Table], out: TextIO) -> None:
    """Write lines and tables for a terminal."""
    after_table = False
    for block in blocks:
        if isinstance(block, Table):
            out.write("" if after_table else "\n")
            write_table(block, out)
            out.write("\n")
        else:
            out.write(printable(block) + "\n")
        after_table = isinstance(block, Table)


def write_markdown(blocks: Iterable[str | Table], out: TextIO) -> None:
    """Write lines as paragraphs, and tables."""
    paragraphs = [
        _markdown_table(block) if isinstance(block, Table) else _escape(block) for block in blocks
    ]
    out.write("\n\n".join(paragraphs) + "\n")


def _markdown_table(table: Table) -> str:
    numbers = len(table.header) - table.first_number
    lines = [
        [_escape(title) for title in table.header],
        ["---"] * table.first_number + ["---:"] * numbers,
        *([_escape(cell) for cell in row] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _escape(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text))


def csv_cell(value: object) -> object:
    """Prepare a value for a CSV file, so that text stays text."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        # A spreadsheet would run it as a formula.
        return ("'" if _FORMULA_START.match(value) else "") + printable(value)
    return value


def spell_setting(value: object) -> str:
    """Write an option's value for a reader, and not as Python would."""
    if value is None or value in ([], {}):
        return "not set"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return "+".join(map(spell_setting, value))
    if isinstance(value, dict):
        return ", ".join(f"{name}={spell_setting(each)}" for name, each in value.items())
    return str(value)


def spell_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def spell_estimate(mean: float, low: float | None, high: float | None, sign: str = "") -> list[str]:
    return [f"{mean:{sign}z.3f}", "-" if low is None else f"{low:{sign}z.3f} to {high:{sign}z.3f}"]
