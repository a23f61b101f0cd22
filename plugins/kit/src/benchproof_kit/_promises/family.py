"""What a task family promises."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import benchproof
from benchproof import Episode, Run, Trace, digest
from benchproof_kit._agents import EMPTY_ANSWERS, WAYS_TO_COPY, content_of
from benchproof_kit._promises.common import list_afresh, listing_is_light
from benchproof_kit._subject import (
    NotApplicable,
    Subject,
    require,
    require_no_errors,
    require_same,
    story,
)

_TASKS_PROBED = 8
_TASKS_IDLED = 100
_WAYS_ON_A_REAL_SERVICE = 3
_MOST_FOR_NOTHING = 0.25
_MOST_FOR_COPYING = 0.8


def corpus_is_valid(subject: Subject) -> None:
    found = benchproof.validate(subject.family, options=subject.options, registry=subject.registry)
    for check in found:
        require(check.outcome != "failed", f"{check.subject}: {check.name}: {check.detail}")


def survives_any_agent(subject: Subject) -> None:
    with subject.run("kit-prober", subject.some_tasks(_TASKS_PROBED), repeats=3) as run:
        require_no_errors(run)


def declares_what_it_uses(subject: Subject) -> None:
    """The runner itself refuses an environment that asks a role which its task does not list."""
    with subject.run("kit-prober", subject.some_tasks(_TASKS_PROBED)) as run:
        tasks = {task.id: task for task in run.manifest.tasks}
        for episode in run.episodes():
            for feature in _features_used(episode):
                fault = f"{episode.task} uses {feature!r}, so that belongs in its `features`"
                require(feature in tasks[episode.task].features, fault)


def _features_used(episode: Episode) -> Iterator[str]:
    for step in episode.trace.steps:
        if step.exchanges:
            yield "conversation"
        if step.images or any(call.reply.images for call in step.calls):
            yield "images"


def metrics_are_as_declared(subject: Subject) -> None:
    with subject.run("kit-prober", subject.some_tasks(_TASKS_PROBED), repeats=3) as run:
        declared = run.manifest
    for result in run.report.episodes:
        for name, value in result.metrics.items():
            found = f"{name} is {value!r} for {result.task}"
            if (choices := declared.categorical.get(name)) is not None:
                allowed = isinstance(value, str) and (not choices or value in choices)
                require(allowed, f"{found}, which `categorical` does not allow")
            elif isinstance(value, str):
                require(False, f"{found}, so it belongs in `categorical`")
            elif name not in declared.unweighable:
                require(0 <= value <= 1, f"{found}, so it belongs in `unweighable`")


def same_seed_same_result(subject: Subject) -> None:
    tasks = subject.some_tasks(_TASKS_PROBED)
    # Without the first task, so that state carried from one episode to the next shows too.
    with (
        subject.run("kit-prober", tasks) as first,
        subject.run("kit-prober", tasks[1:] or tasks) as second,
    ):
        again = _story_with_briefs(second)
        require_same(_story_with_briefs(first)[-len(again) :], again, "with the same seed")


def _story_with_briefs(run: Run) -> list[dict[str, Any]]:
    return [
        told | {"briefs": [step.messages for step in episode.trace.steps]}
        for told, episode in zip(story(run), run.episodes(), strict=True)
    ]


def inputs_unchanged(subject: Subject) -> None:
    files, family = _corpus_files(subject), subject.build_family()
    with subject.run("kit-prober", subject.some_tasks(_TASKS_PROBED)) as run:
        tasks = {task.id: task for task in family.tasks()}
        family.prepare([tasks[task.id] for task in run.manifest.tasks], "kit-prober")
        for episode in run.episodes():
            task, trace = tasks[episode.task], episode.trace
            before = task.model_copy(deep=True), trace.model_copy(deep=True)
            family.open(task, episode.seed).close()
            family.measure(task, trace)
            require((task, trace) == before, f"it changes the task or the trace of {task.id}")
    require(_corpus_files(subject) == files, "it changes the files of its corpus")


def _corpus_files(subject: Subject) -> dict[Path, tuple[int, int]]:
    corpus = subject.options.get("corpus")
    paths = (Path(corpus), *Path(corpus).rglob("*")) if corpus else ()
    return {path: (path.lstat().st_size, path.lstat().st_mtime_ns) for path in paths}


def hashes_follow_content(subject: Subject) -> None:
    tasks = {task.id: task for task in subject.tasks()}
    for task in tasks.values():
        of_the_id = (task.id, digest(task.id), digest(task.id.encode()))
        require(task.digest not in of_the_id, f"the digest of {task.id} covers only its id")
    with subject.run("kit-prober", subject.some_tasks(_TASKS_PROBED)) as run:
        chosen = run.manifest.tasks
    family, contents = subject.build_family(), dict[str, tuple[str, str]]()
    list(family.tasks())
    family.prepare(chosen, "kit-prober")
    for task in chosen:
        environment = family.open(task, 0)
        content = digest([content_of(brief) for brief in environment.briefs])
        environment.close()
        other, its_content = contents.setdefault(task.digest, (task.id, content))
        require(content == its_content, f"{other} and {task.id} differ, but share a digest")
    try:
        elsewhere = {task["id"]: task["digest"] for task in list_afresh(subject)["tasks"]}
    except NotApplicable:
        elsewhere = {task.id: task.digest for task in subject.tasks()}
    for task in tasks.values():
        require(elsewhere.get(task.id) == task.digest, f"the digest of {task.id} is not stable")


def measuring_is_pure(subject: Subject) -> None:
    with subject.run("kit-prober", subject.some_tasks(_TASKS_PROBED), repeats=2) as run:
        # As years later: another instance, which has opened no episode, and the stored trace.
        family = subject.build_family()
        tasks = {task.id: task for task in family.tasks()}
        family.prepare(run.manifest.tasks, "kit-prober")
        played = [episode for episode in run.episodes() if episode.metrics]
        for episode in reversed(played):
            task, trace = tasks[episode.task], _without_clocks(episode.trace)
            derived = family.derived_data(task, trace.model_copy(update={"derived": None}))
            fault = f"the stored trace of {task.id} gives other derived data"
            require(digest(derived) == digest(trace.derived), fault)
            again = family.measure(task, trace)
            require(again == episode.metrics, f"the stored trace of {episode.task} gives {again}")


def _without_clocks(trace: Trace) -> Trace:
    steps = (step.model_copy(update={"messages": (), "timings": {}}) for step in trace.steps)
    return trace.model_copy(update={"steps": tuple(steps)})


def no_truth_in_the_brief(subject: Subject) -> None:
    ways = _WAYS_ON_A_REAL_SERVICE if subject.is_on_a_real_service else WAYS_TO_COPY
    with subject.run("kit-copier", subject.some_tasks(_TASKS_PROBED), repeats=ways) as run:
        for way, score in _scores_by_repeat(run):
            if score > _MOST_FOR_COPYING:
                example = next(each for each in run.episodes() if each.repeat == way)
                copied = f"{example.trace.answer!r:.80} for {example.task}"
                require(False, f"copying from the brief scores {score:.2f}, as with {copied}")


def doing_nothing_scores_badly(subject: Subject, profile: str | None = None) -> None:
    tasks = subject.some_tasks(_TASKS_IDLED)
    with subject.run("kit-idle", tasks, repeats=len(EMPTY_ANSWERS), profile=profile) as run:
        for way, score in _scores_by_repeat(run):
            fault = f"the answer {EMPTY_ANSWERS[way]!r}, with no work, scores {score:.2f}"
            require(score <= _MOST_FOR_NOTHING, fault)


def _scores_by_repeat(run: Run) -> Iterator[tuple[int, float]]:
    scores = defaultdict(list)
    for result in run.report.episodes:
        if result.status != "infrastructure_error" and run.manifest.profile.counts(result):
            scores[result.repeat].append(result.score)
    if not scores:
        raise NotApplicable("no episode could be scored without a judge")
    return ((repeat, statistics.fmean(values)) for repeat, values in scores.items())


PROMISES = [
    listing_is_light,
    corpus_is_valid,
    survives_any_agent,
    declares_what_it_uses,
    metrics_are_as_declared,
    same_seed_same_result,
    inputs_unchanged,
    hashes_follow_content,
    measuring_is_pure,
    no_truth_in_the_brief,
    doing_nothing_scores_badly,
]
