"""What a provider may have done wrong in a reply that it did send."""

import dataclasses

from pydantic import ValidationError

from benchproof_chat._conversation import Completion
from benchproof_chat._faults import ProviderError
from benchproof_chat._options import ChatOptions

_SMALLEST_SERVER_LIMIT = 1000
_MOST_TOKENS = 10**9


def with_credible_usage(completion: Completion) -> Completion:
    """Keep the reply, but forget a count that cannot be right: its cost is then unknown."""
    tokens = completion.tokens
    if tokens is None:
        return completion
    in_range = all(0 <= (count or 0) <= _MOST_TOKENS for count in vars(tokens).values())
    if in_range and (tokens.cache_read or 0) <= tokens.input:
        return completion
    return dataclasses.replace(completion, tokens=None)


def flaw_in(completion: Completion, options: ChatOptions) -> ProviderError | None:
    if completion.stop == "cut_off":
        return ProviderError("bad_reply", "The reply was cut off.")
    if completion.stop == "end" and not completion.calls and not completion.text.strip():
        return ProviderError("bad_reply", "The reply was empty.")
    if completion.stop == "max_tokens" and not _reached_a_limit(completion, options.max_tokens):
        return ProviderError("bad_reply", "The reply was cut off well short of any token limit.")
    return None


def unreadable(error: Exception) -> ProviderError:
    problem = str(error)
    if isinstance(error, ValidationError):
        # Without the value: shortened, a key that the server echoed would escape redaction.
        place = ".".join(map(str, error.errors()[0]["loc"])) or "its body"
        problem = f"{place} is missing or of the wrong type"
    return ProviderError("bad_reply", f"The reply cannot be read: {problem}")


def _reached_a_limit(completion: Completion, max_tokens: int | None) -> bool:
    if completion.tokens is None:
        return max_tokens is not None
    smallest = min(max_tokens or _SMALLEST_SERVER_LIMIT, _SMALLEST_SERVER_LIMIT)
    # Servers differ by a few tokens in what they count.
    return completion.tokens.output >= 0.9 * smallest
