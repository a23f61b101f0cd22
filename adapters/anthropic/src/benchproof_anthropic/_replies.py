"""Reading a message of the Messages API, whole or as a stream of events."""

import json
from collections import defaultdict
from typing import Literal

from pydantic import BaseModel, NonNegativeInt, ValidationError

from benchproof import Json
from benchproof_chat import Completion, Stream, Tokens, ToolCall

_STOPS: dict[str | None, Literal["end", "max_tokens", "context_overflow", "refusal", "cut_off"]] = {
    "max_tokens": "max_tokens",
    "model_context_window_exceeded": "context_overflow",
    "refusal": "refusal",
    "schema_enforcement_failed": "cut_off",
    None: "cut_off",
}
_SENT_IN_PIECES = {"text", "thinking", "signature", "partial_json"}


class _Block(BaseModel):
    type: str
    text: str = ""
    thinking: str = ""
    id: str = ""
    name: str = ""
    input: Json = None
    partial_json: str = ""


class _OutputDetails(BaseModel):
    thinking_tokens: NonNegativeInt | None = None


class _Usage(BaseModel):
    input_tokens: NonNegativeInt
    output_tokens: NonNegativeInt
    cache_read_input_tokens: NonNegativeInt | None = None
    cache_creation_input_tokens: NonNegativeInt | None = None
    output_tokens_details: _OutputDetails | None = None


class _Message(BaseModel):
    content: list[_Block]
    model: str | None = None
    stop_reason: str | None = None
    usage: Json = None


class MessageStream(Stream):
    """A stream that breaks off leaves a message with usage, but with no reason for its stop."""

    def __init__(self) -> None:
        self._message: Json = None
        self._blocks: dict[int, Json] = {}
        self._pieces: defaultdict[tuple[int, str], list[str]] = defaultdict(list)

    def add_whole(self, reply: Json) -> None:
        self._message = reply

    def add_event(self, event: Json) -> None:
        match event["type"]:
            case "message_start":
                self._message = event["message"]
            case "content_block_start":
                self._blocks[event["index"]] = event["content_block"]
            case "content_block_delta":
                for field in event["delta"].keys() & _SENT_IN_PIECES:
                    self._pieces[event["index"], field].append(event["delta"][field])
            case "message_delta":
                usage = _counts(self._message.get("usage")) | _counts(event.get("usage"))
                self._message |= {**event["delta"], "usage": usage}
            case "message_stop":
                self.ended = True

    def completion(self) -> Completion:
        blocks = {index: dict(block) for index, block in self._blocks.items()}
        for (index, field), parts in self._pieces.items():
            blocks[index][field] = blocks[index].get(field, "") + "".join(parts)
        content = [*(self._message.get("content") or ()), *blocks.values()]
        return _completion({**self._message, "content": content})


def _counts(usage: Json) -> dict[str, Json]:
    counts = usage.items() if isinstance(usage, dict) else ()
    return {name: count for name, count in counts if count is not None}


def _completion(fields: Json) -> Completion:
    message = _Message.model_validate(fields)
    blocks = message.content
    calls = [
        ToolCall(id=block.id, name=block.name, arguments=_arguments(block))
        for block in blocks
        if block.type == "tool_use"
    ]
    text = "".join(block.text for block in blocks)
    lost_its_calls = message.stop_reason == "tool_use" and not calls
    is_empty = message.stop_reason == "end_turn" and not calls and not text.strip()
    stop = "cut_off" if lost_its_calls else _STOPS.get(message.stop_reason, "end")
    return Completion(
        text=text,
        reasoning="\n\n".join(block.thinking for block in blocks if block.thinking),
        calls=calls,
        stop="empty" if is_empty else stop,
        model=message.model,
        tokens=_tokens(message.usage),
        # The API writes blank text blocks, but refuses to read them.
        native=[
            _to_return(block, sent)
            for block, sent in zip(blocks, fields["content"], strict=True)
            if block.type != "text" or block.text.strip()
        ],
    )


def _arguments(block: _Block) -> str:
    return block.partial_json or json.dumps(block.input)


def _to_return(block: _Block, sent: dict[str, Json]) -> Json:
    if block.type != "tool_use" and "partial_json" not in sent:
        return sent
    try:
        arguments = json.loads(_arguments(block))
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError):
        arguments = None
    # The API would refuse the request for the model's malformed arguments.
    returned = {**sent, "input": arguments if isinstance(arguments, dict) else {}}
    returned.pop("partial_json", None)
    return returned


def _tokens(fields: Json) -> Tokens | None:
    try:
        usage = _Usage.model_validate(fields)
    except ValidationError:
        # A count that is missing or odd is no reason to discard a reply.
        return None
    read, written = usage.cache_read_input_tokens, usage.cache_creation_input_tokens
    # Its `input_tokens` are only those that had nothing to do with the cache.
    prompt = usage.input_tokens + (read or 0) + (written or 0)
    # No prompt is empty: servers that do not count write zeros.
    if not prompt:
        return None
    details = usage.output_tokens_details
    return Tokens(
        input=prompt,
        output=usage.output_tokens,
        cache_read=read,
        cache_write=written,
        reasoning=details.thinking_tokens if details else None,
    )
