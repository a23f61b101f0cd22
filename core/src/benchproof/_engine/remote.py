"""Finishing jobs in another process, perhaps on another machine."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from benchproof._contracts.manifest import Manifest
from benchproof._contracts.records import Episode
from benchproof._engine.jobs import Job
from benchproof._engine.planning import rebuild
from benchproof._engine.process import wait_for
from benchproof._engine.worker import Worker
from benchproof._plugins.registry import Registry
from benchproof._store.store import holds_run


class RemoteWorker:
    """What an executor is given. Each copy builds the run's plugins once, as `resume` would."""

    def __init__(
        self, manifest: Manifest, manifest_digest: str, registry: Registry, folder: Path
    ) -> None:
        # The stored profile counts, and its file may be on the coordinator alone.
        self._manifest = manifest.model_copy(update={"profile_source": None})
        self._manifest_digest = manifest_digest
        self._registry = registry
        self._folder = folder

    @cached_property
    def _worker(self) -> Worker:
        plugins = rebuild(self._registry, self._manifest, "A worker is refused")
        shared = holds_run(self._folder, self._manifest_digest)
        return Worker(
            self._manifest, self._manifest_digest, plugins, self._folder if shared else None
        )

    def __call__(self, jobs: Sequence[Job]) -> list[Episode]:
        episodes: list[Episode] = []
        worker = self._worker

        async def work() -> None:
            try:
                await worker.work(jobs, episodes.append)
            finally:
                await worker.plugins.close()

        wait_for(work())
        return episodes
