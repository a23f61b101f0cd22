"""Finding the JSON and Python objects in any text, in time that grows only with its length."""

import ast
import json
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from benchproof import Json
from benchproof_hpc._format.snapshot import Row

_MAX_BRACES_DEEP = 16
_MAX_DEPTH = 220
_MAX_TRIES = 8
_MAX_LOOSE_CHARACTERS = 100_000
# Python refuses to spell an integer of more than 4,300 digits.
_MAX_BITS = 14_000
# A mark comes with the backslashes before it.
_MARK = re.compile(r'(?<!\\)\\*+[{}"\n]')
_JSON_WORD = re.compile(r"""("(?>[^"\\\n]|\\.)*+"?|'[^'\n]*+'?)|//[^\n]*|\b(true|false|null)\b""")
_PYTHON_WORDS = {"true": "True", "false": "False", "null": "None"}
_QUOTES = str.maketrans(dict.fromkeys("\u201c\u201d", '"'))


class Repeated(tuple[Json, ...]):
    """The differing values of a key that was given more than once."""


def key_of(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name).casefold())


def mapping(pairs: Iterable[tuple[Json, Json]]) -> Row:
    given = defaultdict(list)
    for name, value in pairs:
        given[key_of(name)].append(value)
    return {
        key: values[-1] if values.count(values[0]) == len(values) else Repeated(values)
        for key, values in given.items()
    }


def objects(text: str) -> Iterator[Row]:
    """Yield the outermost objects in a text, with their fields named by `key_of`."""
    if '"' not in text:
        text = text.translate(_QUOTES)
    read_to = 0
    # Any number of braces that stand inside quotes can be closed by the same one.
    tries: Counter[int] = Counter()
    for start, end in reversed(list(_braces_from_the_end(text))):
        if start >= read_to and tries[end] < _MAX_TRIES:
            tries[end] += 1
            if (parsed := _parse(text[start:end])) is not None:
                read_to = end
                yield parsed


def _braces_from_the_end(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each `{` that is closed, if it is read as standing outside a string.

    Prose has stray quotes, so any brace may be outside one. Going backwards answers for all of
    them in one pass. A string ends at its line's end at the latest.
    """
    marks = [(mark.end(), mark[0]) for mark in _MARK.finditer(text)]
    count = len(marks)
    # Reading on from each mark: which `}` is the first unmatched one, and how deep it gets before.
    closing, depth = [count] * (count + 2), [0] * (count + 2)
    string_end = count
    for index in reversed(range(count)):
        position, mark = marks[index]
        if mark[-1] == "}":
            closing[index] = index
        elif mark[-1] == "{":
            own, inside = closing[index + 1], depth[index + 1] + 1
            closing[index], depth[index] = closing[own + 1], max(inside, depth[own + 1])
            if own < count and inside <= _MAX_BRACES_DEEP:
                yield position - 1, marks[own][0]
        else:
            after = (string_end if mark[-1] == '"' else index) + 1
            closing[index], depth[index] = closing[after], depth[after]
            escaped = mark[-1] == '"' and len(mark) % 2 == 0
            string_end = string_end if escaped else index


def _parse(text: str) -> Row | None:
    parsed: Row | None
    try:
        parsed = json.loads(text, object_pairs_hook=mapping, strict=False)
    except RecursionError:
        return None
    except ValueError:
        parsed = _parse_loosely(text) if len(text) <= _MAX_LOOSE_CHARACTERS else None
    return parsed if _can_be_spelt(parsed) else None


def _parse_loosely(text: str) -> Row | None:
    """Allow single quotes, bare keys, comments and trailing commas."""

    def value(node: ast.expr | None) -> Json:
        if isinstance(node, ast.Dict):
            return mapping(zip(map(value, node.keys), map(value, node.values), strict=True))
        return node.id if isinstance(node, ast.Name) else ast.literal_eval(node or "")

    source = _JSON_WORD.sub(lambda word: word[1] or _PYTHON_WORDS.get(word[2], ""), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
        return value(tree) if isinstance(tree, ast.Dict) else None
    except (ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError):
        return None


def _can_be_spelt(parsed: Json) -> bool:
    """Say whether `str` takes a value, as it does not one that is too deep or a huge integer."""
    level = [parsed]
    for _ in range(_MAX_DEPTH):
        if any(isinstance(value, int) and value.bit_length() > _MAX_BITS for value in level):
            return False
        level = [member for value in level for member in _members(value)]
        if not level:
            return True
    return False


def _members(value: Json) -> Iterable[Json]:
    if isinstance(value, dict):
        return (*value, *value.values())
    return value if isinstance(value, list | tuple | set) else ()
