"""JSON Lines, and JSON in the shapes that programs dump their results in."""

import io
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from benchproof import UsageError
from benchproof_tables._decoding import tidy
from benchproof_tables._grid import Request, as_cells
from benchproof_tables._sheet import Cells, Sheet, fold

Record = dict[str, Any]
Found = list[tuple[tuple[str, ...], Record]]
"""Records, each with the keys that lead to it."""

_RECORDS_AT_ONCE = 5_000
_DEEPEST_TABLE = 6
# JSON under a comment is still JSON, whose message names the line.
_START = re.compile(r'\s*((//|#|```).*\n){0,50}\s*(\[\s*\[\s*"|(\[\s*)?\{\s*["}])')
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_SECOND_OBJECT = re.compile(r"\s*\{.*\}[ \t]*\n\s*\S")
_ITEM = re.compile(r"(.+)[._]\d+")


def is_json(text: str) -> bool:
    return _START.match(text) is not None


def read_json(text: str, request: Request) -> Sheet:
    if "```" in text[:200]:
        text = _FENCE.sub("", text)
    try:
        if _SECOND_OBJECT.match(text) and _is_whole(text.lstrip().partition("\n")[0]):
            return _read_lines(text, request)
        return _read_document(_parse(text, 1, request), request)
    except RecursionError as error:
        raise UsageError(f"{request.source}: too deeply nested.") from error


def _is_whole(line: str) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return True


def _parse(text: str, first_line: int, request: Request) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "a number is too long")
        raise UsageError(f"{request.source}, line {line}: not valid JSON ({cause}).") from error


def _read_lines(text: str, request: Request) -> Sheet:
    request.check_no_choice()
    lines = [number for number, line in enumerate(io.StringIO(text), 1) if line.strip()]

    def records() -> Iterator[Record]:
        for number, line in zip(lines, filter(str.strip, io.StringIO(text)), strict=True):
            if not isinstance(record := _parse(line.rstrip(), number, request), dict):
                raise UsageError(
                    f"{request.source}, line {number}: not an object. JSON Lines has one whole "
                    "object on each line."
                )
            yield record

    return _sheet(records(), lines, "line", request)


def _read_document(document: Any, request: Request) -> Sheet:
    found = _find(document, request, _DEEPEST_TABLE)
    if not found:  # Let the message list the names that there are.
        records = _as_records(document) or [document if isinstance(document, dict) else {}]
        found = [((), record) for record in records]
    if request.choice is not None:
        names = ", ".join(dict.fromkeys(path[0] for path, _ in found if path))
        found = [(path[1:], record) for path, record in found if _is_chosen(path, request.choice)]
        if not found:
            raise UsageError(
                f"{request.source}: no table is named {request.choice!r}. Tables: {names or 'one'}."
            )
    records = [_with_names(path, record) for path, record in found]
    return _sheet(records, range(1, len(records) + 1), "row", request)


def _is_chosen(path: tuple[str, ...], choice: str) -> bool:
    return bool(path) and fold(path[0]) == fold(choice)


def _with_names(path: tuple[str, ...], record: Record) -> Record:
    titles = ("name" if count == 1 else f"name {count}" for count in itertools.count(1))
    free = (title for title in titles if title not in record)
    return {**dict(zip(free, path, strict=False)), **record} if path else record


def _find(value: Any, request: Request, depth: int) -> Found:
    """Return the records that have a wanted column, wherever in the document they are."""
    if (records := _as_records(value) or _as_columns(value, request)) is not None:
        names = {name for record in records for name in _flatten(record, request)}
        return [((), record) for record in records] if _has_column(names, request) else []
    if not isinstance(value, dict) or not depth:
        return []
    inner = {
        key: found for key, item in value.items() if (found := _find(item, request, depth - 1))
    }
    if any(len(found) > 1 for found in inner.values()):
        if len(inner) == 1:
            return inner.popitem()[1]
        # Beside a table, a single record is its summary or its best row.
        tables = {key: found for key, found in inner.items() if len(found) > 1}
        if len(tables) == 1:
            return tables.popitem()[1]
    elif len(inner) == 1 or request.is_among(_flatten(value, request)):
        return [((), value)]
    return [((key, *path), record) for key, found in inner.items() for path, record in found]


def _has_column(names: Iterable[str], request: Request) -> bool:
    return request.is_among(part for name in names for part in (name, name.rpartition(".")[2]))


def _as_records(value: Any) -> list[Record] | None:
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
    if not isinstance(column, list | dict) or _as_records(column):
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
        _with_names(() if row.isdecimal() else (row,), {name: value[name][row] for name in value})
        for row in column
    ]


def _sheet(records: Iterable[Record], places: Sequence[int], unit: str, request: Request) -> Sheet:
    request.check_size(len(places), 1)
    flat = (_flatten(record, request) for record in records)
    columns: dict[str, Cells] = {}
    for start in range(0, len(places), _RECORDS_AT_ONCE):
        batch = list(itertools.islice(flat, _RECORDS_AT_ONCE))
        names = dict.fromkeys(itertools.chain.from_iterable(batch))
        request.check_size(len(places), len(columns.keys() | names))
        for name in names:
            if name not in columns:
                columns[name] = np.zeros(len(places), dtype=np.dtypes.StringDType())
            cells = as_cells([_text(record.get(name)) for record in batch])
            columns[name][start : start + len(batch)] = cells
    return request.sheet(list(map(_text, columns)), list(columns.values()), np.array(places), unit)


def _text(value: object) -> str:
    if value is None or value != value:
        return ""
    text = str(value)
    # Half of a surrogate pair, which JSON can hold, cannot be stored.
    return text if text.isascii() else tidy(text.encode(errors="replace").decode())


def _flatten(record: Record, request: Request, prefix: str = "") -> Record:
    """Join nested keys with dots. Spread out a list, if one of its items is asked for."""
    flat: Record = {}
    for key, value in record.items():
        name = prefix + key.strip()
        if isinstance(value, dict):
            flat |= _flatten(value, request, f"{name}.")
        elif isinstance(value, list) and name in _spread_lists(request):
            flat |= {f"{name}_{index}": item for index, item in enumerate(value)}
        else:
            flat[name] = value
    return flat


def _spread_lists(request: Request) -> list[str]:
    return [item[1] for column in request.columns if (item := _ITEM.fullmatch(column))]
