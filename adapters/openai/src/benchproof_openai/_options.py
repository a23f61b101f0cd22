"""The options of `openai:`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from benchproof_chat import ChatOptions


class OpenAIOptions(ChatOptions):
    api: Literal["responses", "chat"] | None = Field(
        default=None, exclude_if=lambda value: value is None
    )
    """By default `responses` for OpenAI and Azure, and `chat` for other servers."""
    stream: bool = Field(default=True, exclude_if=lambda value: value)
    """Turn it off for a server that cannot stream and does not say so."""
    send_seed: bool = False
    """Send each episode's own seed, so that repeats still differ."""

    @model_validator(mode="after")
    def _fit_the_api(self) -> Self:
        if self.api == "responses" and self.send_seed:
            raise ValueError("the Responses API takes no seed: use send_seed with -o api=chat")
        if self.api == "responses" and "input" in self.extra_body:
            raise ValueError("'input' in extra_body is the adapter's to set")
        return self
