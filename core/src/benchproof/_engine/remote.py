"""Finishing jobs in another process, perhaps on another machine."""

import asyncio
from collections.abc import Sequence
from functools import cached_property

from benchproof._contracts.manifest import Manifest
from benchproof._contracts.records import Episode
from benchproof._engine.planning import rebuild
from benchproof._engine.worker import Job, Worker
from benchproof._plugins.registry import Registry


class RemoteWorker:
    """What an executor is given. Each copy builds the run's plugins once, as `resume` would."""

    def __init__(self, manifest: Manifest, manifest_digest: str, registry: Registry) -> None:
        # The stored profile counts, and its file may be on the coordinator alone.
        self._manifest = manifest.model_copy(update={"profile_source": None})
        self._manifest_digest = manifest_digest
        self._registry = registry

    @cached_property
    def _worker(self) -> Worker:
        plugins = rebuild(self._registry, self._manifest, "A worker is refused")
        return Worker(self._manifest, self._manifest_digest, plugins)

    def __call__(self, jobs: Sequence[Job]) -> list[Episode]:
        episodes: list[Episode] = []
        worker = self._worker

        async def work() -> None:
            try:
                await worker.work(jobs, episodes.append)
            finally:
                await worker.plugins.close()

        asyncio.run(work())
        return episodes
