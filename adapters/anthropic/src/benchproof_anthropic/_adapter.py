"""`anthropic:MODEL`: the models of Anthropic, through the Messages API."""

import json
from collections.abc import Sequence
from typing import Literal, Self

import anthropic
import httpx2
from pydantic import Field, model_validator

from benchproof import Image, Json, Step
from benchproof_anthropic._replies import read_events, read_reply
from benchproof_chat import (
    ChatAdapter,
    ChatOptions,
    Completion,
    Conversation,
    ProviderError,
    ToolResult,
)

# Past this the SDK refuses to wait unstreamed, as networks drop connections that idle for long.
_MOST_TOKENS_UNSTREAMED = 21_333


class AnthropicOptions(ChatOptions):
    max_tokens: int = Field(default=16_384, ge=1)
    """The API has no default."""
    thinking: Literal["adaptive", "disabled"] | int | None = None
    """A number is a budget of tokens."""
    cache: bool = True

    @model_validator(mode="after")
    def _budget_fits(self) -> Self:
        if isinstance(self.thinking, int) and not 1024 <= self.thinking < self.max_tokens:
            raise ValueError(
                f"a thinking budget must be at least 1024, and below max_tokens ({self.max_tokens})"
            )
        return self


class AnthropicAdapter(ChatAdapter):
    """Plays with a model of Anthropic."""

    Options = AnthropicOptions
    variable_prefix = "ANTHROPIC"
    default_url = "https://api.anthropic.com"
    task_features = ("conversation", "images")
    saves_turns = True
    _client: anthropic.AsyncAnthropic | None = None

    def conversation(self, step: Step) -> Conversation:
        if self._client is None:
            self._client = anthropic.AsyncAnthropic(
                # Always given, or the SDK would send a stored login to whichever server is named.
                api_key=self.endpoint.key(),
                base_url=self.endpoint.url,
                default_query=self.endpoint.query,
                timeout=httpx2.Timeout(None, connect=10),
                max_retries=0,
            )
        return _Conversation(self._client, self._settings(step))

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()
            self._client = None

    def _settings(self, step: Step) -> dict[str, Json]:
        options = self.options
        tools = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in step.tools
        ]
        effort = options.reasoning_effort
        settings = {
            "model": self.argument,
            "max_tokens": options.max_tokens,
            "stream": options.max_tokens > _MOST_TOKENS_UNSTREAMED or None,
            "thinking": _thinking(options.thinking),
            "output_config": {"effort": effort} if effort else None,
            # Writing to the cache costs extra, and without tools no second turn reads it.
            "cache_control": {"type": "ephemeral"} if options.cache and tools else None,
            "temperature": options.temperature,
            "top_p": options.top_p,
            "tools": tools or None,
        } | options.extra_body
        return {name: value for name, value in settings.items() if value is not None}


def _thinking(option: str | int | None) -> Json:
    if isinstance(option, int):
        return {"type": "enabled", "budget_tokens": option}
    return {"type": option} if option else None


class _Conversation(Conversation):
    def __init__(self, client: anthropic.AsyncAnthropic, settings: dict[str, Json]) -> None:
        self._client = client
        self._messages: list[Json] = []
        self._request = {**settings, "messages": self._messages}

    async def ask(self) -> Completion:
        # Not `messages.create`: blocks must go back exactly as they came, whatever their type.
        content = json.dumps(self._request).encode()
        try:
            response = await self._client.post(
                "/v1/messages", content=content, cast_to=httpx2.Response
            )
        except anthropic.APIConnectionError as error:
            cause = error.__cause__ or error
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise ProviderError("unreachable", repr(cause)) from None
            raise ProviderError("dropped", repr(cause)) from None
        except anthropic.APIStatusError as error:
            headers, body = error.response.headers, error.response.text
            raise ProviderError.from_response(error.status_code, headers, body) from None
        return read_events(response) if "stream" in self._request else read_reply(response)

    def add_brief(self, text: str, system: str | None, images: Sequence[Image]) -> None:
        if system:
            self._request["system"] = system
        self._add("user", _content(text, images))

    def add_user(self, text: str) -> None:
        self._add("user", text)

    def add_reply(self, completion: Completion) -> None:
        self._add("assistant", completion.native)

    def add_results(self, results: Sequence[ToolResult]) -> None:
        # The API wants every result of a turn in the one message that follows it.
        self._add("user", [_result_block(result) for result in results])

    def _add(self, role: str, content: Json) -> None:
        self._messages.append({"role": role, "content": content})


def _content(text: str, images: Sequence[Image]) -> Json:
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
