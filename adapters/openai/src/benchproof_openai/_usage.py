"""Reading token counts, under the names of either API."""

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from benchproof import Json
from benchproof_chat import Tokens


class _Details(BaseModel):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None


class _Usage(BaseModel):
    # No prompt is empty: servers that do not count write zeros.
    input: int = Field(gt=0, validation_alias=AliasChoices("prompt_tokens", "input_tokens"))
    output: int = Field(ge=0, validation_alias=AliasChoices("completion_tokens", "output_tokens"))
    total_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    input_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None
    output_tokens_details: _Details | None = None
    prompt_cache_hit_tokens: int | None = None


def read_usage(fields: Json) -> Tokens | None:
    """Return None for a count that is missing or odd, which is no reason to discard a reply."""
    try:
        usage = _Usage.model_validate(fields)
    except ValidationError:
        return None
    prompt = usage.prompt_tokens_details or usage.input_tokens_details or _Details()
    reply = usage.completion_tokens_details or usage.output_tokens_details or _Details()
    cached = prompt.cached_tokens
    return Tokens(
        input=usage.input,
        # Some servers count reasoning only in the total.
        output=max(usage.output, (usage.total_tokens or 0) - usage.input),
        cache_read=usage.prompt_cache_hit_tokens if cached is None else cached,
        cache_write=prompt.cache_write_tokens,
        reasoning=reply.reasoning_tokens,
    )
