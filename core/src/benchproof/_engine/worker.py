"""Playing, judging, measuring and scoring episodes, in this process or another."""

import hashlib
import json
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import TypeAdapter

from benchproof._base.containment import contained
from benchproof._base.errors import BenchproofError, InfrastructureError, UsageError
from benchproof._base.json import digest, storable
from benchproof._base.secrets import redact, secrets
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.family import Environment, TaskFamily
from benchproof._contracts.manifest import Manifest
from benchproof._contracts.records import (
    Brief,
    Episode,
    Failure,
    Limits,
    Metrics,
    StepTrace,
    Task,
    Trace,
    Usage,
    Verdict,
)
from benchproof._contracts.step import Place, Step
from benchproof._engine.building import Corpus
from benchproof._engine.playing import as_failure, play_step

_METRICS = TypeAdapter(Metrics)
_logger = logging.getLogger("benchproof")


class Job(NamedTuple):
    """One episode to finish. With `stored`, its trace is reused and nothing is played."""

    task: Task
    repeat: int
    attempt: int
    stored: Episode | None


@dataclass
class RunPlugins:
    """The plugins that a run uses. A derived run has no adapter, and may have no family."""

    corpus: Corpus | None
    adapter: Adapter | None
    judges: Sequence[Adapter]

    @property
    def cpu_bound(self) -> bool:
        if self.adapter is not None:
            return self.adapter.cpu_bound
        # Measuring stored traces waits for nothing but judges.
        return self.corpus is not None and not self.judges

    async def close(self) -> None:
        for player in (self.adapter, *self.judges):
            if player is not None:
                await _release(player.close, type(player).__name__)


async def _release(close: Callable[[], Awaitable[None]], what: str) -> None:
    """Close something whose episodes are finished, so that its failure cannot cost them."""
    try:
        with contained():
            await close()
    except Exception as error:
        _logger.warning("Closing %s failed: %s: %s", what, type(error).__name__, error)


def derive_seed(run_seed: int, task_id: str, repeat: int) -> int:
    """Return a 31-bit seed, which every generator and provider accepts."""
    hashed = hashlib.sha256(f"{run_seed}\0{task_id}\0{repeat}".encode()).digest()
    return int.from_bytes(hashed[:4]) >> 1


def limited(brief: Brief, limits: Limits) -> Brief:
    """Put a run's limits in place of a brief's own."""
    if limits.seconds is None and limits.calls is None:
        return brief
    given = limits.model_dump(exclude_none=True)
    return brief.model_copy(update={"limits": brief.limits.model_copy(update=given)})


