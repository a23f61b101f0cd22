"""Whether a value is the right one, however it is spelt. Two values are never right."""

import re
import unicodedata
from collections.abc import Iterable

from benchproof import Json
from benchproof_hpc._format.spec import AnswerField
from benchproof_hpc._format.times import moment
from benchproof_hpc._scoring.objects import Repeated
from benchproof_hpc._scoring.quantities import readings

_ROUND_OFF = 1e-9
_MAX_CHARACTERS = 5000
_MAX_HOSTS = 1000
_NOUN = re.compile(
    r"^(?:the)?(?:job|node|rack|user|account|rule|procedure|policy|scratch)s?(?:id)?"
)
_SEPARATOR = re.compile(r"(?>[,;&\s]|\band\b)++(?![^\[]*\])")
_HOST_LIST = re.compile(r"([^\[\]]+)\[([\d,\s-]+)\]")
_TIME_OF_DAY = re.compile(r"(\d\d?)(:\d\d(?::\d\d)?) ?(?:z|utc)?", re.IGNORECASE)
_LONG_RUN = re.compile(r"[^\0-\x7f]{64}")
_FILLERS = ("", "id", "ids", "none")
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
_SYNONYMS = {
    **dict.fromkeys(("oom", "oomkill", "oomkilled"), "outofmemory"),
    **dict.fromkeys(("quotaexceeded", "diskquotaexceeded", "quotafull"), "fullquota"),
    "noisyneighbor": "noisyneighbour",
    "gpufailure": "failinggpu",
}


def matches(field: AnswerField, given: Json) -> bool:
    if isinstance(given, Repeated):
        return all(matches(field, each) for each in given)
    if field.kind == "names":
        return _has_names(given, {_name(each) for each in field.value})
    if isinstance(given, list | tuple) and len(given) == 1:
        [given] = given
    if field.kind == "number":
        reach = field.tolerance + _ROUND_OFF * abs(field.value)
        return any(abs(each - field.value) <= reach for each in readings(given, field.unit))
    if not _is_plain(given):
        return False
    if field.kind == "boolean":
        return _BOOLEANS.get(squash(str(given))) is field.value
    if field.kind == "time":
        return _is_time(str(given).strip(), field)
    return _name(given) == _name(field.value)


def squash(text: str) -> str:
    """Drop case and punctuation, but keep apart the digits of 12_3."""
    # Normalising takes time in the square of a run of accents, so long runs are broken up.
    text = unicodedata.normalize("NFKC", _LONG_RUN.sub(r"\g<0> ", text)).casefold()
    return "_".join(re.sub(r"[\W_]+", "", part) for part in re.split(r"(?<=\d)[\W_]+(?=\d)", text))


def _is_plain(given: Json) -> bool:
    return isinstance(given, str | int | float) and len(str(given)) <= _MAX_CHARACTERS


def _name(given: Json) -> str:
    if isinstance(given, float) and given.is_integer():
        given = int(given)
    name = squash(str(given))
    # "rack rack-a", "Rack A" and "rack-a" are one name.
    name = _NOUN.sub("", _NOUN.sub("", name))
    return _SYNONYMS.get(name, name)


def _has_names(given: Json, wanted: set[str]) -> bool:
    items = given if isinstance(given, list | tuple | set) else [given]
    if not all(map(_is_plain, items)):
        return False
    words = (
        word
        for item in items
        for word in (_SEPARATOR.split(_unbracketed(item)) if isinstance(item, str) else [item])
    )
    found = set()
    # It stops at the first wrong name, as a few characters can stand for a thousand hosts.
    for name in (_name(host) for word in words for host in _hosts(word)):
        if name not in _FILLERS:
            if name not in wanted:
                return False
            found.add(name)
    return found == wanted


def _unbracketed(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text.startswith("[") and text.endswith("]") else text


def _hosts(word: Json) -> Iterable[Json]:
    """Expand Slurm's cn[01-03,07]."""
    match = _HOST_LIST.fullmatch(word) if isinstance(word, str) else None
    if match is None:
        return [word]
    spans = []
    for span in match[2].split(","):
        if not (ends := re.fullmatch(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*", span)):
            return [word]
        spans.append((range(int(ends[1]), int(ends[2] or ends[1]) + 1), len(ends[1])))
    if sum(len(numbers) for numbers, _ in spans) > _MAX_HOSTS:
        return [word]
    return (f"{match[1]}{number:0{width}}" for numbers, width in spans for number in numbers)


def _is_time(text: str, field: AnswerField) -> bool:
    wanted = moment(field.value)
    if match := _TIME_OF_DAY.fullmatch(text):
        text = f"{wanted:%Y-%m-%d}T{int(match[1]):02}{match[2]}"
    try:
        return abs((moment(text) - wanted).total_seconds()) <= field.tolerance
    except ValueError:
        return False
