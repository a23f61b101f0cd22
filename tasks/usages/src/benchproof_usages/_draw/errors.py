"""What a failed check says: its errors, and the sites that they point at."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from typing import NamedTuple

from benchproof_usages._draw.syntax import Site

_LOCATED = re.compile(
    r"^(?:vet: )?(?P<path>[^\s:(][^:\n]*?\.\w+)"
    r"(?::(?P<line>\d+)(?::(?P<column>\d+))?|\((?P<row>\d+),(?P<cell>\d+)\))(?::| -) "
    r"(?P<text>.*)(?P<more>(?:\n[ \t]+[^\s\d|].*)*)",
    re.MULTILINE,
)
_RUST = re.compile(r"^error(?:\[\w+\])?: (.*)\n\s*--> (.+):(\d+):(\d+)$", re.MULTILINE)
_TRACEBACK = re.compile(r"^((?:  File \".*\n(?:    .*\n)*)+)(\w.*)", re.MULTILINE)
_FRAME = re.compile(r"^  File \"(.*)\", line (\d+)", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_NO_ERROR = re.compile(r"\s*(warning|note|help|required (from|by))\b")


class Spot(NamedTuple):
    """Where an error lies. A compiler gives the column where it starts, and Python its end."""

    path: str
    line: int
    column: int | None = None
    end_column: int | None = None


@dataclass(frozen=True)
class Error:
    text: str
    spots: Sequence[Spot]
    """Where it arose, and then the calls that led there."""
    detail: str = ""

    def names(self, name: str) -> bool:
        return _has_word(self.text, name)

    def concerns(self, name: str) -> bool:
        return _has_word(self.text + self.detail, name)

    def is_near(self, site: Site) -> bool:
        """Say whether it arose on a site's line, and not in a call from there."""
        return any(_is_near(site, spot) for spot in self.spots[:1])


@dataclass(frozen=True)
class Outcome:
    passed: bool
    errors: Sequence[Error] = ()
    output: str = ""
    timed_out: bool = False


class Blame(NamedTuple):
    suspects: list[Site]
    """The likeliest first."""
    is_certain: bool
    """Whether the error arose at the first suspect, and not just near it or in a call from it."""


def blame(error: Error, sites: Collection[Site]) -> Blame | None:
    """Find which of these sites an error points at."""
    for depth, spot in enumerate(error.spots):
        near = sorted(site for site in sites if _is_near(site, spot))
        exact = [site for site in near if _is_at(site, spot)]
        if exact:
            return Blame(exact, depth == 0)
        # Python points at the whole call that has a wrong keyword.
        keywords = [site for site in near if site.role == "keyword" and "keyword" in error.text]
        if suspects := keywords or near:
            is_elsewhere = not keywords and (spot.column or spot.end_column)
            return Blame(suspects, depth == 0 and len(suspects) == 1 and not is_elsewhere)
    return None


def _has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![\w$]){re.escape(word)}(?![\w$])", text))


def _is_near(site: Site, spot: Spot) -> bool:
    return site.path == spot.path and spot.line in (site.line, site.first_line)


def _is_at(site: Site, spot: Spot) -> bool:
    start = spot.end_column - len(site.name) if spot.end_column else spot.column
    return site.line == spot.line and start in site.columns


def read_errors(output: str, files: Collection[str], root: str) -> Iterator[Error]:
    """Read the errors of compilers, and Python's tracebacks, whose paths lead to these files."""

    def spot(path: str, line: str, column: str | None = None) -> Spot:
        return Spot(_relative(path, files, root), int(line), int(column) if column else None)

    output = _COLOUR.sub("", output)
    for found in _LOCATED.finditer(output):
        if not _NO_ERROR.match(found["text"]):
            line, column = found["line"] or found["row"], found["column"] or found["cell"]
            yield Error(found["text"], [spot(found["path"], line, column)], found["more"])
    for text, *place in _RUST.findall(output):
        yield Error(text, [spot(*place)])
    for frames, text in _TRACEBACK.findall(output):
        if not text.startswith("AssertionError"):
            yield python_error(text, [spot(*frame) for frame in reversed(_FRAME.findall(frames))])


def python_error(text: str, frames: Sequence[Spot]) -> Error:
    # Until Python 3.12, it is the module `enum` that raises the error for a missing member.
    return Error(text, list(dropwhile(lambda frame: frame.path.endswith("/enum.py"), frames)))


def _relative(path: str, files: Collection[str], root: str) -> str:
    """A check may run in a folder of the project, and then gives paths from there."""
    path = re.sub(r"^(\.\.?/)+", "", path.removeprefix(f"{root}/"))
    if path in files:
        return path
    endings = [each for each in files if each.endswith(f"/{path}")]
    return endings[0] if len(endings) == 1 else path
