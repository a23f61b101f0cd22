"""Where two JSON values differ."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from benchproof._base.json import Json
from benchproof._base.record import Record

ABSENT = "(absent)"
# Another machine's arithmetic can differ in its last digits.
ROUND_OFF = 1e-12


class Mismatch(Record):
    path: str
    """Keys and positions, joined by dots."""
    expected: Json
    actual: Json


@dataclass(frozen=True)
class Likeness:
    """What counts as the same. By default, only what is equal."""

    tolerance: float = 0
    ignored: Collection[str] = ()
    essence: Callable[[Json, str], Json] = lambda value, path: value
    """What matters of a key or a plain value at a path."""

    def mismatches(self, expected: Json, actual: Json, path: str = "") -> Iterator[Mismatch]:
        if path in self.ignored:
            return
        if isinstance(expected, list) and isinstance(actual, list):
            expected, actual = dict(enumerate(expected)), dict(enumerate(actual))
        if not (isinstance(expected, dict) and isinstance(actual, dict)):
            if not self._same(self.essence(expected, path), self.essence(actual, path)):
                yield Mismatch(path=path, expected=expected, actual=actual)
            return
        ours = {self.essence(key, path): value for key, value in expected.items()}
        theirs = {self.essence(key, path): value for key, value in actual.items()}
        for key in ours | theirs:
            inner = f"{path}.{key}" if path else str(key)
            yield from self.mismatches(ours.get(key, ABSENT), theirs.get(key, ABSENT), inner)

    def _same(self, expected: Json, actual: Json) -> bool:
        if isinstance(expected, float) and isinstance(actual, float):
            return math.isclose(expected, actual, rel_tol=self.tolerance, abs_tol=self.tolerance)
        return bool(expected == actual) and isinstance(expected, bool) == isinstance(actual, bool)
