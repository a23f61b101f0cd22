"""The words and codes by which servers name each kind of fault."""

import re


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE)


# Codes, where there are any: some servers word a limit per minute as an exceeded quota.
QUOTA = _any_of(
    "insufficient_quota",  # OpenAI
    "(spend|usage|billing_hard)_limit_(reached|exceeded)",  # OpenAI, Anthropic
    "credit.balance",  # OpenAI, Anthropic
    "billing_error",  # Anthropic
    "reached your specified (workspace )?API usage limits",  # Anthropic
)
PER_DAY = _any_of("per[ _-]?day", "daily")
PER_MINUTE = _any_of("per min")
OVERFLOW = _any_of(
    "context_length_exceeded",  # OpenAI, Azure
    "maximum context length",  # vLLM, DeepSeek, OpenRouter
    "maximum model length",  # vLLM
    "exceed_context_size_error",  # llama.cpp
    r"exceeds? (the )?(available |model's |max )?context (size|length|window|limit)",
    "longer than the (model's )?context length",  # Ollama, SGLang
    "(prompt|input) (is )?too long",  # Anthropic, Ollama, Bedrock
    "input token count.{0,40}exceeds the maximum",  # Gemini
)
CONTEXT_LENGTH = _any_of(r"maximum context length is (\d{1,12})")
PROMPT_LENGTH = _any_of(
    r"(\d{1,12}) (?:input tokens|in the messages|in your prompt|of text input)",
)
REPLY_ALLOWANCE = _any_of(
    r"tokens'? is too large: (\d{1,12})",  # vLLM, OpenAI
    r"requested (\d{1,12}) output tokens",  # vLLM
    r"(\d{1,12}) (?:in|for) the (?:completion|output)",  # vLLM, DeepSeek, OpenRouter
)
REFUSAL = _any_of(
    "content_filter",
    "content filtering policy",
    "(content|misalignment)_policy_violation",
    "(bio|cyber)_policy",
    "invalid_prompt",
    "requires moderation",
    "PROHIBITED_CONTENT",  # Gemini
)
MALFORMED_CALL = _any_of(
    "error parsing tool call",  # Ollama
    "XML syntax error on line",  # Ollama
    "failed to parse input at pos",  # llama.cpp
    "tool_use_failed",  # Groq
    "MALFORMED_FUNCTION_CALL",  # Gemini
)
KEY = _any_of("invalid_api_key", "api key not valid", "valid api key", "incorrect api key")
MODEL = _any_of(
    "model_not_found",
    "model not exist",
    "not a valid model",
    "invalid model",
    "model identifier is invalid",  # Bedrock
    "on-demand throughput isn",  # Bedrock
)
NO_TOOL_SUPPORT = _any_of("requires --jinja", "does not support tools", "tool choice requires")
NO_STREAMING = _any_of("cannot use tools with stream")  # llama.cpp
IN_THE_HISTORY = _any_of(
    r"\b(messages|input|contents)(\[\d|\.\[?\d|['\"], \d)",
    r'"param": ?"(messages|input)"',
    r"(\b|_)images?(\b|_)",
)
IN_THE_SETTINGS = _any_of(
    r'"param": ?"\w',
    r"\b(temperature|top_[pk]|seed|tool_choice|effort|thinking|cache_control)\b",
    r"\b(max_(completion_|output_)?tokens|reasoning_effort|stream_options)\b",
    r"\bstream['\":]",
    r"\btools(\[\d|\.\d)",
    "unsupported.(parameter|value)",
    "(unknown|unrecognized) (parameter|name|field|request argument)",
    "extra inputs are not permitted",
)

STATUS_OF_AN_ERROR_IN_A_STREAM = {
    429: _any_of("rate_limit", "throttling", "too_many_requests"),
    401: _any_of("authentication_error"),
    400: _any_of(
        "invalid_request_error",
        "validationException",
        r'"code": ?"\w*image\w*"',
        QUOTA.pattern,
        REFUSAL.pattern,
    ),
}
