"""The task family protocol."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel

from benchproof._base.json import Json, shorten
from benchproof._base.record import Record
from benchproof._contracts.records import Brief, Check, Metrics, Reply, Task, Trace
from benchproof._plugins.registry import Registry


@dataclass(frozen=True)
class Tool:
    """Something an agent can call.

    `handler` gets an instance of `arguments`, already validated. It runs on the event loop that
    all episodes share, so a slow one should be async. If it raises, the episode is an
    infrastructure error: refuse an agent with `Reply(status="error")` instead.
    """

    name: str
    description: str
    arguments: type[BaseModel]
    handler: Callable[[Any], Reply | Awaitable[Reply]]


class Environment:
    """One episode's briefs and tools. Each brief is a step, played in a fresh context.

    Subclass it to give unknown tools another meaning, or to release something afterwards.
    """

    def __init__(
        self,
        briefs: Sequence[Brief],
        tools: Sequence[Tool] = (),
        *,
        off_limits: Sequence[Path] = (),
    ) -> None:
        """`off_limits` are files and folders with the truth, which a sandbox must hide."""
        self.briefs = tuple(briefs)
        self.off_limits = tuple(off_limits)
        self.tools = {tool.name: tool for tool in tools}

    def unknown_tool(self, name: str, arguments: Json) -> Reply:
        """Answer a call to a tool that was not offered."""
        offered = ", ".join(self.tools) or "none"
        return Reply(status="error", data=f"No tool is named {shorten(name)!r}. Tools: {offered}.")

    def close(self) -> None:
        """Called once, however the episode ended."""


class TaskFamily(ABC):
    """A kind of task. Register the class in the entry-point group `benchproof.families`.

    A run builds one instance in each process, and calls `tasks`, then `prepare` with those that
    were selected. Each episode is `open`, playing, `questions`, and `measure`. Episodes overlap
    and come in any order, so their state belongs in the environment. A family never calls a model.
    """

    Options: ClassVar[type[BaseModel]] = Record
    """Its fields become flags of `run`, and their values are stored in the manifest. One with
    `repr=False` is left out of the help. Two names mean the same in every family: `corpus` is the
    folder of its tasks, and `judged` is set to true when the run has a judge."""

    default_profile: str
    """The name of the scoring profile to use when the user names none."""

    metrics: Sequence[str]
    """Every name that `measure` can emit, so that a profile is checked before anything runs."""

    unweighable: Sequence[str] = ()
    """The numbers among them that can lie outside 0 to 1, so that no profile weights them."""

    categorical: Mapping[str, Sequence[str]] = {}
    """Those that are text, each with every value that it can take, or with none if they are
    many. A profile's gate on any other value is refused."""

    variant: str | None = None
    """Set it when options make the score something other than the agent's own. It is cited."""

    hazard: str | None = None
    """Set it when options let a player do harm. `reproduce` then asks for leave to do this."""

    def __init__(self, options: Any, registry: Registry) -> None:
        """Take an instance of `Options`. Load any other plugin here, so that it is pinned."""
        self.options = options
        self.registry = registry

    @abstractmethod
    def tasks(self) -> Iterable[Task]:
        """List the tasks of both splits. Raise UsageError for a corpus that cannot be read."""

    def prepare(self, tasks: Sequence[Task], adapter: str) -> Iterable[str]:
        """Accept the selected tasks, or raise UsageError. Return caveats for every report.

        `adapter` is the player's name, by which to leave out caveats that do not apply to it.
        """
        return ()

    @abstractmethod
    def open(self, task: Task, seed: int) -> Environment:
        """Start an episode. Given equal seeds and calls, environments must reply alike."""

    def questions(self, task: Task, trace: Trace) -> Mapping[str, Brief]:
        """Return what a judge must answer before `measure`, by name.

        Each of the run's judges is asked each question, and the answers enter `trace.verdicts`.
        Not called for an episode that failed.
        """
        return {}

    @abstractmethod
    def measure(self, task: Task, trace: Trace) -> Metrics:
        """Turn a trace into metrics, using nothing else but the task's own content.

        Also called for failed episodes, and years later for stored ones. Leave out a metric that
        has no value. Emit those of every scoring scheme, so that any profile can rescore the run.
        """

    def validate(self) -> Iterable[Check]:
        """Check the corpus in depth, for `benchproof validate`."""
        return ()
