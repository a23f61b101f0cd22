"""From sacct's text to cells: parsable, in columns of fixed width, or saved by a spreadsheet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchproof import UsageError
from benchproof_hpc._site.text import Losses, key_of
from benchproof_hpc._site.values import JOB_ID

Line = tuple[str, dict[str, str]]
"""Where it is, and its cells by `key_of` their headings."""

_ADVICE = "Run sacct --allusers --parsable2 --format=JobID,User,State,... and keep its header."
_UNREADABLE = "Skipped lines that a bar or a line break in free text makes unreadable"
_CUT_ID = "Skipped lines whose job id sacct cut short: use --parsable2"
_CUT_NAME = "sacct cut names short, so different ones may have become one: use --parsable2"
_CUT_VALUE = "Left out values that sacct cut short: use --parsable2"
_TITLE_LINES = 20
_MAX_BARS = 200
_MAX_BREAKS = 200
_IDS = ("jobid", "jobidraw")
_NAMES = ("user", "account", "partition", "qos", "cluster")
# Users write these, and sacct escapes neither a bar nor a line break in them.
_FREE_TEXT = (
    *("jobname", "comment", "admincomment", "systemcomment", "constraints", "container"),
    *("submitline", "workdir", "wckey", "extra", "stdin", "stdout", "stderr"),
)
_SHAPES = {
    name: re.compile(shape)
    for names, shape in {
        "jobid jobidraw": rf"{JOB_ID.pattern}(?:\.\S+)?",
        "state": r"[A-Z_]{6,}(?: by \d+)?",
        "submit start end": r"\d[\dT:-]{8,}|Unknown|None|",
        "elapsed": r"[\d:-]{5,}|INVALID",
        "totalcpu timelimit": r"[\d:.-]{5,}|UNLIMITED|Partition_Limit|INVALID|",
        "alloccpus ncpus reqcpus nnodes ntasks elapsedraw": r"[\d.]+K?|",
        "timelimitraw": r"\d+|UNLIMITED|Partition_Limit|",
        "maxrss reqmem": r"[\d.]+[KMGTP]?[nc?]?|",
        "exitcode": r"\d+:\d+|",
        "alloctres reqtres tresusageintot tresusageinmax": r"\S+=\S+|",
        "user account partition qos cluster": r"\S*",
        "nodelist reason": r".*",
    }.items()
    for name in names.split()
}
"""Of the columns that are read. They tell which bars belong to free text."""


def lines_of(path: Path, text: str, losses: Losses) -> Iterator[Line]:
    lines = [] if "\0" in text else text.split("\n")
    for top, header in enumerate(lines[:_TITLE_LINES]):
        names = [key_of(name) for name in header.split("|")]
        if len(names) > 1 and {*_IDS} & {*names}:
            _require_columns(path, names)
            return _parsable(path, lines, top, names, losses)
        if top and re.fullmatch(r" *-{2,}(?: -+)+ *", header):
            return _fixed_width(path, lines, top, losses)
    return _saved(path)


def _require_columns(path: Path, names: Sequence[str]) -> None:
    for column, keys in (("JobID", _IDS), ("User", ("user",)), ("State", ("state",))):
        if not {*keys} & {*names}:
            raise UsageError(f"{path}: there is no column {column}. {_ADVICE}")


def _saved(path: Path) -> Iterator[Line]:
    from benchproof_tables import read_table

    try:
        sheet = read_table(path, "JobID", key=key_of)
    except UsageError as error:
        raise UsageError(f"{error} {_ADVICE}") from error
    names = [key_of(name) for name in sheet.names]
    _require_columns(path, names)
    for row, cells in enumerate(zip(*map(sheet.cells, range(len(names))), strict=True)):
        yield sheet.where(row), dict(zip(names, cells, strict=True))


def _parsable(
    path: Path, lines: list[str], top: int, names: list[str], losses: Losses
) -> Iterator[Line]:
    free, place = not {*names}.isdisjoint(_FREE_TEXT), top + 1
    # Outputs that were joined repeat the header.
    header = lines[top].casefold()
    while place < len(lines):
        line, where = lines[place], f"line {place + 1}"
        place += 1
        if not line.strip(" \t|") or line.casefold() == header:
            continue
        cells, found = line.split("|"), None
        ahead = lines[place] if place < len(lines) else line
        if free and not (_looks_whole(line, names) and _looks_whole(ahead, names)):
            found, used = _rejoined(cells, lines[place : place + _MAX_BREAKS], names)
            place += used
        if found:
            yield where, found
        elif _looks_whole(line, names) if free else len(cells) == len(names):
            yield where, {n: cell.strip().strip('"') for n, cell in zip(names, cells, strict=True)}
        elif not free or (place == len(lines) and names[-1] not in _FREE_TEXT):
            sizes = f"it has {len(cells)} fields, and the header has {len(names)}"
            raise UsageError(f"{path}, {where}: {sizes}. Is the file whole?")
        else:
            losses.add(_UNREADABLE, where)


def _looks_whole(line: str, names: Sequence[str]) -> bool:
    if line.count("|") != len(names) - 1:
        return False
    ids = (cell for name, cell in zip(names, line.split("|"), strict=True) if name in _IDS)
    return next(ids).strip(' \t"')[:1].isdigit()


def _rejoined(
    cells: list[str], following: Sequence[str], names: Sequence[str]
) -> tuple[dict[str, str] | None, int]:
    """Read a record that may go on over the next lines, and say how many of them it took."""
    if found := _aligned(cells, names):
        return found, 0
    for used, line in enumerate(following, start=1):
        more = line.split("|")
        if _aligned(more, names):
            break
        cells = [*cells[:-1], f"{cells[-1]}\n{more[0]}", *more[1:]]
        if found := _aligned(cells, names):
            return found, used
    return None, 0


def _aligned(cells: Sequence[str], names: Sequence[str]) -> dict[str, str] | None:
    """Give the spare bars to free text, if every way that fits reads the other columns alike."""
    spare = len(cells) - len(names)
    if not 0 <= spare <= _MAX_BARS:
        return None
    readings: dict[int, list[tuple[str, ...]]] = {0: [()]}
    for place, name in enumerate(names):
        grown: dict[int, list[tuple[str, ...]]] = defaultdict(list)
        for taken, ways in readings.items():
            if name in _FREE_TEXT:
                for more in range(taken, spare + 1):
                    grown[more] += ways
            elif name not in _SHAPES:
                grown[taken] = ways
            elif _SHAPES[name].fullmatch(cell := cells[place + taken].strip()):
                grown[taken] = [(*way, cell) for way in ways]
        # Two readings are enough to know that there is more than one.
        readings = {taken: list(dict.fromkeys(ways))[:2] for taken, ways in grown.items()}
    ways, read = readings.get(spare, []), [name for name in names if name in _SHAPES]
    return dict(zip(read, ways[0], strict=True)) if len(ways) == 1 else None


def _fixed_width(path: Path, lines: list[str], rule: int, losses: Losses) -> Iterator[Line]:
    """The dashes under the header give the columns. A plus ends a value that did not fit."""
    spans = [match.span() for match in re.finditer(r"-+", lines[rule])]
    names = [key_of(lines[rule - 1][start:end]) for start, end in spans]
    _require_columns(path, names)
    framing = {"", lines[rule - 1].strip(), lines[rule].strip()}
    for number, line in enumerate(lines[rule + 1 :], start=rule + 2):
        if line.strip() in framing:
            continue
        # sacct pads by bytes, and not by characters.
        where, raw = f"line {number}", line.encode(errors="surrogateescape")
        if any(raw[end : end + 1].strip() for _, end in spans):
            losses.add("Skipped lines that do not keep to the columns", where)
            continue
        cells = {
            name: raw[start:end].decode(errors="surrogateescape").strip()
            for name, (start, end) in zip(names, spans, strict=True)
        }
        job, _, step = (cells.get("jobid") or cells.get("jobidraw", "")).partition(".")
        if job.endswith("+") and not step:
            losses.add(_CUT_ID, where)
            continue
        for name in (_SHAPES.keys() & cells.keys()) - {*_IDS, "state"}:
            if cells[name].endswith("+") and name in _NAMES:
                losses.add(_CUT_NAME, where)
            elif cells[name].endswith("+"):
                cells[name] = ""
                losses.add(_CUT_VALUE, where)
        yield where, cells
