"""Whether two reports say the same, whenever and wherever they were made."""

import math
import re
from collections.abc import Collection, Iterator

from benchproof._json import Json
from benchproof._records import Record

ABSENT = "(absent)"
# Clocks, places, and the digests of files that hold either.
IGNORED = frozenset(
    {
        *("timings", "test_split_runs", "manifest_digest", "journal_digest"),
        *("manifest.id", "manifest.created", "manifest.options.corpus", "manifest.profile_source"),
        *("manifest.parent", "manifest.replay_of"),
        *("venue.isolation", "venue.image.id", "venue.image.digest", "venue.image.origin"),
    }
)
_MAY_HOLD_PATHS = re.compile(
    r"(manifest\.)?identity\.adapter|manifest\.(adapter|judges|options|notes)\b.*|.*\.failure\.message"
)
_FOLDERS = re.compile(r"""(?<![^\s:='"])(?!//)(?:[^\s:='"]*/)+""")


class Mismatch(Record):
    path: str
    expected: Json
    actual: Json


def mismatches(
    expected: Json, actual: Json, path: str = "", ignored: Collection[str] = IGNORED
) -> Iterator[Mismatch]:
    """Walk two JSON values. A path is keys and positions, joined by dots."""
    if path in ignored:
        return
    if isinstance(expected, list) and isinstance(actual, list):
        expected, actual = dict(enumerate(expected)), dict(enumerate(actual))
    if not (isinstance(expected, dict) and isinstance(actual, dict)):
        if not _same(_placeless(expected, path), _placeless(actual, path)):
            yield Mismatch(path=path, expected=expected, actual=actual)
        return
    ours, theirs = (
        {_placeless(key, path): each[key] for key in each} for each in (expected, actual)
    )
    for key in {**ours, **theirs}:
        inner = f"{path}.{key}" if path else str(key)
        yield from mismatches(ours.get(key, ABSENT), theirs.get(key, ABSENT), inner, ignored)


def _placeless(value: Json, path: str) -> Json:
    """Keep a file's name, and drop its folders."""
    if isinstance(value, str) and "/" in value and _MAY_HOLD_PATHS.fullmatch(path):
        return _FOLDERS.sub("", value)
    return value


def _same(expected: Json, actual: Json) -> bool:
    # Another machine's arithmetic can differ in its last digits.
    if isinstance(expected, float) and isinstance(actual, float):
        return math.isclose(expected, actual, rel_tol=1e-12, abs_tol=1e-12)
    return bool(expected == actual) and isinstance(expected, bool) == isinstance(actual, bool)
