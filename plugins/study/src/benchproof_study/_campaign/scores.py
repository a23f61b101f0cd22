"""Finding the score in what a command printed."""

import contextlib
import json
import math
import re

from benchproof_study._reading.quantities import parse_duration
from benchproof_tables import parse_number

_NUMBER = r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+|%)?|nan|inf(?:inity)?)"
_UNIT = r"(?-i:ms|s|min|h)?"


def read_score(printed: str, outcome: str, is_alone: bool = True) -> float:
    """Take a last line that is only a number, or else the last line that states the outcome.

    The last number anywhere would not do: it is often "done in 3.2 s". A mention among other
    words may be "train accuracy", so it counts only if nothing after or beside it disagrees.
    Among several outcomes, a number without a name could be any of them.
    """
    lines = [line.strip() for line in printed.splitlines() if line.strip()]
    if is_alone and lines and re.fullmatch(_NUMBER, lines[-1], re.IGNORECASE):
        return _finite(lines[-1])
    mention = re.compile(
        rf"""(?<![\w./-]){re.escape(outcome)}['"]?\s*[=:]\s*({_NUMBER}{_UNIT})(?!\w|[.,/:]\d)""",
        re.IGNORECASE,
    )
    found: list[str] = []
    for line in reversed(lines):
        if (stated := _stated(line, outcome)) is not None:
            found.append(stated)
            break
        found += reversed(mention.findall(line))
    if not found:
        last = f"ends with: {lines[-1]}" if lines else "is empty"
        raise ValueError(f"no line {outcome}=NUMBER in the output, which {last}")
    score = _finite(found[-1])
    if other := next((text for text in found if not _rounds_to(score, text)), None):
        raise ValueError(
            f"the output gives {outcome} as {found[-1]} and later as {other}. "
            f"End it with a line {outcome}=NUMBER"
        )
    return score


def _stated(line: str, outcome: str) -> str | None:
    if match := re.fullmatch(rf"{re.escape(outcome)}\s*[=:]\s*(\S+)", line, re.IGNORECASE):
        return match[1]
    if line.startswith("{"):
        # Python prints a dict with single quotes.
        for text in (line, line.replace("'", '"')):
            with contextlib.suppress(ValueError, RecursionError, KeyError):
                return json.dumps(json.loads(text)[outcome])
    return None


def _finite(text: str) -> float:
    if re.fullmatch(_NUMBER, text, re.IGNORECASE) and not math.isnan(score := parse_number(text)):
        return score
    if not math.isnan(seconds := parse_duration(text)):
        return seconds
    raise ValueError(f"the score is not a finite number: {text}")


def _rounds_to(score: float, text: str) -> bool:
    shown = parse_duration(text) if text[-1:] in "snh" else parse_number(text)
    decimals = len(text.rstrip("%").partition(".")[2]) + 2 * text.endswith("%")
    return shown in (score, round(score, decimals))
