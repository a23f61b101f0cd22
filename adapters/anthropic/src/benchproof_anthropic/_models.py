"""What the name of a Claude model says about it, on any platform."""

import re

# claude-3-7-sonnet, claude-opus-4-20250514, us.anthropic.claude-opus-4-6-v1, claude-opus-5@…
_GENERATION = re.compile(r"claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)")


def _generation(model: str) -> tuple[int, int]:
    found = _GENERATION.search(model)
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)


def is_a_fixed_version(model: str) -> bool:
    """From Claude 4.6 on, a name without a date is no alias."""
    return _generation(model) >= (4, 6) and "latest" not in model


def thinks_by_default(model: str) -> bool:
    return _generation(model) >= (5, 0)


def most_output(model: str) -> int:
    """Return the tokens that one reply may have. A server that allows fewer says so."""
    if _generation(model) >= (4, 6):
        return 128_000
    return 32_000 if "opus" in model and (4, 0) <= _generation(model) < (4, 5) else 64_000
