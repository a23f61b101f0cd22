"""The last number in a reply, however it is written."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from benchproof_dataset._matching import words

_MOST_CHARACTERS = 400
_CURRENCIES = "$€£¥₹"
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_TYPOGRAPHY = str.maketrans("\u2212\u2013\u2019\u2044\u066b\u066c\u3001", "--'/.,;")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\{([,.])\}", r"\1"),
        (r"\\!|\\(?=[$%])", ""),
        (r"\\[,; ]|~|\\(?:text|mathrm|mathbf|textbf)(?=\{)", " "),
        (r"\\[dtc]?frac\s*\{\s*(-?[\d.,]+)\s*\}\s*\{\s*([\d.,]+)\s*\}", r" \1/\2"),
        (r"\\[dtc]?frac\s*(\d)(\d)", r" \1/\2"),
        (r"-  ?(?=[\d.,]+/)(?<![\w)] -.)", "-"),
        (r"\\times|\\cdot|[\u00d7\u00b7\u22c5]", "*"),
        (r"\^\{\s*([-+]?\d+)\s*\}", r"^\1"),
        (r"(?m)^( *)- (?=\d)", r"\1"),
        (r"= - (?=\d)", "= -"),
        (r"  +", " "),
    )
]
_DIGITS = (
    r"[1-9]\d{0,2}(?:\.\d{3})+,\d+|[1-9]\d{0,2}(?:\.\d{3}){2,}(?!\d)"  # 1.234,5 and 1.234.567
    r"|[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?!\d)(?:\.\d+)?"  # 1,234.5 and 12,34,567
    r"|[1-9]\d{0,2}(?:[ '_]\d{3})+(?![\d/])(?:[.,]\d+)?"  # 1 234,5
    r"|(?<!\d,)\d+,\d+(?![.,]?\d)"  # 3,5, which 1,2,3 is not
    r"|\d+(?:\.\d+)?|(?<![.\w])\.\d+"
)
_NUMBER = re.compile(
    rf"(?:(?<![a-z\d)\]%-])(?P<minus>-|minus |negative )[{_CURRENCIES}]?)?"
    # Not the end of a name such as CO2 or x_1, nor an exponent.
    r"(?:(?<![a-z\d^])(?<![a-z\d]_)(?<!\^-)|(?<=usd|eur|gbp))"
    rf"(?:(?P<whole>\d+) (?=\d+/\d))?(?P<digits>{_DIGITS})"
    rf"(?:e(?P<power>[-+]?\d{{1,3}})(?!\d)| ?[*x] ?10\^(?P<tens>[-+]?\d{{1,3}})(?!\d)"
    rf"|\^(?P<raised>-?\d{{1,2}})(?!\d)| ?/ ?(?P<below>{_DIGITS})(?![\d/]))?"
    rf"(?:[ {{]*(?P<scale>{'|'.join(words.SCALES)})\b|(?P<thousands>k)\b"
    r"| ?(?P<percent>%|per ?cent\b))?",
    re.IGNORECASE,
)
_STATES_IT = re.compile(r"(?:\b(?:is|are|equals|makes|be|total of)|[=:])[\s*]*$", re.IGNORECASE)


class Number(NamedTuple):
    text: str
    value: Fraction
    as_written: Fraction
    """Without its percent sign or its "million", in which the question may have asked."""


def last_number(reply: str) -> Number | None:
    text = _plain(reply)
    last, end = None, 0
    for number, place in _in_digits(text):
        last, end = number, place
    for phrase in words.PHRASE.finditer(text, end):
        # In "18 for the two days", the answer is not two.
        before = text[max(0, phrase.start() - 12) : phrase.start()]
        is_stated = _STATES_IT.search(before)
        is_pronoun = phrase[0].lower() == "one" and last is not None
        closes = not any(map(str.isalnum, text[phrase.end() : phrase.end() + 5]))
        is_the_answer = is_stated and "answer" in before.lower() and not is_pronoun
        if is_the_answer or (is_stated and closes) or not (end or is_pronoun):
            value = words.value_of(phrase)
            is_percent = text.startswith((" percent", " per cent"), phrase.end())
            last = Number(phrase[0], value / 100 if is_percent else value, value)
    return last


def only_number(target: str) -> Number | None:
    """Read a right answer that is one number, perhaps with a unit."""
    found = [number for number, _ in _in_digits(_plain(target))]
    if len(found) == 1:
        return found[0]
    if phrase := words.PHRASE.fullmatch(target.strip()):
        return Number(phrase[0], words.value_of(phrase), words.value_of(phrase))
    return None


def is_among(said: Number, wanted: Sequence[Number], tolerance: float) -> bool:
    share = Fraction(str(tolerance))
    pairs = [(said.value, right.value) for right in wanted]
    # 50% is 0.5, and also 50 where the other side has left the sign out.
    pairs += [
        (said.as_written, right.as_written)
        for right in wanted
        if said.value == said.as_written or right.value == right.as_written
    ]
    return any(abs(mine - right) <= share * abs(right) for mine, right in pairs)


def _plain(text: str) -> str:
    if not text.isascii():
        text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+", lambda run: "^" + run[0].translate(_RAISED), text)
        text = re.sub("(?=[¼-¾⅐-⅞])", " ", text)
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _in_digits(text: str) -> Iterator[tuple[Number, int]]:
    """Yield each number, and where it ends."""
    for match in _NUMBER.finditer(text):
        if len(match[0]) > _MOST_CHARACTERS:
            continue
        try:
            written = _decimal(match["digits"]) ** int(match["raised"] or 1)
            written = written / _decimal(match["below"] or "1") + int(match["whole"] or 0)
        except ZeroDivisionError:
            continue
        written *= Fraction(10) ** int(match["power"] or match["tens"] or 0)
        written = -written if match["minus"] else written
        scale = words.SCALES.get((match["scale"] or "").lower(), 1000 if match["thousands"] else 1)
        value = written * scale / (100 if match["percent"] else 1)
        yield Number(match[0], value, written), match.end()


def _decimal(digits: str) -> Fraction:
    """Where both readings are possible, as of 1,250 and 1.250, take the English one."""
    is_grouped_in_english = re.fullmatch(r"[1-9]\d{0,2}(,\d\d)*(,\d{3})+(\.\d+)?", digits)
    if not is_grouped_in_english and ("," in digits or digits.count(".") > 1):
        digits = digits.replace(".", "").replace(",", ".")
    return Fraction(re.sub("[, '_]", "", digits))
