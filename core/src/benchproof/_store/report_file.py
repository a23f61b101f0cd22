"""Writing and reading a report an episode at a time. Whole, it takes five times the memory."""

from collections.abc import Iterable
from pathlib import Path

from benchproof._base.files import atomic_file
from benchproof._contracts.manifest import Report
from benchproof._contracts.records import Result, compact
from benchproof._store.parsing import parse_stored, read_as_written


def write_report(report: Report, path: Path) -> None:
    """Store a report so that it appears whole or not at all."""
    rest = report.model_dump_json(indent=1, exclude={"episodes"})
    with atomic_file(path) as file:
        file.write(rest.removesuffix("\n}").encode() + b',\n "episodes": [')
        for number, result in enumerate(report.episodes):
            file.write((b",\n  " if number else b"\n  ") + result.model_dump_json().encode())
        file.write(b"\n ]\n}\n")


def read_report(path: Path, known: Iterable[Result] | None = None) -> Report:
    """Read a report. One who has its episodes from the journal can spare reading them again."""
    import msgspec

    content = read_as_written(path)
    try:
        fields = msgspec.json.decode(content, type=dict[str, msgspec.Raw])
        rows = msgspec.json.decode(fields["episodes"], type=list[msgspec.Raw])
    except (msgspec.MsgspecError, LookupError, RecursionError, UnicodeError):
        # pydantic says better what is wrong.
        return parse_stored(content, Report, path)
    report = parse_stored(msgspec.json.encode(fields | {"episodes": []}), Report, path)
    if known is None:
        known = (
            compact(parse_stored(bytes(row), Result, f"{path}, episode {number},"))
            for number, row in enumerate(rows)
        )
    return report.model_copy(update={"episodes": tuple(known)})
