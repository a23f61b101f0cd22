"""Noticing, before anything is spent, that a profile can only score what a judge would say."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from benchproof._base.errors import UsageError
from benchproof._contracts.profile import ScoringProfile
from benchproof._contracts.records import StepTrace, Task, Trace, Verdict
from benchproof._engine.building import Corpus
from benchproof._plugins.registry import Registry

_ANSWERED = StepTrace(answer="1")
_TASKS_TRIED = 200


def refuse_a_forgotten_judge(
    registry: Registry, corpus: Corpus, profile: ScoringProfile, tasks: Sequence[Task]
) -> None:
    weighted = {name for name, weight in profile.weights.items() if weight}
    declared = weighted <= {*corpus.family.judged_metrics}
    if weighted and (declared or _shown_by_trial(registry, corpus, weighted, tasks)):
        raise UsageError(
            f"The profile {profile.name!r} weights only {', '.join(sorted(weighted))}, which "
            "needs a judge: name one with --judge SPEC."
        )


def _shown_by_trial(
    registry: Registry, corpus: Corpus, metrics: set[str], tasks: Sequence[Task]
) -> bool:
    """For a family that does not say: whether a made-up episode has them only with a verdict."""
    if "judged" not in corpus.options or corpus.family.judged_metrics:
        return False
    tried, played = tasks[:: 1 + len(tasks) // _TASKS_TRIED], Trace(steps=(_ANSWERED,))
    with suppress(Exception, SystemExit, asyncio.CancelledError):
        if any(metrics & corpus.family.measure(task, played).keys() for task in tried):
            return False
        family = Corpus(registry.copy(), corpus.name, corpus.options, judged=True).family
        list(family.prepare(tasks, "") or ())
        for task in tried:
            verdicts = tuple(
                Verdict(question=name, question_digest="", judge="", step=_ANSWERED)
                for name in family.questions(task, played)
            )
            judged = Trace(steps=played.steps, verdicts=verdicts)
            if verdicts and metrics & family.measure(task, judged).keys():
                return True
    return False
