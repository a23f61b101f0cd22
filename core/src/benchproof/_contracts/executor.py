"""The executor protocol: where work runs when one process is not enough."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from typing import TypeVar

from benchproof._plugins.registry import Registry, for_one_run

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Executor(ABC):
    """Runs a function elsewhere. Register the class in `benchproof.executors`.

    An exception in a future stops the run, whose finished episodes are kept.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> from contextlib import contextmanager
    >>> class Aside(Executor):
    ...     @contextmanager
    ...     def start(self, function):
    ...         with ThreadPoolExecutor(1) as thread:
    ...             yield lambda item: thread.submit(function, item)
    >>> sorted(Aside("", jobs=2).map(abs, [-2, 1]))
    [1, 2]
    """

    def __init__(self, argument: str, jobs: int) -> None:
        """Take what follows the colon in `--executor`, and how many items may be under way."""
        self.argument = argument
        self.jobs = jobs

    @staticmethod
    def named(spec: str, jobs: int, registry: Registry | None = None) -> "Executor":
        """Build an executor from `NAME` or `NAME:ARGUMENT`. No run pins it."""
        name, _, argument = spec.partition(":")
        executor: Executor = for_one_run(registry).load("executors", name, Executor)(argument, jobs)
        return executor

    @abstractmethod
    def start(
        self, function: Callable[[Item], Outcome]
    ) -> AbstractContextManager[Callable[[Item], Future[Outcome]]]:
        """Give a way to submit items. Leaving the block gives up those that are unfinished.

        Function, items and outcomes can be pickled. Send the function to each worker once, and
        never call one copy from two threads: it may be large, and may keep state.
        """

    def map(
        self, function: Callable[[Item], Outcome], items: Iterable[Item]
    ) -> Generator[Outcome, None, None]:
        """Yield outcomes as they finish, taking items only as workers become free."""
        waiting = iter(items)
        with self.start(function) as submit:
            running = {submit(item) for item in itertools.islice(waiting, self.jobs)}
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                # Failures last, so that work which finished beside one is not lost.
                for future in sorted(done, key=lambda each: each.exception() is not None):
                    yield future.result()
                running.update(submit(item) for item in itertools.islice(waiting, len(done)))
