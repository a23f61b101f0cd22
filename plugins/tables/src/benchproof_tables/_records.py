"""From records, whose keys may differ and nest, to columns."""

import itertools
import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from benchproof_tables._decoding import storable, tidy
from benchproof_tables._grid import Request
from benchproof_tables._sheet import Cells, Sheet, Value, as_cells

Record = dict[str, Any]

_RECORDS_AT_ONCE = 5_000


def read_records(
    records: Iterable[Record], places: Sequence[int], unit: str, request: Request
) -> Sheet:
    request.check_size(len(places), 1)
    flat = (flatten(record, request) for record in records)
    columns: dict[str, Cells] = {}
    for start in range(0, len(places), _RECORDS_AT_ONCE):
        batch = list(itertools.islice(flat, _RECORDS_AT_ONCE))
        names = dict.fromkeys(itertools.chain.from_iterable(batch))
        request.check_size(len(places), len(columns.keys() | names))
        for name in names:
            values = [record.get(name) for record in batch]
            cells = _as_values(values) if request.verbatim else as_cells(list(map(_text, values)))
            if name not in columns:
                columns[name] = np.full(len(places), "", dtype=cells.dtype)
            columns[name][start : start + len(batch)] = cells
    return request.sheet(list(map(_text, columns)), list(columns.values()), np.array(places), unit)


def flatten(record: Record, request: Request, prefix: str = "") -> Record:
    """Join nested keys with dots. Spread out a list, if one of its items is asked for."""
    flat: Record = {}
    for key, value in record.items():
        name = prefix + key.strip()
        if isinstance(value, dict):
            flat |= flatten(value, request, f"{name}.")
        elif isinstance(value, list) and name in request.spread_lists:
            flat |= {f"{name}_{index}": item for index, item in enumerate(value)}
        else:
            flat[name] = value
    return flat


def _as_values(values: Sequence[object]) -> Cells:
    return np.fromiter(map(_as_typed, values), dtype=object, count=len(values))


def _as_typed(value: object) -> Value:
    if isinstance(value, str):
        return value if value.isascii() else storable(value)
    if isinstance(value, list | tuple | np.ndarray):
        return [_as_typed(item) for item in value]
    if isinstance(value, dict):
        return {storable(str(key)): _as_typed(item) for key, item in value.items()}
    if isinstance(value, bool):
        return json.dumps(value)
    return value if isinstance(value, bytes) else _text(value)


def _text(value: object) -> str:
    if value is None or value != value:
        return ""
    text = str(value)
    return text if text.isascii() else tidy(storable(text))
