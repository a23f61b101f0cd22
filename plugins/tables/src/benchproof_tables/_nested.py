"""Parquet whose cells may hold lists, objects and bytes, which fastparquet cannot read."""

import io
from collections.abc import Iterator

import arro3.io
from arro3.core import Array, DataType

from benchproof import UsageError
from benchproof_tables._grid import Request
from benchproof_tables._records import Record, read_records
from benchproof_tables._sheet import Sheet

_ROWS_AT_ONCE = 256


def read_nested_parquet(content: bytes, request: Request) -> Sheet:
    try:
        records = list(_records(content, request))
    except (UsageError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A damaged file can make Rust panic, which is no Exception.
        raise UsageError(f"{request.source}: cannot be read as Parquet: {error}.") from error
    return read_records(records, range(1, len(records) + 1), "row", request)


def _records(content: bytes, request: Request) -> Iterator[Record]:
    rows = size = 0
    for batch in arro3.io.read_parquet(io.BytesIO(content), batch_size=_ROWS_AT_ONCE):
        rows, size = rows + batch.num_rows, size + batch.nbytes
        request.check_size(rows, batch.num_columns)
        # Buffers are measured with the room that they have grown into.
        request.check_unpacked_size(size // 2)
        for row in zip(*map(_values, batch.columns), strict=True):
            yield dict(zip(batch.column_names, row, strict=True))


def _values(column: Array) -> list[object]:
    if DataType.is_float32(column.type):
        # Widened first, 1.1 would read 1.100000023841858.
        column = column.cast(DataType.string())
    return list(column.to_pylist())
