"""Noticing that a cluster has lost all its workers, for which Dask itself would wait for ever."""

import logging
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from benchproof import UsageError

_VARIABLE = "BENCHPROOF_DASK_WAIT_SECONDS"
_DEFAULT_SECONDS = 600.0
_SECONDS_BETWEEN_LOOKS = 1.0
_logger = logging.getLogger("benchproof")


class WorkerWatch:
    """The wait for a first worker has no limit, as a queue may take hours to give one."""

    def __init__(self) -> None:
        self.gave_up = False
        self._patience = _patience()

    @property
    def message(self) -> str:
        return (
            f"The Dask cluster has had no worker for {self._patience:g} seconds. They may have "
            f"reached their wall time: start new ones. To wait longer, set {_VARIABLE}."
        )

    @contextmanager
    def watching(self, count: Callable[[], int], give_up: Callable[[], None]) -> Iterator[None]:
        over = threading.Event()

        def watch() -> None:
            # If the scheduler is gone too, the work fails and says so.
            with suppress(Exception):
                if self._is_deserted(count, over):
                    self.gave_up = True
                    give_up()

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            over.set()

    def _is_deserted(self, count: Callable[[], int], over: threading.Event) -> bool:
        last_seen, warned = math.inf, True
        while not over.is_set():
            if count():
                last_seen, warned = time.monotonic(), False
            elif not warned:
                warned = True
                _logger.warning(
                    "The Dask cluster has lost its last worker. Waiting %g seconds for another.",
                    self._patience,
                )
            elif time.monotonic() - last_seen > self._patience:
                return True
            over.wait(_SECONDS_BETWEEN_LOOKS)
        return False


def _patience() -> float:
    given = os.environ.get(_VARIABLE, "").strip()
    with suppress(ValueError):
        if (seconds := float(given or _DEFAULT_SECONDS)) >= 0:
            return seconds
    raise UsageError(f"{_VARIABLE} is {given!r}. Give a number of seconds, or inf.")
