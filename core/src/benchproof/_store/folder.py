"""The run directory."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchproof._base.errors import UsageError
from benchproof._base.files import TEMPORARY_SUFFIX, atomic_file, writing
from benchproof._base.json import digest, read_bytes
from benchproof._contracts.manifest import Manifest, Report
from benchproof._contracts.records import Episode
from benchproof._scoring.summary import Key, Tally, summarise
from benchproof._store.journal import MAX_MEBIBYTES, Journal, Stored, parse_stored
from benchproof._store.pins import describe_changes
from benchproof._store.report_file import read_report, write_report

MANIFEST = "manifest.json"
JOURNAL = "episodes.jsonl"
REPORT = "report.json"
PARTIAL_REPORT = "report.partial.json"
_LOCK = ".lock"

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Run:
    """A stored run: its folder and its report."""

    path: Path
    report: Report

    @property
    def manifest(self) -> Manifest:
        return self.report.manifest

    def episodes(self) -> Iterator[Episode]:
        """Yield the attempts that count, with their traces, one at a time in the report's order."""
        journal, offsets = index_journal(self)
        for key in sorted(offsets):
            yield journal.read_at(offsets[key])


def index_journal(run: Run) -> tuple[Journal[Episode], dict[Key, int]]:
    """Find each episode's last attempt, in a journal that must be the one the report names."""
    journal = Journal(run.path / JOURNAL, Episode)
    if run.report.completed and journal.digest() != run.report.journal_digest:
        fault = (
            "has changed since the report was written" if journal.path.exists() else "is missing"
        )
        raise UsageError(f"{journal.path} {fault}, so the traces cannot be read.")
    return journal, {(each.task, each.repeat): offset for offset, each in journal.read()}


def load(path: PathLike, *, finished: bool = False) -> Run:
    """Open a run directory, or a `report.json` on its own. `finished` refuses a partial one."""
    if finished:
        return finished_run(path)
    path = Path(path)
    if path.is_file() and path.name in (MANIFEST, JOURNAL, PARTIAL_REPORT):
        path = path.parent
    if path.is_file():
        return Run(path.parent, read_report(path))
    if (path / REPORT).exists():
        return Run(path, read_report(path / REPORT))
    store = Store(path)
    return Run(path, summarise(store.manifest, store.manifest_digest, store.tally))


def read_stored(path: Path, model: type[Stored]) -> Stored:
    """Read a record that has a `format`, saying so if it is damaged or from a newer release."""
    return parse_stored(read_bytes(path, max_mebibytes=MAX_MEBIBYTES), model, path)


def is_run(path: Path) -> bool:
    return (path / MANIFEST).is_file()


def finished_run(run: Run | PathLike) -> Run:
    """Open a run that is to serve as evidence, which an unfinished one never does."""
    run = run if isinstance(run, Run) else load(run)
    if not run.report.completed:
        raise UsageError(f"{run.path} is unfinished. Run 'benchproof resume {run.path}'.")
    return run


def require_run(path: Path) -> None:
    if not is_run(path):
        raise UsageError(f"{path} is not a run: it has no {MANIFEST}.")


def one_or_more(runs: Run | PathLike | Iterable[Run | PathLike]) -> Iterable[Run | PathLike]:
    return [runs] if isinstance(runs, Run | str | os.PathLike) else runs


def is_part_of_a_run(path: Path) -> bool:
    path = path.resolve()
    ours = path.name in (MANIFEST, JOURNAL, REPORT, PARTIAL_REPORT)
    return ours and (path.parent / MANIFEST).exists()


def require_vacant(path: Path) -> None:
    """Refuse a place that holds more than what a run killed before its manifest leaves."""
    if (path / MANIFEST).exists():
        raise UsageError(
            f"{path} already holds a run, and runs are never overwritten. Choose another --out, "
            f"or finish that one with 'benchproof resume {path}'."
        )
    if path.exists() and (
        not path.is_dir() or any(not _is_scratch(entry) for entry in path.iterdir())
    ):
        raise UsageError(f"{path} exists and is not an empty folder. Choose another --out.")


def _is_scratch(entry: Path) -> bool:
    ours = entry.name.startswith((f".{MANIFEST}.", f".{REPORT}.", f".{PARTIAL_REPORT}."))
    return entry.name == _LOCK or (ours and entry.suffix == TEMPORARY_SUFFIX)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Make a folder and hold its lock, which the system releases however this process ends."""
    import filelock

    lock = filelock.FileLock(path / _LOCK, blocking=False)
    with writing(path):
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise UsageError(
                f"Another process is working on {path}. Wait for it to end, or stop it."
            ) from None
    try:
        yield
    finally:
        lock.release()


class Store:
    """A run's files, read and checked against each other. Write only while `locked`."""

    def __init__(self, path: Path) -> None:
        require_run(path)
        content = read_bytes(path / MANIFEST, max_mebibytes=MAX_MEBIBYTES)
        self.path = path
        self.manifest = parse_stored(content, Manifest, path / MANIFEST)
        self.manifest_digest = digest(content)
        self.journal = Journal(path / JOURNAL, Episode)
        self.tally = Tally()
        self.offsets: dict[Key, int] = {}
        for offset, episode in self.journal.read():
            if episode.manifest_digest != self.manifest_digest:
                raise self._foreign_episode(episode)
            self.tally.add(episode)
            self.offsets[episode.task, episode.repeat] = offset

    @classmethod
    def create(cls, path: Path, manifest: Manifest) -> "Store":
        require_vacant(path)
        with atomic_file(path / MANIFEST) as file:
            file.write(manifest.model_dump_json(indent=1).encode() + b"\n")
        return cls(path)

    def finished_report(self) -> Report | None:
        """Return the report, if there is one and it describes these very files."""
        if not (self.path / REPORT).exists():
            return None
        report = read_report(self.path / REPORT, self.tally.in_order())
        if report.manifest_digest != self.manifest_digest:
            return None
        return report if report.journal_digest == self.journal.digest() else None

    def begin(self) -> None:
        """Mark the run as unfinished, before the journal changes."""
        self.write_report(summarise(self.manifest, self.manifest_digest, self.tally))
        self.journal.open()

    def append(self, episode: Episode) -> None:
        self.journal.append(episode)
        self.tally.add(episode)

    def write_report(self, report: Report) -> None:
        name = REPORT if report.completed else PARTIAL_REPORT
        write_report(report, self.path / name)
        self.tidy(completed=report.completed)

    def tidy(self, *, completed: bool) -> None:
        """Remove the report that no longer holds, and what killed writers left."""
        with writing(self.path):
            for entry in self.path.iterdir():
                outdated = entry.name == (PARTIAL_REPORT if completed else REPORT)
                if outdated or (entry.name != _LOCK and _is_scratch(entry)):
                    entry.unlink()

    def _foreign_episode(self, episode: Episode) -> UsageError:
        # A report holds a copy of the manifest, which shows what was edited.
        for name in (PARTIAL_REPORT, REPORT):
            if (self.path / name).exists():
                copy = read_report(self.path / name)
                if copy.manifest_digest == episode.manifest_digest:
                    changes = describe_changes(copy.manifest, self.manifest) or "its layout"
                    return UsageError(
                        f"{self.path / MANIFEST} was edited after episodes were played: "
                        f"{changes}. Undo that, or start a new run."
                    )
        return UsageError(
            f"{self.journal.path} holds an episode of {episode.task!r} that was played under "
            "another manifest. Restore the run's own files, or start a new run."
        )
