"""`anthropic:MODEL`: the models of Anthropic, through the Messages API."""

from typing import Any, ClassVar

from pydantic import Field

from benchproof import Provenance, Registry, Step, UsageError
from benchproof_anthropic._conversation import Messages
from benchproof_anthropic._models import is_a_fixed_version, most_output
from benchproof_anthropic._options import AnthropicOptions
from benchproof_anthropic._platforms import PLATFORMS, Platform
from benchproof_chat import ChatAdapter, Conversation

_LEAST_THINKING_BUDGET = 1024


class AnthropicAdapter(ChatAdapter):
    """Plays with a model of Anthropic, on its own API, Amazon Bedrock or Google's Vertex AI."""

    Options: ClassVar[type[AnthropicOptions]] = AnthropicOptions
    variable_prefix = Platform.variable_prefix
    default_url = Platform.default_url
    task_features = ("conversation", "images")
    saves_turns = True
    pins_price = True
    earlier: ClassVar[tuple[type[ChatAdapter], ...]]

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        self._platform = PLATFORMS[options.platform]()
        self.variable_prefix = self._platform.variable_prefix
        self.default_url = self._platform.default_url
        super().__init__(argument, options, registry)
        budget, most = options.thinking, options.max_tokens or most_output(argument)
        self._as_given = options
        # The loop believes a reply that ends at `max_tokens` only if it knows that one was sent.
        self.options = options.model_copy(update={"max_tokens": most})
        if isinstance(budget, int) and not _LEAST_THINKING_BUDGET <= budget < most:
            raise UsageError(
                f"A thinking budget must be at least {_LEAST_THINKING_BUDGET}, "
                f"and below max_tokens ({most})."
            )

    def provenance(self) -> Provenance:
        pinned = super().provenance()
        if self._as_given.max_tokens is not None:
            return pinned
        pins = {**pinned.pins, "max_tokens": self.options.max_tokens}
        return pinned.model_copy(update={"pins": pins})

    def conversation(self, step: Step) -> Conversation:
        self._platform.connect(self.endpoint)
        return Messages(self._platform, self.argument, self._as_given, step)

    async def close(self) -> None:
        await super().close()
        await self._platform.close()

    def _may_be_an_alias(self) -> bool:
        return super()._may_be_an_alias() and not is_a_fixed_version(self.argument)


class _FirstRevision(AnthropicAdapter):
    """Goes on with the runs that began when every model got the same `max_tokens`."""

    class Options(AnthropicOptions):
        max_tokens: int = Field(default=16_384, ge=1)

    pins_price = False


AnthropicAdapter.earlier = (_FirstRevision,)
