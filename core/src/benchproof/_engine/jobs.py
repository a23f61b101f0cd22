"""What a run still lacks, with all that was stored or saved of it."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from benchproof._base.errors import UsageError
from benchproof._contracts.manifest import Parent
from benchproof._contracts.records import Episode, Task, Usage, spent_on_judges
from benchproof._engine.stages import Stages
from benchproof._scoring.tally import AGENT, JUDGES, Bill, Key, by_role, joined, spent_on_play
from benchproof._store.episodes import EpisodeJournal
from benchproof._store.folder import is_run
from benchproof._store.run import Run, index_journal, load
from benchproof._store.store import Store
from benchproof._store.unfinished import Stage

Batch: TypeAlias = list[tuple[Task, int]]
EpisodeSource: TypeAlias = Callable[[Key], Episode | None]

_RETRIED_AFTER = "retried after"


class Job(NamedTuple):
    """One episode to finish. With `stored`, its trace is reused and nothing is played."""

    task: Task
    repeat: int
    attempt: int
    stored: Episode | None
    saved: Sequence[Stage] = ()
    retried_after: tuple[str, ...] = ()
    judged_before: Usage | None = None
    """What earlier attempts spent on judges."""


def batches_lacking(store: Store) -> list[Batch]:
    """Group the episodes that a run lacks by session."""
    tasks = {task.id: task for task in store.manifest.tasks}
    alone: list[Batch] = []
    sessions: defaultdict[tuple[str, int], Batch] = defaultdict(list)
    for task_id, repeat in store.lacking():
        task = tasks[task_id]
        if task.session is None:
            alone.append([(task, repeat)])
        else:
            sessions[task.session, repeat].append((task, repeat))
    return [*sessions.values(), *alone]


def jobs_for(
    store: Store, batches: Sequence[Batch], inherited: EpisodeSource | None
) -> Iterator[list[Job]]:
    """Attach stored traces as late as possible, so that they are never all in memory."""

    def job(task: Task, repeat: int) -> Job:
        key = (task.id, repeat)
        saved = store.unfinished.read(key) if key in store.begun else ()
        if key in store.offsets:
            last = store.journal.read_at(store.offsets[key])
            # If only judging or measuring failed, the play stands and is not paid for twice.
            stands = last.trace.failure is None or inherited is not None
            retried = last.retried_after if stands else _after_one_more(last)
            judged = store.tally.judging.get(key)
            stored = last if stands else None
            return Job(task, repeat, last.attempt + 1, stored, saved, retried, judged)
        if inherited and (first := inherited(key)):
            return Job(task, repeat, 0, first, saved, first.retried_after, spent_on_judges(first))
        carried = [stage.value for stage in saved if stage.name == _RETRIED_AFTER]
        return Job(task, repeat, 0, None, saved, tuple(carried[-1]) if carried else ())

    for batch in batches:
        yield [job(task, repeat) for task, repeat in batch]


def _after_one_more(failed: Episode) -> tuple[str, ...]:
    assert failed.failure is not None
    return (*failed.retried_after, failed.failure.kind)


def parents_episodes(store: Store) -> EpisodeSource | None:
    """Give a derived run its parent's episodes, each with the cost of all its attempts."""
    parent = store.manifest.parent
    if parent is None:
        return None
    journal, offsets = index_journal(_find(parent, store))
    bills = functools.cache(lambda: _bills_for_play(journal))

    def find(key: Key) -> Episode:
        episode = journal.read_at(offsets[key])
        if episode.attempt:
            spent = {"usage": bills()[key].get(AGENT), "role_usage": by_role(bills()[key])}
            episode = episode.model_copy(update=spent)
        if parent.rejudged:
            trace = episode.trace.model_copy(update={"verdicts": ()})
            episode = episode.model_copy(update={"trace": trace, "judge_usage": None})
        return episode

    return find


def _find(parent: Parent, child: Store) -> Run:
    # Runs are often moved or copied together.
    places = [path for path in (parent.path, child.path.parent / parent.path.name) if is_run(path)]
    for run in map(load, places):
        if run.report.journal_digest == parent.journal_digest:
            return run
    if places:
        raise UsageError(f"The parent run {places[0]} has changed. Rescore it afresh.")
    raise UsageError(f"The parent run {parent.path} is gone. Put it back, or beside {child.path}.")


def _bills_for_play(journal: EpisodeJournal) -> dict[Key, Bill]:
    attempts: defaultdict[Key, dict[int, Bill]] = defaultdict(dict)
    for _, episode in journal.read():
        attempts[episode.task, episode.repeat][episode.attempt] = spent_on_play(episode)
    return {key: joined(bills.values()) for key, bills in attempts.items()}


def carry_over(old: Store, new: Store) -> None:
    """Hand a new run all that an old one paid for, as stages that it has saved."""
    bills = _bills_for_play(old.journal)
    for key in sorted(old.offsets.keys() | old.begun):
        stages = Stages(new.path, key, 0, ())
        for stage in old.unfinished.read(key):
            stages.save(stage.name, stage.value, {})
        judging = {JUDGES: old.tally.judging[key]} if key in old.tally.judging else {}
        stages.save(
            "", None, joined([bills.get(key, {}), judging, old.tally.unfinished.get(key, {})])
        )
        if key in old.offsets:
            last = old.journal.read_at(old.offsets[key])
            stands = last.trace.failure is None or not old.manifest.can_retry(last)
            stages.save(_RETRIED_AFTER, last.retried_after if stands else _after_one_more(last), {})
            if stands:
                stages.save_play(last.trace, last.seconds)
    new.copy_images_from(old)
