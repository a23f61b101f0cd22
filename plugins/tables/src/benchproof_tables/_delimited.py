"""Text whose cells are set apart by commas, semicolons, tabs or bars."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from benchproof import UsageError
from benchproof_tables._grid import HEADER_ROWS, Request
from benchproof_tables._header import Header
from benchproof_tables._sheet import Cells, Sheet, as_cells

# The comma last: in a single column, a comma belongs to a number.
_DELIMITERS = "\t;|,"
_SPARE_COLUMNS = 8
"""Read past the header's last name, to notice a row that has too many cells."""
_CELLS_AT_ONCE = 250_000
_QUOTATION = re.compile(rb'"[^"]+"[^"]')


def read_delimited(content: bytes, request: Request) -> Sheet:
    delimiter, header = _find_header(content, request)
    request.check_no_choice()
    width = max(position for position, name in enumerate(header.names) if name) + 1
    parts: list[list[Cells]] = [[] for _ in range(width)]
    starts = []
    line, rows, top = 1, 0, header.end
    try:
        for chunk in _chunks(content, delimiter, width + _SPARE_COLUMNS, request):
            heights = np.array([1 + "".join(row).count("\n") for row in chunk.tolist()])
            lines = line + np.cumsum(heights) - heights
            line += heights.sum()
            cells = request.cells(chunk.ravel().tolist()).reshape(chunk.shape)
            filled = cells != ""
            filled[:top] = False
            filled[:, 0] &= cells[:, 0] != "```"  # The end of a table copied from Markdown.
            top = max(top - len(chunk), 0)
            if (overfull := filled[:, width:].any(axis=1)).any():
                raise UsageError(
                    f"{request.source}, line {lines[overfull][0]}: more cells than the header has "
                    f"names. Name every column, and put quotes around a cell with {delimiter!r}."
                )
            kept = filled.any(axis=1)
            rows += kept.sum()
            request.check_size(rows, width)
            starts.append(lines[kept])
            for position, part in enumerate(parts):
                column = cells[kept, position]
                part.append(column if request.verbatim else _unguarded(column))
    except pd.errors.ParserError as error:
        raise _unreadable(error, request) from error
    columns = [np.concatenate(parts.pop(0)) for _ in range(width)]
    sheet = request.sheet(header.names[:width], columns, np.concatenate(starts), "line")
    return replace(sheet, _dots_may_group=delimiter == ";")


def _unguarded(cells: Cells) -> Cells:
    """Remove the apostrophe by which MLflow keeps a spreadsheet from taking -9 for a formula."""
    for row in np.flatnonzero(np.strings.startswith(cells, "'")):
        if cells[row][1:2] in set("-+=@") and not cells[row].endswith("'"):
            cells[row] = cells[row][1:]
    return cells


def _find_header(content: bytes, request: Request) -> tuple[str, Header]:
    early_lines = list(itertools.islice(io.BytesIO(content), HEADER_ROWS))
    found, seen, failure = [], [], None
    for delimiter in _DELIMITERS:
        width = 1 + max((line.count(delimiter.encode()) for line in early_lines), default=0)
        request.check_size(0, width)
        try:
            chunks = _chunks(content, delimiter, width + 1, request, HEADER_ROWS)
            rows = [row for chunk in chunks for row in as_cells(chunk).tolist()]
        except pd.errors.ParserError as error:
            failure = error
            continue
        seen.append(rows)
        if (header := request.find_header(rows)) and any(header.names):
            found.append((delimiter, header))
    if not found:
        raise _unreadable(failure, request) if failure else request.no_header(seen)
    return max(found, key=lambda candidate: candidate[1].width)


def _chunks(
    content: bytes, delimiter: str, width: int, request: Request, rows: int | None = None
) -> Iterator[Cells]:
    is_unquoted = request.verbatim and _quotes_are_text(content, delimiter.encode())
    # pandas takes a table's width from its first line, so give it one of the width wanted.
    ruler = delimiter.join(map(str, range(width))).encode() + b"\n"
    with pd.read_csv(
        io.BytesIO(ruler + content),
        sep=delimiter,
        usecols=range(width),
        index_col=False,
        nrows=rows,
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL,
        low_memory=False,
        chunksize=max(HEADER_ROWS, _CELLS_AT_ONCE // width),
    ) as reader:
        for frame in reader:
            yield frame.to_numpy()


def _quotes_are_text(content: bytes, delimiter: bytes) -> bool:
    """Tell whether cells were merely joined, though one starts with a quotation."""
    counts = (line.count(delimiter) for line in io.BytesIO(content) if line.strip())
    first = next(counts, 0)
    if not first or b'"' not in content or any(count != first for count in counts):
        return False
    cells = (cell.strip() for line in io.BytesIO(content) for cell in line.split(delimiter))
    return any(_QUOTATION.match(cell) for cell in cells)


def _unreadable(error: Exception, request: Request) -> UsageError:
    if quote := re.search(r"inside string starting at row (\d+)", str(error)):
        return UsageError(
            f"{request.source}, line {quote[1]}: a quotation mark is never closed. "
            "Close it or delete it."
        )
    return UsageError(f"{request.source}: {str(error).strip()}")
