"""A step as a reader follows it: messages and tool calls in the order in which they came."""

import json
from collections import deque
from typing import NamedTuple

from benchproof import Call, Exchange, Image, Json, StepTrace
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
    images: tuple[Image, ...] = ()
    reply_images: tuple[Image, ...] = ()


def turns(step: StepTrace) -> list[Turn]:
    """Adapters log what they like, so a message of no known shape is shown as it is."""
    waiting = _in_order(step)
    told = [Turn("user", "Images in the brief", "", [], images=step.images)] if step.images else []
    logged = []
    for message in step.messages:
        role = message.get("role") if isinstance(message, dict) else None
        if role == "tool":
            while waiting and isinstance(waiting[0], Exchange):
                _tell(waiting.popleft(), told)
        if role in ("tool", "user") and waiting and _is_about(message, waiting[0]):
            _tell(waiting.popleft(), told)
        elif isinstance(role, str) and role in _SPEAKERS:
            told.append(_speech(role, message))
        else:
            logged.append(Turn("log", "Log", "", parts_of(message)))
    for event in waiting:
        _tell(event, told)
    told += logged
    if len(told) > MAX_TURNS:
        notice = f"{len(told) - MAX_TURNS:,} more turns are in the journal."
        told[MAX_TURNS:] = [Turn("log", "Cut", notice, [])]
    if step.answer is not None:
        told.append(Turn("answer", "Final answer", "", parts_of(step.answer)))
    return told


def _in_order(step: StepTrace) -> deque[Call | Exchange]:
    placed: list[tuple[int, Call | Exchange]] = [(e.after_calls, e) for e in step.exchanges]
    placed += enumerate(step.calls)
    # The sort is stable, so an exchange stays before the call that has its number.
    return deque(event for _, event in sorted(placed, key=lambda pair: pair[0]))


def _is_about(message: dict[str, Json], event: Call | Exchange) -> bool:
    if isinstance(event, Call):
        return bool(message["role"] == "tool" and message.get("name") == event.name)
    return event.heard is not None and message.get("text", message.get("content")) == event.heard


def _tell(event: Call | Exchange, told: list[Turn]) -> None:
    remark = f"at {duration(event.seconds)}"
    if isinstance(event, Call):
        reply, call = event.reply, Turn("call", event.name, remark, parts_of(event.arguments))
        shown = tuple(parts_of(reply.data))
        told.append(call._replace(status=reply.status, reply=shown, reply_images=reply.images))
        return
    said = _part("", event.said)
    if not (told and told[-1].kind == "assistant" and said in told[-1].parts):
        told.append(Turn("said", "Agent", "", [said]))
    title = "The environment ended the conversation" if event.heard is None else "Environment"
    told.append(Turn("heard", title, remark, parts_of(event.heard)))


def _speech(role: str, message: dict[str, Json]) -> Turn:
    said = [("reasoning", "reasoning"), ("", "text"), ("", "content"), ("discarded", "reply")]
    parts = [_part(name, message[key]) for name, key in said if message.get(key)]
    remarks = [str(message[key])[:80] for key in ("kind", "model", "stop") if message.get(key)]
    if isinstance(seconds := message.get("seconds"), float):
        remarks.append(duration(seconds))
    if not parts and not remarks:
        parts = parts_of(message)
    return Turn(role, _SPEAKERS[role], " \N{MIDDLE DOT} ".join(remarks), parts)


def parts_of(value: Json) -> list[Part]:
    """Take a small object apart, so that code and prose inside it keep their lines."""
    if isinstance(value, dict) and len(value) <= _MAX_FIELDS:
        return [_part(name[:80], member) for name, member in value.items()]
    return [] if value is None else [_part("", value)]


def _part(name: str, value: Json) -> Part:
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        text = "\n".join(json.dumps(each, ensure_ascii=False) for each in value)
    else:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return Part(name, text[:MAX_CHARACTERS], max(0, len(text) - MAX_CHARACTERS))
