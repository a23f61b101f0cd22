"""Reading a response of the Responses API, whole or as a stream of events."""

import dataclasses
import json

from pydantic import BaseModel

from benchproof import Json
from benchproof_chat import Completion, ProviderError, Stream, ToolCall
from benchproof_openai._calls import as_returned, tidy_calls
from benchproof_openai._usage import read_usage

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


class _Part(BaseModel):
    text: str = ""
    refusal: str = ""


class _Item(BaseModel):
    type: str
    content: list[_Part] | None = None
    summary: list[_Part] | None = None
    encrypted_content: str | None = None
    call_id: str | None = None
    name: str | None = None
    arguments: Json = None

    @property
    def text(self) -> str:
        return "".join(part.text or part.refusal for part in self.content or ())


class _Details(BaseModel):
    reason: str | None = None


class _Response(BaseModel):
    output: list[_Item]
    model: str | None = None
    status: str | None = None
    incomplete_details: _Details | None = None
    usage: Json = None


class ResponsesStream(Stream):
    """Only finished items are read. The deltas between them are signs of life."""

    def __init__(self, position: int) -> None:
        self._position = position
        self._response: Json = {"status": "in_progress"}
        self._items: list[Json] = []

    def add_whole(self, reply: Json) -> None:
        self._response = reply

    def add_event(self, event: Json) -> None:
        if event["type"] == "response.output_item.done":
            self._items.append(event["item"])
        elif event["type"] in _LAST_EVENTS:
            self._response = {"status": event["type"].partition(".")[2], **event["response"]}
            self.ended = True
            if error := self._response.get("error"):
                raise ProviderError.from_response(200, {}, json.dumps({"error": error}))

    def completion(self) -> Completion:
        # Some servers leave the items out of the last event, and some send them only there.
        sent = max(self._items, self._response.get("output") or [], key=len)
        response = _Response.model_validate({**self._response, "output": sent})
        items = response.output
        written = [(i.call_id, i.name, i.arguments) for i in items if i.type == "function_call"]
        calls = tidy_calls(written, self._position)
        thoughts = [
            item.content or item.summary or () for item in items if item.type == "reasoning"
        ]
        reply = Completion(
            text="\n\n".join(item.text for item in items if item.type == "message"),
            reasoning="\n\n".join(part.text for parts in thoughts for part in parts),
            calls=calls,
            model=response.model,
            tokens=read_usage(response.usage),
            native=_to_return(items, sent, calls),
        )
        return _stopped(reply, response)


def _stopped(reply: Completion, response: _Response) -> Completion:
    reason = response.incomplete_details.reason if response.incomplete_details else None
    refuses = any(part.refusal for item in response.output for part in item.content or ())
    if refuses or reason == "content_filter":
        return dataclasses.replace(reply, stop="refusal")
    if reason == "max_output_tokens":
        return dataclasses.replace(reply, stop="max_tokens")
    if response.status not in ("completed", None):
        return dataclasses.replace(reply, stop="cut_off")
    if response.output and not reply.calls and not reply.text.strip():
        return dataclasses.replace(reply, stop="empty")
    return reply


def _to_return(items: list[_Item], sent: list[Json], calls: list[ToolCall]) -> list[Json]:
    """Write the items as the next request must repeat them."""
    # Reasoning that is only an id would be looked up at the provider, which has stored nothing.
    # It has to stay behind, and then so do the ids that tie the other items to it.
    thoughts = [item for item in items if item.type == "reasoning"]
    is_whole = all(item.encrypted_content or item.content for item in thoughts)
    returned, unanswered = [], iter(calls)
    for item, fields in zip(items, sent, strict=True):
        kept = {name: value for name, value in fields.items() if value is not None}
        if item.type == "function_call":
            call = next(unanswered)
            kept |= {"call_id": call.id, **as_returned(call)}
        if is_whole:
            returned.append(kept)
        elif item.type == "message":
            phase = {"phase": kept["phase"]} if "phase" in kept else {}
            returned.append({"role": "assistant", "content": item.text, **phase})
        elif item.type != "reasoning":
            returned.append({name: value for name, value in kept.items() if name != "id"})
    # The API refuses reasoning that leads to nothing.
    while returned and returned[-1].get("type") == "reasoning":
        returned.pop()
    return returned
