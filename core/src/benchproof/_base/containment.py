"""Keeping what a plugin raises, or how long it takes, from reaching other episodes."""

import asyncio
import concurrent.futures
import inspect
import logging
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Outcome = TypeVar("Outcome")


@contextmanager
def contained() -> Iterator[None]:
    """Make an ordinary error of a plugin's exit or stray cancellation, which would end the run."""
    before = cancellations()
    try:
        yield
    except (SystemExit, asyncio.CancelledError) as error:
        if isinstance(error, asyncio.CancelledError) and cancellations() > before:
            raise
        raise RuntimeError(f"the plugin raised {error!r}") from error


def cancellations() -> int:
    task = asyncio.current_task()
    return task.cancelling() if task else 0


async def release(close: Callable[[], object], what: str) -> None:
    """Close something whose work is done, so that its failure cannot cost that work."""
    try:
        with contained():
            closing = close()
            if inspect.isawaitable(closing):
                await closing
    except Exception as error:
        logger = logging.getLogger("benchproof")
        logger.warning("Closing %s failed: %s: %s", what, type(error).__name__, error)


def in_thread(work: Callable[[], Outcome]) -> Awaitable[Outcome]:
    outcome: concurrent.futures.Future[Outcome] = concurrent.futures.Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except StopIteration as error:
            # It cannot pass through an event loop without hanging it.
            outcome.set_exception(RuntimeError(f"the plugin raised {error!r}"))
        except BaseException as error:
            outcome.set_exception(error)

    # Not a pool's thread: a pool would wait at exit for a plugin that hangs.
    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)
