"""What a run needs of the process that it is in: an event loop, signals and file descriptors."""

import asyncio
import concurrent.futures
import logging
import signal
import sys
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import closing, contextmanager, suppress
from types import FrameType
from typing import Any

from benchproof._base.clock import suspensions
from benchproof._base.errors import Stopped

_FILES_FOR_A_JOB = 8
_FILES_FOR_THE_REST = 64


@contextmanager
def stoppable() -> Iterator[None]:
    """Let SIGTERM and SIGHUP stop a run as Ctrl-C does, unless the program has its own handlers."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    with _handling([each for each in numbers if signal.getsignal(each) == signal.SIG_DFL], _stop):
        yield


def _stop(number: int, frame: FrameType | None) -> None:
    raise Stopped(number)


@contextmanager
def _handling(
    numbers: list[int], handler: Callable[[int, FrameType | None], None]
) -> Iterator[None]:
    allowed = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, handler) for number in numbers if allowed}
    try:
        yield
    finally:
        for number, was in before.items():
            signal.signal(number, was)


def wait_for(work: Coroutine[Any, Any, None]) -> None:
    """Run a coroutine to its end, even in a notebook, whose own loop is already running."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        in_notebook = False
    else:
        in_notebook = True
    with suspensions.watched():
        if not in_notebook:
            asyncio.run(_cancelled_by_signals(work))
            return
        loop = asyncio.new_event_loop()
        task = loop.create_task(work)
        with closing(loop), concurrent.futures.ThreadPoolExecutor(1) as thread:
            try:
                thread.submit(loop.run_until_complete, task).result()
            finally:
                loop.call_soon_threadsafe(task.cancel)


async def _cancelled_by_signals(work: Coroutine[Any, Any, None]) -> None:
    """Cancel at the first signal, so that episodes can save and clean up. Raise at the second."""
    task, loop = asyncio.current_task(), asyncio.get_running_loop()
    assert task is not None
    received: list[int] = []

    def cancel(number: int, frame: FrameType | None) -> None:
        if number in received:
            raise Stopped(number)
        received.append(number)
        loop.call_soon_threadsafe(task.cancel)

    ours = [each for each in signal.Signals if signal.getsignal(each) is _stop]
    with _handling([*ours], cancel):
        try:
            await work
        except asyncio.CancelledError:
            if not received:
                raise
            raise Stopped(received[0]) from None


def jobs_within_file_limit(jobs: int) -> int:
    """Make room for the jobs' sockets and pipes, or return how many jobs there is room for."""
    if sys.platform == "win32" or jobs <= 1:
        return jobs
    import resource

    needed = _FILES_FOR_THE_REST + _FILES_FOR_A_JOB * jobs
    limit, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    if limit == resource.RLIM_INFINITY or limit >= needed:
        return jobs
    with suppress(ValueError, OSError):
        wanted = needed if ceiling == resource.RLIM_INFINITY else min(needed, ceiling)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
        limit = wanted
    allowed = max(1, (limit - _FILES_FOR_THE_REST) // _FILES_FOR_A_JOB)
    if allowed < jobs:
        logging.getLogger("benchproof").warning(
            "This process may open only %d files, so it runs %d jobs and not %d. "
            "For all of them, raise 'ulimit -n' to %d.",
            *(limit, allowed, jobs, needed),
        )
    return allowed
