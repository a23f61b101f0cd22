"""Workbooks in the xlsx format."""

import io
import re
import warnings
import zipfile
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
from python_calamine import CalamineError

from benchproof import UsageError
from benchproof_tables._display import displayed
from benchproof_tables._frames import spell
from benchproof_tables._grid import HEADER_ROWS, Request
from benchproof_tables._header import Row
from benchproof_tables._printed import head_of
from benchproof_tables._sheet import Cells, Sheet, fold

# A cell that holds something, unlike one that only has a style and so closes its own tag.
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]*>""")
_BARE_FORMULA = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")
# A style with a number format other than General or text, or a cell such as #N/A.
_NEEDS_FORMATS = re.compile(rb"""t(?:=["']e["']|Id=["'](?<=numFmtId=.)(?!0["']|49["']))""")
_DAMAGE = (
    KeyError,
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
)


def read_workbook(content: bytes, request: Request) -> Sheet:
    try:
        _check_size(content, replace(request, max_rows=None))
        with pd.ExcelFile(io.BytesIO(content), engine="calamine") as book:
            grids = {
                title: _grid(book, title, content, request) for title in _titles(book, request)
            }
    except _DAMAGE as error:
        raise UsageError(f"{request.source}: cannot be read as xlsx: {error}.") from error
    headers = {
        title: header for title, (head, _) in grids.items() if (header := request.find_header(head))
    }
    if not headers:
        raise request.no_header(head for head, _ in grids.values())
    if len(headers) > 1:
        raise UsageError(
            f"{request.source}: several sheets have a column {request.wanted}. "
            f"Choose the sheet: {', '.join(headers)}."
        )
    [(title, header)] = headers.items()
    columns = [column[header.end :] for column in grids[title][1]]
    sheet = request.sheet(header.names, columns, np.arange(len(columns[0])) + header.end + 1, "row")
    empty = [name for place, name in enumerate(sheet.names) if not any(sheet.cells(place))]
    if request.is_among(empty) and _mentions(content, _BARE_FORMULA):
        raise UsageError(
            f"{request.source}: {request.wanted} is empty, and some formulas were never "
            "calculated. Open the workbook in a spreadsheet, and save it."
        )
    return sheet


def _mentions(content: bytes, pattern: re.Pattern[bytes]) -> bool:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return any(pattern.search(archive.read(part)) for part in archive.infolist())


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


def _titles(book: pd.ExcelFile, request: Request) -> list[str]:
    name, titles = request.choice, [str(title) for title in book.sheet_names]
    chosen = [title for title in titles if name is None or fold(title) == fold(name)]
    if not chosen:
        raise UsageError(
            f"{request.source}: no sheet is named {name!r}. Sheets: {', '.join(titles)}."
        )
    return chosen


def _grid(
    book: pd.ExcelFile, title: str, content: bytes, request: Request
) -> tuple[list[Row], list[Cells]]:
    """Return a sheet's first rows, where its header is, and its columns."""
    # First, so that two copies of the sheet are never held at once.
    page = book.book.get_sheet_by_name(title)
    merged = page.merged_cell_ranges or ()
    values = page.to_python(skip_empty_area=False) if request.verbatim else []
    del page
    if request.verbatim:
        shown = [[displayed(value) for value in row] for row in values]
        _apply_formats(shown, content, title)
        columns = [request.cells(column) for column in zip(*shown, strict=True)]
    else:
        frame = pd.read_excel(book, title, header=None, dtype=object, na_filter=False)
        columns = [spell(column) for _, column in frame.items()]
    # A cell merged downwards holds its value for every row that it spans.
    for (top, left), (bottom, _) in merged:
        if left < len(columns) and top < len(columns[left]):
            columns[left][top : bottom + 1] = columns[left][top]
    rows = [list(row) for row in zip(*(column[:HEADER_ROWS] for column in columns), strict=True)]
    spans = [(top, left, right - left + 1) for (top, left), (_, right) in merged]
    return head_of(rows, spans), columns


def _apply_formats(shown: list[list[str]], content: bytes, title: str) -> None:
    """calamine is far quicker, but does not give a cell's format or its error."""
    if not shown or not _mentions(content, _NEEDS_FORMATS):
        return
    import openpyxl  # type: ignore[import-untyped]

    with warnings.catch_warnings(action="ignore"):  # Of the parts that it would not save again.
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        rows = book[title].iter_rows(max_row=len(shown), max_col=len(shown[0]))
        for texts, row in zip(shown, rows, strict=False):
            for place, cell in enumerate(row):
                if cell.value is not None and cell.data_type in "nde":
                    texts[place] = displayed(cell.value, cell.number_format)
