"""The way in, which leaves pandas unimported until a table is read."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from benchproof import UsageError, read_bytes
from benchproof_tables._decoding import decode, tidy
from benchproof_tables._grid import HEADER_ROWS, MAX_MEBIBYTES, Request
from benchproof_tables._json import is_json, read_json
from benchproof_tables._latex import BEGIN, is_bare_rows, latex_tables
from benchproof_tables._markdown import RULE_BELOW, markdown_tables
from benchproof_tables._printed import PrintedTable, read_printed
from benchproof_tables._sheet import Sheet, fold

if TYPE_CHECKING:
    import pandas as pd

_WORKBOOK = b"PK\x03\x04"
_PARQUET = b"PAR1"
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"


def read_table(
    source: "Path | pd.DataFrame",
    column: str | Sequence[str],
    *,
    sheet: str | None = None,
    key: Callable[[str], str] = fold,
    max_rows: int | None = None,
    verbatim: bool = False,
) -> Sheet:
    """Read CSV, TSV, xlsx, Parquet, JSON, JSON Lines, Markdown, LaTeX or a data frame.

    The header is the widest early row that names `column`, or any of several. Two names match if
    `key` makes them equal. `sheet` chooses among the sheets of a workbook or the tables of a
    document. A file that cannot be read raises a UsageError.

    With `verbatim`, a cell stays the text that was typed, or that a spreadsheet shows. It may hold
    a list or bytes: see `Sheet.values`. The header has one row, and no row is taken for a total.
    """
    columns = [column] if isinstance(column, str) else column
    name = str(source) if isinstance(source, Path) else "the data frame"
    request = Request(name, columns, key, max_rows, sheet, verbatim)
    if not isinstance(source, Path):
        from benchproof_tables._frames import read_frame

        if sheet is not None:
            raise UsageError("A data frame has no sheets.")
        return read_frame(source, request)
    content = read_bytes(source, max_mebibytes=MAX_MEBIBYTES)
    if content.startswith(_WORKBOOK):
        from benchproof_tables._workbook import read_workbook

        return read_workbook(content, request)
    if content.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise UsageError(f"{source}: save this workbook as xlsx, without a password.")
    if content.startswith(_PARQUET):
        from benchproof_tables._frames import read_parquet

        request.check_no_choice()
        return read_parquet(content, request)
    text = decode(content) if verbatim else tidy(decode(content))
    del content
    return _read_text(text, request)


def _read_text(text: str, request: Request) -> Sheet:
    if is_json(text):
        return read_json(text, request)
    if _is_document(text, request) and (tables := _printed_tables(text, request)):
        return read_printed(tables, request)
    from benchproof_tables._delimited import read_delimited

    return read_delimited(text.encode(), request)


def _is_document(text: str, request: Request) -> bool:
    """Tell a text that prints a table from a CSV file that has one in a cell."""
    starts = [mark.start() for mark in (BEGIN.search(text), RULE_BELOW.search(text)) if mark]
    if not starts:
        return is_bare_rows(text)
    above = text[: min(starts)]
    # Inside quotes, any early line may be the header. Outside, prose may list the same names.
    is_quoted = above.count('"') % 2
    lines = above.lstrip().split("\n", HEADER_ROWS)[: HEADER_ROWS if is_quoted else 1]
    if RULE_BELOW.match(text, len(above)) and "\n" not in above.strip():
        return True
    return not any(
        len(names := line.replace('"', "").split(delimiter)) > 1 and request.is_among(names)
        for line in lines
        if not (line.startswith(("#", "%", "\\")) or line.endswith((".", ":")))
        for delimiter in "\t;,|"
    )


def _printed_tables(text: str, request: Request) -> list[PrintedTable]:
    tables = [*markdown_tables(text, request), *latex_tables(text, request)]
    for table in tables:
        table.square(request)
    return sorted((table for table in tables if table.rows), key=lambda table: table.lines[0])