class Worker:
    """Turns jobs into episodes. It writes nothing and fires no events."""

    def __init__(self, manifest: Manifest, manifest_digest: str, plugins: RunPlugins) -> None:
        self._manifest = manifest
        self._manifest_digest = manifest_digest
        self._family = plugins.corpus.family if plugins.corpus else None
        self._secrets = secrets()
        self.plugins = plugins

    async def work(self, jobs: Sequence[Job], deliver: Callable[[Episode], None]) -> None:
        """Finish jobs that share a session, or a single one, delivering each at once."""
        player, session = self.plugins.adapter, jobs[0].task.session
        failure = None
        stack = AsyncExitStack()
        try:
            if player and session is not None and any(job.stored is None for job in jobs):
                try:
                    with contained():
                        player = await stack.enter_async_context(player.session(session))
                    if not isinstance(player, Adapter):
                        raise TypeError("session() must yield an Adapter")
                except BenchproofError:
                    raise
                except Exception as error:
                    player, failure = None, as_failure(error, "session_error")
            for job in jobs:
                deliver(await self._finish(job, player, failure))
        finally:
            await _release(stack.aclose, f"the session {session!r}")

    async def _finish(self, job: Job, player: Adapter | None, no_player: Failure | None) -> Episode:
        started = time.monotonic()
        run_seed = self._manifest.seed
        place = Place(
            job.task.id, job.repeat, derive_seed(run_seed, job.task.id, job.repeat), run_seed
        )
        usage: Usage | None = None
        parents_seconds: float | None = None
        if job.stored is not None:
            trace = job.stored.trace
            # A derived run starts its own account, from what its parent's episode cost.
            if job.attempt == 0:
                usage, parents_seconds = job.stored.usage, job.stored.seconds
        elif self._family is not None and player is not None:
            trace = await self._play(self._family, player, job.task, place)
            for step in trace.steps:
                usage = step.usage + usage if step.usage else usage
        else:
            trace = Trace(steps=(StepTrace(failure=no_player),))
        if self._family is not None:
            trace, metrics, failure = await self._assess(self._family, job.task, trace, place)
        else:
            assert job.stored is not None
            metrics, failure = job.stored.metrics, job.stored.failure
        graded = failure is None or self._manifest.grade_failures
        score, passed = self._manifest.profile.grade(metrics) if graded else (0.0, False)
        return Episode(
            task=job.task.id,
            repeat=job.repeat,
            status=failure.status if failure else "ok",
            score=score,
            passed=passed,
            metrics=metrics,
            failure=failure,
            manifest_digest=self._manifest_digest,
            attempt=job.attempt,
            seed=place.seed,
            seconds=parents_seconds or round(time.monotonic() - started, 6),
            usage=usage,
            trace=trace,
        )

    async def _play(self, family: TaskFamily, player: Adapter, task: Task, place: Place) -> Trace:
        steps: list[StepTrace] = []
        try:
            with contained(), closing(family.open(task, place.seed)) as environment:
                for index, brief in enumerate(environment.briefs):
                    step = Step(environment, limited(brief, self._manifest.limits), place, index)
                    steps.append(self._redacted(await play_step(player, step)))
                    if steps[-1].failure:
                        break
        except BenchproofError:
            raise
        except Exception as error:
            steps.append(StepTrace(failure=as_failure(error, "environment_error")))
        return Trace(steps=tuple(steps))

    def _redacted(self, step: StepTrace) -> StepTrace:
        if self._secrets:
            text = step.model_dump_json()
            if any(json.dumps(each, ensure_ascii=False)[1:-1] in text for each in self._secrets):
                fields = {
                    name: redact(value, self._secrets) for name, value in json.loads(text).items()
                }
                return StepTrace.model_validate(fields)
        return step

    async def _assess(
        self, family: TaskFamily, task: Task, trace: Trace, place: Place
    ) -> tuple[Trace, Metrics, Failure | None]:
        try:
            if trace.failure is None:
                with contained():
                    trace = await self._judge(family, task, trace, place)
            for verdict in trace.verdicts:
                if failed := verdict.step.failure:
                    # Whatever went wrong with a judge, it was not the agent's fault.
                    message = f"The judge {verdict.judge} failed: {failed.message}"
                    raise InfrastructureError("judge_error", message)
            with contained():
                metrics = _METRICS.validate_python(storable(family.measure(task, trace)))
            if undeclared := metrics.keys() - self._manifest.metrics:
                raise ValueError(f"{min(undeclared)!r} is not among the family's metrics")
        except BenchproofError:
            raise
        except Exception as error:
            afterwards = as_failure(error, "measure_error").model_copy(update={"in_play": False})
            return trace, {}, trace.failure or afterwards
        return trace, metrics, trace.failure

    async def _judge(self, family: TaskFamily, task: Task, trace: Trace, place: Place) -> Trace:
        """Ask each question that no recorded verdict already answers."""
        questions = family.questions(task, Trace(steps=trace.steps))
        if questions and not self._manifest.judges:
            raise UsageError(f"The task {task.id!r} needs a judge: name one with --judge SPEC.")
        recorded = {
            (verdict.question_digest, verdict.judge): verdict
            for verdict in trace.verdicts
            if verdict.step.failure is None
        }
        verdicts = []
        for index, (name, brief) in enumerate(questions.items()):
            asked = digest([name, brief.text, brief.data])
            for number, pinned in enumerate(self._manifest.judges):
                if verdict := recorded.get((asked, pinned.spec)):
                    verdicts.append(verdict)
                    continue
                if not self.plugins.judges:
                    raise UsageError(
                        f"The task {task.id!r} has no recorded verdict on {name!r}: "
                        "name a judge with --judge SPEC."
                    )
                step = Step(Environment([brief]), brief, place, index)
                played = self._redacted(await play_step(self.plugins.judges[number], step))
                verdicts.append(
                    Verdict(question=name, question_digest=asked, judge=pinned.spec, step=played)
                )
        return Trace(steps=trace.steps, verdicts=tuple(verdicts))
