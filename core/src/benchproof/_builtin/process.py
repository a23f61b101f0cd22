"""The executor that uses this machine's cores."""

import itertools
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from typing import TypeVar

import loky

from benchproof import BenchproofError, Executor

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# The workers are the parallelism, and sums split over threads differ in their last digits.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
_MAX_WORKERS_PER_CORE = 4


class ProcessExecutor(Executor):
    """Worker processes that end with their parent, even when it is killed.

    loky, unlike the standard pool, needs no `__main__` guard and works in notebooks.
    """

    def map(
        self, function: Callable[[Item], Outcome], items: Iterable[Item]
    ) -> Generator[Outcome, None, None]:
        workers = min(self.jobs, _MAX_WORKERS_PER_CORE * (os.cpu_count() or 1))
        pool = loky.ProcessPoolExecutor(
            workers, initializer=_follow_parent, initargs=(os.getpid(),), env=_ONE_THREAD
        )
        waiting = iter(items)
        try:
            running = {pool.submit(function, item) for item in itertools.islice(waiting, workers)}
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                # Failures last, so that work which finished beside one is not lost.
                for future in sorted(done, key=lambda each: each.exception() is not None):
                    yield future.result()
                for item in itertools.islice(waiting, len(done)):
                    running.add(pool.submit(function, item))
        except BrokenExecutor as error:
            raise BenchproofError(
                "A worker process died, perhaps for lack of memory. Try fewer --jobs."
            ) from error
        finally:
            pool.shutdown(kill_workers=True)


def _follow_parent(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    # Ctrl-C reaches the whole process group, and the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
