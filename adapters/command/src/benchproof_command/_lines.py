"""Version 1 of the JSON Lines protocol, which docs/agents.md describes."""

import json
import re
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, TypeAdapter, ValidationError

from benchproof import AgentFailure, Json, Record, Step, Usage
from benchproof_command._child import MAX_MEBIBYTES, Child

PROTOCOL = 1
_MAX_LOGGED_BYTES = 16 << 20
_MAX_STRAY_LINES = 100
_MEANT_AS_A_MOVE = re.compile(rb"""\s*\{\s*['"]?type['"]?\s*:\s*['"](call|answer)['"]""")


class _Call(Record):
    type: Literal["call"]
    name: str
    arguments: Json = None


class _Log(Record):
    type: Literal["log"]
    message: Json


class _Usage(Record):
    type: Literal["usage"]
    input_tokens: NonNegativeInt | None = None
    output_tokens: NonNegativeInt | None = None
    cost: NonNegativeFloat | None = None
    model: str | None = None


class _Answer(Record):
    type: Literal["answer"]
    answer: Json = None


_Message = _Call | _Log | _Usage | _Answer
_MESSAGE: TypeAdapter[_Message] = TypeAdapter(Annotated[_Message, Field(discriminator="type")])


async def converse(child: Child, step: Step) -> Json:
    """Play one step, and return the final answer if there is one."""
    return await _Conversation(child, step).play()


class _Conversation:
    def __init__(self, child: Child, step: Step) -> None:
        self._child = child
        self._step = step
        self._logged_bytes = 0
        self._stray_lines = 0

    async def play(self) -> Json:
        step, brief = self._step, self._step.brief
        self._send(
            type="start",
            protocol=PROTOCOL,
            prompt=step.prompt,
            data=brief.data,
            tools=[tool.model_dump() for tool in step.tools],
            deliver_with=brief.deliver_with,
            workspace=brief.workspace and str(brief.workspace),
            seed=step.seed,
            seconds_left=step.seconds_left and int(step.seconds_left),
        )
        while message := await self._next_move():
            if isinstance(message, _Call):
                reply = await step.call(message.name, message.arguments)
                self._send(type="reply", **json.loads(step.reply_text(reply)))
            if isinstance(message, _Answer) or step.delivered:
                await self._child.wind_up(self._read_to_the_end())
                return message.answer if isinstance(message, _Answer) else None
        self._child.close_stdin()
        await self._child.require_success()
        return None

    def _send(self, **message: Json) -> None:
        self._child.write(json.dumps(message) + "\n")

    async def _read_to_the_end(self) -> None:
        """Take the logs and the usage that follow the result."""
        while await self._next_move():
            pass

    async def _next_move(self) -> _Call | _Answer | None:
        while line := await self._read_line():
            match _parse(line):
                case _Call() | _Answer() as move:
                    return move
                case _Usage() as spent:
                    models = (spent.model,) if spent.model else ()
                    amounts = spent.model_dump(exclude={"type", "model"})
                    self._step.spend(Usage(**amounts, models=models))
                case _Log(message=message):
                    self._log(message, len(line))
                case None if line.strip():
                    self._stray_lines += 1
                    if self._stray_lines <= _MAX_STRAY_LINES:
                        self._log({"stdout": line.decode(errors="replace").rstrip()}, len(line))
        return None

    async def _read_line(self) -> bytes:
        try:
            return await self._child.stdout.readline()
        except ValueError:
            message = f"The agent wrote a line longer than {MAX_MEBIBYTES} MiB."
            raise AgentFailure("protocol_error", message) from None

    def _log(self, message: Json, size: int) -> None:
        had_room = self._logged_bytes <= _MAX_LOGGED_BYTES
        self._logged_bytes += size
        if self._logged_bytes <= _MAX_LOGGED_BYTES:
            self._step.log(message)
        elif had_room:
            self._step.log(f"The log is cut here, at {_MAX_LOGGED_BYTES >> 20} MiB.")


def _parse(line: bytes) -> _Message | None:
    """Read a message, or return None for stray output.

    A wrong message ends the step at once, as its sender may be waiting for a reply.
    """
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        if _MEANT_AS_A_MOVE.match(line):
            fault = "The agent wrote a message that is not JSON on one line."
            raise AgentFailure("protocol_error", fault) from None
        return None
    if not isinstance(fields, dict):
        return None
    try:
        message = _MESSAGE.validate_python(fields)
    except ValidationError as error:
        # Without the values, of which a shortened key would escape redaction.
        problem = error.errors()[0]
        fault = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
        if not problem["loc"]:
            fault = "its type must be call, answer, log or usage"
        raise AgentFailure("protocol_error", f"The agent wrote a wrong message: {fault}.") from None
    # A tool refuses such arguments itself, and the agent can try again.
    if not isinstance(message, _Call):
        try:
            json.dumps(fields, allow_nan=False)
        except ValueError:
            fault = "The agent wrote NaN or an infinity, which JSON cannot hold."
            raise AgentFailure("protocol_error", fault) from None
    return message
