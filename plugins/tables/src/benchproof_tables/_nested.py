"""Parquet with lists that fastparquet cannot read."""

import importlib.util
import io
from collections.abc import Iterator

from benchproof import UsageError
from benchproof_tables._grid import Request
from benchproof_tables._records import Record, read_records
from benchproof_tables._sheet import Sheet


def read_nested_parquet(content: bytes, request: Request) -> Sheet:
    if not importlib.util.find_spec("arro3"):
        raise UsageError(
            f"{request.source}: the lists in this Parquet file need one more library. "
            "Install it with: pip install arro3-io"
        )
    try:
        records = list(_records(content))
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # A damaged file can make Rust panic, which is no Exception.
        raise UsageError(f"{request.source}: cannot be read as Parquet: {error}.") from error
    return read_records(records, range(1, len(records) + 1), "row", request)


def _records(content: bytes) -> Iterator[Record]:
    from arro3.core import DataType
    from arro3.io import read_parquet

    for batch in read_parquet(io.BytesIO(content)):
        # Widened first, 1.1 would read 1.100000023841858.
        columns = (
            column.cast(DataType.string()) if DataType.is_float32(column.type) else column
            for column in batch.columns
        )
        for row in zip(*(column.to_pylist() for column in columns), strict=True):
            yield dict(zip(batch.column_names, row, strict=True))
