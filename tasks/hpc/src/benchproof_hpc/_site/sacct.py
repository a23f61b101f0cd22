"""Reading the output of `sacct --parsable2`."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from functools import partial
from itertools import product
from pathlib import Path
from typing import TypeVar

from benchproof import UsageError
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.times import clock, moment, seconds, stamp

Value = TypeVar("Value")
Line = tuple[str, dict[str, str]]

_ID = re.compile(r"\d+(?:[_+](?:\d+|\[[\d,%:-]+\]?))?")
_SIZE = re.compile(r"(\d{1,18}(?:[.,]\d+)?)([kmgtp]?)[nc]?", re.IGNORECASE)
_COUNT = re.compile(r"(\d{1,9}(?:\.\d+)?(?:e\+?0?\d)?)(k?)", re.IGNORECASE)
_SAVED_DAYS = ("%Y/%m/%d", "%d.%m.%Y", "%d %b %Y")
_ABSENT = ("", "unknown", "none", "n/a", "invalid")
_FREE_TEXT = ("jobname", "comment", "constraints", "submitline", "workdir")
_ADVICE = "Run sacct --allusers --parsable2 --format=JobID,User,State,... and keep its header."


def read_sacct(path: Path, text: str, zone: tzinfo) -> list[Row]:
    jobs: dict[str, Row] = {}
    job_id = ""
    for place, cells in _lines(path, text):
        job_id, dot, _ = (cells.get("jobid") or cells.get("jobidraw") or "").partition(".")
        try:
            if not _ID.fullmatch(job_id):
                raise ValueError(f"{job_id[:40]!r} is not a job's id")
            if not dot:
                # A job that was requeued comes again, and its last run counts.
                jobs[job_id] = _job(job_id, cells, zone)
            if job_id in jobs and "maxrss" in cells:
                # Only a job's steps have it.
                peaks = (jobs[job_id].get("max_rss_mb"), _read(cells, _mebibytes, "maxrss"))
                jobs[job_id]["max_rss_mb"] = max(filter(None, peaks), default=None)
        except ValueError as error:
            raise UsageError(f"{path}, {place}: {error}.") from error
    if job_id and not jobs:
        raise UsageError(f"{path}: every id has a dot, as a step's has. A job's is like {job_id}.")
    return list(jobs.values())


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _lines(path: Path, text: str) -> Iterator[Line]:
    """Split sacct's own output, which quotes nothing, or else read what a spreadsheet saved."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    headers = ([_key(name) for name in line.split("|")] for line in lines[:20])
    for top, names in enumerate(headers, start=1):
        if len(names) > 1 and {"jobid", "jobidraw"} & {*names} and "\0" not in text:
            _require_columns(path, names)
            # Outputs that were joined repeat it.
            header = lines[top - 1].casefold()
            for number, line in enumerate(lines[top:], start=top + 1):
                if line.strip(" \t|\x1a") and line.casefold() != header:
                    yield f"line {number}", _split(line, names, f"{path}, line {number}")
            return
    yield from _saved_lines(path)


def _saved_lines(path: Path) -> Iterator[Line]:
    from benchproof_tables import read_table

    try:
        sheet = read_table(path, "JobID", key=_key)
    except UsageError as error:
        raise UsageError(f"{error} {_ADVICE}") from error
    names = [_key(name) for name in sheet.names]
    _require_columns(path, names)
    for row, cells in enumerate(zip(*map(sheet.cells, range(len(names))), strict=True)):
        yield sheet.where(row), dict(zip(names, cells, strict=True))


def _require_columns(path: Path, names: list[str]) -> None:
    for column in ("User", "State"):
        if _key(column) not in names:
            raise UsageError(f"{path}: there is no column {column}. {_ADVICE}")


def _split(line: str, names: list[str], place: str) -> dict[str, str]:
    cells = line.split("|")
    free = [index for index, name in enumerate(names) if name in _FREE_TEXT]
    if len(cells) > len(names) and len(free) == 1:
        # sacct does not escape a bar in a job's name.
        del cells[free[0] : free[0] + len(cells) - len(names)]
    if len(cells) != len(names):
        raise UsageError(
            f"{place}: it has {len(cells)} fields, and the header has {len(names)}. If a name or "
            "a comment holds a bar or a line break, leave that column out of sacct's --format."
        )
    return {name: cell.strip().strip('"') for name, cell in zip(names, cells, strict=True)}


def _read(cells: Mapping[str, str], parse: Callable[[str], Value], *names: str) -> Value | None:
    """Parse the first of these columns that has a value."""
    for name in names:
        if (cell := cells.get(name, "")).casefold() not in _ABSENT:
            try:
                return parse(cell)
            except ValueError as error:
                raise ValueError(f"the {name} {cell[:40]!r} {error}") from error
    return None


def _job(job_id: str, cells: Mapping[str, str], zone: tzinfo) -> Row:
    if not (cells["user"] and cells["state"]):
        raise ValueError(f"the job {job_id} lacks its user or its state")
    time = partial(_time, zone=zone)
    elapsed = _read(cells, _duration, "elapsedraw", "elapsed")
    return {
        "job_id": job_id,
        "user": cells["user"],
        # Slurm ignores case in the names of accounts, though not of users.
        "account": cells.get("account", "").casefold() or None,
        "partition": cells.get("partition") or "unknown",
        # "CANCELLED by 1234" names a user.
        "state": re.split(r"\s+by\b", cells["state"], flags=re.IGNORECASE)[0].upper().rstrip("+"),
        "num_cpus": _read(cells, _count, "alloccpus", "ncpus"),
        "submit_time": _read(cells, time, "submit"),
        "start_time": _read(cells, time, "start"),
        "end_time": _read(cells, time, "end"),
        "elapsed": None if elapsed is None else clock(elapsed),
        "cpu_seconds": _read(cells, _duration, "totalcpu"),
    }


def _time(cell: str, zone: tzinfo) -> str:
    if re.fullmatch(r"\d{9,10}", cell):
        return stamp(datetime.fromtimestamp(int(cell), UTC))
    with suppress(ValueError):
        return stamp(moment(cell, zone))
    for day, time in product(_SAVED_DAYS, ("%H:%M:%S", "%H:%M")):
        with suppress(ValueError):
            return stamp(moment(datetime.strptime(cell, f"{day} {time}").isoformat(), zone))
    if re.match(r"\d\d?/\d\d?\b", cell):
        raise ValueError("may have day or month first: write times as 2026-02-10T14:00:00")
    raise ValueError("is not a time such as 2026-02-10T14:00:00")


def _duration(cell: str) -> float:
    total = float(cell) if re.fullmatch(r"\d{1,12}", cell) else seconds(cell.replace(",", "."))
    if total is None:
        raise ValueError("is not a duration such as 1-02:30:00")
    return total


def _count(cell: str) -> int:
    if match := _COUNT.fullmatch(cell):
        return round(float(match[1]) * (1024 if match[2] else 1))
    raise ValueError("is not a count")


def _mebibytes(cell: str) -> float:
    if match := _SIZE.fullmatch(cell):
        power = " kmgtp".index(match[2].lower() or " ")
        return round(float(match[1].replace(",", ".")) * 1024.0 ** (power - 2), 1)
    raise ValueError("is not a size such as 2048K")
