"""Tables whose cells have types: data frames and Parquet."""

import io
import unicodedata

import fastparquet  # type: ignore[import-untyped]
import numpy as np
import pandas as pd

from benchproof import UsageError
from benchproof_tables._grid import Request
from benchproof_tables._nested import read_nested_parquet
from benchproof_tables._records import read_records
from benchproof_tables._sheet import Cells, Sheet, as_cells


def spell(column: "pd.Series") -> Cells:
    """Write a column as text, from which numbers come back exactly."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        cells = as_cells(column.to_numpy())
    else:
        cells = as_cells([_text(value) for value in column.tolist()])
    cells[column.isna().to_numpy()] = ""
    return cells


def _text(value: object) -> str:
    # Half of a surrogate pair, which JSON can hold, cannot be stored.
    raw = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return unicodedata.normalize("NFC", raw.decode(errors="replace"))


def read_frame(frame: pd.DataFrame, request: Request) -> Sheet:
    request.check_size(*frame.shape)
    names = [_name(label) for label in frame.columns]
    columns = [column for _, column in frame.items()]
    for level, label in reversed(list(enumerate(frame.index.names))):
        index = frame.index.get_level_values(level)
        says_something = label is not None or not pd.api.types.is_numeric_dtype(index)
        if says_something and _name(label) not in names:
            names.insert(0, _name(label))
            columns.insert(0, index.to_series())
    if request.verbatim:
        rows = zip(*map(_values, columns), strict=True)
        records = (dict(zip(names, row, strict=True)) for row in rows)
        return read_records(records, range(1, len(frame) + 1), "row", request)
    return request.sheet(names, list(map(spell, columns)), np.arange(1, len(frame) + 1), "row")


def _values(column: "pd.Series") -> list[object]:
    if column.dtype.kind == "f":
        return list(spell(column).tolist())
    values = column.astype(object).where(column.notna(), None).tolist()
    # fastparquet reads an empty list inside an object as a list of one null.
    return [[] if isinstance(value, list) and value == [None] else value for value in values]


def _name(label: object) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return ".".join(_text(part).strip() for part in parts if part not in (None, ""))


def read_parquet(content: bytes, request: Request) -> Sheet:
    depths = []
    try:
        file = fastparquet.ParquetFile(io.BytesIO(content))
        request.check_size(file.count(), len(file.columns))
        request.check_unpacked_size(sum(group.total_byte_size for group in file.row_groups))
        chunks = [chunk for group in file.row_groups[:1] for chunk in group.columns]
        depths = [_depth_in_a_list(file, chunk.meta_data.path_in_schema) for chunk in chunks]
        # fastparquet gives nulls for a list of objects or of lists, and fails on some plain ones.
        frame = None if request.verbatim and max(depths, default=0) > 2 else file.to_pandas()
    except UsageError:
        raise
    except Exception as error:  # fastparquet has no one error for a damaged file.
        if not any(depths):
            raise UsageError(f"{request.source}: cannot be read as Parquet: {error}.") from error
        frame = None
    return read_nested_parquet(content, request) if frame is None else read_frame(frame, request)


def _depth_in_a_list(file: fastparquet.ParquetFile, path: list[str]) -> int:
    """Count the parts of a column's path from its first list on. A plain list has two."""
    return sum(file.schema.max_repetition_level(path[: end + 1]) > 0 for end in range(len(path)))
