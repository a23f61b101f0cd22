"""From a trace to metrics: judging and measuring."""

import asyncio
import itertools
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter

from benchproof._base.containment import contained, in_thread
from benchproof._base.errors import BenchproofError, InfrastructureError, UsageError
from benchproof._base.json import shorten, storable
from benchproof._base.secrets import without_secrets
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.family import TaskFamily
from benchproof._contracts.manifest import Manifest, judge_labels
from benchproof._contracts.records import Failure, Metrics, Task, Trace, Verdict
from benchproof._engine.playing import Consulting, as_failure, question_digest
from benchproof._scoring.tally import JUDGES

Outcome = TypeVar("Outcome")

_METRICS = TypeAdapter(Metrics)
_MAX_MISTAKES = 20
_MISTAKE_CHARACTERS = 1000
_QUICK_SECONDS = 0.02
_QUICK_CALLS_TO_TRUST = 50


class Assessment(NamedTuple):
    trace: Trace
    metrics: Metrics
    failure: Failure | None
    mistakes: tuple[str, ...] = ()


class Assessor:
    def __init__(
        self, manifest: Manifest, family: TaskFamily, judges: Sequence[Adapter], overlapping: bool
    ) -> None:
        """`overlapping` says that other episodes are under way on the same event loop."""
        self._manifest, self._family, self._judges = manifest, family, judges
        self._labels = judge_labels(manifest.judges)
        self._in_a_thread = overlapping
        self._quick_in_a_row = 0
        self._one_at_a_time = asyncio.Lock()

    async def assess(self, task: Task, trace: Trace, consulting: Consulting) -> Assessment:
        try:
            if trace.failure is None and type(self._family).questions is not TaskFamily.questions:
                with contained():
                    trace = await self._judged(task, trace, consulting)
            for verdict in trace.verdicts:
                if failed := verdict.step.failure:
                    # Whatever went wrong with a judge, it was not the agent's fault.
                    message = f"The judge {verdict.judge} failed: {failed.message}"
                    raise InfrastructureError("judge_error", message)
            with contained():
                return await self._off_the_loop(lambda: self._measured(task, trace))
        except BenchproofError:
            raise
        except Exception as error:
            afterwards = as_failure(error, "measure_error").model_copy(update={"in_play": False})
            return Assessment(trace, {}, trace.failure or afterwards)

    async def metrics_of(self, task: Task, trace: Trace) -> Metrics | None:
        """Measure a trace as it stands, or return None if that fails."""
        with suppress(Exception), contained():
            return (await self._off_the_loop(lambda: self._measured(task, trace))).metrics
        return None

    def _measured(self, task: Task, trace: Trace) -> Assessment:
        if trace.derived is not None:
            trace = trace.model_copy(update={"derived": None})
        if (derived := storable(self._family.derived_data(task, trace))) is not None:
            trace = trace.model_copy(update={"derived": derived})
        metrics = _METRICS.validate_python(storable(self._family.measure(task, trace)))
        if undeclared := metrics.keys() - {*self._family.metrics}:
            raise ValueError(
                f"{min(undeclared)!r} is not among the family's metrics. "
                f"Declare them in its class, as in: metrics = {list(metrics)}"
            )
        metrics = {name: value for name, value in metrics.items() if name in self._manifest.metrics}
        return Assessment(trace, metrics, trace.failure, self._mistakes(task, trace))

    def _mistakes(self, task: Task, trace: Trace) -> tuple[str, ...]:
        if task.split == "test":
            return ()
        lines = iter(self._family.mistakes(task, trace))
        kept = [
            storable(shorten(without_secrets(line), _MISTAKE_CHARACTERS))
            for line in itertools.islice(lines, _MAX_MISTAKES)
        ]
        more = sum(1 for _ in lines)
        return (*kept, f"and {more:,} more") if more else tuple(kept)

    async def _judged(self, task: Task, trace: Trace, consulting: Consulting) -> Trace:
        """Ask each question that no recorded verdict already answers."""
        played = trace.model_copy(update={"verdicts": (), "derived": None})
        questions = await self._off_the_loop(lambda: self._family.questions(task, played))
        if questions and not self._labels:
            raise UsageError(f"The task {task.id!r} needs a judge: name one with --judge SPEC.")
        recorded = {
            (verdict.question_digest, verdict.judge): verdict
            for verdict in trace.verdicts
            if verdict.step.failure is None
        }
        verdicts = []
        for index, (name, brief) in enumerate(questions.items()):
            asked = question_digest(name, brief)
            for number, label in enumerate(self._labels):
                if verdict := recorded.get((asked, label)):
                    verdicts.append(verdict)
                    continue
                if not self._judges:
                    raise UsageError(
                        f"The task {task.id!r} has no recorded verdict on {name!r}: "
                        "name a judge with --judge SPEC."
                    )
                step = await consulting.ask(
                    self._judges[number], brief, index=index, payee=JUDGES, key=[label, asked]
                )
                verdicts.append(
                    Verdict(question=name, question_digest=asked, judge=label, step=step)
                )
        return played.model_copy(update={"verdicts": tuple(verdicts)})

    async def _off_the_loop(self, work: Callable[[], Outcome]) -> Outcome:
        # A thread would cost a quick family more than its work does.
        if self._in_a_thread and self._quick_in_a_row < _QUICK_CALLS_TO_TRUST:
            async with self._one_at_a_time:
                try:
                    return await in_thread(lambda: self._timed(work))
                except Exception as error:
                    if "thread" not in str(error):
                        raise
            # What the family holds, such as an SQLite connection, is tied to the main thread.
            self._in_a_thread = False
        async with self._one_at_a_time:
            return self._timed(work)

    def _timed(self, work: Callable[[], Outcome]) -> Outcome:
        started = time.monotonic()
        outcome = work()
        quick = time.monotonic() - started < _QUICK_SECONDS
        self._quick_in_a_row = self._quick_in_a_row + 1 if quick else 0
        return outcome
