"""The one door between an adapter and an environment."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel

from benchproof._base.clock import Countdown, awake
from benchproof._base.containment import contained
from benchproof._base.errors import BenchproofError, InfrastructureError
from benchproof._base.json import MEBIBYTE, Json, encode, explain, parse_json, shorten, storable
from benchproof._base.record import Record
from benchproof._contracts.environment import (
    SECONDS_FOR_A_HOOK,
    Environment,
    LiveEnvironment,
    converses,
)
from benchproof._contracts.recording import Recording
from benchproof._contracts.records import Brief, Call, Exchange, Reply, Usage

Outcome = TypeVar("Outcome")

MAX_ARGUMENT_CHARACTERS = 8 * MEBIBYTE
_MAX_MESSAGE_CHARACTERS = 4000
_SECONDS_TO_SPARE = 120


class ToolSpec(Record):
    """A tool as an agent sees it."""

    name: str
    description: str
    parameters: dict[str, Json]
    """The JSON Schema of its arguments."""


class Place(NamedTuple):
    """Where in a run an episode stands."""

    task_id: str
    repeat: int
    seed: int
    run_seed: int


class Step:
    """An adapter's view of one step of an episode. The runner makes it.

    Attributes:
        brief: what the agent is told.
        task_id: for looking up recorded play. A brief may hide it, so never show it to an agent.
        repeat: which repeat of the task this is, from 0.
        index: which step of the episode this is, from 0.
        seed: derived from the run's seed, the task and the repeat.
        run_seed: the run's own seed, for randomness that all tasks should share.
        off_limits: where the truth lies, for an adapter that confines its agent.
        delivered: true once the tool named by `brief.deliver_with` has accepted.
        converses: true if the environment answers the agent's words. See `say`.
    """

    def __init__(
        self,
        environment: Environment,
        brief: Brief,
        place: Place,
        index: int,
        *,
        _recording: Recording | None = None,
    ) -> None:
        self.brief = brief
        self.task_id, self.repeat, self.seed, self.run_seed = place
        self.index = index
        self.off_limits = environment.off_limits
        self.delivered = False
        self.converses = converses(environment)
        self._environment = environment
        self._recording = _recording or Recording(brief.limits)
        self._loop = asyncio.get_running_loop()
        self._one_at_a_time = asyncio.Lock()

    @property
    def tools(self) -> list[ToolSpec]:
        """The tools on offer."""
        return [
            ToolSpec(
                name=tool.name,
                description=tool.description,
                parameters=json.loads(_schema_text(tool.arguments)),
            )
            for tool in self._environment.tools.values()
        ]

    @property
    def seconds_left(self) -> float | None:
        """The time that the agent still has, or None without a limit."""
        return self._recording.clock.left

    @property
    def prompt(self) -> str:
        """The brief's system prompt, text and limits: what to show a model, in one message."""
        return "\n\n".join(filter(None, [self.brief.system, self.user_prompt]))

    @property
    def user_prompt(self) -> str:
        """`prompt` without the system prompt, for an adapter that sends `brief.system` apart."""
        return prompt_of(self.brief, has_tools=bool(self._environment.tools))

    def reply_text(self, reply: Reply) -> str:
        """Write a reply for a model, as JSON with the time that is left, and without its images."""
        shown = {"status": reply.status, "data": reply.data}
        if (seconds := self._recording.seconds_to_show()) is not None:
            shown["seconds_left"] = seconds
        return json.dumps(shown, ensure_ascii=False)

    async def call(self, name: str, arguments: Json = None) -> Reply:
        """Call a tool with a mapping, or with the JSON text that a model wrote.

        Bad arguments and unknown tools get a reply that the agent can act on. Past a limit this
        raises AgentFailure, which ends the step even if the adapter catches it.
        """
        recording = self._recording
        async with self._one_at_a_time:
            recording.require_room()
            name = storable(name)
            recorded, refusal = _read_arguments(arguments)
            try:
                with contained():
                    reply = await self._answer(name, recorded, refusal)
                kept = _copy(reply)
                if kept.images:
                    recording.require_feature("images")
            except Exception as error:
                raise self._ended_by(error, "tool_error", f"The tool {name!r}") from error
            if name == self.brief.deliver_with and kept.status == "ok":
                self.delivered = True
            elapsed = round(recording.clock.elapsed, 6)
            recording.logged_before.append(len(recording.messages))
            recording.calls.append(Call(name=name, arguments=recorded, reply=kept, seconds=elapsed))
            return _copy(kept)

    async def say(self, words: str) -> str | None:
        """Pass on what the agent said, and return the answer to show it in the same context.

        None means that nobody answers any more, so `play` should return. Each message counts
        against the limit on calls.
        """
        recording, environment = self._recording, self._environment
        async with self._one_at_a_time:
            over = recording.exchanges and recording.exchanges[-1].heard is None
            if over or self.delivered or not self.converses:
                return None
            assert isinstance(environment, LiveEnvironment)
            recording.require_room()
            said = storable(words)
            try:
                with contained(), recording.clock.paused():
                    async with Countdown(SECONDS_FOR_A_HOOK):
                        heard = storable(await environment.respond(said))
                calls, elapsed = len(recording.calls), round(recording.clock.elapsed, 6)
                exchange = Exchange(said=said, heard=heard, after_calls=calls, seconds=elapsed)
            except Exception as error:
                raise self._ended_by(error, "environment_error", "Answering the agent") from error
            recording.logged_before.append(len(recording.messages))
            recording.exchanges.append(exchange)
            return exchange.heard

    def call_sync(self, name: str, arguments: Json = None) -> Reply:
        """Do what `call` does, from a `play` that is not async."""
        return self._from_a_thread(self.call, name, arguments)

    def say_sync(self, words: str) -> str | None:
        """Do what `say` does, from a `play` that is not async."""
        return self._from_a_thread(self.say, words)

    async def once(self, request: Callable[[], Awaitable[Json]]) -> Json:
        """Await a paid request, such as a model's next turn, and save the JSON that it returns.

        After an interruption the step is played again from its start. While brief, calls and
        replies are what they were, this returns what was saved, with whatever `request` logged and
        spent, and does not call it. Requests take place one at a time.
        """
        return await self._recording.once(request)

    def log(self, message: Json) -> None:
        """Add a message to the transcript."""
        self._recording.messages.append(storable(message))

    def spend(self, usage: Usage) -> None:
        """Add what one request to a model consumed. It is billed even if the run is killed."""
        self._recording.spend(usage)

    @contextmanager
    def timed(self, name: str, *, pause: bool = False) -> Iterator[None]:
        """Add the duration of a block to the named timing.

        With `pause`, in async code only, the block does not count against the agent's time.
        """
        started = awake()
        try:
            with self._recording.clock.paused() if pause else nullcontext():
                yield
        finally:
            self._recording.add_timing(name, awake() - started)

    def charge(self, seconds: float) -> None:
        """Count time against the agent after all, such as part of a pause. In async code only.

        Call it as that time ends: any of it in which we were suspended is not counted. Raises
        AgentFailure if none is left.
        """
        recording, left = self._recording, self.seconds_left
        if left is None or recording.clock.expired:
            return
        seconds = recording.clock.awake_part_of(seconds)
        if left <= seconds:
            recording.ended_by = recording.ended_by or recording.out_of_time()
            raise recording.ended_by
        recording.clock.set_to(left - seconds, recording.clock.elapsed)

    def _from_a_thread(
        self, method: Callable[..., Coroutine[Any, Any, Outcome]], *arguments: Json
    ) -> Outcome:
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            # A thread that outlives its step may outlive the event loop too.
            if self._recording.ended_by:
                raise self._recording.ended_by from None
            return asyncio.run_coroutine_threadsafe(method(*arguments), self._loop).result()
        name = method.__name__
        raise TypeError(f"an async play() must use 'await step.{name}(...)', not {name}_sync")

    def _ended_by(self, error: Exception, kind: str, what: str) -> Exception:
        """End the step for a fault of the environment, even if the adapter catches it."""
        message = f"{what} failed: {type(error).__name__}: {error}"
        ending = error if isinstance(error, BenchproofError) else InfrastructureError(kind, message)
        self._recording.ended_by = ending
        return ending

    async def _answer(self, name: str, arguments: Json, refusal: str | None) -> Reply:
        if self.delivered:
            return Reply(status="error", data="The result was already delivered.")
        tool = self._environment.tools.get(name)
        if tool is None:
            return self._environment.unknown_tool(name, arguments)
        if refusal is None:
            try:
                # From text, so that strict models take what JSON can express, and get a copy.
                validated = tool.arguments.model_validate_json(json.dumps(arguments))
            except ValueError as error:
                refusal = explain(error)
            else:
                reply = tool.handler(validated)
                reply = await reply if inspect.isawaitable(reply) else reply
                if not hasattr(reply, "status"):
                    raise TypeError(f"it must return Reply(data=...), not {type(reply).__name__}")
                return reply
        return Reply(status="error", data=f"Refused, and nothing was done. {refusal}")


