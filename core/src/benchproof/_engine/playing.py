"""Letting an adapter play one step."""

import asyncio
import inspect

from benchproof._base.containment import cancellations, contained, in_thread
from benchproof._base.errors import AgentFailure, BenchproofError, EpisodeError
from benchproof._base.json import Json, digest, storable
from benchproof._base.secrets import without_secrets
from benchproof._base.stderr import show_traceback
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.environment import Environment
from benchproof._contracts.recording import Recording, as_text
from benchproof._contracts.records import Brief, Failure, StepTrace
from benchproof._contracts.step import Place, Step
from benchproof._engine.redaction import Redactor
from benchproof._engine.stages import Account, Stages, seen_through
from benchproof._engine.turns import BilledRecording

_MAX_MESSAGE_CHARACTERS = 4000


async def play_step(adapter: Adapter, step: Step) -> StepTrace:
    """Let an adapter play a step within its limits, and record what happened."""
    recording = step._recording
    if step.brief.images:
        recording.require_feature("images")
    answer: Json = None
    error: Exception | None = None
    before = cancellations()
    try:
        with contained():
            async with recording.clock:
                # In a task of its own, so that only the run's cancellations count against this one.
                answer = await asyncio.create_task(_play(adapter, step))
    except Exception as raised:
        error = raised
    finally:
        # A thread cannot be cancelled, so its next call has to stop it.
        ended_by = recording.ended_by
        recording.ended_by = AgentFailure("step_over", "The step is over.")
    if cancellations() > before:
        # The adapter swallowed the run's stop, and what it left is not a result.
        raise asyncio.CancelledError
    for stop in (ended_by, error):
        if isinstance(stop, BenchproofError):
            raise stop
    if recording.clock.expired or (error is None and step.seconds_left == 0):
        error = recording.out_of_time()
    error = ended_by or error
    if error is None and (step.brief.deliver_with or answer is None):
        error = _nothing_delivered(step.brief, recording)
    return StepTrace(
        calls=tuple(recording.calls),
        answer=answer,
        messages=tuple(recording.messages),
        usage=recording.usage,
        timings=dict(recording.timings),
        failure=None if step.delivered or error is None else as_failure(error, "adapter_error"),
        exchanges=tuple(recording.exchanges),
        images=step.brief.images,
        logged_before=tuple(recording.logged_before) if recording.messages else (),
    )


async def _play(adapter: Adapter, step: Step) -> Json:
    with contained():
        if inspect.iscoroutinefunction(adapter.play):
            answer = await adapter.play(step)
        else:
            answer = await in_thread(lambda: adapter.play(step))
        # A decorator can hide that `play` is async.
        answer = storable(await answer if inspect.isawaitable(answer) else answer)
        if not step.converses:
            return answer
        exchanges = step._recording.exchanges
        last_said = exchanges[-1].said if exchanges else None
        if answer is not None and as_text(answer) != last_said:
            await step.say(as_text(answer))
        return last_said if answer is None else answer


def _nothing_delivered(brief: Brief, recording: Recording) -> AgentFailure:
    wanted = f"accepted {brief.deliver_with!r}" if brief.deliver_with else "answer"
    message = f"The agent finished with no {wanted}."
    # A script cannot read replies, so its author learns of a mistake only here.
    if refused := [call for call in recording.calls if call.reply.status != "ok"]:
        message += f" The last refusal: {as_text(refused[-1].reply.data)}"
    return AgentFailure("nothing_delivered", message)


def as_failure(error: Exception, kind: str) -> Failure:
    """Record an exception. `kind` labels one that was not raised on purpose."""
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, EpisodeError):
        kind, message = error.kind, error.message
    else:
        show_traceback(error)
    return Failure(
        status="agent_failure" if isinstance(error, AgentFailure) else "infrastructure_error",
        kind=kind,
        message=storable(_both_ends(without_secrets(message))),
    )


def _both_ends(message: str) -> str:
    """Shorten a message in its middle, as a traceback has its exception at the end."""
    if len(message) <= _MAX_MESSAGE_CHARACTERS:
        return message
    head = message[: _MAX_MESSAGE_CHARACTERS // 4] + " ... "
    return head + message[len(head) - _MAX_MESSAGE_CHARACTERS :]


def question_digest(name: str, brief: Brief) -> str:
    newer = brief.model_dump(mode="json", include={"system", "images"})
    return digest([name, brief.text, brief.data, *([newer] if newer else [])])


class Consulting:
    """Puts an episode's questions to judges and the players of roles, paying once for each."""

    def __init__(self, place: Place, stages: Stages, redactor: Redactor) -> None:
        self._place, self._stages, self._redactor = place, stages, redactor

    async def ask(
        self, player: Adapter, brief: Brief, *, index: int, payee: str, key: Json
    ) -> StepTrace:
        """`key` tells this question to this player from the episode's others."""
        name = f"{payee} {digest(key)}"
        if saved := self._stages.get(name):
            return StepTrace.model_validate(saved).model_copy(update={"images": brief.images})
        account = Account(self._stages, payee)
        recording = BilledRecording(brief.limits, player.task_features, account)
        step = Step(Environment([brief]), brief, self._place, index, _recording=recording)

        async def answered() -> StepTrace:
            with account.held():
                played = self._redactor.step(await play_step(player, step))
                if played.failure is None:
                    account.save(name, played.model_dump(mode="json"))
            return played

        return await seen_through(answered())
