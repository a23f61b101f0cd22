"""What a provider implements, and what it exchanges with the loop."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from benchproof import Image, Json


@dataclass(frozen=True, kw_only=True)
class Tokens:
    """What one request was billed for. None means that the provider did not say."""

    input: int
    """All of the prompt, including what was read from the cache or written to it."""
    output: int
    """All of the reply, including reasoning."""
    cache_read: int | None = None
    cache_write: int | None = None
    reasoning: int | None = None


@dataclass(frozen=True, kw_only=True)
class ToolCall:
    """A model's request to use a tool."""

    id: str
    name: str
    arguments: str
    """JSON text, which may be malformed."""


@dataclass(frozen=True, kw_only=True)
class ToolResult:
    """The answer to the call with this id."""

    id: str
    text: str
    is_error: bool
    images: Sequence[Image] = ()


@dataclass(frozen=True, kw_only=True)
class Completion:
    """One reply of a model."""

    text: str = ""
    reasoning: str = ""
    calls: Sequence[ToolCall] = ()
    stop: Literal[
        "end", "empty", "malformed_call", "max_tokens", "context_overflow", "refusal", "cut_off"
    ] = "end"
    """`cut_off` is a reply that the provider broke off. It is asked for again, as is an `end` with
    neither text nor calls. `empty` is the model's own choice to say nothing, and `malformed_call`
    a call that the server could not read. These two are turns, but stay out of the history."""
    model: str | None = None
    """The name that the provider returned."""
    tokens: Tokens | None = None
    native: Json = None
    """The provider's own form of the reply, for `Conversation.add_reply`. No report shows it."""


class Conversation(ABC):
    """The history of one step, in a provider's own form."""

    @abstractmethod
    async def ask(self) -> Completion:
        """Send the history once, without changing it: calls may overlap or be cancelled.

        Read the response with a `Stream`, so that a slow reply is not taken for a silent one.
        Raise ProviderError if the request fails, and ValueError if the reply cannot be read.
        """

    def add_brief(self, text: str, system: str | None, images: Sequence[Image]) -> None:
        """Begin the history. Override it to send a real system prompt, and the images."""
        self.add_user("\n\n".join(filter(None, [system, text])))

    @abstractmethod
    def add_user(self, text: str) -> None:
        """Append a user's message."""

    @abstractmethod
    def add_reply(self, completion: Completion) -> None:
        """Append a reply that `ask` returned."""

    @abstractmethod
    def add_results(self, results: Sequence[ToolResult]) -> None:
        """Append the answers to all the calls of the last reply."""
