"""Finding the records in a JSON document, in the shapes that programs dump them in."""

import itertools
from collections.abc import Iterable
from typing import Any

from benchproof import UsageError
from benchproof_tables._grid import Request
from benchproof_tables._records import Record, flatten

Found = list[tuple[tuple[str, ...], Record]]
"""Records, each with the keys that lead to it."""

_DEEPEST_TABLE = 6


def with_names(path: tuple[str, ...], record: Record) -> Record:
    titles = ("name" if count == 1 else f"name {count}" for count in itertools.count(1))
    free = (title for title in titles if title not in record)
    return {**dict(zip(free, path, strict=False)), **record} if path else record


def find_records(value: Any, request: Request, depth: int = _DEEPEST_TABLE) -> Found:
    """Return the records that have a wanted column, wherever in the document they are."""
    if request.verbatim and isinstance(value, dict):
        texts = [name for name, item in value.items() if isinstance(item, str)]
        if request.is_among(texts):  # Its lists are then cells, and not columns or tables.
            return [((), value)]
    if not depth:
        return []
    if (records := as_records(value) or _as_columns(value, request)) is not None:
        if _has_column((name for each in records for name in flatten(each, request)), request):
            return [((), record) for record in records]
        return [found for record in records for found in _inherited(record, request, depth)]
    if not isinstance(value, dict):
        return []
    inner = {
        key: found for key, it in value.items() if (found := find_records(it, request, depth - 1))
    }
    tables = {key: found for key, found in inner.items() if found[0][1] is not value[key]}
    if len(tables) == 1:
        [table] = tables.values()
        # Beside a plain table, a single record is its summary or its best row.
        if len(inner) == 1 or not table[0][0]:
            return table
    if not tables and (len(inner) == 1 or request.is_among(flatten(value, request))):
        return [((), value)]
    return [((key, *path), record) for key, found in inner.items() for path, record in found]


def _inherited(parent: Record, request: Request, depth: int) -> Found:
    """Find the records inside one, such as a model's runs, and give each its parent's values."""
    shared = {key: item for key, item in parent.items() if not as_records(item)}
    return [(path, shared | record) for path, record in find_records(parent, request, depth - 1)]


def _has_column(names: Iterable[str], request: Request) -> bool:
    return request.is_among(part for name in names for part in (name, *name.split(".")))


def as_records(value: Any) -> list[Record] | None:
    """Read a list of objects, or rows under their names as pandas and W&B write them."""
    if isinstance(value, dict) and isinstance(names := value.get("columns"), list):
        rows = value.get("data")
    elif isinstance(value, list) and value and isinstance(value[0], list):
        names, *rows = value
    else:
        is_table = isinstance(value, list) and all(isinstance(item, dict) for item in value)
        return value if is_table and value else None
    if not (isinstance(rows, list) and all(isinstance(row, list) for row in rows)):
        return None
    names = [".".join(filter(None, map(str, n))) if isinstance(n, list) else str(n) for n in names]
    return [dict(zip(names, row, strict=False)) for row in rows]


def _as_columns(value: Any, request: Request) -> list[Record] | None:
    """Read columns as lists, or as objects keyed by row as pandas writes them."""
    if not isinstance(value, dict):
        return None
    column = next((item for name, item in value.items() if request.is_among([name])), None)
    if not isinstance(column, list | dict) or as_records(column):
        return None
    if isinstance(column, list):
        request.check_size(len(column), len(value))
        lists = {name: item for name, item in value.items() if isinstance(item, list)}
        if uneven := [name for name, item in lists.items() if len(item) != len(column)]:
            raise UsageError(
                f"{request.source}: the list {uneven[0]!r} has {len(lists[uneven[0]])} items, "
                f"where another has {len(column)}. Give every column one item for each row."
            )
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if not all(isinstance(item, dict) and item.keys() == column.keys() for item in value.values()):
        return None
    return [
        with_names(() if row.isdecimal() else (row,), {name: value[name][row] for name in value})
        for row in column
    ]
