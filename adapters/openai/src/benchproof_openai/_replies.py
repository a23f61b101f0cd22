"""Reading a chat completion, as OpenAI and the servers that imitate it write one."""

import json
from typing import Literal

import httpx2
from pydantic import BaseModel, NonNegativeInt

from benchproof import Json
from benchproof_chat import Completion, ProviderError, Tokens, ToolCall

_MAX_MEBIBYTES = 16
# What OpenRouter, DeepSeek and vLLM call a reply that they broke off.
_BROKEN_OFF = ("error", "insufficient_system_resource", "abort")
# What DeepSeek, vLLM, OpenRouter and Gemini need back. Some servers refuse any other field.
_RETURNED = {"reasoning_content", "reasoning", "reasoning_details", "extra_content"}


class _Function(BaseModel):
    name: str | None = None
    arguments: Json = None


class _Call(BaseModel):
    id: str | int | None = None
    function: _Function


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None
    reasoning_content: str | None = None
    reasoning: Json = None


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None


class _Details(BaseModel):
    cached_tokens: NonNegativeInt | None = None
    cache_write_tokens: NonNegativeInt | None = None
    reasoning_tokens: NonNegativeInt | None = None


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None
    total_tokens: NonNegativeInt | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None
    prompt_cache_hit_tokens: NonNegativeInt | None = None


class _Reply(BaseModel):
    model: str | None = None
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Json = None


def read_reply(response: httpx2.Response, position: int) -> Completion:
    """Read a reply that will stand at `position` in the history, or raise ValueError."""
    if len(response.content) > _MAX_MEBIBYTES << 20:
        raise ValueError(f"it is larger than {_MAX_MEBIBYTES} MiB")
    fields = json.loads(response.content)
    reply = _Reply.model_validate(fields)
    if reply.error and not reply.choices:
        # A gateway that has already sent its 200 puts the real status in the body.
        code = reply.error.get("code") if isinstance(reply.error, dict) else None
        status = code if isinstance(code, int) else response.status_code
        raise ProviderError.from_response(status, response.headers, response.text)
    choice = reply.choices[0] if reply.choices else _Choice()
    message = choice.message or _Message()
    calls = _calls(message, position)
    reasoning = message.reasoning_content or message.reasoning
    return Completion(
        text=message.refusal or _text(message),
        reasoning=reasoning if isinstance(reasoning, str) else "",
        calls=calls,
        stop="refusal" if message.refusal else _stop(choice.finish_reason, calls),
        model=reply.model,
        tokens=_tokens(reply.usage or _Usage()),
        native=_to_return(fields["choices"][0]["message"], calls) if choice.message else None,
    )


def _text(message: _Message) -> str:
    if isinstance(message.content, list):
        return "".join(part.text for part in message.content)
    return message.content or ""


def _calls(message: _Message, position: int) -> list[ToolCall]:
    calls: dict[str, ToolCall] = {}
    for index, call in enumerate(message.tool_calls or ()):
        call_id, arguments = str(call.id or ""), call.function.arguments
        if not call_id or call_id in calls:
            # Nine letters and digits, the only form that Mistral's templates take.
            call_id = f"c{position:04}{index:04}"
        if not isinstance(arguments, str):
            arguments = json.dumps({} if arguments is None else arguments)
        calls[call_id] = ToolCall(id=call_id, name=call.function.name or "", arguments=arguments)
    return list(calls.values())


def _stop(
    reason: str | None, calls: list[ToolCall]
) -> Literal["end", "max_tokens", "context_overflow", "refusal", "cut_off"]:
    if reason == "length":
        return "max_tokens"
    if reason == "model_length":
        return "context_overflow"
    if reason == "content_filter":
        return "refusal"
    if reason in _BROKEN_OFF or (reason == "tool_calls" and not calls):
        return "cut_off"
    # Some servers never give a reason, so its absence counts only beside unfinished arguments.
    if reason is None and not all(_is_an_object(call.arguments or "{}") for call in calls):
        return "cut_off"
    return "end"


def _tokens(usage: _Usage) -> Tokens | None:
    # No prompt is empty: servers that do not count write zeros.
    if not usage.prompt_tokens or usage.completion_tokens is None:
        return None
    prompt = usage.prompt_tokens_details
    completion = usage.completion_tokens_details
    cached = prompt.cached_tokens if prompt else None
    return Tokens(
        input=usage.prompt_tokens,
        # Some servers count reasoning only in the total.
        output=max(usage.completion_tokens, (usage.total_tokens or 0) - usage.prompt_tokens),
        cache_read=usage.prompt_cache_hit_tokens if cached is None else cached,
        cache_write=prompt.cache_write_tokens if prompt else None,
        reasoning=completion.reasoning_tokens if completion else None,
    )


def _to_return(message: dict[str, Json], calls: list[ToolCall]) -> Json:
    """Write a message as the next request must repeat it."""
    returned = {"role": "assistant", "content": message.get("content"), **_kept(message)}
    for call, sent in zip(calls, message.get("tool_calls") or (), strict=True):
        # Servers parse the history's arguments, and would refuse the request for a malformed one.
        arguments = call.arguments if _is_an_object(call.arguments) else "{}"
        function = {"name": call.name or "unnamed", "arguments": arguments}
        entry = {"id": call.id, "type": "function", "function": function, **_kept(sent)}
        returned.setdefault("tool_calls", []).append(entry)
    return returned


def _kept(fields: dict[str, Json]) -> dict[str, Json]:
    return {
        name: value for name, value in fields.items() if name in _RETURNED and value is not None
    }


def _is_an_object(text: str) -> bool:
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return False
    return isinstance(value, dict)
