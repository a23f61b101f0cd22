"""The plugin under test, and ways to run it."""

import itertools
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import benchproof
from benchproof import Json, Registry, Run, Task, TaskFamily
from benchproof_kit import _agents, _echo

_TASKS_ON_A_REAL_SERVICE = 2
"""Each of its episodes may take many seconds to start."""


class BrokenPromise(AssertionError):
    """What a plugin did wrong."""


class NotApplicable(Exception):
    """Why a promise cannot be checked."""


def require(kept: object, fault: str) -> None:
    if not kept:
        raise BrokenPromise(fault)


@dataclass(frozen=True)
class Subject:
    kind: str
    spec: str
    """Its name, with any argument that an adapter takes."""
    registry: Registry
    family: str
    """The family on which it is tried: itself, if it is one."""
    options: Mapping[str, Json] = field(default_factory=dict)
    adapter_options: Mapping[str, Json] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.spec.partition(":")[0]

    def load(self) -> Any:
        return self.registry.load(self.kind, self.name)

    def build_family(self) -> TaskFamily:
        family_type = self.registry.load("families", self.family, TaskFamily)
        options = family_type.Options.model_validate(self.options)
        family: TaskFamily = family_type(options, self.registry)
        return family

    def tasks(self) -> list[Task]:
        return benchproof.list_tasks(self.family, options=self.options, registry=self.registry)

    @cached_property
    def _listed(self) -> list[Task]:
        return self.tasks()

    def roles(self) -> dict[str, str]:
        """Name a stand-in for each of the family's roles."""
        return {role: _agents.ANY_ROLE for task in self._listed for role in task.roles}

    def some_tasks(self, count: int) -> list[str]:
        """Choose dev tasks evenly along the list, which spreads them over its groups."""
        dev = [task for task in self._listed if task.split == "dev"]
        if self.is_on_a_real_service:
            count = min(count, _TASKS_ON_A_REAL_SERVICE)
        return spread([task.id for task in dev], count)

    @cached_property
    def is_on_a_real_service(self) -> bool:
        """A fault in opening it is for the checks to report."""
        with suppress(Exception):
            family = self.build_family()
            first, *_ = family.tasks()
            with closing(family.open(first, 0)) as environment:
                return not getattr(environment, "repeatable", True)
        return False

    @contextmanager
    def run(self, adapter: str, tasks: Sequence[str], **settings: Any) -> Iterator[Run]:
        with tempfile.TemporaryDirectory(prefix="benchproof-check-") as out:
            yield benchproof.run(
                self.family,
                adapter,
                options=self.options,
                tasks=tasks,
                judges=[_agents.ABSENT_JUDGE],
                roles=self.roles(),
                out=out,
                registry=self.registry,
                **settings,
            )


def spread(items: Sequence[str], count: int) -> list[str]:
    return list(itertools.islice(items, 0, None, max(1, len(items) // count)))[:count]


def with_probes(registry: Registry) -> Registry:
    """Copy a registry, adding the kit's own agents and its small family."""
    registry = registry.copy()
    for name, agent in _agents.AGENTS.items():
        registry.add("adapters", name, agent)
    registry.add("families", _echo.NAME, _echo.Echo)
    registry.add("profiles", _echo.NAME, _echo.PROFILE)
    return registry


def story(run: Run) -> Json:
    """Return all that happened in a run, without its clock readings and transcripts."""
    return [
        {
            "task": episode.task,
            "calls": [call.model_dump(exclude={"seconds"}) for call in episode.trace.calls],
            "exchanges": [
                (exchange.said, exchange.heard)
                for step in episode.trace.steps
                for exchange in step.exchanges
            ],
            "questions to roles": [answer.question_digest for answer in episode.trace.roles],
            "final states": episode.trace.state,
            "answers": [step.answer for step in episode.trace.steps],
            "metrics": episode.metrics,
            "repeatable": episode.trace.repeatable,
        }
        for episode in run.episodes()
    ]


def require_same(first: Json, second: Json, what: str) -> None:
    """Compare two stories, but for episodes whose environment says that it is not repeatable."""
    pairs = [
        (one, other)
        for one, other in zip(first, second, strict=True)
        if one["repeatable"] and other["repeatable"]
    ]
    if not pairs:
        raise NotApplicable("its environments say that they are not repeatable")
    for one, other in pairs:
        for part in one:
            require(one[part] == other[part], f"{what}: the {part} of {one['task']} differ")


def require_no_errors(run: Run) -> None:
    for result in run.report.episodes:
        failure = result.failure
        if failure and result.status == "infrastructure_error" and failure.kind != "judge_error":
            raise BrokenPromise(f"{result.task}: {failure.kind}: {failure.message}")
