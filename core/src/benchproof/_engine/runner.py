"""The coordinator: it hands out what a run still lacks, and alone writes to the run's folder."""

import asyncio
import concurrent.futures
import contextlib
import itertools
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator, Sequence
from typing import Any

from benchproof._base.errors import BenchproofError, UsageError
from benchproof._contracts.executor import Executor
from benchproof._contracts.records import Episode, Task
from benchproof._engine.events import Events
from benchproof._engine.planning import Settings
from benchproof._engine.remote import RemoteWorker
from benchproof._engine.spending import Spending
from benchproof._engine.worker import Job, RunPlugins, Worker
from benchproof._plugins.registry import Registry
from benchproof._scoring.summary import summarise
from benchproof._store.folder import Run, Store, index_journal, load
from benchproof._store.test_split import count_test_run

Batch = list[tuple[Task, int]]


def execute(
    store: Store, plugins: RunPlugins, registry: Registry, events: Events, pace: Settings
) -> Run:
    """Finish a locked run and write its report."""
    manifest = store.manifest
    test_split_runs = count_test_run(manifest)
    batches = _unfinished(store)
    spending = Spending(store.tally, pace.max_cost)
    work = _jobs(store, batches, _parent_episodes(store))
    work = itertools.takewhile(lambda _: spending.allows_more(), work)
    pending = sum(len(batch) for batch in batches)

    def deliver(episode: Episode) -> None:
        nonlocal pending
        store.append(episode)
        pending -= 1
        spending.add(episode.usage, *(verdict.step.usage for verdict in episode.trace.verdicts))
        events.fire("episode_finished", episode=episode)

    try:
        store.begin()
        with contextlib.closing(store.journal):
            events.fire("run_started", manifest=manifest, path=store.path, pending=pending)
            jobs = min(pace.jobs, len(batches))
            spec = pace.executor or ("process" if jobs > 1 and plugins.cpu_bound else None)
            if spec and jobs:
                remote = RemoteWorker(manifest, store.manifest_digest, registry)
                finished = Executor.named(spec, jobs, registry).map(remote, work)
                with contextlib.closing(finished):
                    for episode in itertools.chain.from_iterable(finished):
                        deliver(episode)
            else:
                worker = Worker(manifest, store.manifest_digest, plugins)
                _wait_for(_work_here(worker, work, deliver, jobs))
        if pending and not spending.allows_more():
            raise spending.refusal()
        if pending:
            raise BenchproofError("A plugin stopped the work before every episode was finished.")
        report = summarise(
            manifest,
            store.manifest_digest,
            store.tally,
            journal_digest=store.journal.digest(),
            test_split_runs=test_split_runs,
        )
        store.write_report(report)
    except (BenchproofError, KeyboardInterrupt) as error:
        with contextlib.suppress(BenchproofError):
            store.write_report(summarise(manifest, store.manifest_digest, store.tally))
        unless = ", or start a new run if the remedy changes the agent or its options"
        unless = "" if isinstance(error, KeyboardInterrupt) else unless
        error.add_note(
            f"{len(store.tally.results)} finished episodes are kept. "
            f"Go on with 'benchproof resume {store.path}'{unless}."
        )
        raise
    run = Run(store.path, report)
    events.fire("run_finished", run=run)
    return run


def needs_work(store: Store) -> bool:
    return bool(_unfinished(store))


def _unfinished(store: Store) -> list[Batch]:
    """List the episodes that are missing or ended in an infrastructure error, by session."""
    batches: list[Batch] = []
    sessions: defaultdict[tuple[str, int], Batch] = defaultdict(list)
    for repeat in range(store.manifest.repeats):
        for task in store.manifest.tasks:
            result = store.tally.results.get((task.id, repeat))
            if result is not None and not store.manifest.can_retry(result):
                continue
            if task.session is None:
                batches.append([(task, repeat)])
            else:
                sessions[task.session, repeat].append((task, repeat))
    return [*sessions.values(), *batches]


def _parent_episodes(store: Store) -> Callable[[str, int], Episode] | None:
    parent = store.manifest.parent
    if parent is None:
        return None
    run = load(parent.path)
    if run.report.journal_digest != parent.journal_digest:
        raise UsageError(f"The parent run {parent.path} has changed. Rescore it afresh.")
    journal, offsets = index_journal(run)

    def find(task_id: str, repeat: int) -> Episode:
        episode = journal.read_at(offsets[task_id, repeat])
        if not parent.rejudged:
            return episode
        trace = episode.trace.model_copy(update={"verdicts": ()})
        return episode.model_copy(update={"trace": trace})

    return find


def _jobs(
    store: Store, batches: Sequence[Batch], from_parent: Callable[[str, int], Episode] | None
) -> Iterator[list[Job]]:
    """Attach stored traces as late as possible, so that they are never all in memory."""

    def job(task: Task, repeat: int) -> Job:
        key = (task.id, repeat)
        if key not in store.offsets:
            return Job(task, repeat, 0, from_parent(*key) if from_parent else None)
        last = store.journal.read_at(store.offsets[key])
        # If only judging or measuring failed, the play stands and is not paid for twice.
        reuse = last.trace.failure is None or from_parent is not None
        return Job(task, repeat, last.attempt + 1, last if reuse else None)

    for batch in batches:
        yield [job(task, repeat) for task, repeat in batch]


async def _work_here(
    worker: Worker, work: Iterator[list[Job]], deliver: Callable[[Episode], None], jobs: int
) -> None:
    async def take_batches() -> None:
        for batch in work:
            await worker.work(batch, deliver)
            # Play that never waits would otherwise shut out Ctrl-C.
            await asyncio.sleep(0)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(jobs):
                group.create_task(take_batches())
    except ExceptionGroup as errors:
        first = errors.exceptions[0]
        raise first from first.__cause__
    finally:
        await worker.plugins.close()


def _wait_for(work: Coroutine[Any, Any, None]) -> None:
    """Run a coroutine to its end, even in a notebook, whose own loop is already running."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        in_notebook = False
    else:
        in_notebook = True
    if not in_notebook:
        asyncio.run(work)
        return
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    with contextlib.closing(loop), concurrent.futures.ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)
