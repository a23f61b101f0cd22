"""Tables saved as text: delimited, or as JSON Lines."""

import io
import itertools
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from bs4.dammit import UnicodeDammit

from benchproof import Json, UsageError
from benchproof_tables._frames import spell
from benchproof_tables._grid import HEADER_ROWS, Request, as_cells, header_width
from benchproof_tables._sheet import Cells, Sheet

# The comma last: in a single column, a comma belongs to a number.
_DELIMITERS = "\t;|,"
_SPARE_COLUMNS = 8
"""Read past the header's last name, to notice a row that has too many cells."""
_CELLS_AT_ONCE = 250_000
_RECORDS_AT_ONCE = 5_000
_COLOUR_CODE = re.compile(rb"\x1b\[[\d;]*m")
# JSON under a comment or a code fence is still JSON, whose message names the line.
_JSON_START = re.compile(rb'((//|#|```).*\n){0,50}\s*(\[\s*)?\{\s*["}]')


def as_utf8(content: bytes, request: Request) -> bytes:
    """Return the text in UTF-8, with plain line ends and without what cannot be seen."""
    # Not by statistics, which take the few accents of a small table for another alphabet.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if decoded is None:
        raise UsageError(f"{request.source}: this is not text, xlsx or Parquet.")
    text = unicodedata.normalize("NFC", decoded)
    for unseen in "\0\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}":
        text = text.replace(unseen, "")
    return _COLOUR_CODE.sub(b"", text.replace("\r\n", "\n").replace("\r", "\n").encode())


def is_json(content: bytes) -> bool:
    return _JSON_START.match(content) is not None


def read_delimited(content: bytes, request: Request) -> Sheet:
    delimiter, top, header = _find_header(content, request)
    width = max(position for position, name in enumerate(header) if name) + 1
    parts: list[list[Cells]] = [[] for _ in range(width)]
    starts = []
    line, rows = 1, 0
    try:
        for chunk in _chunks(content, delimiter, width + _SPARE_COLUMNS):
            heights = 1 + np.strings.count(chunk, "\n").sum(axis=1)
            lines = line + np.cumsum(heights) - heights
            line += heights.sum()
            cells = as_cells(chunk)
            filled = cells != ""
            filled[: top + 1] = False
            filled[:, 0] &= cells[:, 0] != "```"  # The end of a table copied from Markdown.
            top = max(top - len(chunk), -1)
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
                part.append(cells[kept, position])
    except pd.errors.ParserError as error:
        raise _unreadable(error, request) from error
    columns = [np.concatenate(parts.pop(0)) for _ in range(width)]
    sheet = request.sheet(header[:width], columns, np.concatenate(starts), "line")
    return replace(sheet, _dots_may_group=delimiter == ";")


def _find_header(content: bytes, request: Request) -> tuple[str, int, list[str]]:
    early_lines = list(itertools.islice(io.BytesIO(content), HEADER_ROWS))
    found, seen, failure = [], [], None
    for delimiter in _DELIMITERS:
        width = 1 + max((line.count(delimiter.encode()) for line in early_lines), default=0)
        request.check_size(0, width)
        try:
            chunks = _chunks(content, delimiter, width + 1, HEADER_ROWS)
            rows = [row for chunk in chunks for row in as_cells(chunk).tolist()]
        except pd.errors.ParserError as error:
            failure = error
            continue
        seen += rows
        if (top := request.find_header(rows)) is not None and any(rows[top]):
            found.append((delimiter, top, rows[top]))
    if not found:
        raise _unreadable(failure, request) if failure else request.no_header(seen)
    return max(found, key=lambda candidate: header_width(candidate[2]))


def _chunks(content: bytes, delimiter: str, width: int, rows: int | None = None) -> Iterator[Cells]:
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
        low_memory=False,
        chunksize=max(HEADER_ROWS, _CELLS_AT_ONCE // width),
    ) as reader:
        for frame in reader:
            yield frame.to_numpy().astype(np.dtypes.StringDType())


def _unreadable(error: Exception, request: Request) -> UsageError:
    if quote := re.search(r"inside string starting at row (\d+)", str(error)):
        return UsageError(
            f"{request.source}, line {quote[1]}: a quotation mark is never closed. "
            "Close it or delete it."
        )
    return UsageError(f"{request.source}: {str(error).strip()}")


def read_json_lines(content: bytes, request: Request) -> Sheet:
    lines = [number for number, line in enumerate(io.BytesIO(content), 1) if line.strip()]
    request.check_size(len(lines), 1)
    records = (
        _record(line, number, request)
        for number, line in enumerate(io.BytesIO(content), 1)
        if line.strip()
    )
    columns: dict[str, Cells] = {}
    for start in range(0, len(lines), _RECORDS_AT_ONCE):
        batch = list(itertools.islice(records, _RECORDS_AT_ONCE))
        request.check_size(len(lines), len(set(columns).union(*batch)))
        for label, column in pd.DataFrame(batch, dtype=object).items():
            if label not in columns:
                columns[str(label)] = np.zeros(len(lines), dtype=np.dtypes.StringDType())
            columns[str(label)][start : start + len(batch)] = spell(column)
    return request.sheet(list(columns), list(columns.values()), np.array(lines), "line")


def _record(line: bytes, number: int, request: Request) -> dict[str, Json]:
    advice = "JSON Lines has one whole object on each line."
    try:
        record = json.loads(line)
        if isinstance(record, dict):
            return dict(_flatten(record, ""))
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too long or too deeply nested")
        raise UsageError(
            f"{request.source}, line {number}: not valid JSON ({cause}). {advice}"
        ) from error
    raise UsageError(f"{request.source}, line {number}: not an object. {advice}")


def _flatten(record: dict[str, Json], prefix: str) -> Iterator[tuple[str, Json]]:
    """Join nested keys. pandas would do so only after building a frame of unchecked size."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key.strip(), value
