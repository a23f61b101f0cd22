"""Numbers and other people's text, as the page spells them."""

import itertools
import math
import re
from collections.abc import Sequence
from typing import Protocol, TypeVar, cast

from benchproof import printable
from benchproof_html._panels import Value

ABSENT = "\N{EN DASH}"
_MOST_EXTRA_DIGITS = 9
_WITHIN_A_LINE = re.compile(r"[^\n\t]+")

_Value = TypeVar("_Value", bound=Value)


class _Bounds(Protocol):
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...


def visible(text: str) -> str:
    """Spell out characters that would hide or reorder text, keeping lines and tabs."""
    if text.isprintable():
        return text
    return _WITHIN_A_LINE.sub(lambda match: printable(match[0]), text.replace("\r\n", "\n"))


def spell(value: Value, extra_digits: int = 0) -> str:
    if value is None:
        return ABSENT
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if value == 0 or 0.001 <= abs(value) < 1000:
        return f"{value:z.{(4 if 0 < abs(value) < 0.01 else 3) + extra_digits}f}"
    if 1000 <= abs(value) < 1e12:
        return f"{value:,.{extra_digits}f}"
    return f"{value:.{2 + extra_digits}e}"


def spell_apart(values: Sequence[Value]) -> list[str]:
    """Spell values with enough digits that different ones, such as two bounds, look different."""
    numbers = sorted({value for value in values if isinstance(value, float)})
    close = [pair for pair in itertools.pairwise(numbers) if not math.isclose(*pair, rel_tol=1e-11)]
    enough = (
        digits
        for digits in range(_MOST_EXTRA_DIGITS)
        if all(spell(low, digits) != spell(high, digits) for low, high in close)
    )
    digits = next(enough, _MOST_EXTRA_DIGITS)
    return [spell(value, digits) for value in values]


def bounds(interval: _Bounds, sign: str = "") -> str:
    """Spell the interval of a score, with more decimals if it would seem to have no width."""
    low, high = interval.low or 0.0, interval.high or 0.0
    more = (n for n in range(3, _MOST_EXTRA_DIGITS) if round(low, n) != round(high, n))
    decimals = next(more, 3)
    return f"{low:{sign}z.{decimals}f} to {high:{sign}z.{decimals}f}"


def rounded(value: _Value, digits: int = 7) -> _Value:
    """Drop the digits that no reader sees, which are most of a page's data."""
    return cast(_Value, float(f"{value:.{digits}g}")) if isinstance(value, float) else value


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
    if 0 < cost < 0.00005:
        return "under $0.0001"
    return f"${cost:,.2f}" if cost >= 1 else f"${cost:.4f}"
