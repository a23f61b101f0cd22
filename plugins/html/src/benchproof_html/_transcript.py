"""A step as a reader follows it: messages and tool calls in the order in which they came."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchproof import Call, Exchange, Image, Json, RoleAnswer, StepTrace
from benchproof_html._spelling import duration

MAX_CHARACTERS = 20_000
MAX_TURNS = 2000
_MAX_FIELDS = 24
_MOST_AT_ONCE = 64
_SHORT = 48
_LONG_LINES, _LONG_CHARACTERS = 12, 600
_SPEAKERS = {"system": "System", "user": "Prompt", "assistant": "Model", "fault": "Failed request"}
_LOGS = {"stdout": "Printed", "stderr": "The end of stderr"}

Move = Call | Exchange


class Part(NamedTuple):
    name: str
    text: str
    cut: int = 0
    """How many characters are left out between `text` and `end`."""
    end: str = ""

    @property
    def short(self) -> bool:
        """Whether it can share a line with others."""
        return bool(self.name) and len(self.text) <= _SHORT and "\n" not in self.text

    @property
    def long(self) -> bool:
        """Whether it may need a scroll bar, which the keyboard must then reach."""
        return len(self.text) > _LONG_CHARACTERS or self.text.count("\n") > _LONG_LINES


class Turn(NamedTuple):
    kind: str
    title: str
    remark: str
    parts: list[Part]
    status: str = ""
    reply: tuple[Part, ...] = ()
    images: tuple[Image, ...] = ()
    reply_images: tuple[Image, ...] = ()


class Teller:
    """Turns the steps of one episode into turns. With `whole`, it cuts nothing."""

    def __init__(self, roles: Sequence[RoleAnswer] = (), *, whole: bool = False) -> None:
        self._whole = whole
        self._roles_by_words: dict[str, set[str]] = {}
        for each in roles:
            if isinstance(each.step.answer, str):
                self._roles_by_words.setdefault(each.step.answer.strip(), set()).add(each.role)

    def turns(self, step: StepTrace) -> list[Turn]:
        """Adapters log what they like, so a message of no known shape is shown as it is."""
        told = list(self._opening(step))
        unplaced = bool(step.calls) and not step.logged_before
        for event in _interleaved(step):
            if isinstance(event, Call):
                told.append(self._call(event))
            elif isinstance(event, Exchange):
                told += self._exchange(event, told[-1] if told else None)
            else:
                told.append(self._message(event, unplaced=unplaced))
        if len(told) > MAX_TURNS and not self._whole:
            notice = f"{len(told) - MAX_TURNS:,} more turns, which 'benchproof view' shows"
            told[MAX_TURNS // 2 : -MAX_TURNS // 2] = [Turn("log", "Cut", notice, [])]
        if step.answer is not None:
            told.append(Turn("answer", "Final answer", "", self.parts(step.answer)))
        return told

    def parts(self, value: Json) -> list[Part]:
        """Take a small object apart, so that code and prose inside it keep their lines."""
        if isinstance(value, dict) and len(value) <= _MAX_FIELDS:
            return [self._part(name[:80], member) for name, member in value.items()]
        return [] if value is None else [self._part("", value)]

    def _opening(self, step: StepTrace) -> Iterator[Turn]:
        """Give what the agent was told, unless the adapter has logged that itself."""
        logged = {_role(each): _words(each) for each in reversed(step.messages) if _role(each)}
        told = " ".join(str(logged.get(role, "")) for role in ("system", "user"))
        for role, text in (("system", step.system), ("user", step.prompt)):
            # Its last paragraph may state the limits, which an adapter need not pass on.
            if text and text.rsplit("\n\n", 1)[0] not in told:
                yield Turn(role, _SPEAKERS[role], "", self.parts(text))
        if step.images:
            yield Turn("user", "Images in the brief", "", [], images=step.images)

    def _call(self, call: Call) -> Turn:
        remark, reply = f"at {duration(call.seconds)}", call.reply
        turn = Turn("call", call.name, remark, self.parts(call.arguments), reply.status)
        match call.arguments, reply.data:
            case {"command": str(command), **more}, {"output": str(output), **rest} if not more:
                code = rest.pop("exit_code", None)
                return turn._replace(
                    kind="call shell",
                    parts=self.parts(command),
                    status=f"exit code {code}" if code else reply.status,
                    reply=(*self.parts(output.rstrip() or None), *self.parts(rest)),
                    reply_images=reply.images,
                )
        return turn._replace(reply=tuple(self.parts(reply.data)), reply_images=reply.images)

    def _exchange(self, exchange: Exchange, last: Turn | None) -> Iterator[Turn]:
        said = self._part("", exchange.said)
        if not (last and last.kind == "assistant" and said in last.parts):
            yield Turn("said", "Agent", "", [said])
        title = "The environment ended the conversation"
        if exchange.heard is not None:
            roles = self._roles_by_words.get(exchange.heard.strip(), set())
            title = f"Role {min(roles)}" if len(roles) == 1 else "Environment"
        yield Turn("heard", title, f"at {duration(exchange.seconds)}", self.parts(exchange.heard))

    def _message(self, message: Json, *, unplaced: bool) -> Turn:
        if (role := _role(message)) not in _SPEAKERS:
            match message:
                case {"stdout": text} | {"stderr": text} if len(message) == 1:
                    title, parts = _LOGS[min(message)], self.parts(text)
                case _:
                    title, parts = "Log", self.parts(message)
            remark = "its place among the calls was not recorded" if unplaced else ""
            return Turn("log", title, remark, parts)
        said = [("reasoning", "reasoning"), ("", "text"), ("", "content"), ("discarded", "reply")]
        parts = [self._part(name, message[key]) for name, key in said if message.get(key)]
        about = (message.get(key) for key in ("kind", "model", "stop"))
        remarks = [each[:80] for each in about if each and isinstance(each, str)]
        if isinstance(seconds := message.get("seconds"), float):
            remarks.append(duration(seconds))
        if not parts and not remarks:
            parts = self.parts(message)
        return Turn(role, _SPEAKERS[role], " \N{MIDDLE DOT} ".join(remarks), parts)

    def _part(self, name: str, value: Json) -> Part:
        if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
            text = "\n".join(json.dumps(each, ensure_ascii=False) for each in value)
        else:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if self._whole or len(text) <= MAX_CHARACTERS:
            return Part(name, text)
        # Of a program's output or a traceback, the end says the most.
        half = MAX_CHARACTERS // 2
        return Part(name, text[:half], len(text) - MAX_CHARACTERS, text[-half:])


def _interleaved(step: StepTrace) -> Iterator[Move | Json]:
    """Yield moves and messages in order, without the messages that only repeat a move."""
    waiting, places = _moves(step), deque(step.logged_before)
    recent: deque[Move] = deque(maxlen=_MOST_AT_ONCE)
    for number, message in enumerate(step.messages):
        while waiting and _comes_before(waiting[0], places, number, message):
            recent.append(waiting.popleft())
            yield recent[-1]
            if places:
                places.popleft()
        if echoed := next((move for move in recent if _repeats(message, move)), None):
            recent.remove(echoed)
        elif not step.logged_before and waiting and _repeats(message, waiting[0]):
            yield waiting.popleft()
        else:
            yield message
    yield from waiting


def _comes_before(move: Move, places: deque[int], number: int, message: Json) -> bool:
    if places:
        return places[0] <= number
    # In a run that recorded no places, only a message that repeats a move shows where it was.
    return isinstance(move, Exchange) and _role(message) == "tool"


def _moves(step: StepTrace) -> deque[Move]:
    placed: list[tuple[int, Move]] = [(each.after_calls, each) for each in step.exchanges]
    placed += enumerate(step.calls)
    # The sort is stable, so an exchange stays before the call that has its number.
    return deque(move for _, move in sorted(placed, key=lambda pair: pair[0]))


def _repeats(message: Json, move: Move) -> bool:
    if isinstance(move, Call):
        return _role(message) == "tool" and message.get("name") == move.name
    return _role(message) == "user" and move.heard is not None and _words(message) == move.heard


def _role(message: Json) -> str:
    role = message.get("role") if isinstance(message, dict) else None
    return role if isinstance(role, str) else ""


def _words(message: dict[str, Json]) -> Json:
    return message.get("text", message.get("content"))
