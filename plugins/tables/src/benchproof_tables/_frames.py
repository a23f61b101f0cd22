"""Tables whose cells have types: data frames and Parquet."""

import io
import unicodedata

import fastparquet  # type: ignore[import-untyped]
import numpy as np
import pandas as pd

from benchproof import UsageError
from benchproof_tables._grid import Request
from benchproof_tables._records import as_values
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
    columns = [
        as_values(column.astype(object).where(column.notna(), None).tolist())
        if request.verbatim
        else spell(column)
        for _, column in frame.items()
    ]
    for level, label in reversed(list(enumerate(frame.index.names))):
        index = frame.index.get_level_values(level)
        says_something = label is not None or not pd.api.types.is_numeric_dtype(index)
        if says_something and _name(label) not in names:
            names.insert(0, _name(label))
            columns.insert(0, spell(index.to_series()))
    return request.sheet(names, columns, np.arange(1, len(frame) + 1), "row")


def _name(label: object) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return ".".join(_text(part).strip() for part in parts if part not in (None, ""))


def read_parquet(content: bytes, request: Request) -> Sheet:
    try:
        file = fastparquet.ParquetFile(io.BytesIO(content))
        request.check_size(file.count(), len(file.columns))
        request.check_unpacked_size(sum(group.total_byte_size for group in file.row_groups))
        frame = file.to_pandas()
    except UsageError:
        raise
    except Exception as error:  # fastparquet has no one error for a damaged file.
        raise UsageError(f"{request.source}: cannot be read as Parquet: {error}.") from error
    return read_frame(frame, request)
