"""The way in, which leaves pandas unimported until a table is read."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from benchproof import UsageError, read_bytes
from benchproof_tables._grid import MAX_MEBIBYTES, Request
from benchproof_tables._sheet import Sheet, fold

if TYPE_CHECKING:
    import pandas as pd

_WORKBOOK = b"PK\x03\x04"
_PARQUET = b"PAR1"
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"


def read_table(
    source: "Path | pd.DataFrame",
    column: str,
    *,
    sheet: str | None = None,
    key: Callable[[str], str] = fold,
    max_rows: int | None = None,
) -> Sheet:
    """Read CSV, TSV, xlsx, Parquet, JSON Lines or a data frame, or raise a UsageError.

    The header is the widest early row that names `column`. Two names match if `key` makes them
    equal. `sheet` chooses among the sheets of a workbook.
    """
    from benchproof_tables import _frames, _text, _workbook

    if not isinstance(source, Path):
        if sheet is not None:
            raise UsageError("A data frame has no sheets.")
        return _frames.read_frame(source, Request("the data frame", column, key, max_rows))
    request = Request(str(source), column, key, max_rows)
    content = read_bytes(source, max_mebibytes=MAX_MEBIBYTES)
    if content.startswith(_WORKBOOK):
        return _workbook.read_workbook(content, sheet, request)
    if content.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise UsageError(f"{source}: save this workbook as xlsx, without a password.")
    if sheet is not None:
        raise UsageError(f"{source}: only a workbook has sheets.")
    if content.startswith(_PARQUET):
        return _frames.read_parquet(content, request)
    content = _text.as_utf8(content, request)
    if _text.is_json(content):
        return _text.read_json_lines(content, request)
    return _text.read_delimited(content, request)
