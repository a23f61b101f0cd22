"""Whether a profile fits what a family measures, and its tasks."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchproof._base.errors import UsageError
from benchproof._contracts.profile import Condition, ScoringProfile
from benchproof._contracts.records import Task
from benchproof._scoring.levels import group_of


class Measures(NamedTuple):
    """What a family declares of its metrics, by the names that a manifest keeps it under."""

    metrics: tuple[str, ...]
    unweighable: tuple[str, ...]
    categorical: dict[str, tuple[str, ...]]


def require_fit(
    profile: ScoringProfile, family: str, measures: Measures, tasks: Sequence[Task]
) -> None:
    if misfit := next(_misfits(profile, family, measures, tasks), None):
        raise UsageError(f"The profile {profile.name!r} {misfit}.")


def _misfits(
    profile: ScoringProfile, family: str, measures: Measures, tasks: Sequence[Task]
) -> Iterator[str]:
    if profile.family != family:
        yield f"scores the family {profile.family!r}, not {family!r}"
    if unknown := sorted(profile.metrics.difference(measures.metrics)):
        yield (
            f"needs metrics that this run does not measure: {', '.join(unknown)}. "
            f"It measures: {', '.join(measures.metrics)}"
        )
    if weighted := sorted(profile.weights.keys() & {*measures.unweighable, *measures.categorical}):
        yield (
            f"weights {', '.join(weighted)}. Only booleans and numbers from 0 to 1 can be weighted"
        )
    for condition in (*profile.zero_if, *profile.exclude_if):
        yield from _impossible_values(condition, measures)
    for level in profile.group_by:
        for task in tasks:
            if group_of(task, level) is None:
                levels = ", ".join(["group", *task.labels])
                yield f"groups by {level!r}, but the task {task.id!r} has only: {levels}"


def _impossible_values(condition: Condition, measures: Measures) -> Iterator[str]:
    """A gate that can never hold would raise the score unseen."""
    choices = measures.categorical.get(condition.metric)
    for value in condition.one_of:
        never = f"asks whether {condition.metric} is {json.dumps(value)}, which it never is"
        if choices and value not in choices:
            yield f"{never}. It is one of: {', '.join(choices)}"
        elif choices is not None:
            if not isinstance(value, str):
                yield f"{never}. It is text, so one_of needs values in quotes"
        elif isinstance(value, str):
            yield f"{never}. It is a number or true or false, written without quotes"
        elif condition.metric not in measures.unweighable and not 0 <= value <= 1:
            yield f"{never}. It lies from 0 to 1"