def _copy(reply: Reply) -> Reply:
    return Reply(status=reply.status, data=storable(reply.data), images=reply.images)


def prompt_of(brief: Brief, *, has_tools: bool) -> str:
    seconds, calls = brief.limits.seconds, brief.limits.calls
    limits = []
    if has_tools and seconds is not None:
        limits.append(
            f"You have {seconds:g} seconds, thinking included. Each tool reply shows the time "
            f"left. Aim to finish {min(seconds / 10, _SECONDS_TO_SPARE):g} seconds early."
        )
    if has_tools and calls is not None:
        limits.append(f"You may make at most {calls} tool calls.")
    return "\n\n".join([brief.text, " ".join(limits)]) if limits else brief.text


def _read_arguments(arguments: Json) -> tuple[Json, str | None]:
    """Return the arguments as the trace keeps them, and why they are refused, if they are."""
    if arguments is None or arguments == "":
        return {}, None
    text = arguments if isinstance(arguments, str) else encode(arguments)
    if len(text) > MAX_ARGUMENT_CHARACTERS:
        refusal = f"The arguments are longer than {MAX_ARGUMENT_CHARACTERS:,} characters."
        return storable(shorten(text, _MAX_MESSAGE_CHARACTERS)), refusal
    try:
        parsed = parse_json(text)
        # Only an escape or a character outside ASCII can be half of a surrogate pair.
        return (parsed if text.isascii() and "\\u" not in text else storable(parsed)), None
    except ValueError as error:
        return storable(text), str(error)


@cache
def _schema_text(arguments: type[BaseModel]) -> str:
    return json.dumps(arguments.model_json_schema())
