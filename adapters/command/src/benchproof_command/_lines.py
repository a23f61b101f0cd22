"""Version 1 of the JSON Lines protocol, which docs/agent-protocols.md describes."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, TypeAdapter, ValidationError

from benchproof import AgentFailure, Image, Json, Record, Reply, Step, Usage
from benchproof_command._child import Child
from benchproof_command._excerpts import without_cut_secrets, without_escaped_secrets
from benchproof_command._transcript import Transcript

PROTOCOL = 1
_QUOTED_AT_EACH_END = 1000
_MEANT_AS_A_MOVE = re.compile(rb"""\s*\{\s*['"]?type['"]?\s*:\s*['"](call|answer|say)['"]""")


class _Call(Record):
    type: Literal["call"]
    name: str
    arguments: Json = None


class _Say(Record):
    type: Literal["say"]
    text: str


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


_Message = _Call | _Say | _Log | _Usage | _Answer
_MESSAGE: TypeAdapter[_Message] = TypeAdapter(Annotated[_Message, Field(discriminator="type")])


async def play_in_lines(child: Child, step: Step, features: Collection[str]) -> Json:
    """Play one step, and return the final answer if there is one."""
    return await _Session(child, step, features).play()


class _Session:
    def __init__(self, child: Child, step: Step, features: Collection[str]) -> None:
        self._child = child
        self._step = step
        self._features = features
        self._transcript = Transcript(step)

    async def play(self) -> Json:
        step = self._step
        self._send(**self._start())
        while move := await self._next_move():
            match move:
                case _Answer(answer=answer):
                    return await self._finish(answer)
                case _Call():
                    reply = await step.call(move.name, move.arguments)
                    shown = json.loads(step.reply_text(reply))
                    self._send(type="reply", **shown, **self._images(reply.images))
                    if step.delivered:
                        return await self._finish(None)
                case _Say(text=text):
                    heard = await step.say(text)
                    shown = json.loads(step.reply_text(Reply(data=heard)))
                    del shown["status"]
                    self._send(type="heard", text=shown.pop("data"), **shown)
                    if heard is None:
                        return await self._finish(text)
        self._child.close_stdin()
        await self._child.require_success()
        return None

    def _start(self) -> dict[str, Json]:
        step, brief = self._step, self._step.brief
        start = {
            "type": "start",
            "protocol": PROTOCOL,
            "prompt": step.prompt,
            "data": brief.data,
            "tools": [tool.model_dump() for tool in step.tools],
            "deliver_with": brief.deliver_with,
            "workspace": brief.workspace and str(brief.workspace),
            "seed": step.seed,
            "seconds_left": step.seconds_left and int(step.seconds_left),
        }
        if "system" in self._features:
            start |= {"system": brief.system, "prompt": step.user_prompt}
        if "conversation" in self._features:
            start["conversation"] = step.converses
        return start | self._images(brief.images)

    def _images(self, images: Sequence[Image]) -> dict[str, Json]:
        if "images" not in self._features:
            return {}
        return {"images": [{"media_type": it.media_type, "base64": it.base64} for it in images]}

    async def _finish(self, answer: Json) -> Json:
        await self._child.wind_up(self._read_to_the_end())
        return answer

    def _send(self, **message: Json) -> None:
        self._child.write(json.dumps(message) + "\n")

    async def _read_to_the_end(self) -> None:
        """Take the logs and the usage that follow the result."""
        while await self._next_move():
            pass

    async def _next_move(self) -> _Call | _Say | _Answer | None:
        while line := await self._child.read_line():
            match _parse(line):
                case _Say() if "conversation" not in self._features:
                    fault = "The agent wrote 'say', which needs -o features=conversation."
                    raise _protocol_error(fault, line)
                case _Call() | _Say() | _Answer() as move:
                    return move
                case _Usage() as spent:
                    models = (spent.model,) if spent.model else ()
                    amounts = spent.model_dump(exclude={"type", "model"})
                    self._step.spend(Usage(**amounts, models=models))
                case _Log(message=message):
                    self._transcript.add(message, len(line))
                case None:
                    self._transcript.add_stray(line)
        return None


def _parse(line: bytes) -> _Message | None:
    """Read a message, or return None for stray output.

    A wrong message ends the step at once, as its sender may be waiting for a reply.
    """
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        if _MEANT_AS_A_MOVE.match(line):
            fault = "The agent wrote a message that is not JSON on one line."
            raise _protocol_error(fault, line) from None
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
            fault = "its type must be call, say, answer, log or usage"
        raise _protocol_error(f"The agent wrote a wrong message: {fault}.", line) from None
    # A tool refuses such arguments itself, and the agent can try again.
    if not isinstance(message, _Call):
        try:
            json.dumps(fields, allow_nan=False)
        except ValueError:
            fault = "The agent wrote NaN or an infinity, which JSON cannot hold."
            raise _protocol_error(fault, line) from None
    return message


def _protocol_error(fault: str, line: bytes) -> AgentFailure:
    text = without_cut_secrets(without_escaped_secrets(line.decode(errors="replace").strip()))
    if (left_out := len(text) - 2 * _QUOTED_AT_EACH_END) > 0:
        first, last = text[:_QUOTED_AT_EACH_END], text[-_QUOTED_AT_EACH_END:]
        text = f"{first} [{left_out:,} characters left out] {last}"
    return AgentFailure("protocol_error", f"{fault} The line:\n{text}")
