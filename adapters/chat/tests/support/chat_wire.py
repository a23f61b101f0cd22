"""A reply as each API writes it: whole, and as the events of a stream."""

import base64
import hashlib
import json
import struct
import zlib

RETURNED_MODEL = "mock-2026-01-01-build7"
AFTER_THOUGHT = "_after_thought"
"""Ends the id of an item that may come back only with the reasoning that led to it."""
DONE = "[DONE]"


def sealed(text):
    """Stand in for a provider's signature or encryption."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _pieces(text):
    """Cut text as into tokens, though a long one more coarsely."""
    size = max(4, len(text) // 100)
    return [text[start : start + size] for start in range(0, len(text), size)]


def _calls(say, request):
    for index, (name, sent) in enumerate(say.calls):
        call_id = f"call_{request.turn}_{index}" + AFTER_THOUGHT * bool(say.reasoning)
        yield call_id, name, sent if type(sent) is str else json.dumps(sent)


def chat_completion(say, request):
    calls = [
        {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
        for call_id, name, arguments in _calls(say, request)
    ]
    if calls and request.model.startswith("gemini"):
        calls[0]["extra_content"] = {"google": {"thought_signature": sealed(calls[0]["id"])}}
    message = {"role": "assistant", "content": say.text or None, "tool_calls": calls or None}
    reasons = {"max_tokens": "length", "refusal": "content_filter", "cut_off": "error"}
    reason = reasons.get(say.stop, "tool_calls" if calls else "stop")
    choice = {"index": 0, "message": message, "finish_reason": reason}
    reply = {"id": "chat", "object": "chat.completion", "created": 0, "model": RETURNED_MODEL}
    if say.tokens:
        reply["usage"] = _usage(say, "prompt_tokens", "completion_tokens")
    return {**reply, "choices": [choice]}


def _usage(say, *names):
    usage = dict(zip(names, say.tokens, strict=True))
    return usage | {"total_tokens": sum(count for count in say.tokens if type(count) is int)}


def chat_chunks(reply, request):
    [choice] = reply.pop("choices")
    message, reason, usage = choice["message"], choice["finish_reason"], reply.pop("usage", None)
    reply["object"] = "chat.completion.chunk"

    def chunk(finish_reason=None, **delta):
        return {**reply, "choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}

    yield chunk(role="assistant")
    yield from (chunk(content=piece) for piece in _pieces(message["content"] or ""))
    for index, call in enumerate(message["tool_calls"] or ()):
        if request.model.startswith("gemini"):
            yield chunk(tool_calls=[call])
            reason = "stop"
            continue
        function = call["function"]
        yield chunk(tool_calls=[{**call, "index": index, "function": function | {"arguments": ""}}])
        for piece in _pieces(function["arguments"]):
            yield chunk(tool_calls=[{"index": index, "function": {"arguments": piece}}])
    yield chunk(reason)
    if usage and request.body.get("stream_options", {}).get("include_usage"):
        yield {**reply, "choices": [], "usage": usage}
    yield DONE


def response(say, request):
    items = []
    if say.text:
        part = {"type": "output_text", "text": say.text, "annotations": []}
        items.append({"type": "message", "role": "assistant", "content": [part]})
    for call_id, name, arguments in _calls(say, request):
        call = {"call_id": call_id, "name": name, "arguments": arguments}
        items.append({"type": "function_call", **call})
    for index, item in enumerate(items):
        item_id = f"item_{request.turn}_{index}" + AFTER_THOUGHT * bool(say.reasoning)
        item |= {"id": item_id, "status": "completed"}
    if say.reasoning:
        items.insert(0, _reasoning_item(say, request))
    reason = {"max_tokens": "max_output_tokens", "refusal": "content_filter"}.get(say.stop)
    reply = {
        "id": "resp",
        "object": "response",
        "created_at": 0,
        "model": RETURNED_MODEL,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "output": items,
        "status": "completed" if say.stop == "end" else "incomplete",
        "incomplete_details": reason and {"reason": reason},
    }
    if say.tokens:
        reply["usage"] = _usage(say, "input_tokens", "output_tokens") | {
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        }
    return reply


def _reasoning_item(say, request):
    item = {"type": "reasoning", "id": f"rs_{request.turn}", "summary": []}
    if request.body.get("reasoning", {}).get("summary"):
        item["summary"].append({"type": "summary_text", "text": say.reasoning})
    if "reasoning.encrypted_content" in request.body.get("include", ()):
        item["encrypted_content"] = sealed(item["id"])
    return item


def response_events(reply, request):
    for number, (kind, fields) in enumerate(_response_events(reply)):
        yield {"type": f"response.{kind}", "sequence_number": number, **fields}


def _response_events(reply):
    yield "created", {"response": {**reply, "status": "in_progress", "output": [], "usage": None}}
    for index, item in enumerate(reply["output"]):
        place = {"output_index": index, "item_id": item["id"]}
        blank = {"message": {"content": []}, "function_call": {"arguments": ""}}
        begun = item | blank.get(item["type"], {"summary": [], "encrypted_content": "unfinished"})
        yield "output_item.added", {"output_index": index, "item": begun}
        for piece in _pieces(item.get("arguments", "")):
            yield "function_call_arguments.delta", {**place, "delta": piece}
        for part in item.get("content", ()):
            place["content_index"] = 0
            yield "content_part.added", {**place, "part": part | {"text": ""}}
            for piece in _pieces(part["text"]):
                yield "output_text.delta", {**place, "delta": piece, "logprobs": []}
        yield "output_item.done", {"output_index": index, "item": item}
    yield reply["status"], {"response": reply}


def message(say, request):
    blocks = []
    if say.reasoning:
        is_shown = request.body.get("thinking", {}).get("display") == "summarized"
        shown = say.reasoning if is_shown else ""
        blocks.append({"type": "thinking", "thinking": shown, "signature": sealed(shown)})
    if say.text:
        blocks.append({"type": "text", "text": say.text})
    for (call_id, name, _), (_, sent) in zip(_calls(say, request), say.calls, strict=True):
        blocks.append({"type": "tool_use", "id": call_id, "name": name, "input": sent})
    reasons = {"end": "tool_use" if say.calls else "end_turn", "cut_off": None}
    reply = {"id": "msg", "type": "message", "role": "assistant", "model": RETURNED_MODEL}
    if say.tokens:
        reply["usage"] = {"input_tokens": say.tokens[0], "output_tokens": say.tokens[1]}
    return {**reply, "content": blocks, "stop_reason": reasons.get(say.stop, say.stop)}


def message_events(reply, request):
    usage = reply.get("usage")
    begun = {**reply, "content": [], "stop_reason": None}
    if usage:
        begun["usage"] = usage | {"output_tokens": 1}
    yield {"type": "message_start", "message": begun}
    yield {"type": "ping"}
    for index, block in enumerate(reply["content"]):
        blank = {name: "" for name in ("text", "thinking", "signature") if name in block}
        deltas = [(f"{name}_delta", name, block[name]) for name in blank]
        if block["type"] == "tool_use":
            sent, blank = block["input"], {"input": {}}
            text = sent if type(sent) is str else json.dumps(sent) if sent else ""
            deltas = [("input_json_delta", "partial_json", text)]
        yield {"type": "content_block_start", "index": index, "content_block": block | blank}
        for kind, name, text in deltas:
            for piece in [text] if name == "signature" else _pieces(text):
                delta = {"type": kind, name: piece}
                yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    counted = {"usage": {"output_tokens": usage["output_tokens"]}} if usage else {}
    yield {"type": "message_delta", "delta": {"stop_reason": reply["stop_reason"]}, **counted}
    yield {"type": "message_stop"}


WHOLE = {"chat": chat_completion, "responses": response, "messages": message}
EVENTS = {"chat": chat_chunks, "responses": response_events, "messages": message_events}
KEEP_ALIVES = {
    "chat": b": keep-alive\n\n",
    "responses": b'event: keepalive\ndata: {"type": "keepalive"}\n\n',
    "messages": b'event: ping\ndata: {"type": "ping"}\n\n',
}
ERROR_EVENTS = {
    "chat": {"error": {"message": "Upstream failed", "code": 502}},
    "responses": {
        "type": "response.failed",
        "response": {"error": {"code": "server_error", "message": "Failed"}},
    },
    "messages": {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}},
}


def as_server_sent(event):
    if event == DONE:
        return b"data: [DONE]\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


def as_aws_frame(event):
    """Write an event in Amazon's binary encoding."""
    named = {":message-type": "event", ":event-type": "chunk"}
    payload = {"bytes": base64.b64encode(json.dumps(event).encode()).decode()}
    if event["type"] == "error":
        named = {":message-type": "exception", ":exception-type": "modelStreamErrorException"}
        payload = {"message": event["error"]["message"]}
    headers = b"".join(
        struct.pack(f">B{len(name)}sBH", len(name), name.encode(), 7, len(value)) + value.encode()
        for name, value in named.items()
    )
    content = json.dumps(payload).encode()
    frame = struct.pack(">II", 16 + len(headers) + len(content), len(headers))
    frame += struct.pack(">I", zlib.crc32(frame)) + headers + content
    return frame + struct.pack(">I", zlib.crc32(frame))
