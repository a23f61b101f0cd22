"""Letting an adapter play one step."""

import asyncio
import concurrent.futures
import inspect
import threading
from collections.abc import Awaitable

from benchproof._base.containment import cancellations, contained
from benchproof._base.debugging import show_traceback
from benchproof._base.errors import AgentFailure, BenchproofError, EpisodeError
from benchproof._base.json import Json, shorten, storable
from benchproof._base.secrets import redact, secrets
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.records import Failure, StepTrace
from benchproof._contracts.step import Step

_MAX_MESSAGE_CHARACTERS = 4000


async def play_step(adapter: Adapter, step: Step) -> StepTrace:
    """Let an adapter play a step within its limits, and record what happened."""
    answer: Json = None
    error: Exception | None = None
    before = cancellations()
    try:
        with contained():
            async with step._timeout:
                # In a task of its own, so that only the run's cancellations count against this one.
                answer = await asyncio.create_task(_play(adapter, step))
    except Exception as raised:
        error = raised
    finally:
        # A thread cannot be cancelled, so its next call has to stop it.
        ended_by, step._ended_by = step._ended_by, AgentFailure("step_over", "The step is over.")
    if cancellations() > before:
        # The adapter swallowed the run's stop, and what it left is not a result.
        raise asyncio.CancelledError
    for stop in (ended_by, error):
        if isinstance(stop, BenchproofError):
            raise stop
    if step._timeout.expired() or (error is None and step.seconds_left == 0):
        error = step._out_of_time()
    error = ended_by or error
    if error is None and (step.brief.deliver_with or answer is None):
        error = step._nothing_delivered()
    return StepTrace(
        calls=tuple(step._calls),
        answer=answer,
        messages=tuple(step._messages),
        usage=step._usage,
        timings=dict(step._timings),
        failure=None if step.delivered or error is None else as_failure(error, "adapter_error"),
    )


def as_failure(error: Exception, kind: str) -> Failure:
    """Record an exception. `kind` labels one that was not raised on purpose."""
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, EpisodeError):
        kind, message = error.kind, error.message
    else:
        show_traceback(error)
    message = redact(message, secrets())
    return Failure(
        status="agent_failure" if isinstance(error, AgentFailure) else "infrastructure_error",
        kind=kind,
        message=storable(shorten(message, _MAX_MESSAGE_CHARACTERS)),
    )


async def _play(adapter: Adapter, step: Step) -> Json:
    with contained():
        if inspect.iscoroutinefunction(adapter.play):
            return storable(await adapter.play(step))
        answer = await _play_in_thread(adapter, step)
        # A decorator can hide that `play` is async.
        return storable(await answer if inspect.isawaitable(answer) else answer)


def _play_in_thread(adapter: Adapter, step: Step) -> Awaitable[Json]:
    outcome: concurrent.futures.Future[Json] = concurrent.futures.Future()
    outcome.set_running_or_notify_cancel()

    def play() -> None:
        try:
            outcome.set_result(adapter.play(step))
        except StopIteration as error:
            # It cannot pass through an event loop without hanging it.
            outcome.set_exception(RuntimeError(f"the plugin raised {error!r}"))
        except BaseException as error:
            outcome.set_exception(error)

    # Not a pool's thread: a pool would wait at exit for an adapter that hangs.
    threading.Thread(target=play, daemon=True).start()
    return asyncio.wrap_future(outcome)
