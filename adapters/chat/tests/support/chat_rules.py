"""What the real servers refuse: whatever their SDKs' types forbid, and what their docs add.

Each function yields the reasons to refuse a request. A model's name decides which rules hold.
"""

import itertools
import json
import re

from chat_wire import AFTER_THOUGHT, sealed
from sdk_types import mismatch

_TOOL_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
_MOST_OUTPUT = {"claude-haiku-4-5": 64_000, "claude-opus-4-1": 32_000, "claude-3-haiku": 4096}


def refusal(request, tolerated):
    """Return the first reason, or None. `tolerated` names fields of a compatible server's own."""
    rules = {"chat": _chat, "responses": _responses, "messages": _messages}[request.api]
    return next(filter(None, rules(request, tolerated)), None)


def _bad_names(named, place):
    for name in (each["name"] for each in named):
        if not _TOOL_NAME.fullmatch(name):
            yield f"Invalid '{place}.name': {name!r} does not match the pattern"


def _chat(request, tolerated):
    from openai.types.chat.completion_create_params import CompletionCreateParams

    body, model = request.body, request.model
    is_gemini = model.startswith("gemini")
    yield mismatch(body, CompletionCreateParams, "", {*tolerated, *["extra_content"] * is_gemini})
    if "stream_options" in body and not body.get("stream"):
        yield "The 'stream_options' parameter is only allowed when 'stream' is enabled."
    if body.get("tools") == []:
        yield "Invalid 'tools': empty array."
    yield from _bad_names([tool["function"] for tool in body.get("tools", ())], "tools[0]")
    if model.startswith("gpt-6") and "max_tokens" in body:
        yield "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    if model.startswith("gpt-6") and "tools" in body:
        yield (
            f"Function tools with reasoning_effort are not supported for {model} in "
            "/v1/chat/completions. To use function tools, use /v1/responses."
        )
    unanswered = set()
    for index, message in enumerate([*body["messages"], {"role": "user"}]):
        place, calls = f"messages[{index}]", message.get("tool_calls", ())
        if message["role"] == "tool":
            if message["tool_call_id"] not in unanswered:
                yield f"{place}: role 'tool' must be a response to a message with 'tool_calls'."
            unanswered.discard(message["tool_call_id"])
            continue
        if unanswered:
            yield f"{place}: 'tool_calls' must be followed by a tool message for each id."
        if message["role"] == "assistant" and message.get("content") is None and not calls:
            yield f"{place}.content: expected a string, got null."
        yield from _bad_names([call["function"] for call in calls], place)
        yield from _bad_arguments([call["function"] for call in calls], place)
        signature = {"google": {"thought_signature": sealed(calls[0]["id"])}} if calls else None
        if is_gemini and calls and calls[0].get("extra_content") != signature:
            yield "Function call is missing a thought_signature in functionCall parts."
        unanswered = {call["id"] for call in calls}


def _bad_arguments(calls, place):
    for call in calls:
        try:
            json.loads(call["arguments"])
        except ValueError:
            yield f"{place}: the arguments are not JSON."


def _responses(request, tolerated):
    from openai.types.responses.response_create_params import ResponseCreateParams

    body = request.body
    yield mismatch(body, ResponseCreateParams, "", tolerated)
    yield from _bad_names(body.get("tools", ()), "tools[0]")
    if body.get("max_output_tokens", 16) < 16:
        yield "Invalid 'max_output_tokens': integer below minimum value."
    if request.model.startswith("gpt-4") and "include" in body:
        yield "Encrypted content is not supported with this model."
    if request.model.startswith("gpt-4") and "reasoning" in body:
        yield "Unsupported parameter: 'reasoning.summary' is not supported with this model."
    items = body["input"]
    calls = [item for item in items if item.get("type") == "function_call"]
    outputs = [item for item in items if item.get("type") == "function_call_output"]
    yield from _bad_names(calls, "input[0]")
    yield from _bad_arguments(calls, "input[0]")
    if sorted(call["call_id"] for call in calls) != sorted(each["call_id"] for each in outputs):
        yield "No tool output found for a function call."
    for before, item in itertools.pairwise([{}, *items, {}]):
        has_thought = before.get("type") == "reasoning"
        if has_thought != item.get("id", "").endswith(f"_0{AFTER_THOUGHT}"):
            yield "An item of type 'reasoning' and its required following item were parted."
        is_stored = body.get("store", True)
        if (
            has_thought
            and not is_stored
            and before.get("encrypted_content") != sealed(before["id"])
        ):
            yield f"Item with id {before['id']!r} not found, as `store` is set to false."


def _messages(request, tolerated):
    from anthropic.types.message_create_params import MessageCreateParams

    body, model = {**request.body, "model": request.model}, request.model
    # The SDK has dropped the sampling fields, which only the older models take.
    older = () if re.search("claude-[a-z]+-5", model) else ("temperature", "top_p", "top_k")
    if request.cloud in ("bedrock", "vertex"):
        yield None if body.pop("anthropic_version", None) else "anthropic_version: Field required"
    elif "anthropic-version" not in request.headers:
        yield "anthropic-version: header is required"
    if request.cloud and "cache_control" in body:
        yield "cache_control: Extra inputs are not permitted"
    yield mismatch(body, MessageCreateParams, "", {*tolerated, *older})
    yield from _bad_names(body.get("tools", ()), "tools.0")
    most = next((most for name, most in _MOST_OUTPUT.items() if name in model), 128_000)
    if body["max_tokens"] > most:
        yield (
            f"max_tokens: {body['max_tokens']} > {most}, "
            f"which is the maximum allowed number of output tokens for {model}"
        )
    thinking = body.get("thinking", {})
    if "budget_tokens" in thinking and not 1024 <= thinking["budget_tokens"] < body["max_tokens"]:
        yield "`max_tokens` must be greater than `thinking.budget_tokens`."
    if thinking.get("type") == "adaptive" and any(name in model for name in _MOST_OUTPUT):
        yield "adaptive thinking is not supported on this model"
    if json.dumps(body).count('"cache_control"') > 4:
        yield "A maximum of 4 blocks with cache_control may be provided."
    if body["messages"][-1]["role"] != "user":
        yield "The conversation must end with a user message."
    yield from _bad_history(body["messages"])


def _bad_history(messages):
    unanswered = []
    for index, message in enumerate(messages):
        place, content = f"messages.{index}", message["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        if not blocks:
            yield f"{place}: all messages must have non-empty content"
        if any(block["type"] == "text" and not block["text"].strip() for block in blocks):
            yield f"{place}: text content blocks must contain non-whitespace text"
        if [block["tool_use_id"] for block in blocks if "tool_use_id" in block] != unanswered:
            yield f"{place}: `tool_use` ids must have `tool_result` blocks immediately after"
        unanswered = [block["id"] for block in blocks if block["type"] == "tool_use"]
        thoughts = [block for block in blocks if block["type"] == "thinking"]
        if any(block["signature"] != sealed(block["thinking"]) for block in thoughts):
            yield f"{place}: Invalid `signature` in `thinking` block"
        if not thoughts and any(call_id.endswith(AFTER_THOUGHT) for call_id in unanswered):
            yield f"{place}: Expected `thinking` or `redacted_thinking`, but found `tool_use`"
