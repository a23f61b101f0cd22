"""Opening a stored run, to read it."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from benchproof._base.errors import UsageError
from benchproof._base.json import Json
from benchproof._contracts.manifest import Manifest, Report
from benchproof._contracts.records import Episode
from benchproof._scoring.tally import Key
from benchproof._store.episodes import EpisodeJournal
from benchproof._store.folder import JOURNAL, MANIFEST, PARTIAL_REPORT, REPORT, PathLike, is_locked
from benchproof._store.report_file import read_report
from benchproof._store.rows import rows_of
from benchproof._store.store import Store

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Run:
    """A stored run: its folder and its report."""

    path: Path
    report: Report

    @property
    def manifest(self) -> Manifest:
        return self.report.manifest

    @property
    def running(self) -> bool:
        """Whether a process is working on it now."""
        return is_locked(self.path)

    def episodes(self) -> Iterator[Episode]:
        """Yield the attempts that count, with their traces, one at a time in the report's order."""
        journal, offsets = index_journal(self)
        for key in sorted(offsets):
            yield journal.read_at(offsets[key])

    def rows(self) -> Iterator[dict[str, Json]]:
        """Yield a flat row for each episode: result, metrics, answer, tokens, cost and labels.

        What only the journal has is None for a report that lacks its own journal.
        """
        try:
            journal = _journal_of(self)
        except UsageError as error:
            logging.getLogger("benchproof").warning("%s Answers and costs are left out.", error)
            journal = None
        return rows_of(self.path, self.report, journal)

    def frame(self) -> "pandas.DataFrame":
        """Return `rows` as a data frame, which needs pandas."""
        import pandas

        return pandas.DataFrame(self.rows())


def index_journal(run: Run) -> tuple[EpisodeJournal, dict[Key, int]]:
    """Find each episode's last attempt."""
    journal = _journal_of(run)
    return journal, {(each.task, each.repeat): offset for offset, each in journal.read()}


def _journal_of(run: Run) -> EpisodeJournal:
    """Open the journal, which must be the one that the report names."""
    journal = EpisodeJournal(run.path)
    if run.report.completed and journal.digest() != run.report.journal_digest:
        fault = (
            "has changed since the report was written" if journal.path.exists() else "is missing"
        )
        raise UsageError(f"{journal.path} {fault}, so the traces cannot be read.")
    return journal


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
    return Run(path, Store(path).summary())


def finished_run(run: Run | PathLike) -> Run:
    """Open a run that is to serve as evidence, which an unfinished one never does."""
    run = run if isinstance(run, Run) else load(run)
    if not run.report.completed and run.running:
        raise UsageError(f"{run.path} is still running. Wait for it to finish.")
    if not run.report.completed:
        raise UsageError(f"{run.path} is unfinished. Run 'benchproof resume {run.path}'.")
    return run


def one_or_more(runs: Run | PathLike | Iterable[Run | PathLike]) -> Iterable[Run | PathLike]:
    return [runs] if isinstance(runs, Run | str | os.PathLike) else runs
