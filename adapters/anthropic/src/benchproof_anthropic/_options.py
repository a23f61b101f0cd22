"""The options of `anthropic:`."""

from typing import Literal

from pydantic import Field

from benchproof_chat import ChatOptions


class AnthropicOptions(ChatOptions):
    thinking: Literal["adaptive", "disabled"] | int | None = None
    """`adaptive`, `disabled`, or a budget of tokens. By default as the model does."""
    cache: bool = True
    """Whether to cache the prompt, in steps that have tools."""
    stream: bool = Field(default=True, exclude_if=lambda value: value)
    """Turn it off for a server that cannot stream and does not say so."""
    platform: Literal["anthropic", "bedrock", "bedrock-mantle", "vertex"] = Field(
        default="anthropic", exclude_if=lambda value: value == "anthropic"
    )
    """Or a cloud: `bedrock` (InvokeModel), `bedrock-mantle` (the Messages API) or `vertex`."""
