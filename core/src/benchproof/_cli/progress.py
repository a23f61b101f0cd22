"""Progress on stderr: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchproof import Episode, hookimpl
from benchproof._base.stderr import tell

_SECONDS_BETWEEN_LINES = 10


class _Lines:
    @hookimpl
    def run_started(self, path: Path, pending: int) -> None:
        tell(f"{pending} episodes to finish in {path}")
        self._pending, self._done, self._printed = pending, 0, time.monotonic()

    @hookimpl
    def episode_finished(self) -> None:
        self._done += 1
        if time.monotonic() - self._printed > _SECONDS_BETWEEN_LINES:
            tell(f"{self._done} of {self._pending} done")
            self._printed = time.monotonic()


class _Bar:
    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        self.display = Progress(
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            "{task.description}",
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._failed = 0

    @hookimpl
    def run_started(self, pending: int) -> None:
        self._bar = self.display.add_task("", total=pending)
        self.display.start()

    @hookimpl
    def episode_finished(self, episode: Episode) -> None:
        self._failed += episode.status != "ok"
        description = f"{self._failed} failed" if self._failed else ""
        self.display.update(self._bar, advance=1, description=description)


@contextmanager
def progress() -> Iterator[list[object]]:
    """Give the listeners that show a run's progress."""
    if not sys.stderr.isatty():
        yield [_Lines()]
        return
    bar = _Bar()
    try:
        yield [bar]
    finally:
        # The terminal may have hung up.
        with suppress(OSError):
            bar.display.stop()
