"""Reading a chat completion, as OpenAI and the servers that imitate it write one."""

import dataclasses

from pydantic import BaseModel

from benchproof import Json
from benchproof_chat import Completion, ToolCall
from benchproof_openai._calls import as_returned, is_an_object, tidy_calls
from benchproof_openai._usage import read_usage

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


class _Reply(BaseModel):
    model: str | None = None
    choices: list[_Choice] | None = None
    usage: Json = None


def read_reply(fields: Json, position: int) -> Completion:
    """Read a reply that will stand at `position` in the history, or raise ValueError."""
    reply = _Reply.model_validate(fields)
    choice = reply.choices[0] if reply.choices else _Choice()
    message = choice.message or _Message()
    written = [(c.id, c.function.name, c.function.arguments) for c in message.tool_calls or ()]
    calls = tidy_calls(written, position)
    reasoning = message.reasoning_content or message.reasoning
    completion = Completion(
        text=message.refusal or _text(message),
        reasoning=reasoning if isinstance(reasoning, str) else "",
        calls=calls,
        stop="refusal" if message.refusal else "end",
        model=reply.model,
        tokens=read_usage(reply.usage),
        native=_to_return(fields["choices"][0]["message"], calls) if choice.message else None,
    )
    return completion if message.refusal else _stopped(completion, choice.finish_reason)


def _text(message: _Message) -> str:
    if isinstance(message.content, list):
        return "".join(part.text for part in message.content)
    return message.content or ""


def _stopped(reply: Completion, finish_reason: str | None) -> Completion:
    # Gemini adds a detail after a colon.
    reason, calls = (finish_reason or "").partition(":")[0], reply.calls
    if reason == "length":
        return dataclasses.replace(reply, stop="max_tokens")
    if reason == "model_length":
        return dataclasses.replace(reply, stop="context_overflow")
    if reason == "content_filter":
        return dataclasses.replace(reply, stop="refusal")
    if reason in ("function_call_filter", "malformed_function_call"):
        return dataclasses.replace(reply, stop="malformed_call", native=finish_reason)
    # Some servers never give a reason, so its absence counts only beside unfinished arguments.
    unfinished = not reason and not all(is_an_object(call.arguments or "{}") for call in calls)
    if unfinished or reason in _BROKEN_OFF or (reason == "tool_calls" and not calls):
        return dataclasses.replace(reply, stop="cut_off")
    # Gateways make up empty replies, but only a model thinks before it says nothing.
    thought = reply.reasoning or (reply.tokens and reply.tokens.reasoning)
    if reason == "stop" and thought and not calls and not reply.text.strip():
        return dataclasses.replace(reply, stop="empty")
    return reply


def _to_return(message: dict[str, Json], calls: list[ToolCall]) -> Json:
    """Write a message as the next request must repeat it."""
    returned = {"role": "assistant", "content": message.get("content"), **_kept(message)}
    for call, sent in zip(calls, message.get("tool_calls") or (), strict=True):
        entry = {"id": call.id, "type": "function", "function": as_returned(call), **_kept(sent)}
        returned.setdefault("tool_calls", []).append(entry)
    return returned


def _kept(fields: dict[str, Json]) -> dict[str, Json]:
    return {
        name: value for name, value in fields.items() if name in _RETURNED and value is not None
    }
