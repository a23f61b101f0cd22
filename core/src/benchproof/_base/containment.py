"""Keeping what a plugin raises inside its episode."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager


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
