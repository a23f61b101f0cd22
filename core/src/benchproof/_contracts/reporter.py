"""The reporter protocol."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, TextIO

from benchproof._plugins.registry import Registry

if TYPE_CHECKING:
    from benchproof._store.run import Run


class Reporter(ABC):
    """A way to show stored runs. Register the class in `benchproof.reporters`.

    It is built once for each `report` command. It shows the scores it is given and computes none.
    """

    def __init__(self, registry: Registry) -> None:
        self.registry = registry

    @abstractmethod
    def write(self, runs: Sequence["Run"], out: TextIO) -> None:
        """Write one or more runs, of any family.

        A run may be unfinished, and then has no score. Task ids, labels and messages come from
        users and models: escape them for the format.
        """
