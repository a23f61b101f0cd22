"""A workbook's cell as a spreadsheet shows it, in English."""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_SECTION = re.compile(rf"(?:{_LITERAL}|[^;])+")
_NUMBER_PART = re.compile(rf"{_LITERAL}|[eE][-+]0+|.")
_DATE_PART = re.compile(rf"\[h+\]|{_LITERAL}|am/pm|y+|m+|d+|h+|s+|.", re.IGNORECASE)
_FRACTION = re.compile(r"([#0]+\\? )?\?+/(\?+|[1-9]\d*)")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)
# The one format that follows the reader's country, so that only ISO 8601 is safe.
_SHORT_DATE = "mm-dd-yy"
_EPOCH = datetime.datetime(1899, 12, 31)


def displayed(value: object, pattern: str = "General") -> str:
    """Spell a cell's value by its number format."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if pattern == "General" and isinstance(value, int | float):
        return f"{Decimal(f'{value:.15g}'):f}"
    sections = _SECTION.findall(pattern) or ["General"]
    if isinstance(value, int | float):
        if value < 0 and len(sections) > 1:
            return _number(-value, sections[1])
        return "-" * (value < 0) + _number(abs(value), sections[0])
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        if pattern in ("General", _SHORT_DATE):
            return str(value).removesuffix(" 00:00:00")
        return _moment(_as_datetime(value), sections[0])
    return "" if value is None else str(value)


def _number(value: float, pattern: str) -> str:
    # A spreadsheet keeps 15 digits, and rounds a half away from zero.
    number = Decimal(f"{value:.15g}")
    parts = _NUMBER_PART.findall(pattern)
    places = [index for index, part in enumerate(parts) if part in ("0", "#", "?")]
    if not places:
        return f"{number:f}"
    if fraction := _FRACTION.fullmatch(pattern):
        return _fraction(value, fraction[2], is_mixed=bool(fraction[1]))
    number = number.scaleb(2 * parts.count("%"))
    point = parts.index(".") if "." in parts[: places[-1]] else places[-1] + 1
    whole, decimals = parts[min(point, places[0]) : point], parts[point + 1 : places[-1] + 1]
    after = parts[places[-1] + 1 :]
    while after[:1] == [","]:
        number, after = number.scaleb(-3), after[1:]
    if after and re.fullmatch("[eE][-+]0+", after[0]):
        power = number.adjusted() if number else 0
        number, after[0] = number.scaleb(-power), f'"E{power:+0{len(after[0]) - 1}}"'
    rounded = _ROUNDING.quantize(number, Decimal(1).scaleb(-len(decimals)))
    digits, _, tail = f"{rounded:f}".partition(".")
    tail = tail.rstrip("0").ljust(decimals.count("0"), "0")
    before = "".join(map(_literal, parts[: min(point, places[0])]))
    shown = before + _whole(digits, whole) + "." * bool(tail) + tail
    return (shown + "".join(map(_literal, after))).strip()


def _whole(digits: str, parts: list[str]) -> str:
    if "," in parts:
        return f"{int(digits):,}"
    left, shown = digits.lstrip("0").zfill(parts.count("0")), ""
    for part in reversed(parts):
        if part in ("0", "#", "?"):
            left, shown = left[:-1], left[-1:] + shown
        else:
            shown = _literal(part) + shown
    return left + shown


def _fraction(value: float, below: str, *, is_mixed: bool) -> str:
    if below.isdigit():
        above, denominator = round(value * int(below)), int(below)
    else:
        above, denominator = (
            Fraction(value).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
        )
    whole, above = divmod(above, denominator) if is_mixed else (0, above)
    return f"{whole or ''} {above}/{denominator}".strip() if above else str(whole)


def _literal(part: str) -> str:
    if part.startswith("["):
        return part[2:-1].partition("-")[0] if part.startswith("[$") else ""
    if len(part) == 1:
        return part
    return {'"': part[1:-1], "\\": part[1:]}.get(part[0], "")


def _as_datetime(value: datetime.date | datetime.time | datetime.timedelta) -> datetime.datetime:
    if isinstance(value, datetime.timedelta):
        return _EPOCH + value
    if isinstance(value, datetime.time):
        return datetime.datetime.combine(_EPOCH, value)
    if isinstance(value, datetime.datetime):
        return value
    return datetime.datetime.combine(value, datetime.time())


def _moment(moment: datetime.datetime, pattern: str) -> str:
    parts = _DATE_PART.findall(pattern)
    codes = [part.lower() for part in parts]
    hour = (moment.hour % 12 or 12) if "am/pm" in codes else moment.hour
    month, day = _MONTHS[moment.month - 1], _DAYS[moment.weekday()]
    words = {"mmm": month[:3], "mmmm": month, "ddd": day[:3], "dddd": day}
    words |= {"yy": f"{moment.year % 100:02}", "am/pm": "PM" if moment.hour > 11 else "AM"}
    words |= dict.fromkeys(("[h]", "[hh]"), str((moment - _EPOCH) // datetime.timedelta(hours=1)))
    numbers = {"y": moment.year, "m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    shown = []
    for index, (part, code) in enumerate(zip(parts, codes, strict=True)):
        if code in words:
            shown.append(words[code])
        elif code[0] in numbers:
            is_minute = code[0] == "m" and _is_in_a_time(codes, index)
            shown.append(f"{moment.minute if is_minute else numbers[code[0]]:0{len(code)}}")
        else:
            shown.append(_literal(part))
    return "".join(shown)


def _is_in_a_time(codes: list[str], index: int) -> bool:
    """The letter m is the minute after an hour or before a second, and otherwise the month."""
    before, after = codes[max(0, index - 2) : index], codes[index + 1 : index + 3]
    return any(code.startswith(("h", "[h")) for code in before) or "ss" in after or "s" in after
