"""Why a request failed, read from the many ways in which servers say it."""

import contextlib
import json
import math
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal, Self, TypeAlias

Kind: TypeAlias = Literal[
    # Asked again.
    "rate_limit",
    "server_error",
    "unreachable",
    "dropped",
    "timeout",
    "bad_reply",
    # The agent's failure.
    "context_overflow",
    "refusal",
    # The end of the run.
    "key",
    "model",
    "quota",
    "rejected",
]

_CHARACTERS_READ = 20_000


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE)


# Codes, where there are any: some servers word a limit per minute as an exceeded quota.
_QUOTA = _any_of("insufficient_quota", "billing_error", "spend_limit_reached", "credit balance")
_OVERFLOW = _any_of(
    "context_length_exceeded",  # OpenAI, Azure
    "maximum context length",  # vLLM, DeepSeek, OpenRouter
    "maximum model length",  # vLLM
    "exceed_context_size_error",  # llama.cpp
    r"exceeds? (the )?(available |model's |max )?context (size|length|window|limit)",
    "longer than the (model's )?context length",  # Ollama, SGLang
    "prompt (is )?too long",  # Anthropic, Ollama
    "input token count.{0,40}exceeds the maximum",  # Gemini
)
_REFUSAL = _any_of(
    "content_filter",
    "content filtering policy",
    "content_policy_violation",
    "invalid_prompt",
    "requires moderation",
)
_KEY = _any_of("invalid_api_key", "api key not valid", "valid api key", "incorrect api key")
_MODEL = _any_of("model_not_found", "model not exist", "not a valid model", "invalid model")
_PER_MINUTE = _any_of("per min")
_NO_TOOL_SUPPORT = _any_of("requires --jinja")


class ProviderError(Exception):
    """A request failed. `kind` decides whether it is sent again, and who is at fault."""

    def __init__(self, kind: Kind, message: str, retry_after: float | None = None) -> None:
        super().__init__(kind, message, retry_after)
        self.kind = kind
        self.message = message
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.message

    @classmethod
    def from_response(cls, status: int, headers: Mapping[str, str], body: str) -> Self:
        """Classify an HTTP error. `headers` must answer to names in lower case."""
        message = f"HTTP {status}: {_message_in(body)}"
        return cls(_kind(status, body[:_CHARACTERS_READ]), message, _retry_after(headers))


def _kind(status: int, body: str) -> Kind:
    if status == 402 or (status < 500 and _QUOTA.search(body)):
        return "quota"
    if status == 429:
        return "rate_limit"
    if status == 401:
        return "key"
    if _OVERFLOW.search(body) or (status == 413 and not _PER_MINUTE.search(body)):
        return "context_overflow"
    if _NO_TOOL_SUPPORT.search(body):
        return "rejected"
    if status >= 500 or status < 300 or status in (408, 409, 425, 499):
        return "server_error"
    if _REFUSAL.search(body):
        return "refusal"
    if status == 404 or _MODEL.search(body):
        return "model"
    return "key" if status == 403 or _KEY.search(body) else "rejected"


def _message_in(body: str) -> str:
    with contextlib.suppress(ValueError, RecursionError, LookupError, TypeError):
        error = json.loads(body)["error"]
        # OpenRouter's own message says only that the provider behind it failed.
        return json.dumps(error) if "metadata" in error else str(error["message"])
    return body or "no explanation"


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Read the wait that a server asks for, in milliseconds, in seconds, or as a date."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with contextlib.suppress(ValueError):
            seconds = float(headers.get(name, "")) / per_second
            if 0 <= seconds < math.inf:
                return seconds
    until = _date(headers.get("retry-after", ""))
    if until is None:
        return None
    # By the server's own clock, which may differ from ours.
    now = _date(headers.get("date", "")) or datetime.now(UTC)
    return max(0.0, (until - now).total_seconds())


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
