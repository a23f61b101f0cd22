"""Numbers and other people's text, as the page spells them."""

import re

from benchproof import printable
from benchproof_html._panels import Value

ABSENT = "\N{EN DASH}"
_WITHIN_A_LINE = re.compile(r"[^\n\t]+")


def visible(text: str) -> str:
    """Spell out characters that would hide or reorder text, keeping lines and tabs."""
    if text.isprintable():
        return text
    return _WITHIN_A_LINE.sub(lambda match: printable(match[0]), text.replace("\r\n", "\n"))


def spell(value: Value) -> str:
    if value is None:
        return ABSENT
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if value == 0 or 0.001 <= abs(value) < 1000:
        return f"{value:z.4f}" if 0 < abs(value) < 0.01 else f"{value:z.3f}"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.2e}"


def rounded(value: Value) -> Value:
    """Drop the digits that no reader sees, which are most of a page's data."""
    return float(f"{value:.7g}") if isinstance(value, float) else value


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.1f} ms" if seconds < 0.01 else f"{seconds * 1000:.0f} ms"
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return f"${cost:,.2f}" if cost >= 1 else f"${cost:.4f}"
