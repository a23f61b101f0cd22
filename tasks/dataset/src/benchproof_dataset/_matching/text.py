"""Replies as text: cutting the answer out, and comparing it."""

import json
import re
import unicodedata
from collections.abc import Sequence

from benchproof import Json

MAX_REPLY = 100_000
"""How many characters are read, from a reply's end."""

_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2212", "''\"\"-")
_WRAPPERS = ("**", "__", "*", "```", "`", '"', "'")
_FULL_STOPS = ".!\u3002"
# Letters of the scripts that put spaces between words.
_LETTER = re.compile(r"[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7ff]")


def reply_text(answer: Json) -> str:
    """Return what a reply says, without the thinking that some models put before it."""
    if answer is None:
        return ""
    text = answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
    said = text.rpartition("</think>")[2]
    return "" if said.lstrip().startswith("<think>") else said[-MAX_REPLY:]


def cut(pattern: str, text: str) -> str | None:
    """Return the last match of a pattern: its first group that took part, or else all of it."""
    matches = list(re.finditer(pattern, text, re.MULTILINE))
    if not matches:
        return None
    return next((group for group in matches[-1].groups() if group is not None), matches[-1][0])


def normal(text: str, *, case_sensitive: bool = False) -> str:
    """Remove differences of spacing, of typography and, unless it counts, of case."""
    text = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).replace("\u200b", "")
    return " ".join((text if case_sensitive else text.casefold()).split())


def bare(text: str) -> str:
    """Take off a closing full stop, and the quotation marks or emphasis around the whole."""
    for wrapper in _WRAPPERS:
        if text[-1:] in _FULL_STOPS and text[-2:-1] not in _FULL_STOPS and _may_close(text):
            text = text[:-1].rstrip()
        if len(text) > 2 * len(wrapper) and text.startswith(wrapper) and text.endswith(wrapper):
            text = text[len(wrapper) : -len(wrapper)].strip()
    return text


def _may_close(text: str) -> bool:
    return not re.search(r"(\d|\b\w)!$", text[-3:])  # A factorial.


def is_exact(reply: str, targets: Sequence[str], *, case_sensitive: bool) -> bool:
    said = bare(normal(reply, case_sensitive=case_sensitive))
    return any(said == bare(normal(each, case_sensitive=case_sensitive)) for each in targets)


def contains(reply: str, targets: Sequence[str], *, case_sensitive: bool) -> bool:
    said = normal(reply, case_sensitive=case_sensitive)
    wanted = (bare(normal(each, case_sensitive=case_sensitive)) for each in targets)
    return any(mentions(said, each) for each in wanted)


def mentions(text: str, phrase: str) -> bool:
    """Tell whether a phrase stands in a text by itself: 4 is not in 42, 3.4, 4,000 or -4."""
    start = text.find(phrase) if phrase else -1
    while start >= 0:
        end = start + len(phrase)
        before, after = text[max(0, start - 2) : start], text[end : end + 2]
        is_joined = _joins(before[-1:], phrase[0]) or _joins(phrase[-1], after[:1])
        is_in_a_number = (phrase[0].isdigit() and re.search(r"\d[.,/]$|\B[-.]$", before)) or (
            phrase[-1].isdigit() and re.match(r"[.,/]\d", after)
        )
        if not (is_joined or is_in_a_number):
            return True
        start = text.find(phrase, start + 1)
    return False


def _joins(left: str, right: str) -> bool:
    return bool(_LETTER.match(left) and _LETTER.match(right)) and "_" not in (left, right)
