"""The executor that uses this machine's cores."""

import functools
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

import loky

from benchproof import BenchproofError, Executor, UsageError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# The workers are the parallelism, and sums split over threads differ in their last digits.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
_MAX_WORKERS_PER_CORE = 4

# Set only in a worker.
_function: Callable[[Any], Any]


class ProcessExecutor(Executor):
    """Worker processes that end with their parent, even when it is killed.

    loky, unlike the standard pool, needs no `__main__` guard and works in notebooks.
    """

    def __init__(self, argument: str, jobs: int) -> None:
        if argument:
            raise UsageError("The executor 'process' takes nothing after a colon.")
        super().__init__(argument, min(jobs, _MAX_WORKERS_PER_CORE * (os.cpu_count() or 1)))

    @contextmanager
    def start(
        self, function: Callable[[Item], Outcome]
    ) -> Iterator[Callable[[Item], Future[Outcome]]]:
        pool = loky.ProcessPoolExecutor(
            self.jobs, initializer=_begin, initargs=(os.getpid(), function), env=_ONE_THREAD
        )
        try:
            yield functools.partial(pool.submit, _call)
        except BrokenExecutor as error:
            raise BenchproofError(
                "A worker process died, perhaps for lack of memory. Try fewer --jobs."
            ) from error
        finally:
            pool.shutdown(kill_workers=True)


def _begin(parent: int, function: Callable[[Any], Any]) -> None:
    global _function
    _function = function

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    # Ctrl-C reaches the whole process group, and the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _call(item: Any) -> Any:
    return _function(item)
