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

    >>> from benchproof import *
    >>> class Passes(Reporter):
    ...     def write(self, runs, out):
    ...         for each in runs:
    ...             out.write(f"{each.report.passed} of {each.report.requested}")
    >>> registry = Registry()
    >>> registry.add("reporters", "passes", Passes)
    >>> render(run("whatworked", "direct_qa", limit=2), "passes", registry=registry)
    '0 of 2'
    """

    def __init__(self, registry: Registry) -> None:
        self.registry = registry

    @abstractmethod
    def write(self, runs: Sequence["Run"], out: TextIO) -> None:
        """Write one or more runs, of any family.

        Args:
            runs: any may be unfinished, and then has no score. Their task ids, labels and messages
                come from users and models: escape them for the format.
            out: the terminal, or a file that replaces `--out` only if this returns.

        Raises:
            UsageError: the format cannot hold these runs. The user sees the message.
        """
