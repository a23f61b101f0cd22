"""The adapter protocol."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Collection, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, ClassVar

from pydantic import BaseModel

from benchproof._base.json import Json
from benchproof._base.record import Record
from benchproof._contracts.records import Provenance, Task
from benchproof._contracts.step import Step
from benchproof._plugins.registry import Registry


class Adapter(ABC):
    """A player. Register the class in the entry-point group `benchproof.adapters`.

    A run builds one instance in each process. It calls `provenance`, asks `supports` about each
    task, calls `prepare`, then `play` for each step, up to `--jobs` at a time, and at last
    `close`. An adapter never sees a task's truth. Judges and the players of roles are adapters
    too, but are asked neither `supports` nor `prepare`.

    >>> from benchproof import *
    >>> class Lazy(Adapter):
    ...     async def play(self, step):
    ...         await step.call("submit", {"fitter": "ridge-main"})
    >>> registry = Registry()
    >>> registry.add("adapters", "lazy", Lazy)
    >>> run("whatworked", "lazy", limit=2, registry=registry).report.statuses["ok"]
    2
    """

    Options: ClassVar[type[BaseModel]] = Record
    """Set with `-o NAME=VALUE` and stored in the manifest, so never a secret."""

    cpu_bound: ClassVar[bool] = False
    """If true, `--jobs` means processes, and not episodes that overlap in this one."""

    repeatable: ClassVar[bool] = True
    """If false, as for a hosted model, `reproduce` replays the recorded calls and does not play."""

    harmless: ClassVar[bool] = False
    """True if no argument or option can make it run a program, write a file or reach a server.
    Otherwise `reproduce` asks before it takes them from a report."""

    task_features: Collection[str] = ()
    """What it can do beyond text and tools: `conversation` (see `Step.say`), and `images` in
    briefs and replies. Tasks that need more are left out of the run."""

    knows_cost: bool = False
    """Whether what it passes to `step.spend` has a cost, which `--max-cost` needs."""

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        """Take what follows the colon in the spec ("" if nothing) and an instance of `Options`.

        Raise UsageError if either is wrong. Start no process and open no connection yet.
        """
        self.argument = argument
        self.options = options
        self.registry = registry

    def supports(self, family: str, task: Task) -> bool:
        """Say whether this adapter can play a task at all. The rest are outside the run."""
        return True

    def prepare(self, tasks: Sequence[Task]) -> Iterable[str]:
        """Accept the selected tasks, or raise UsageError. Return caveats for every report."""
        return ()

    def provenance(self) -> Provenance:
        """Pin whatever decides how this adapter plays, beyond its argument and options."""
        return Provenance()

    def session(self, key: str) -> AbstractAsyncContextManager["Adapter"]:
        """Give the player for the tasks that share a session key, which it plays in turn.

        Sessions overlap, so one with state of its own, such as a server, yields a new object.
        """
        return nullcontext(self)

    @abstractmethod
    def play(self, step: Step) -> Json | Awaitable[Json]:
        """Play one step and return the final answer, or None.

        Write it `async def` and await `step.call`; or write it plainly and use `step.call_sync`,
        in which case it runs in a thread.

        Args:
            step: has the prompt and the tools, and records all that passes through it.

        Raises:
            AgentFailure: the agent is at fault. The episode scores 0, and stands.
            BenchproofError: no episode could succeed, as with a wrong key. The run stops.
            Exception: any other is an infrastructure error, which a resume plays again.
        """

    async def close(self) -> None:
        """Release what playing acquired, before the event loop ends.

        A worker process has a loop for each episode or session, so `play` may follow again.
        """
        return
