"""Turning jobs into scored episodes, in this process or another."""

import math
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, closing
from pathlib import Path

from benchproof._base.clock import awake
from benchproof._base.containment import contained, release
from benchproof._base.errors import BenchproofError
from benchproof._base.json import Json
from benchproof._base.record import stamped
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.manifest import Manifest
from benchproof._contracts.records import Episode, Failure, StepTrace, Trace, Usage, total
from benchproof._contracts.step import Place
from benchproof._engine.assessing import Assessment, Assessor
from benchproof._engine.building import RunPlugins
from benchproof._engine.episode import Playthrough, derive_seed
from benchproof._engine.jobs import Job
from benchproof._engine.playing import Consulting, as_failure
from benchproof._engine.redaction import Redactor
from benchproof._engine.stages import Stages
from benchproof._scoring.tally import AGENT, JUDGES, by_role, spent_on_play

_SECONDS_WORTH_SAVING = 1


class Worker:
    """It saves stages in `folder`, if it has one. The journal and events are the runner's."""

    def __init__(
        self,
        manifest: Manifest,
        manifest_digest: str,
        plugins: RunPlugins,
        folder: Path | None,
        *,
        overlapping: bool = False,
    ) -> None:
        self.plugins = plugins
        self._manifest = manifest
        self._manifest_digest = manifest_digest
        # A replay pays for nothing.
        self._folder = None if manifest.replay_of else folder
        self._redactor = Redactor()
        self._assessor: Assessor | None = None
        if plugins.corpus is not None:
            self._assessor = Assessor(manifest, plugins.corpus.family, plugins.judges, overlapping)

    async def work(self, jobs: Sequence[Job], deliver: Callable[[Episode], None]) -> None:
        """Finish jobs that share a session, or a single one, delivering each at once."""
        player: Adapter | Failure | None = self.plugins.adapter
        session = jobs[0].task.session
        stack = AsyncExitStack()
        try:
            if session is not None and any(job.stored is None for job in jobs):
                player = await self._enter(stack, session)
            for job in jobs:
                stages = Stages(self._folder, (job.task.id, job.repeat), job.attempt, job.saved)
                with closing(stages):
                    episode = await self._finish(job, player, stages)
                deliver(episode)
        finally:
            await release(stack.aclose, f"the session {session!r}")

    async def _enter(self, stack: AsyncExitStack, session: str) -> Adapter | Failure:
        assert self.plugins.adapter is not None
        try:
            with contained():
                player = await stack.enter_async_context(self.plugins.adapter.session(session))
            if not isinstance(player, Adapter):
                raise TypeError("session() must yield an Adapter")
        except BenchproofError:
            raise
        except Exception as error:
            return as_failure(error, "session_error")
        return player

    async def _finish(self, job: Job, player: Adapter | Failure | None, stages: Stages) -> Episode:
        started, run_seed = awake(), self._manifest.seed
        seed = derive_seed(run_seed, job.task.id, job.repeat)
        place = Place(job.task.id, job.repeat, seed, run_seed)
        trace, metrics, failure, mistakes = await self._assessed(job, player, place, stages)
        graded = failure is None or self._manifest.grade_failures
        score, passed = self._manifest.profile.grade(metrics) if graded else (0.0, False)
        bill, seconds = stages.bill, round(awake() - started + stages.restored_seconds, 6)
        if job.stored is not None and job.attempt == 0:
            # A derived run starts its own account, from what its parent's episode cost.
            bill, seconds = bill | spent_on_play(job.stored), job.stored.seconds or seconds
        episode = Episode(
            task=job.task.id,
            repeat=job.repeat,
            status=failure.status if failure else "ok",
            score=score,
            passed=passed,
            metrics=metrics,
            failure=failure,
            retried_after=job.retried_after,
            mistakes=mistakes,
            manifest_digest=self._manifest_digest,
            attempt=job.attempt,
            seed=seed,
            seconds=seconds,
            usage=bill.get(AGENT),
            trace=trace,
            role_usage=by_role(bill),
            judge_usage=_beyond_verdicts(total([job.judged_before, bill.get(JUDGES)]), trace),
        )
        return stamped(episode)

    async def _assessed(
        self, job: Job, player: Adapter | Failure | None, place: Place, stages: Stages
    ) -> Assessment:
        if self._assessor is None:
            stored = job.stored
            assert stored is not None
            return Assessment(stored.trace, stored.metrics, stored.failure, stored.mistakes)
        consulting = Consulting(place, stages, self._redactor)
        if trace := job.stored.trace if job.stored else stages.saved_play():
            return await self._assessor.assess(job.task, trace, consulting)
        if not isinstance(player, Adapter):
            trace = Trace(steps=(StepTrace(failure=player),))
            return await self._assessor.assess(job.task, trace, consulting)

        started = awake()
        as_played = await Playthrough(
            self._manifest, self.plugins, job.task, place, stages, self._redactor
        ).play(player)
        trace = self._redactor.trace(as_played)
        leaked = [] if trace is as_played else self._secrets_that_are_scored(as_played)
        seconds = awake() - started + stages.restored_seconds
        dear = stages.bill or self._manifest.judges or seconds > _SECONDS_WORTH_SAVING
        if dear and not leaked and not _must_be_played_again(trace):
            stages.save_play(trace, seconds)
        assessed = await self._assessor.assess(job.task, trace, consulting)
        if leaked and assessed.failure is None:
            # Without questions, so that no judge is shown the secret.
            judged = as_played.model_copy(update={"verdicts": assessed.trace.verdicts})
            if await self._assessor.metrics_of(job.task, judged) != assessed.metrics:
                return _spoilt_by(leaked[0], assessed)
        return assessed

    def _secrets_that_are_scored(self, trace: Trace) -> list[str]:
        scored: Json = {"steps": {"__all__": {"calls", "answer", "exchanges"}}, "state": True}
        return self._redactor.secrets_in(trace.model_dump(mode="json", include=scored))


def _must_be_played_again(trace: Trace) -> bool:
    return trace.failure is not None and trace.failure.status == "infrastructure_error"


def _spoilt_by(variable: str, assessed: Assessment) -> Assessment:
    failure = Failure(
        status="infrastructure_error",
        kind="secret_in_trace",
        message=f"The play holds the value of the variable {variable}, which is never stored, "
        "and the metrics depend on it. Unset or change that variable, and resume.",
    )
    *earlier, last = assessed.trace.steps
    steps = (*earlier, last.model_copy(update={"failure": failure}))
    return Assessment(assessed.trace.model_copy(update={"steps": steps}), {}, failure)


def _beyond_verdicts(spent: Usage | None, trace: Trace) -> Usage | None:
    """Return what judges cost, unless the verdicts already show all of it."""
    shown = total(verdict.step.usage for verdict in trace.verdicts)
    if spent is None or shown is None:
        return spent
    same_tokens = spent.model_dump(exclude={"cost"}) == shown.model_dump(exclude={"cost"})
    return None if same_tokens and math.isclose(spent.cost or 0, shown.cost or 0) else spent
