"""The options that every provider has."""

import json
from typing import Any

from pydantic import ConfigDict, Field, field_validator

from benchproof import Json, Record

_OWNED_BY_THE_LOOP = ("messages", "model", "n", "stream", "tools")


class ChatOptions(Record):
    """Subclass it to add a provider's own. A setting that is None is not sent."""

    # For `benchproof list options`.
    model_config = ConfigDict(use_attribute_docstrings=True)

    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(default=None, ge=1)
    """For one reply, reasoning included."""
    keep_cut_reply: bool = Field(default=False, exclude_if=lambda value: not value)
    """Whether a final answer that `max_tokens` cut short is scored as it stands, and not failed."""
    reasoning_effort: str | None = None
    """As the provider spells it, such as `low`."""
    extra_body: dict[str, Json] = {}
    """A JSON object of further request fields, which replace those made from other options."""

    max_turns: int | None = Field(default=None, ge=1)
    """The most replies in one step. Like the next two, it is checked before each request."""
    max_step_tokens: int | None = Field(default=None, ge=1)
    """The most tokens in one step."""
    max_step_cost: float | None = Field(default=None, gt=0)
    """The most dollars in one step."""

    retries: int = Field(default=10, ge=0, le=100)
    """How often a failed request is tried again."""
    resend: bool = True
    """Whether a request that has gone silent is sent again, which a provider may bill twice."""
    timeout: float = Field(default=900, gt=0, le=86_400)
    """Seconds without any part of the reply, after which a request is abandoned."""

    env_prefix: str | None = Field(
        default=None, pattern="^[A-Za-z_][A-Za-z0-9_]*$", exclude_if=lambda value: value is None
    )
    """`JUDGE` reads JUDGE_API_KEY and JUDGE_BASE_URL, and not the provider's usual variables."""

    @field_validator("extra_body", mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        try:
            return json.loads(value) if isinstance(value, str) else value
        except (ValueError, RecursionError) as error:
            raise ValueError(
                f"""not valid JSON ({error}). Write it like -o 'extra_body={{"top_k": 20}}'"""
            ) from None

    @field_validator("extra_body")
    @classmethod
    def _can_be_sent(cls, body: dict[str, Json]) -> dict[str, Json]:
        for name in _OWNED_BY_THE_LOOP:
            if name in body:
                raise ValueError(f"{name!r} is the adapter's to set")
        json.dumps(body, allow_nan=False)
        return body
