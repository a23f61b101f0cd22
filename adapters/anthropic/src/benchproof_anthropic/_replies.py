"""Reading a message of the Messages API, whole or as a stream of events."""

import json
from collections import defaultdict
from typing import Literal

import httpx2
from pydantic import BaseModel, NonNegativeInt

from benchproof import Json
from benchproof_chat import Completion, ProviderError, Tokens, ToolCall

_MAX_MEBIBYTES = 64
_STOPS: dict[str | None, Literal["end", "max_tokens", "context_overflow", "refusal", "cut_off"]] = {
    "max_tokens": "max_tokens",
    "model_context_window_exceeded": "context_overflow",
    "refusal": "refusal",
    "schema_enforcement_failed": "cut_off",
    None: "cut_off",
}


class _Block(BaseModel):
    type: str
    text: str = ""
    thinking: str = ""
    id: str = ""
    name: str = ""
    input: Json = None


class _OutputDetails(BaseModel):
    thinking_tokens: NonNegativeInt | None = None


class _Usage(BaseModel):
    input_tokens: NonNegativeInt | None = None
    output_tokens: NonNegativeInt | None = None
    cache_read_input_tokens: NonNegativeInt | None = None
    cache_creation_input_tokens: NonNegativeInt | None = None
    output_tokens_details: _OutputDetails | None = None


class _Message(BaseModel):
    content: list[_Block]
    model: str | None = None
    stop_reason: str | None = None
    usage: _Usage | None = None


def read_reply(response: httpx2.Response) -> Completion:
    """Read an unstreamed reply, or raise ValueError."""
    fields = json.loads(_content(response))
    if isinstance(fields, dict) and fields.get("type") == "error":
        raise ProviderError.from_response(response.status_code, response.headers, response.text)
    return _completion(fields)


def read_events(response: httpx2.Response) -> Completion:
    """Read a streamed reply that has arrived whole, or raise ValueError."""
    lines = _content(response).splitlines()
    events = [json.loads(line[5:]) for line in lines if line.startswith(b"data:")]
    try:
        return _completion(_assemble(events))
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"its events do not make a message ({error!r})") from None


def _content(response: httpx2.Response) -> bytes:
    if len(response.content) > _MAX_MEBIBYTES << 20:
        raise ValueError(f"it is larger than {_MAX_MEBIBYTES} MiB")
    return response.content


def _assemble(events: list[Json]) -> Json:
    """Join events into a message. One that an error ended has usage but no stop reason."""
    message: dict[str, Json] = {}
    pieces: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
    for event in events:
        match event["type"]:
            case "error" if not message:
                raise ProviderError.from_response(200, {}, json.dumps(event))
            case "message_start":
                message = event["message"]
            case "content_block_start":
                message["content"].append(event["content_block"])
            case "content_block_delta":
                for field in event["delta"].keys() & {
                    "text",
                    "thinking",
                    "signature",
                    "partial_json",
                }:
                    pieces[event["index"], field].append(event["delta"][field])
            case "message_delta":
                message |= event["delta"]
                counts = event["usage"].items()
                message["usage"] |= {name: count for name, count in counts if count is not None}
    for (index, field), parts in pieces.items():
        block, text = message["content"][index], "".join(parts)
        if field != "partial_json":
            block[field] = text
        elif text and message.get("stop_reason") not in _STOPS:
            block["input"] = json.loads(text)
    return message


def _completion(fields: Json) -> Completion:
    message = _Message.model_validate(fields)
    blocks = message.content
    calls = [
        ToolCall(id=block.id, name=block.name, arguments=json.dumps(block.input))
        for block in blocks
        if block.type == "tool_use"
    ]
    lost_its_calls = message.stop_reason == "tool_use" and not calls
    return Completion(
        text="".join(block.text for block in blocks),
        reasoning="\n\n".join(block.thinking for block in blocks if block.thinking),
        calls=calls,
        stop="cut_off" if lost_its_calls else _STOPS.get(message.stop_reason, "end"),
        model=message.model,
        tokens=_tokens(message.usage or _Usage()),
        # The API writes blank text blocks, but refuses to read them.
        native=[
            sent
            for block, sent in zip(blocks, fields["content"], strict=True)
            if block.type != "text" or block.text.strip()
        ],
    )


def _tokens(usage: _Usage) -> Tokens | None:
    if usage.input_tokens is None or usage.output_tokens is None:
        return None
    read, written = usage.cache_read_input_tokens, usage.cache_creation_input_tokens
    details = usage.output_tokens_details
    return Tokens(
        # Its `input_tokens` are only those that had nothing to do with the cache.
        input=usage.input_tokens + (read or 0) + (written or 0),
        output=usage.output_tokens,
        cache_read=read,
        cache_write=written,
        reasoning=details.thinking_tokens if details else None,
    )
