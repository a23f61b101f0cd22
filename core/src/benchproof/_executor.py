"""The executor protocol: where work runs when one process is not enough."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Executor(ABC):
    """Runs a function elsewhere. Register the class in `benchproof.executors`."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs

    @abstractmethod
    def map(
        self, function: Callable[[Item], Outcome], items: Iterable[Item]
    ) -> Generator[Outcome, None, None]:
        """Yield `function(item)` for each item, in the order in which they finish.

        Function, items and outcomes can be pickled. Take items only as workers become free, raise
        what the function raises, and stop the workers when the generator is closed.
        """
