"""Why a request failed, read from the many ways in which servers say it."""

import contextlib
import json
import math
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal, Self, TypeAlias

from benchproof import Json
from benchproof_chat import _wordings as says

Kind: TypeAlias = Literal[
    # Asked again.
    "rate_limit",
    "server_error",
    "unreachable",
    "dropped",
    "timeout",
    "bad_reply",
    # Asked again at once: the conversation has taken back something that it added by itself.
    "unsupported",
    # The model is told.
    "malformed_call",
    # The agent's failure.
    "context_overflow",
    "refusal",
    "too_slow",
    # The prompt fits the context, but not with `max_tokens` on top.
    "no_room",
    # The end of the episode. A `bad_request` gives no cause, and may turn out to be every one's.
    "bad_prompt",
    "bad_request",
    # The end of the run.
    "key",
    "model",
    "quota",
    "rejected",
]

_CHARACTERS_READ = 20_000
_RETRY_DELAY = re.compile(r'"retryDelay": ?"(\d{1,9}(?:\.\d+)?)s"')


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
        error, start = _error_in(body), body[:_CHARACTERS_READ]
        if status < 300:
            status = _status_meant(error, start) or status
        wait = _retry_after(headers)
        if wait is None and (delay := _RETRY_DELAY.search(start)):
            wait = float(delay[1])
        return cls(_kind(status, start), f"HTTP {status}: {_message(error, body)}", wait)


def _kind(status: int, body: str) -> Kind:
    # First, as it quotes the model, who may have written any of the words below.
    if says.MALFORMED_CALL.search(body):
        return "malformed_call"
    if status == 402 or (status < 500 and says.QUOTA.search(body)):
        return "quota"
    if status == 429:
        return "quota" if says.PER_DAY.search(body) else "rate_limit"
    if status == 401:
        return "key"
    if says.OVERFLOW.search(body):
        return _kind_of_overflow(body)
    if status == 413:
        return "rejected" if says.PER_MINUTE.search(body) else "context_overflow"
    if says.NO_TOOL_SUPPORT.search(body) or says.NO_STREAMING.search(body):
        return "rejected"
    if status >= 500 or status < 300 or status in (408, 409, 424, 425, 499):
        return "server_error"
    if says.REFUSAL.search(body):
        return "refusal"
    if status == 404 or says.MODEL.search(body):
        return "model"
    if status == 403 or says.KEY.search(body):
        return "key"
    if status not in (400, 422):
        return "rejected"
    if says.IN_THE_HISTORY.search(body):
        return "bad_prompt"
    return "rejected" if says.IN_THE_SETTINGS.search(body) else "bad_request"


def _kind_of_overflow(body: str) -> Kind:
    """Some servers count `max_tokens` against the context, and then it may be what is too long."""
    context, prompt, allowance = (
        _number(wording, body)
        for wording in (says.CONTEXT_LENGTH, says.PROMPT_LENGTH, says.REPLY_ALLOWANCE)
    )
    if not allowance or prompt >= context > 0:
        return "context_overflow"
    return "rejected" if allowance > context / 2 else "no_room"


def _number(wording: re.Pattern[str], body: str) -> int:
    found = wording.search(body)
    return int(next(filter(None, found.groups()))) if found else 0


def _error_in(body: str) -> dict[str, Json]:
    with contextlib.suppress(ValueError, RecursionError, LookupError, AttributeError):
        fields = json.loads(body)
        # Gemini wraps it in a list, and Bedrock in nothing.
        fields = fields[0] if isinstance(fields, list) else fields
        error = fields.get("error") or fields
        return error if isinstance(error, dict) else {"message": error}
    return {}


def _status_meant(error: dict[str, Json], body: str) -> int | None:
    if type(code := error.get("code")) is int and 400 <= code < 600:
        return code
    statuses = says.STATUS_OF_AN_ERROR_IN_A_STREAM.items()
    return next((status for status, wording in statuses if wording.search(body)), None)


def _message(error: dict[str, Json], body: str) -> str:
    # OpenRouter's own message says only that the provider behind it failed.
    if "metadata" in error:
        return json.dumps(error)
    message, field = str(error.get("message") or body or "no explanation"), error.get("param")
    return f"{message} ({field})" if isinstance(field, str) and field not in message else message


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
