"""A conversation over the Responses API, of which the provider stores nothing."""

import re
from collections.abc import Sequence

from benchproof import Image, Json, Step
from benchproof_chat import Completion, Conversation, ProviderError, ToolResult
from benchproof_openai._options import OpenAIOptions
from benchproof_openai._responses_stream import ResponsesStream
from benchproof_openai._server import Server

# Any other model is asked for its reasoning, until it refuses.
_NEVER_REASONS = re.compile(r"(ft:)?(chat)?gpt-[34]")


class Responses(Conversation):
    def __init__(self, server: Server, model: str, options: OpenAIOptions, step: Step) -> None:
        # Left out, `strict` may be taken as true, which makes every optional argument required.
        tools = [{"type": "function", **dict(tool), "strict": False} for tool in step.tools]
        self._server = server
        self._options = options
        self._wanted = ["stream"]
        if not _NEVER_REASONS.match(model):
            self._wanted += [
                addition
                for addition, field in (("include", "include"), ("summary", "reasoning"))
                if field not in options.extra_body
            ]
        self._items: list[Json] = []
        self._settings: dict[str, Json] = {
            "model": model,
            "input": self._items,
            "store": False,
            "tools": tools or None,
            "temperature": options.temperature,
            "top_p": options.top_p,
            "max_output_tokens": options.max_tokens,
        }

    async def ask(self) -> Completion:
        additions = list(filter(self._server.takes, self._wanted))
        reasoning = _given(
            effort=self._options.reasoning_effort,
            summary="auto" if "summary" in additions else None,
        )
        added = {
            "stream": "stream" in additions or None,
            "include": ["reasoning.encrypted_content"] if "include" in additions else None,
            "reasoning": reasoning or None,
        }
        body = _given(**self._settings | added | self._options.extra_body)
        stream = ResponsesStream(position=len(self._items))
        try:
            return await self._server.ask("/responses", body, stream, additions)
        except ProviderError as error:
            if error.kind == "model":
                hint = "A server or model without the Responses API needs -o api=chat."
                raise ProviderError(error.kind, f"{error} {hint}") from None
            raise

    def add_brief(self, text: str, system: str | None, images: Sequence[Image]) -> None:
        self._settings["instructions"] = system or None
        self._items.append({"role": "user", "content": _content(text, images)})

    def add_user(self, text: str) -> None:
        self._items.append({"role": "user", "content": text})

    def add_reply(self, completion: Completion) -> None:
        self._items += completion.native

    def add_results(self, results: Sequence[ToolResult]) -> None:
        for result in results:
            output = _content(result.text, result.images)
            self._items.append(
                {"type": "function_call_output", "call_id": result.id, "output": output}
            )


def _given(**fields: Json) -> dict[str, Json]:
    return {name: value for name, value in fields.items() if value is not None}


def _content(text: str, images: Sequence[Image]) -> Json:
    urls = [f"data:{image.media_type};base64,{image.base64}" for image in images]
    parts = [{"type": "input_image", "image_url": url, "detail": "auto"} for url in urls]
    return [{"type": "input_text", "text": text}, *parts] if parts else text
