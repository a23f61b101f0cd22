"""Numbers that come with something more: a unit of time, a deviation, a footnote."""

import math
import re
import unicodedata
from typing import NamedTuple

from benchproof_tables import parse_number

_SECONDS_IN = {
    **dict.fromkeys(("d", "day", "days"), 86_400.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3_600.0),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60.0),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    "ms": 1e-3,
    **dict.fromkeys(("us", "\N{GREEK SMALL LETTER MU}s"), 1e-6),
    "ns": 1e-9,
}
_LONGEST = 80
_AMOUNT = r"\d+(?:[.,]\d+)?"
_PART = re.compile(rf"({_AMOUNT}) ?([^\W\d_]+)[ ,]*")
# Slurm writes days as 2-03:04:05.
_CLOCK = re.compile(rf"(?:(\d+)(?: days?,? |-))?(?:(\d+):)?(\d+):({_AMOUNT})")
_ISO = re.compile(rf"P(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:({_AMOUNT})S)?")
_NUMBER = r"[-+\N{MINUS SIGN}]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?(?: ?%)?"
_PRINTED = re.compile(
    rf"(?P<number>{_NUMBER}) ?(?P<unit>[^\W\d_]+(?:/[^\W\d_]+)?|\N{{MULTIPLICATION SIGN}})?"
    r"[*†‡§ ]*"
    rf"(?:\(?(?:±|\+/?-) ?(?P<deviation>{_NUMBER}) ?(?P<its_unit>[^\W\d_]+)?\)?)?"
    r"[*†‡§ ]*"
    r"(?:[(\[](?P<aside>[^()\[\]]*)[)\]]|[↑↓] ?[-+]?[\d.,]*%?)?[*†‡§]*"
)


class Printed(NamedTuple):
    """The parts of a cell such as "70.1 ± 0.3" or "12 GB (est.)", still as text."""

    number: str
    unit: str
    deviation: str
    deviation_unit: str
    aside: str
    """What stands in brackets."""


def split_printed(cell: str) -> Printed | None:
    match = _PRINTED.fullmatch(_plain(cell)) if len(cell) <= _LONGEST else None
    return Printed(*match.groups("")) if match else None


def seconds_in(unit: str) -> float:
    return _SECONDS_IN.get(unit, math.nan)


def parse_duration(cell: str) -> float:
    """Read "0 days 00:01:30", "1:30", "1m 30s" or "PT1M30S" as seconds. Anything else is NaN."""
    if len(cell) > _LONGEST:
        return math.nan
    cell = _plain(cell)
    if match := _CLOCK.fullmatch(cell) or _ISO.fullmatch(cell):
        parts = [(amount, unit) for amount, unit in zip(match.groups(), "dhms", strict=True)]
    elif _PART.sub("", cell):
        return math.nan
    else:
        parts = _PART.findall(cell)
    lengths = [_amount(amount) * seconds_in(unit) for amount, unit in parts if amount]
    # So that 350ms is 0.35, and not its neighbour.
    return float(f"{math.fsum(lengths):.15g}") if lengths else math.nan


def _plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).split())


def _amount(text: str) -> float:
    # "1,250 ms" is grouped, and "1,25 s" is not.
    grouped = parse_number(text)
    return parse_number(text, ",") if math.isnan(grouped) else grouped
