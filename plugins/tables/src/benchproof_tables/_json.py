"""JSON and JSON Lines."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchproof import UsageError
from benchproof_tables._grid import Request
from benchproof_tables._json_shapes import as_records, find_records, with_names
from benchproof_tables._records import Record, read_records
from benchproof_tables._sheet import Sheet, fold

_WITH_NUMBERS = json.JSONDecoder()
# NaN is how Python writes a missing value. Line breaks are taken inside strings, as typed.
_AS_TYPED = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda word: word * (word != "NaN"), strict=False
)
# JSON under a comment is still JSON, whose message names the line.
_START = re.compile(r'\s*+((//|#|```).*\n){0,50}\s*+(\[\s*\[\s*"|(\[\s*)?\{\s*["}])')
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_SECOND_OBJECT = re.compile(r"\s*\{.*\}[ \t]*\n\s*\S")


def is_json(text: str) -> bool:
    return _START.match(text) is not None


def read_json(text: str, request: Request) -> Sheet:
    if "```" in text[:200]:
        text = _FENCE.sub("", text)
    try:
        if _SECOND_OBJECT.match(text) and _is_whole(text.lstrip().partition("\n")[0]):
            return _read_lines(text, request)
        # jq prints one object after another, each on lines of its own.
        if text.startswith("{") and "\n}\n{" in text:
            text = "[" + text.replace("\n}\n{", "\n},\n{") + "]"
        return _read_document(_parse(text, 1, request), request)
    except RecursionError as error:
        raise UsageError(f"{request.source}: too deeply nested.") from error


def _is_whole(line: str) -> bool:
    try:
        _AS_TYPED.decode(line)
    except ValueError:
        return False
    return True


def _parse(text: str, first_line: int, request: Request) -> Any:
    try:
        return (_AS_TYPED if request.verbatim else _WITH_NUMBERS).decode(text)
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

    return read_records(records(), lines, "line", request)


def _read_document(document: Any, request: Request) -> Sheet:
    found = find_records(document, request)
    if not found:  # Let the message list the names that there are.
        records = as_records(document) or [document if isinstance(document, dict) else {}]
        found = [((), record) for record in records]
    if request.choice is not None:
        names = ", ".join(dict.fromkeys(path[0] for path, _ in found if path))
        found = [(path[1:], record) for path, record in found if _is_chosen(path, request.choice)]
        if not found:
            raise UsageError(
                f"{request.source}: no table is named {request.choice!r}. Tables: {names or 'one'}."
            )
    sizes = Counter(path[0] for path, _ in found if path)
    if request.verbatim and len(sizes) > 1 and min(sizes.values()) > 1:
        raise UsageError(
            f"{request.source}: it has several tables. Choose the sheet: {', '.join(sizes)}."
        )
    records = [with_names(path, record) for path, record in found]
    return read_records(records, range(1, len(records) + 1), "row", request)


def _is_chosen(path: tuple[str, ...], choice: str) -> bool:
    return bool(path) and fold(path[0]) == fold(choice)
