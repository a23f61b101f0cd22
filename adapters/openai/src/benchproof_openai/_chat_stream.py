"""Joining the chunks of a chat completion, in each server's dialect."""

import dataclasses
import json
from collections import defaultdict

from benchproof import Json
from benchproof_chat import Completion, ProviderError, Stream
from benchproof_openai._calls import is_an_object
from benchproof_openai._chat_replies import read_reply

_TEXTS = ("content", "refusal", "reasoning_content", "reasoning")


@dataclasses.dataclass
class _Call:
    index: Json
    id: Json = None
    name: str = ""
    arguments: list[str] = dataclasses.field(default_factory=list)
    extra_content: Json = None

    def is_followed_by(self, call_id: Json, name: str, arguments: str) -> bool:
        """Tell a new call from more of this one. Gemini gives all the same index, or none."""
        if not (name and self.name):
            return False
        if call_id and self.id and call_id != self.id:
            return True
        return arguments.startswith("{") and is_an_object("".join(self.arguments))

    def fields(self) -> Json:
        function = {"name": self.name, "arguments": "".join(self.arguments) or None}
        return {"id": self.id, "function": function, "extra_content": self.extra_content}


class ChatStream(Stream):
    """Makes of the chunks the reply that the server would have sent whole."""

    def __init__(self, position: int) -> None:
        self.chunks = 0
        self.is_from_ollama = False
        self._position = position
        self._whole: Json = None
        self._reply: dict[str, Json] = {}
        self._texts: defaultdict[str, list[str]] = defaultdict(list)
        self._others: dict[str, Json] = {}
        self._calls: list[_Call] = []
        self._finish_reason: str | None = None
        self._has_final_usage = False

    @property
    def is_finished(self) -> bool:
        return self.ended or self._finish_reason is not None or self._has_final_usage

    def add_whole(self, reply: Json) -> None:
        self._whole = reply

    def add_event(self, event: Json) -> None:
        self.chunks += 1
        self.is_from_ollama |= event.get("system_fingerprint") == "fp_ollama"
        self._reply |= {name: event[name] for name in ("model", "usage") if event.get(name)}
        self._has_final_usage = (
            self.chunks > 1 and bool(event.get("usage")) and not event.get("choices")
        )
        if event.get("error"):
            raise ProviderError.from_response(200, {}, json.dumps({"error": event["error"]}))
        for choice in event.get("choices") or ():
            self._finish_reason = choice.get("finish_reason") or self._finish_reason
            self._add_delta(choice.get("delta") or choice.get("message") or {})

    def completion(self) -> Completion:
        if self._whole is not None:
            return read_reply(self._whole, self._position)
        message = {name: "".join(parts) for name, parts in self._texts.items()} | self._others
        message["tool_calls"] = [call.fields() for call in self._calls]
        choice = {"message": message, "finish_reason": self._finish_reason}
        reply = read_reply({**self._reply, "choices": [choice]}, self._position)
        return reply if self.is_finished else dataclasses.replace(reply, stop="cut_off")

    def _add_delta(self, delta: Json) -> None:
        for name in _TEXTS:
            piece = delta.get(name)
            if isinstance(piece, list):
                piece = "".join(part.get("text", "") for part in piece)
            if isinstance(piece, str):
                self._texts[name].append(piece)
        for piece in delta.get("tool_calls") or ():
            self._add_to_a_call(piece)
        for piece in delta.get("reasoning_details") or ():
            _add_detail(self._others.setdefault("reasoning_details", []), piece)
        if delta.get("extra_content"):
            self._others["extra_content"] = delta["extra_content"]

    def _add_to_a_call(self, piece: Json) -> None:
        index, call_id, function = piece.get("index"), piece.get("id"), piece.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments")
        if not isinstance(arguments, str):
            arguments = "" if arguments is None else json.dumps(arguments)
        call = self._latest_call(index, call_id)
        if call is None or call.is_followed_by(call_id, name, arguments):
            self._calls.append(call := _Call(index))
        call.id = call.id or call_id
        # Some servers repeat the name in every chunk, and some send it in pieces.
        call.name += "" if name == call.name else name
        call.arguments.append(arguments)
        call.extra_content = piece.get("extra_content") or call.extra_content

    def _latest_call(self, index: Json, call_id: Json) -> _Call | None:
        placed = [call for call in self._calls if index is None or call.index == index]
        named = [call for call in placed if call_id and call.id == call_id]
        return (named or placed)[-1] if placed else None


def _add_detail(details: list[Json], piece: dict[str, Json]) -> None:
    """Join OpenRouter's pieces of reasoning, since a signature holds only for the whole text."""
    last = details[-1] if details else {}
    continues = all(last.get(name) == piece.get(name) for name in ("type", "index"))
    if not details or not continues or "data" in piece or last.get("signature"):
        details.append(dict(piece))
        return
    for name, value in piece.items():
        if value:
            last[name] = (last.get(name) or "") + value if name in ("text", "summary") else value
