"""What an adapter promises."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager

import benchproof
from benchproof import Brief, Environment, Manifest, PluginError, Run, Task, UsageError
from benchproof_kit import _echo, _features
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


def _scope(subject: Subject) -> Manifest:
    """Plan a run on the family that was named, or else on the first that the adapter can play."""
    others = [plugin.name for plugin in subject.registry.plugins("families")]
    refusals = []
    for family in [subject.family, *(others if subject.family == _echo.NAME else ())]:
        try:
            return benchproof.plan(
                family,
                subject.spec,
                options=subject.options,
                adapter_options=subject.adapter_options,
                roles=dataclasses.replace(subject, family=family).roles(),
                registry=subject.registry,
            )
        except UsageError as error:
            refusals.append(error)
    if isinstance(refusals[0], PluginError) or ":" in subject.spec or subject.family != _echo.NAME:
        raise refusals[0]
    raise NotApplicable(f"{refusals[0]} Check it as NAME:ARGUMENT.")


@contextmanager
def _played(subject: Subject) -> Iterator[Run]:
    scope = _scope(subject)
    tasks = spread([task.id for task in scope.tasks], _TASKS_PLAYED)
    playing = dataclasses.replace(subject, family=scope.identity.family)
    with playing.run(subject.spec, tasks, adapter_options=subject.adapter_options) as run:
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
    family, briefs = _scope(subject).identity.family, list[tuple[Brief, Brief]]()

    class Watched(subject.registry.load("families", family)):  # type: ignore[misc]
        def open(self, task: Task, seed: int) -> Environment:
            environment: Environment = super().open(task, seed)
            briefs.extend((brief, brief.model_copy(deep=True)) for brief in environment.briefs)
            return environment

    registry = subject.registry.copy()
    registry.add("families", family, Watched)
    with _played(dataclasses.replace(subject, registry=registry, family=family)):
        require(all(now == before for now, before in briefs), "it changes the brief's data")


def has_the_features_it_claims(subject: Subject) -> None:
    registry = subject.registry.copy()
    registry.add("families", _features.NAME, _features.Features)
    registry.add("profiles", _features.NAME, _features.PROFILE)
    # An adapter may set them only once it is built.
    adapter_type, argument = subject.load(), subject.spec.partition(":")[2]
    try:
        options = adapter_type.Options.model_validate(subject.adapter_options)
        adapter = adapter_type(argument, options, registry)
    except (UsageError, ValueError):
        _scope(subject)
        raise
    playing = dataclasses.replace(subject, registry=registry, family=_features.NAME, options={})
    tasks = {task.id: task for task in playing.tasks()}
    for feature in adapter.task_features:
        require(feature in tasks, f"{feature!r} is not one of {' and '.join(tasks)}")
        if not adapter.supports(_features.NAME, tasks[feature]):
            raise NotApplicable("it plays only families of its own")
        with playing.run(subject.spec, [feature], adapter_options=subject.adapter_options) as run:
            require_no_errors(run)
            [episode] = run.episodes()
        require(not episode.trace.state, f"it claims {feature!r}, but {episode.trace.state}")


PROMISES = [plays_to_the_end, same_seed_same_result, inputs_unchanged, has_the_features_it_claims]
