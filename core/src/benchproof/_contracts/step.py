"""The one door between an adapter and an environment."""

import asyncio
import inspect
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from pydantic import BaseModel

from benchproof._base.containment import contained
from benchproof._base.errors import AgentFailure, BenchproofError, EpisodeError, InfrastructureError
from benchproof._base.json import MEBIBYTE, Json, encode, explain, parse_json, shorten, storable
from benchproof._base.record import Record
from benchproof._contracts.family import Environment
from benchproof._contracts.records import Brief, Call, Reply, Usage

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
    """

    def __init__(self, environment: Environment, brief: Brief, place: Place, index: int) -> None:
        self.brief = brief
        self.task_id, self.repeat, self.seed, self.run_seed = place
        self.index = index
        self.off_limits = environment.off_limits
        self.delivered = False
        self._environment = environment
        self._loop = asyncio.get_running_loop()
        self._one_call_at_a_time = asyncio.Lock()
        self._started = time.monotonic()
        self._timeout = asyncio.timeout(brief.limits.seconds)
        self._seconds_at_pause: float | None = None
        self._ended_by: EpisodeError | BenchproofError | None = None
        self._calls: list[Call] = []
        self._messages: list[Json] = []
        self._usage: Usage | None = None
        self._timings: dict[str, float] = {}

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
        deadline = self._timeout.when()
        if deadline is None:
            return self._seconds_at_pause
        return max(0.0, deadline - self._loop.time())

    @property
    def prompt(self) -> str:
        """The brief's text with its limits: what to show a model."""
        return prompt_of(self.brief, has_tools=bool(self._environment.tools))

    def reply_text(self, reply: Reply) -> str:
        """Write a reply for a model, as JSON with the time that is left."""
        shown = {"status": reply.status, "data": reply.data}
        if (seconds := self.seconds_left) is not None:
            shown["seconds_left"] = int(seconds)
        return json.dumps(shown, ensure_ascii=False)

    async def call(self, name: str, arguments: Json = None) -> Reply:
        """Call a tool with a mapping, or with the JSON text that a model wrote.

        Bad arguments and unknown tools get a reply that the agent can act on. Past a limit this
        raises AgentFailure, which ends the step even if the adapter catches it.
        """
        async with self._one_call_at_a_time:
            if self.seconds_left == 0:
                self._ended_by = self._ended_by or self._out_of_time()
            if len(self._calls) == self.brief.limits.calls:
                message = f"The limit of {len(self._calls)} tool calls was reached."
                self._ended_by = self._ended_by or AgentFailure("call_limit", message)
            if self._ended_by:
                raise self._ended_by
            name = storable(name)
            recorded, refusal = _read_arguments(arguments)
            try:
                with contained():
                    reply = await self._answer(name, recorded, refusal)
                kept = Reply(status=reply.status, data=storable(reply.data))
            except BenchproofError as error:
                self._ended_by = error
                raise
            except Exception as error:
                message = f"The tool {name!r} failed: {type(error).__name__}: {error}"
                self._ended_by = InfrastructureError("tool_error", message)
                raise self._ended_by from error
            if name == self.brief.deliver_with and kept.status == "ok":
                self.delivered = True
            elapsed = round(time.monotonic() - self._started, 6)
            self._calls.append(Call(name=name, arguments=recorded, reply=kept, seconds=elapsed))
            return Reply(status=kept.status, data=storable(kept.data))

    def call_sync(self, name: str, arguments: Json = None) -> Reply:
        """Do what `call` does, from a `play` that is not async."""
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            # A thread that outlives its step may outlive the event loop too.
            if self._ended_by:
                raise self._ended_by from None
            return asyncio.run_coroutine_threadsafe(self.call(name, arguments), self._loop).result()
        raise TypeError("an async play() must use 'await step.call(...)', not call_sync")

    def log(self, message: Json) -> None:
        """Add a message to the transcript."""
        self._messages.append(storable(message))

    def spend(self, usage: Usage) -> None:
        """Add what one request to a model consumed."""
        self._usage = usage + self._usage

    @contextmanager
    def timed(self, name: str, *, pause: bool = False) -> Iterator[None]:
        """Add the duration of a block to the named timing.

        With `pause`, in async code only, the block does not count against the agent's time.
        """
        started = time.monotonic()
        pausing = pause and self._timeout.when() is not None and not self._timeout.expired()
        if pausing:
            self._seconds_at_pause = self.seconds_left
            self._timeout.reschedule(None)
        try:
            yield
        finally:
            self._timings[name] = self._timings.get(name, 0) + time.monotonic() - started
            if pausing and self._seconds_at_pause is not None:
                self._timeout.reschedule(self._loop.time() + self._seconds_at_pause)

    def charge(self, seconds: float) -> None:
        """Count time against the agent after all, such as part of a pause. In async code only.

        Raises AgentFailure if none is left.
        """
        deadline = self._timeout.when()
        if deadline is None or self._timeout.expired():
            return
        if deadline - seconds <= self._loop.time():
            self._ended_by = self._ended_by or self._out_of_time()
            raise self._ended_by
        self._timeout.reschedule(deadline - seconds)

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
                return await reply if inspect.isawaitable(reply) else reply
        return Reply(status="error", data=f"Refused, and nothing was done. {refusal}")

    def _out_of_time(self) -> AgentFailure:
        message = f"The limit of {self.brief.limits.seconds:g} seconds was reached."
        return AgentFailure("time_limit", message)

    def _nothing_delivered(self) -> AgentFailure:
        wanted = f"accepted {self.brief.deliver_with!r}" if self.brief.deliver_with else "answer"
        message = f"The agent finished with no {wanted}."
        # A script cannot read replies, so its author learns of a mistake only here.
        if refused := [call for call in self._calls if call.reply.status != "ok"]:
            message += f" The last refusal: {refused[-1].reply.data}"
        return AgentFailure("nothing_delivered", message)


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
