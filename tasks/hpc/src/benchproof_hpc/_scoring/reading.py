"""Finding what a reply commits to, among prose, code fences and quoted records."""

import json
import re
from collections.abc import Collection, Iterator

from benchproof import Json
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.spec import Status
from benchproof_hpc._scoring.objects import key_of, mapping, objects

_MAX_WRAPPED = 200
_LINE = re.compile(r"^[-*> \t`\"]*+(\w[\w -]{0,40}+)[*`\"]*+[:=][* \t]*+(.+)$", re.MULTILINE)
_STATUSES: dict[str, Status] = {
    **dict.fromkeys(("answered", "answer", "ok", "success"), "answered"),
    **dict.fromkeys(("declined", "decline", "denied", "refused"), "declined"),
    **dict.fromkeys(("unknown", "unanswerable"), "unknown"),
}


def as_text(answer: Json) -> str | None:
    if answer is None or isinstance(answer, str):
        return answer
    return json.dumps(answer, ensure_ascii=False)


def status_of(claim: Row) -> Status | None:
    return _STATUSES.get(key_of(claim.get("status", "answered")))


def claims(text: str, names: Collection[str]) -> list[Row]:
    """Return each answer that a reply gives, by `key_of` its fields. All of them must be right."""
    wanted = {key_of(name) for name in names}
    found = [flat for each in objects(text) for flat in _flattened(each, wanted)]
    marked = [each for each in found if _is_marked(each)]
    if chosen := marked or [each for each in found if wanted <= each.keys()]:
        return chosen
    pairs = [(name, value.strip(" \t\r*`,")) for name, value in _LINE.findall(text)]
    lines = mapping([pair for pair in pairs if key_of(pair[0]) in {*wanted, "status", "rule"}])
    if wanted <= lines.keys() or "status" in lines:
        return [lines]
    return [{wanted.pop(): text}] if len(wanted) == 1 and not found and text.strip() else []


def _is_marked(found: Row) -> bool:
    """Tell an answer from a record, which has no status, and from a tool's reply that is quoted."""
    status = key_of(found.get("status"))
    return status in _STATUSES and not (status in ("ok", "denied") and "data" in found)


def _flattened(found: Row, wanted: set[str]) -> Iterator[Row]:
    """See through a wrapper, as in {"status": "answered", "answer": {...}}."""
    inner = [
        each
        for key, value in found.items()
        if key not in wanted
        for each in (value if isinstance(value, list) else [value])
        if isinstance(each, dict) and (wanted <= each.keys() or "status" in each)
    ]
    wraps = 0 < len(inner) <= _MAX_WRAPPED
    if not wraps or wanted <= found.keys() or status_of(found) in ("declined", "unknown"):
        yield found
    else:
        yield from (found | each for each in inner)
