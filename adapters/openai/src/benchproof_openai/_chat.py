"""A conversation over Chat Completions."""

from collections.abc import Sequence

from benchproof import Image, Json, Step
from benchproof_chat import Completion, Conversation, ProviderError, ToolResult
from benchproof_openai._chat_stream import ChatStream
from benchproof_openai._options import OpenAIOptions
from benchproof_openai._server import Server

_MOST_UNFINISHED_STREAMS = 3


class Chat(Conversation):
    def __init__(
        self, server: Server, model: str, options: OpenAIOptions, step: Step, limit_name: str
    ) -> None:
        tools = [{"type": "function", "function": dict(tool)} for tool in step.tools]
        self._server = server
        self._extra_body = options.extra_body
        self._messages: list[Json] = []
        self._settings = {
            "model": model,
            "messages": self._messages,
            "tools": tools or None,
            "temperature": options.temperature,
            "top_p": options.top_p,
            limit_name: options.max_tokens,
            "reasoning_effort": options.reasoning_effort,
            "seed": step.seed if options.send_seed else None,
        }
        self._unfinished_streams = 0

    async def ask(self) -> Completion:
        additions: dict[str, Json] = {}
        if self._server.takes("stream"):
            additions["stream"] = True
            if self._server.takes("stream_options"):
                additions["stream_options"] = {"include_usage": True}
        fields = self._settings | additions | self._extra_body
        ours = additions.keys() - self._extra_body.keys()
        body = {name: value for name, value in fields.items() if value is not None}
        stream = ChatStream(position=len(self._messages))
        try:
            completion = await self._server.ask("/chat/completions", body, stream, ours)
        except ProviderError as error:
            if error.kind == "rejected" and "/responses" in error.message:
                raise ProviderError(error.kind, f"{error} Try -o api=responses.") from None
            raise
        if stream.chunks:
            self._note_the_end(stream)
        return completion

    def _note_the_end(self, stream: ChatStream) -> None:
        """Stop streaming from a server that closes its streams without saying why."""
        self._server.has_ended_a_stream |= stream.is_finished
        if stream.is_finished:
            return
        self._unfinished_streams += 1
        is_a_habit = self._unfinished_streams >= _MOST_UNFINISHED_STREAMS
        # Ollama reports a malformed call as an error only if it has not begun to stream.
        if stream.is_from_ollama or (is_a_habit and not self._server.has_ended_a_stream):
            self._server.drop("stream")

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
