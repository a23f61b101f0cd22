"""Numbers as spreadsheets write them, with a decimal point or comma and with grouped digits."""

import math
import re
import unicodedata
from collections.abc import Iterable

_GROUP_MARK = {".": ",", ",": "."}
_SPELLING = {
    decimal: re.compile(
        rf"[-+]?([1-9]\d{{0,2}}([{group} ']\d{{3}})+|\d*)([{decimal}]\d*)?([eE][-+]?\d+)?"
    )
    for decimal, group in _GROUP_MARK.items()
}


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the mark of the first number that can be read only one way, if there is one."""
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark in _SPELLING if not math.isnan(parse_number(cell, mark))]
            if len(marks) == 1:
                return marks[0]
    return None


def parse_number(cell: str, mark: str | None) -> float:
    """Return NaN for what is not a number. With no known mark, "1,250" could be two, so is none."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    if (mark is None and "," in cell) or not _SPELLING[mark or "."].fullmatch(cell):
        return math.nan
    digits = cell.replace(_GROUP_MARK[mark or "."], "").replace(" ", "").replace("'", "")
    try:
        return float(digits.replace(",", "."))
    except ValueError:
        return math.nan
