"""A step as a reader follows it: messages and tool calls in the order in which they came."""

import json
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from benchproof import Call, Json, StepTrace
from benchproof_html._spelling import duration

MAX_CHARACTERS = 20_000
MAX_TURNS = 2000
_MAX_FIELDS = 24
_SHORT = 48
_SPEAKERS = {"system": "System", "user": "Prompt", "assistant": "Model", "fault": "Failed request"}


class Part(NamedTuple):
    name: str
    text: str
    cut: int
    """How many characters are left out."""

    @property
    def short(self) -> bool:
        """Whether it can share a line with others."""
        return bool(self.name) and len(self.text) <= _SHORT and "\n" not in self.text


class Turn(NamedTuple):
    kind: str
    title: str
    remark: str
    parts: list[Part]
    status: str = ""
    reply: tuple[Part, ...] = ()


def turns(step: StepTrace) -> list[Turn]:
    """Adapters log what they like, so a message of no known shape is shown as it is."""
    waiting = deque(step.calls)
    told, logged = [], []
    for message in step.messages:
        role = message.get("role") if isinstance(message, dict) else None
        if role == "tool" and waiting and message.get("name") == waiting[0].name:
            told.append(_call(waiting.popleft()))
        elif isinstance(role, str) and role in _SPEAKERS:
            told.append(_speech(role, message))
        else:
            logged.append(Turn("log", "Log", "", list(_parts(message))))
    told += [*map(_call, waiting), *logged]
    if len(told) > MAX_TURNS:
        notice = f"{len(told) - MAX_TURNS:,} more turns are in the journal."
        told[MAX_TURNS:] = [Turn("log", "Cut", notice, [])]
    if step.answer is not None:
        told.append(Turn("answer", "Final answer", "", list(_parts(step.answer))))
    return told


def _call(call: Call) -> Turn:
    arguments, reply = list(_parts(call.arguments)), tuple(_parts(call.reply.data))
    remark = f"at {duration(call.seconds)}"
    return Turn("call", call.name, remark, arguments, call.reply.status, reply)


def _speech(role: str, message: dict[str, Json]) -> Turn:
    said = [("reasoning", "reasoning"), ("", "text"), ("", "content"), ("discarded", "reply")]
    parts = [_part(name, message[key]) for name, key in said if message.get(key)]
    remarks = [str(message[key])[:80] for key in ("kind", "model", "stop") if message.get(key)]
    if isinstance(seconds := message.get("seconds"), float):
        remarks.append(duration(seconds))
    if not parts and not remarks:
        parts = list(_parts(message))
    return Turn(role, _SPEAKERS[role], " \N{MIDDLE DOT} ".join(remarks), parts)


def _parts(value: Json) -> Iterator[Part]:
    """Take a small object apart, so that code and prose inside it keep their lines."""
    if isinstance(value, dict) and len(value) <= _MAX_FIELDS:
        yield from (_part(name[:80], member) for name, member in value.items())
    elif value is not None:
        yield _part("", value)


def _part(name: str, value: Json) -> Part:
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        text = "\n".join(json.dumps(each, ensure_ascii=False) for each in value)
    else:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return Part(name, text[:MAX_CHARACTERS], max(0, len(text) - MAX_CHARACTERS))
