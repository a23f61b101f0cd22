"""The coordinator: it hands out what a run still lacks, and alone writes the run's journal."""

import asyncio
import contextlib
import itertools
from collections.abc import Callable, Iterator

from benchproof._base.errors import BenchproofError
from benchproof._contracts.executor import Executor
from benchproof._contracts.records import Episode
from benchproof._engine.building import RunPlugins
from benchproof._engine.events import Events
from benchproof._engine.jobs import Job, batches_lacking, jobs_for, parents_episodes
from benchproof._engine.planning import Settings
from benchproof._engine.process import jobs_within_file_limit, stoppable, wait_for
from benchproof._engine.remote import RemoteWorker
from benchproof._engine.spending import Spending
from benchproof._engine.worker import Worker
from benchproof._plugins.registry import Registry
from benchproof._scoring.tally import cost_of
from benchproof._store.run import Run
from benchproof._store.store import Store
from benchproof._store.test_split import count_test_run


def execute(
    store: Store, plugins: RunPlugins, registry: Registry, events: Events, pace: Settings
) -> Run:
    """Finish a locked run and write its report."""
    manifest = store.manifest
    test_split_runs = count_test_run(manifest)
    batches = batches_lacking(store)
    spending = Spending(store.tally, pace.max_cost)
    work = jobs_for(store, batches, plugins.recorded or parents_episodes(store))
    work = itertools.takewhile(lambda _: spending.allows_more(), work)
    pending = sum(len(batch) for batch in batches)

    def deliver(episode: Episode) -> None:
        nonlocal pending
        spending.add(store.append(episode))
        pending -= 1
        events.fire("episode_finished", episode=episode)

    try:
        with stoppable():
            store.begin()
            with contextlib.closing(store.journal):
                events.fire("run_started", manifest=manifest, path=store.path, pending=pending)
                jobs = min(pace.jobs, len(batches))
                spec = pace.executor or ("process" if jobs > 1 and plugins.cpu_bound else None)
                if spec and jobs:
                    _work_elsewhere(
                        Executor.named(spec, jobs, registry), store, registry, work, deliver
                    )
                else:
                    wait_for(
                        _work_here(store, plugins, work, deliver, jobs_within_file_limit(jobs))
                    )
            if pending and not spending.allows_more():
                raise spending.refusal()
            if pending:
                raise BenchproofError(
                    "A plugin stopped the work before every episode was finished."
                )
            report = store.finish(test_split_runs)
    except (BenchproofError, KeyboardInterrupt) as error:
        with contextlib.suppress(BenchproofError):
            store.note_a_stop(test_split_runs)
        _say_what_is_kept(error, store)
        raise
    run = Run(store.path, report)
    events.fire("run_finished", run=run)
    return run


def _say_what_is_kept(error: BaseException, store: Store) -> None:
    if dollars := cost_of(store.tally.bill()):
        error.add_note(f"The run has cost ${dollars:.4f} so far, unfinished episodes included.")
    unless = ", or start a new run if the remedy changes the agent or its options"
    unless = "" if isinstance(error, KeyboardInterrupt) else unless
    error.add_note(
        f"{len(store.tally.results)} finished episodes are kept. "
        f"Go on with 'benchproof resume {store.path}'{unless}."
    )


def _work_elsewhere(
    executor: Executor,
    store: Store,
    registry: Registry,
    work: Iterator[list[Job]],
    deliver: Callable[[Episode], None],
) -> None:
    remote = RemoteWorker(store.manifest, store.manifest_digest, registry, store.path.resolve())
    with contextlib.closing(executor.map(remote, work)) as finished:
        for episode in itertools.chain.from_iterable(finished):
            deliver(episode)


async def _work_here(
    store: Store,
    plugins: RunPlugins,
    work: Iterator[list[Job]],
    deliver: Callable[[Episode], None],
    jobs: int,
) -> None:
    folder = store.path.resolve()
    worker = Worker(store.manifest, store.manifest_digest, plugins, folder, overlapping=jobs > 1)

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
        await plugins.close()
