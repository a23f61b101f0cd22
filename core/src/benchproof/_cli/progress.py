"""Progress on stderr: a bar on a terminal, and a line now and then in a log."""

import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from benchproof import Episode, Manifest, hookimpl
from benchproof._base.stderr import tell
from benchproof._base.text import spell_count
from benchproof._contracts.records import Result, compact, spent_on_judges
from benchproof._scoring.levels import Levels
from benchproof._scoring.tally import Key, spent_on_play
from benchproof._store.folder import PARTIAL_REPORT, REPORT
from benchproof._store.report_file import read_report

_SECONDS_BETWEEN_LINES = 10.0
_SECONDS_BETWEEN_IDLE_LINES = 30.0
_SECONDS_BETWEEN_FRAMES = 0.5
_MOST_TIME_SPENT_SHOWING = 0.02


class _Standing:
    """Where a run stands, with what it had before a resume. One thread adds and another reads."""

    def __init__(self, manifest: Manifest, path: Path, pending: int) -> None:
        self.total = len(manifest.tasks) * manifest.repeats
        self.done = self._done_before = self.total - pending
        self._profile, self._levels = manifest.profile, Levels(manifest)
        self._results: dict[Key, Result] = {}
        self._dollars: float | None = 0.0
        self._retries = 0
        self._started = self._last_finished = time.monotonic()
        if self.done:
            report = read_report(path / (REPORT if (path / REPORT).exists() else PARTIAL_REPORT))
            standing = (result for result in report.episodes if not manifest.can_retry(result))
            self._results = {(result.task, result.repeat): result for result in standing}
            for usage in filter(
                None, [report.usage, report.judge_usage, *report.role_usage.values()]
            ):
                self._spend(usage.cost)

    def add(self, episode: Episode) -> None:
        self._results[episode.task, episode.repeat] = compact(episode)
        self.done += 1
        self._last_finished = time.monotonic()
        messages = (message for step in episode.trace.steps for message in step.messages)
        self._retries += sum(type(it) is dict and it.get("role") == "fault" for it in messages)
        for usage in filter(None, [*spent_on_play(episode).values(), spent_on_judges(episode)]):
            self._spend(usage.cost)

    def _spend(self, dollars: float | None) -> None:
        self._dollars = (
            None if dollars is None or self._dollars is None else self._dollars + dollars
        )

    def facts(self) -> list[str]:
        results = list(self._results.copy().values())
        facts = []
        if counted := [result for result in results if self._profile.counts(result)]:
            facts.append(f"score so far {self._levels.mean(counted):.3f}")
        statuses = [result.status for result in results]
        for status in ("agent_failure", "infrastructure_error"):
            if count := statuses.count(status):
                facts.append(spell_count(count, status.replace("_", " ")))
        if self._retries:
            facts.append(f"{spell_count(self._retries, 'request')} retried")
        if self._dollars != 0:
            facts.append("cost unknown" if self._dollars is None else f"${self._dollars:.4f}")
        return [*facts, *self._times()]

    def _times(self) -> Iterator[str]:
        now, finished = time.monotonic(), self.done - self._done_before
        if finished:
            each = (now - self._started) / finished
            yield f"about {_duration(each * (self.total - self.done))} left"
        if not finished or now - self._last_finished >= _SECONDS_BETWEEN_LINES:
            yield f"waiting for an episode for {_duration(now - self._last_finished)}"


def _duration(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds))).removeprefix("0:")


class _Display(ABC):
    """Shows the standing from a thread of its own, so that slow episodes leave no silence."""

    _pause: float

    def __init__(self) -> None:
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None

    @hookimpl
    def run_started(self, manifest: Manifest, path: Path, pending: int) -> None:
        self.run_finished()
        self._standing = _Standing(manifest, path, pending)
        self._begin(path, pending)
        self._stopped.clear()
        self._thread = threading.Thread(target=self._keep_showing, daemon=True)
        self._thread.start()

    @hookimpl
    def episode_finished(self, episode: Episode) -> None:
        self._standing.add(episode)

    @hookimpl
    def run_finished(self) -> None:
        if self._thread is not None:
            self._stopped.set()
            self._thread.join()
            self._thread = None
            self._end()

    def _keep_showing(self) -> None:
        pause = self._pause
        while not self._stopped.wait(pause):
            began = time.thread_time()
            self._show()
            # Averaging a large run takes time from its episodes.
            pause = max(self._pause, (time.thread_time() - began) / _MOST_TIME_SPENT_SHOWING)

    @abstractmethod
    def _begin(self, path: Path, pending: int) -> None: ...

    @abstractmethod
    def _show(self) -> None: ...

    def _end(self) -> None:
        return


class _Lines(_Display):
    _pause = _SECONDS_BETWEEN_LINES

    def _begin(self, path: Path, pending: int) -> None:
        tell(f"{spell_count(pending, 'episode')} to finish in {path}")
        self._told, self._told_at = -1, time.monotonic()

    def _show(self) -> None:
        standing, now = self._standing, time.monotonic()
        if standing.done != self._told or now - self._told_at >= _SECONDS_BETWEEN_IDLE_LINES:
            self._told, self._told_at = standing.done, now
            tell(", ".join([f"{standing.done} of {standing.total} done", *standing.facts()]))


class _Bar(_Display):
    _pause = _SECONDS_BETWEEN_FRAMES

    def _begin(self, path: Path, pending: int) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
        from rich.table import Column

        self._progress = Progress(
            BarColumn(bar_width=12),
            MofNCompleteColumn(table_column=Column(no_wrap=True)),
            TextColumn("{task.description}", table_column=Column(overflow="fold")),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        self._bar = self._progress.add_task(
            "", total=self._standing.total, completed=self._standing.done
        )
        self._progress.start()

    def _show(self) -> None:
        facts = ", ".join(self._standing.facts())
        # The terminal may have hung up.
        with suppress(OSError):
            self._progress.update(
                self._bar, completed=self._standing.done, description=facts, refresh=True
            )

    def _end(self) -> None:
        with suppress(OSError):
            self._progress.stop()


@contextmanager
def progress() -> Iterator[list[object]]:
    """Give the listeners that show a run's progress."""
    display = _Bar() if sys.stderr.isatty() else _Lines()
    try:
        yield [display]
    finally:
        display.run_finished()
