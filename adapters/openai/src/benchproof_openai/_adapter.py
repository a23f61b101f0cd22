"""`openai:MODEL`: any model behind a Chat Completions server."""

import json
from collections.abc import Sequence

import httpx2
import openai

from benchproof import Image, Json, Step
from benchproof_chat import (
    ChatAdapter,
    ChatOptions,
    Completion,
    Conversation,
    ProviderError,
    ToolResult,
)
from benchproof_openai._replies import read_reply

# Their reasoning models refuse `max_tokens`, which is the only name that some other servers know.
_HOSTS_WITH_THE_NEW_NAME = (".openai.com", ".azure.com")


class OpenAIOptions(ChatOptions):
    send_seed: bool = False
    """Send each episode's own seed, so that repeats still differ."""


class OpenAIAdapter(ChatAdapter):
    """Plays with a model of OpenAI, or of the compatible server in OPENAI_BASE_URL."""

    Options = OpenAIOptions
    variable_prefix = "OPENAI"
    default_url = "https://api.openai.com/v1"
    task_features = ("conversation", "images")
    saves_turns = True
    _client: openai.AsyncOpenAI | None = None

    def conversation(self, step: Step) -> Conversation:
        if self._client is None:
            self._client = openai.AsyncOpenAI(
                api_key=self.endpoint.key(),
                base_url=self.endpoint.url,
                default_query=self.endpoint.query,
                max_retries=0,
                timeout=httpx2.Timeout(None, connect=10),
            )
        return _Conversation(self._client, self._settings(step))

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            await client.close()

    def _settings(self, step: Step) -> dict[str, Json]:
        options = self.options
        renamed = self.endpoint.host.endswith(_HOSTS_WITH_THE_NEW_NAME)
        tools = [{"type": "function", "function": dict(tool)} for tool in step.tools]
        settings = {
            "model": self.argument,
            "tools": tools or None,
            "temperature": options.temperature,
            "top_p": options.top_p,
            "max_completion_tokens" if renamed else "max_tokens": options.max_tokens,
            "reasoning_effort": options.reasoning_effort,
            "seed": step.seed if options.send_seed else None,
            **options.extra_body,
        }
        return {name: value for name, value in settings.items() if value is not None}


class _Conversation(Conversation):
    def __init__(self, client: openai.AsyncOpenAI, settings: dict[str, Json]) -> None:
        self._client = client
        self._settings = settings
        self._messages: list[Json] = []

    async def ask(self) -> Completion:
        # `chat.completions.create` would walk the whole history against its types on every turn,
        # and its models cannot tell a field that a server left out from a broken reply.
        content = json.dumps({**self._settings, "messages": self._messages}).encode()
        try:
            response = await self._client.post(
                "/chat/completions",
                content=content,
                cast_to=httpx2.Response,
                options={"security": {"bearer_auth": True}},
            )
        except openai.APIStatusError as error:
            failed = error.response
            raise ProviderError.from_response(
                failed.status_code, failed.headers, failed.text
            ) from None
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            unreachable = isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout)
            raise ProviderError("unreachable" if unreachable else "dropped", repr(cause)) from None
        return read_reply(response, position=len(self._messages))

    def add_brief(self, text: str, system: str | None, images: Sequence[Image]) -> None:
        if system:
            self._messages.append({"role": "system", "content": system})
        self._messages.append({"role": "user", "content": _content(text, images)})

    def add_user(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def add_reply(self, completion: Completion) -> None:
        self._messages.append(completion.native)

    def add_results(self, results: Sequence[ToolResult]) -> None:
        for result in results:
            self._messages.append(
                {"role": "tool", "tool_call_id": result.id, "content": result.text}
            )
        # A tool's message holds only text.
        for result in results:
            if result.images:
                content = _content(f"The images of the reply to {result.id}:", result.images)
                self._messages.append({"role": "user", "content": content})


def _content(text: str, images: Sequence[Image]) -> Json:
    urls = [f"data:{image.media_type};base64,{image.base64}" for image in images]
    parts = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return [{"type": "text", "text": text}, *parts] if parts else text
