"""From the spellings in a column to the levels of a factor."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from benchproof_study._reading.results import BLANK
from benchproof_tables import fold, parse_number

_TICKS = ("\N{CHECK MARK}", "\N{HEAVY CHECK MARK}", "\N{WHITE HEAVY CHECK MARK}", "√")
_CROSSES = ("\N{BALLOT X}", "\N{HEAVY BALLOT X}", "\N{CROSS MARK}")
_UNTICKED = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "\N{MULTIPLICATION SIGN}")
# A spreadsheet saves booleans in its own language.
_FALSE = ("false", "falsch", "faux", "falso", "onwaar")
_TRUE = ("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
SWITCHES = {
    **dict.fromkeys((*_FALSE, "off", "no", *_CROSSES), "0"),
    **dict.fromkeys((*_TRUE, "on", "yes", *_TICKS), "1"),
}
_SWITCH_LABELS = {"0": "off", "1": "on"}
_REFERENCES = (
    *("baseline", "control", "default", "reference", "original", "vanilla"),
    *("none", "null", "off", "false", "no", "disabled", "without"),
)
# Between digits a space matters: "1 12" is not "11 2".
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_EXACT_INTEGERS = 2**53
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_VERSION = re.compile(r"\d+\.(0|[1-9]\d?)(\.\d+)?")
_TENTH_VERSION = re.compile(r"[1-9]\d*\.[1-3]0")
_DECIMAL = re.compile(r"\d+\.\d+")


def level_key(spelling: str, decimal_mark: str | None = ".") -> str:
    """Return a key that is equal for all spellings of one level, such as "1", "1.0" and "True"."""
    text = fold(spelling.translate(_FROM_FULL_WIDTH))
    number = parse_number(text, decimal_mark)
    # Long runs of digits are identifiers, which rounding would merge.
    if math.isnan(number) or (abs(number) >= _EXACT_INTEGERS and text.isdigit()):
        return SWITCHES.get(text) or _IDLE_SPACE.sub("", text) or BLANK
    return repr(number + 0.0).removesuffix(".0")


def are_versions(spellings: Collection[str]) -> bool:
    """Tell 3.9 and 3.10 from numbers, which are saved either all padded with zeros or none."""
    filled = [spelling for spelling in spellings if spelling]
    if not (all(map(_VERSION.fullmatch, filled)) and any(map(_TENTH_VERSION.fullmatch, filled))):
        return False
    return len({len(spelling.split(".")[1]) for spelling in filled}) > 1


def level_keys(
    spellings: Collection[str], decimal_mark: str | None, *, as_written: bool = False
) -> dict[str, str]:
    """Give a column's spellings their keys. Among ticks, an empty cell or a dash is off."""
    if as_written or are_versions(spellings):
        return {
            spelling: f"v{spelling}" if _DECIMAL.fullmatch(spelling) else level_key(spelling)
            for spelling in spellings
        }
    marks = set(spellings).difference(_UNTICKED)
    ticked = not marks.isdisjoint(_TICKS) and marks <= {*_TICKS, *_CROSSES}
    return {
        spelling: "0" if ticked and spelling in _UNTICKED else level_key(spelling, decimal_mark)
        for spelling in spellings
    }


def find_key(typed: str, keys: Mapping[str, str], decimal_mark: str | None) -> str | None:
    """Find a level that a user typed. A number may have a point, or be as the file has it."""
    present = set(keys.values())
    options = (keys.get(typed), level_key(typed), level_key(typed, decimal_mark))
    return next((key for key in options if key in present), None)


@dataclass(frozen=True, eq=False)
class Levels:
    """A column's levels in order, and the index of each row's level."""

    labels: tuple[str, ...]
    codes: NDArray[np.intp]


def find_levels(
    cells: Sequence[str], decimal_mark: str | None, *, as_written: bool = False
) -> Levels:
    """Merge the spellings of each level. The levels do not depend on the order of the cells."""
    counts = Counter(cells)
    keys = level_keys(counts, decimal_mark, as_written=as_written)
    labels: dict[str, str] = {}
    for spelling in sorted(counts, key=lambda spelling: (-counts[spelling], spelling)):
        key = keys[spelling]
        is_number = not math.isnan(parse_number(spelling, decimal_mark)) and key[0] != "v"
        labels.setdefault(key, key if is_number or key == BLANK else " ".join(spelling.split()))
    if labels.keys() - {BLANK} == _SWITCH_LABELS.keys():
        labels |= _SWITCH_LABELS
    order = sorted(labels, key=lambda key: _rank(key, labels[key]))
    places = {key: place for place, key in enumerate(order)}
    codes = np.array([places[keys[cell]] for cell in cells], dtype=np.intp)
    return Levels(tuple(labels[key] for key in order), codes)


def _rank(key: str, label: str) -> tuple[int, float, list[str]]:
    if key == BLANK:
        return 3, 0, []
    if fold(label) in _REFERENCES:
        return 0, _REFERENCES.index(fold(label)), []
    if not math.isnan(number := parse_number(key)):
        return 1, number, [key]
    # Padded digits put "9:00" before "14:00", and "resnet50" before "resnet101".
    return 2, 0, [re.sub(r"\d+", lambda digits: digits[0].zfill(20), key), key]
