"""Workbooks in the xlsx format."""

import io
import re
import zipfile
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
from python_calamine import CalamineError

from benchproof import UsageError
from benchproof_tables._frames import spell
from benchproof_tables._grid import HEADER_ROWS, Request
from benchproof_tables._sheet import Cells, Sheet, fold

# A cell that holds something, unlike one that only has a style and so closes its own tag.
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]*>""")
_BARE_FORMULA = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def read_workbook(content: bytes, name: str | None, request: Request) -> Sheet:
    try:
        _check_size(content, replace(request, max_rows=None))
        with pd.ExcelFile(io.BytesIO(content), engine="calamine") as book:
            grids = {title: _grid(book, title) for title in _titles(book, name, request)}
    except _DAMAGE as error:
        raise UsageError(f"{request.source}: cannot be read as xlsx: {error}.") from error
    heads = {title: _head(grid) for title, grid in grids.items()}
    tops = {
        title: top
        for title, head in heads.items()
        if (top := request.find_header(head)) is not None
    }
    if not tops:
        raise request.no_header(row for head in heads.values() for row in head)
    if len(tops) > 1:
        raise UsageError(
            f"{request.source}: several sheets have a column {request.column!r}. "
            f"Choose the sheet: {', '.join(tops)}."
        )
    [(title, top)] = tops.items()
    columns = [column[top + 1 :] for column in grids[title]]
    sheet = request.sheet(heads[title][top], columns, np.arange(len(columns[0])) + top + 2, "row")
    if not any(sheet.cells(sheet.position(request.column))) and _has_bare_formulas(content):
        raise UsageError(
            f"{request.source}: {request.column} is empty, and some formulas were never "
            "calculated. Open the workbook in a spreadsheet, and save it."
        )
    return sheet


def _has_bare_formulas(content: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return any(_BARE_FORMULA.search(archive.read(part)) for part in archive.infolist())


def _check_size(content: bytes, request: Request) -> None:
    """Measure before reading, as the reader allocates every cell up to the furthest one."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        request.check_unpacked_size(sum(part.file_size for part in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError("it is another kind of archive")
        for part in archive.infolist():
            with archive.open(part) as stream:
                # Reading up to the declared size checks the sum, which exposes a false size.
                markup = stream.read(part.file_size + 1)
            rows, letters = 0, set()
            for cell in _FILLED_CELL.finditer(markup):
                letters.add(cell[1])
                rows = max(rows, int(cell[2]))
            request.check_size(rows, max(map(_column_number, letters), default=0))


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _titles(book: pd.ExcelFile, name: str | None, request: Request) -> list[str]:
    titles = [str(title) for title in book.sheet_names]
    chosen = [title for title in titles if name is None or fold(title) == fold(name)]
    if not chosen:
        raise UsageError(
            f"{request.source}: no sheet is named {name!r}. Sheets: {', '.join(titles)}."
        )
    return chosen


def _grid(book: pd.ExcelFile, title: str) -> list[Cells]:
    # First, so that two copies of the sheet are never held at once.
    merged = book.book.get_sheet_by_name(title).merged_cell_ranges or ()
    frame = pd.read_excel(book, title, header=None, dtype=object, na_filter=False)
    columns = [spell(column) for _, column in frame.items()]
    # A cell merged downwards holds its value for every row that it spans.
    for (top, left), (bottom, _) in merged:
        if left < len(columns) and top < len(frame):
            columns[left][top : bottom + 1] = columns[left][top]
    return columns


def _head(columns: list[Cells]) -> list[list[str]]:
    return [list(row) for row in zip(*(column[:HEADER_ROWS] for column in columns), strict=True)]
