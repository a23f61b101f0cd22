"""What an adapter promises."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import benchproof
from benchproof import Brief, Environment, Run, Task, UsageError
from benchproof_kit._subject import (
    NotApplicable,
    Subject,
    require,
    require_no_errors,
    require_same,
    spread,
    story,
)

_TASKS_PLAYED = 2


@contextmanager
def _played(subject: Subject) -> Iterator[Run]:
    request: dict[str, Any] = {"adapter_options": subject.adapter_options}
    try:
        scope = benchproof.plan(
            subject.family,
            subject.spec,
            options=subject.options,
            registry=subject.registry,
            **request,
        )
    except UsageError as error:
        raise NotApplicable(f"{error} Check it as NAME:ARGUMENT, or with --family.") from error
    tasks = spread([task.id for task in scope.tasks], _TASKS_PLAYED)
    with subject.run(subject.spec, tasks, **request) as run:
        yield run


def plays_to_the_end(subject: Subject) -> None:
    with _played(subject) as run:
        require_no_errors(run)


def same_seed_same_result(subject: Subject) -> None:
    if not subject.load().repeatable:
        raise NotApplicable("it says that it is not repeatable")
    with _played(subject) as first, _played(subject) as second:
        require(first.manifest.adapter == second.manifest.adapter, "its provenance varies")
        require_same(story(first), story(second), "with the same seed")


def inputs_unchanged(subject: Subject) -> None:
    briefs: list[tuple[Brief, Brief]] = []

    class Watched(subject.registry.load("families", subject.family)):  # type: ignore[misc]
        def open(self, task: Task, seed: int) -> Environment:
            environment: Environment = super().open(task, seed)
            briefs.extend((brief, brief.model_copy(deep=True)) for brief in environment.briefs)
            return environment

    registry = subject.registry.copy()
    registry.add("families", subject.family, Watched)
    with _played(dataclasses.replace(subject, registry=registry)):
        require(all(now == before for now, before in briefs), "it changes the brief's data")


PROMISES = [plays_to_the_end, same_seed_same_result, inputs_unchanged]
