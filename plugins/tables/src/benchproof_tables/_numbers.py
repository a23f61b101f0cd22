"""Numbers as spreadsheets write them, with a decimal point or comma and with grouped digits."""

import math
import re
import unicodedata
from collections.abc import Iterable

_GROUP_MARK = {".": ",", ",": "."}
_SPELLING = {
    decimal: re.compile(
        rf"(?P<digits>[-+]?([1-9]\d{{0,2}}([{group} ']\d{{3}})+|\d*)([{decimal}]\d*)?)"
        r"(?P<scale>[eE][-+]?\d+| ?%)?"
    )
    for decimal, group in _GROUP_MARK.items()
}
_AFTER_NUMBER = re.compile(r"±|\+/?-|[(\[*†‡]")
_TYPOGRAPHY = str.maketrans({"\N{MINUS SIGN}": "-", "\N{RIGHT SINGLE QUOTATION MARK}": "'"})
_DASHES = ("\N{EN DASH}", "\N{FIGURE DASH}")


def parse_number(cell: str, mark: str | None = ".") -> float:
    """Read a cell whose decimal mark is "." or ",". Return NaN if it is no finite number.

    "85%" is 0.85. With no known mark, "1,250" could be two numbers, so is none.
    """
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(_TYPOGRAPHY)
        if cell.startswith(_DASHES):
            cell = "-" + cell[1:]
    if cell.startswith(("'-", "'+")):  # Guarded against being taken for a formula.
        cell = cell[1:]
    match = _SPELLING[mark or "."].fullmatch(cell)
    if match is None or (mark is None and "," in cell):
        return math.nan
    digits = match["digits"].replace(_GROUP_MARK[mark or "."], "").replace(" ", "").replace("'", "")
    # An exponent rounds once, where dividing by 100 would round twice.
    exponent = "e-2" if cell.endswith("%") else match["scale"] or ""
    try:
        number = float(digits.replace(",", ".") + exponent)
    except ValueError:
        return math.nan
    return number if math.isfinite(number) else math.nan


def possible_marks(cell: str) -> list[str]:
    """Return the decimal marks with which a cell is a number."""
    return [mark for mark in _SPELLING if not math.isnan(parse_number(cell, mark))]


def first_decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the mark of the first number that can be read only one way, if there is one."""
    for cell in cells:
        if "." in cell or "," in cell:
            marks = possible_marks(cell)
            if len(marks) == 1:
                return marks[0]
    return None


def leading_number(cell: str) -> str:
    """Return the number in a cell such as "70.1", "70.1 ± 0.2" or "70.1 (0.2)", or nothing."""
    number = _AFTER_NUMBER.split(cell, maxsplit=1)[0].strip()
    return number if possible_marks(number) else ""
