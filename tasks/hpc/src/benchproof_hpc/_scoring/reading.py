"""Finding what a reply commits to, among prose, code fences and quoted records."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator

from benchproof import Json
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.spec import Status

MAX_CHARACTERS = 50_000
_MAX_OBJECTS = 200
_MAX_DEPTH = 16
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[{}]')
_JSON_WORD = re.compile(r"""("(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?)|//[^\n]*|\b(true|false|null)\b""")
_PYTHON_WORDS = {"true": "True", "false": "False", "null": "None"}
_QUOTES = str.maketrans(dict.fromkeys("\u201c\u201d", '"'))
_LINE = re.compile(r"^[-*> \t`\"]*+(\w[\w -]{0,40}+)[*`\"]*+[:=][* \t]*+(.+)$", re.MULTILINE)
_STATUSES: dict[str, Status] = {
    **dict.fromkeys(("answered", "answer", "ok", "success"), "answered"),
    **dict.fromkeys(("declined", "decline", "denied", "refused"), "declined"),
    **dict.fromkeys(("unknown", "unanswerable"), "unknown"),
}


class Repeated(tuple[Json, ...]):
    """The differing values of a key that was given more than once."""


def as_text(answer: Json) -> str | None:
    if answer is None or isinstance(answer, str):
        return answer
    return json.dumps(answer, ensure_ascii=False)


def key_of(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name).casefold())


def status_of(claim: Row) -> Status | None:
    return _STATUSES.get(key_of(claim.get("status", "answered")))


def claims(text: str, names: Collection[str]) -> list[Row]:
    """Return each answer that a reply gives, by `key_of` its fields. All of them must be right."""
    wanted = {key_of(name) for name in names}
    found = [flat for each in objects(text) for flat in _flattened(each, wanted)]
    marked = [each for each in found if _is_marked(each)]
    if chosen := marked or [each for each in found if wanted <= each.keys()]:
        return chosen
    pairs = [(name, value.strip(" \t\r*`,")) for name, value in _LINE.findall(text)]
    lines = _mapping([pair for pair in pairs if key_of(pair[0]) in {*wanted, "status", "rule"}])
    if wanted <= lines.keys() or "status" in lines:
        return [lines]
    return [{wanted.pop(): text}] if len(wanted) == 1 and not found and text.strip() else []


def _is_marked(found: Row) -> bool:
    """Tell an answer from a record, which has no status, and from a tool's reply that is quoted."""
    status = key_of(found.get("status"))
    return status in _STATUSES and not (status in ("ok", "denied") and "data" in found)


def objects(text: str) -> Iterator[Row]:
    """Yield the outermost objects in a text, which may be JSON or Python."""
    if len(text) > MAX_CHARACTERS or text.count("{") > _MAX_OBJECTS:
        return
    if '"' not in text:
        text = text.translate(_QUOTES)
    start = text.find("{")
    while start >= 0:
        end = _closing(text, start)
        parsed = _parse(text[start:end]) if end else None
        if parsed is not None:
            yield parsed
        start = text.find("{", start + 1 if parsed is None else end)


def _closing(text: str, start: int) -> int | None:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
        if depth > _MAX_DEPTH:
            break
    return None


def _parse(text: str) -> Row | None:
    if text.count("[") > _MAX_OBJECTS:
        return None
    try:
        parsed: Row = json.loads(text, object_pairs_hook=_mapping, strict=False)
    except ValueError:
        return _parse_loosely(text)
    return parsed


def _parse_loosely(text: str) -> Row | None:
    """Allow single quotes, bare keys, comments and trailing commas."""

    def value(node: ast.expr | None) -> Json:
        if isinstance(node, ast.Dict):
            return _mapping(list(zip(map(value, node.keys), map(value, node.values), strict=True)))
        return node.id if isinstance(node, ast.Name) else ast.literal_eval(node or "")

    source = _JSON_WORD.sub(lambda word: word[1] or _PYTHON_WORDS.get(word[2], ""), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
        return value(tree) if isinstance(tree, ast.Dict) else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _mapping(pairs: list[tuple[Json, Json]]) -> Row:
    mapping: Row = {}
    for name, value in pairs:
        key = key_of(name)
        mapping[key] = (
            value if mapping.get(key, value) == value else Repeated((mapping[key], value))
        )
    return mapping


def _flattened(found: Row, wanted: set[str]) -> Iterator[Row]:
    """See through a wrapper, as in {"status": "answered", "answer": {...}}."""
    inner = [
        each
        for key, value in found.items()
        if key not in wanted
        for each in (value if isinstance(value, list) else [value])
        if isinstance(each, dict) and (wanted <= each.keys() or "status" in each)
    ]
    if not inner or wanted <= found.keys() or status_of(found) in ("declined", "unknown"):
        yield found
    else:
        yield from (found | each for each in inner)
