"""A conversation over the Messages API."""

import re
from collections.abc import Sequence

import anthropic
import httpx2

from benchproof import Image, Json, Step
from benchproof_anthropic._models import most_output, thinks_by_default
from benchproof_anthropic._options import AnthropicOptions
from benchproof_anthropic._platforms import Platform
from benchproof_anthropic._replies import MessageStream
from benchproof_chat import Completion, Conversation, ProviderError, ToolResult

_CACHED = {"type": "ephemeral"}
_MODEST_MAX_TOKENS = 16_384
_ABOUT_MAX_TOKENS = re.compile("max_(completion_)?tokens|output tokens|in the completion")
_MOST_ALLOWED = re.compile(r"max_tokens: \d+ > (\d{1,9})")


class Messages(Conversation):
    def __init__(
        self, platform: Platform, model: str, options: AnthropicOptions, step: Step
    ) -> None:
        tools = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in step.tools
        ]
        effort = options.reasoning_effort
        # Writing to the cache costs extra, and without tools no second turn reads it.
        caches = options.cache and bool(tools)
        settings = {
            "model": model,
            "max_tokens": options.max_tokens or most_output(model),
            "stream": options.stream or None,
            "thinking": _thinking(options.thinking, model),
            "output_config": {"effort": effort} if effort else None,
            "cache_control": _CACHED if caches and platform.caches_by_itself else None,
            "temperature": options.temperature,
            "top_p": options.top_p,
            "tools": tools or None,
        } | options.extra_body
        self._platform = platform
        self._options = options
        self._marks_the_cache = caches and not platform.caches_by_itself
        self._settings = {name: value for name, value in settings.items() if value is not None}
        self._messages: list[Json] = []

    async def ask(self) -> Completion:
        messages = _marked(self._messages) if self._marks_the_cache else self._messages
        body = {**self._settings, "messages": messages}
        try:
            return await self._send(body)
        except ProviderError as error:
            if lesser := self._lesser_settings(body, error):
                self._settings |= lesser
                raise ProviderError("unsupported", error.message) from None
            raise

    async def _send(self, body: dict[str, Json]) -> Completion:
        try:
            return await MessageStream().read(await self._platform.post(body))
        except anthropic.APIConnectionError as error:
            cause = error.__cause__ or error
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise ProviderError("unreachable", repr(cause)) from None
            raise ProviderError("dropped", repr(cause)) from None
        except anthropic.APIStatusError as error:
            headers, text = error.response.headers, error.response.text
            raise ProviderError.from_response(error.status_code, headers, text) from None

    def _lesser_settings(self, sent: dict[str, Json], error: ProviderError) -> dict[str, Json]:
        """Take back what a server rejects, if it was our choice and not the user's."""
        if error.kind not in ("rejected", "bad_request", "no_room", "context_overflow"):
            return {}
        chosen = self._options.extra_body
        is_ours = self._options.max_tokens is None and "max_tokens" not in chosen
        if is_ours and _ABOUT_MAX_TOKENS.search(error.message):
            allowed = _MOST_ALLOWED.search(error.message)
            lower = int(allowed[1]) if allowed else _MODEST_MAX_TOKENS
            budget = sent.get("thinking", {}).get("budget_tokens", 0)
            return {"max_tokens": lower} if budget < lower < sent["max_tokens"] else {}
        is_ours = "thinking" not in chosen and "display" in sent.get("thinking", ())
        return {"thinking": {"type": "adaptive"}} if is_ours and "display" in error.message else {}

    def add_brief(self, text: str, system: str | None, images: Sequence[Image]) -> None:
        if system:
            self._settings["system"] = system
        self._add("user", _content(text, images))

    def add_user(self, text: str) -> None:
        self._add("user", _content(text, ()))

    def add_reply(self, completion: Completion) -> None:
        self._add("assistant", completion.native)

    def add_results(self, results: Sequence[ToolResult]) -> None:
        # The API wants every result of a turn in the one message that follows it.
        self._add("user", [_result_block(result) for result in results])

    def _add(self, role: str, content: Json) -> None:
        self._messages.append({"role": role, "content": content})


def _thinking(option: str | int | None, model: str) -> Json:
    if isinstance(option, int):
        return {"type": "enabled", "budget_tokens": option}
    if option == "adaptive" or (option is None and thinks_by_default(model)):
        # Newer models think the same without `display`, but keep it to themselves.
        return {"type": "adaptive", "display": "summarized"}
    return {"type": option} if option else None


def _marked(messages: list[Json]) -> list[Json]:
    """Copy a history with the mark that caches all of it."""
    content = messages[-1]["content"]
    *blocks, last = [{"type": "text", "text": content}] if isinstance(content, str) else content
    marked = [*blocks, {**last, "cache_control": _CACHED}]
    return [*messages[:-1], {**messages[-1], "content": marked}]


def _content(text: str, images: Sequence[Image]) -> Json:
    # The API refuses blank text.
    text = text if text.strip() else "(no words)"
    sources = [{"type": "base64", "media_type": i.media_type, "data": i.base64} for i in images]
    blocks = [{"type": "image", "source": source} for source in sources]
    return [{"type": "text", "text": text}, *blocks] if blocks else text


def _result_block(result: ToolResult) -> Json:
    return {
        "type": "tool_result",
        "tool_use_id": result.id,
        "content": _content(result.text, result.images),
        "is_error": result.is_error,
    }
