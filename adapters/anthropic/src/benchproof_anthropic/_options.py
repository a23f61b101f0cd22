"""The options of `anthropic:`."""

from typing import Literal

from pydantic import Field

from benchproof_chat import ChatOptions


class AnthropicOptions(ChatOptions):
    thinking: Literal["adaptive", "disabled"] | int | None = None
    """A number is a budget of tokens."""
    cache: bool = True
    stream: bool = Field(default=True, exclude_if=lambda value: value)
    platform: Literal["anthropic", "bedrock", "bedrock-mantle", "vertex"] = Field(
        default="anthropic", exclude_if=lambda value: value == "anthropic"
    )
