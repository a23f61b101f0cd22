"""The task family protocol."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from pydantic import BaseModel

from benchproof._base.json import Json
from benchproof._base.record import Record
from benchproof._contracts.environment import Environment
from benchproof._contracts.records import Brief, Check, Metrics, Task, Trace
from benchproof._plugins.registry import Registry


class TaskFamily(ABC):
    """A kind of task. Register the class in `benchproof.families`, or run its file as it is.

    A run builds one instance in each process, and calls `tasks`, then `prepare` with those that
    were selected. Each episode is `open`, playing, `questions`, and `measure`. Episodes overlap
    and come in any order, so their state belongs in the environment. A family never calls a model:
    it asks a judge through `questions`, and a role through `LiveEnvironment.ask`.

    UsageError from any method stops the run with its message. Any other exception in an episode
    makes that episode an infrastructure error, which a resume tries again.

    >>> from benchproof import *
    >>> class Squares(TaskFamily):
    ...     def tasks(self):
    ...         return [Task(id=n, group=n, digest=digest(n)) for n in ("3", "12")]
    ...     def open(self, task, seed):
    ...         return Environment([Brief(text=f"What is {task.id} squared?")])
    ...     def measure(self, task, trace):
    ...         return {"score": trace.answer == str(int(task.id) ** 2)}
    >>> registry = Registry()
    >>> registry.add("families", "squares", Squares)
    >>> run("squares", "direct_qa", registry=registry).report.score.mean
    0.0
    """

    Options: ClassVar[type[BaseModel]] = Record
    """Its fields become flags of `run`, and their values are stored in the manifest. One with
    `repr=False` is left out of the help. Two names mean the same in every family: `corpus` is the
    file or folder of its tasks, and `judged` is set to true when the run has a judge."""

    rescoring_options: ClassVar[Sequence[str]] = ()
    """The options that change only how a trace is measured. `rescore` takes them as flags."""

    default_profile: str = ""
    """The name of the scoring profile to use when the user names none. Without one, an episode's
    score is the first of `metrics`."""

    metrics: Sequence[str] = ("score",)
    """Every name that `measure` can emit, so that a profile is checked before anything runs."""

    unweighable: Sequence[str] = ()
    """The numbers among them that can lie outside 0 to 1, so that no profile weights them."""

    judged_metrics: Sequence[str] = ()
    """Those that only a judge's verdict gives, so that a run cannot forget its judge."""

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
        """Build an episode's environment, quickly: slow work belongs in a `LiveEnvironment`.

        Args:
            task: one of those that `tasks` listed.
            seed: for all of the episode's randomness. Given equal seeds and calls, environments
                must reply alike, unless they say that they are not repeatable.
        """

    def questions(self, task: Task, trace: Trace) -> Mapping[str, Brief]:
        """Return what a judge must answer before `measure`, by name.

        Each of the run's judges is asked each question, and the answers enter `trace.verdicts`.
        Not called for an episode that failed.
        """
        return {}

    def derived_data(self, task: Task, trace: Trace) -> Json:
        """Work out something slow that both `measure` and readers need, such as a fitted table.

        It is stored as `trace.derived`, and worked out again whenever the trace is measured again.
        """
        return None

    @abstractmethod
    def measure(self, task: Task, trace: Trace) -> Metrics:
        """Turn a trace into metrics, using nothing else but the task's own content.

        Also called for failed episodes, and years later for stored ones. Leave out a metric that
        has no value. Emit those of every scoring scheme, so that any profile can rescore the run.
        It may run in a thread, one call at a time.

        Args:
            task: the task that was played.
            trace: what happened. `trace.answer` is any JSON value, or None if there was no answer.
        """

    def mistakes(self, task: Task, trace: Trace) -> Iterable[str]:
        """Tell a reader how the result differs from the truth, a line for each difference.

        Reports show them for episodes that did not pass. Called after `measure`, but not on the
        test split, whose truth stays out of a run's files. The first 20 lines are stored.
        """
        return ()

    def validate(self) -> Iterable[Check]:
        """Check the corpus in depth, for `benchproof validate`."""
        return ()
