"""Comparing returned locations with authored ones."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from benchproof_usages._exchange import MODEL_SCHEME, Location
from benchproof_usages._workspace import Workspace

_ECMASCRIPT = ("import ", "export * from ", "export {", "export type {")
_BINDING_PREFIXES = {
    "python": ("from ", "import ", "__all__"),
    "javascript": _ECMASCRIPT,
    "typescript": _ECMASCRIPT,
    "java": ("import ",),
    "scala": ("import ",),
    "php": ("use ",),
    "csharp": ("using ",),
    "rust": ("use ", "pub use "),
}


class Match(IntEnum):
    NONE = 0
    LINE_ONLY = 1
    CONTAINING = 2
    EXACT = 3


class Tiered(NamedTuple):
    """A requirement or a result. An unproven result satisfies only an unproven requirement."""

    location: Location
    unproven: bool = False


def match(returned: Location, authored: Location) -> Match:
    if _line_of(returned) != _line_of(authored):
        return Match.NONE
    outer, inner = returned.span, authored.span
    if outer == inner or authored.path.startswith(MODEL_SCHEME):
        return Match.EXACT
    if outer is None or inner is None:
        return Match.LINE_ONLY
    return Match.CONTAINING if outer[0] <= inner[0] and outer[1] >= inner[1] else Match.NONE


class Authored:
    """Locations indexed by line, as nothing on another line can match."""

    def __init__(self, locations: Iterable[Location]) -> None:
        self._by_line = defaultdict(list)
        for location in locations:
            self._by_line[_line_of(location)].append(location)

    def best(self, returned: Location) -> Match:
        near = self._by_line.get(_line_of(returned), ())
        return max((match(returned, authored) for authored in near), default=Match.NONE)


def matches(required: Sequence[Tiered], results: Sequence[Tiered]) -> list[dict[int, Match]]:
    """For each requirement, say which results satisfy it, by position, and how well."""
    by_line = defaultdict(list)
    for number, result in enumerate(results):
        by_line[_line_of(result.location)].append(number)
    return [
        {
            number: quality
            for number in by_line.get(_line_of(wanted.location), ())
            if wanted.unproven or not results[number].unproven
            if (quality := match(results[number].location, wanted.location))
        }
        for wanted in required
    ]


def pair(required: Sequence[Tiered], results: Sequence[Tiered]) -> dict[int, Match]:
    """Pair one to one, for the most pairs and then the best. Returns the paired results."""
    rivals = defaultdict(list)
    for wanted, options in zip(required, matches(required, results), strict=True):
        if options:
            rivals[_line_of(wanted.location)].append(options)
    return {
        number: quality for rows in rivals.values() for number, quality in _assign(rows).items()
    }


def _assign(rows: Sequence[dict[int, Match]]) -> dict[int, Match]:
    favourites = dict(max(row.items(), key=lambda option: option[1]) for row in rows)
    if len(favourites) == len(rows):
        return favourites
    # Seldom needed, and slow to import.
    from scipy.optimize import linear_sum_assignment

    # One more pair outweighs any number of exact ones, and one of those any that only contain.
    base = len(rows) + 1
    worth = {Match.LINE_ONLY: base**2, Match.CONTAINING: base**2 + 1, Match.EXACT: base**2 + base}
    numbers = sorted({number for row in rows for number in row})
    weights = [[worth[row[number]] if number in row else 0 for number in numbers] for row in rows]
    chosen = (axis.tolist() for axis in linear_sum_assignment(weights, maximize=True))
    return {
        numbers[column]: rows[row][numbers[column]]
        for row, column in zip(*chosen, strict=True)
        if weights[row][column]
    }


def is_binding(workspace: Workspace, language: str, at: Location) -> bool:
    """Say whether a location is on a line that imports or re-exports."""
    line = workspace.line(at.path, at.line).lstrip()
    if line.startswith(_BINDING_PREFIXES.get(language, ())):
        return True
    if language == "rust" and line:
        for number in range(at.line - 1, 0, -1):
            earlier = workspace.line(at.path, number).lstrip()
            if ";" in earlier:
                break
            if earlier.startswith("pub use "):
                return True
    return False


def _line_of(location: Location) -> tuple[str, int]:
    return location.path, 0 if location.path.startswith(MODEL_SCHEME) else location.line
