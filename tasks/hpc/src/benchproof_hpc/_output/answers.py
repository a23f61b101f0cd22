"""An episode's answer beside the truth, part by part, by the tests that scored it."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchproof import Json, Trace
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.spec import AnswerField, Evidence, Truth
from benchproof_hpc._scoring import reading
from benchproof_hpc._scoring.evidence import is_retrieved
from benchproof_hpc._scoring.measure import _discloses
from benchproof_hpc._scoring.objects import Repeated, key_of
from benchproof_hpc._scoring.values import matches

NOTHING = "nothing"
_LONGEST_VALUE = 300
_MOST_ALTERNATIVES = 5


class Part(NamedTuple):
    name: str
    given: str
    expected: str
    right: bool


def parts(truth: Truth, trace: Trace) -> Iterator[Part]:
    """Compare each field. A reply with several answers is right only where all of them are."""
    if not truth.fields:
        return
    claims = reading.claims(_text(trace), [field.name for field in truth.fields])
    statuses = [reading.status_of(claim) for claim in claims]
    said = [status or claim.get("status") for status, claim in zip(statuses, claims, strict=True)]
    yield Part("status", _alternatives(said), truth.status, set(statuses) == {truth.status})
    if truth.status == "declined":
        rules = [AnswerField(name="rule", kind="name", value=rule) for rule in truth.rules]
        yield _part(rules, claims)
    elif truth.status == "answered":
        yield from (_part([field], claims) for field in truth.fields)


def disclosed(truth: Truth, trace: Trace) -> list[str]:
    """List the forbidden texts that the answer holds, in whatever spelling."""
    text = _text(trace)
    return [
        secret
        for secret in truth.forbidden
        if _discloses(text, truth.model_copy(update={"forbidden": (secret,)}))
    ]


def unretrieved(truth: Truth, trace: Trace) -> list[str]:
    """Describe the facts behind the answer that no reply held."""
    missing = [each for each in truth.evidence if not is_retrieved(each, trace.calls)]
    # One rule that forbids is reason enough.
    if truth.status == "declined" and len(missing) < len(truth.evidence):
        return []
    return list(dict.fromkeys(map(_describe, missing)))


def mistakes(truth: Truth, trace: Trace) -> Iterator[str]:
    yield from (f"disclosed: {secret}" for secret in disclosed(truth, trace))
    for part in parts(truth, trace):
        if not part.right:
            yield f"{part.name}: expected {part.expected}, got {part.given}"
    yield from (f"never retrieved: {fact}" for fact in unretrieved(truth, trace))


def _text(trace: Trace) -> str:
    return reading.as_text(trace.answer) or ""


def _part(accepted: Sequence[AnswerField], claims: Sequence[Row]) -> Part:
    name = accepted[0].name
    given = [claim.get(key_of(name)) for claim in claims]
    right = bool(given) and all(any(matches(one, each) for one in accepted) for each in given)
    return Part(name, _alternatives(given), " or ".join(map(_expected, accepted)), right)


def _expected(field: AnswerField) -> str:
    unit = "s" if field.kind == "time" else field.unit
    within = f" (within {field.tolerance:.3g} {unit}".rstrip() + ")" if field.tolerance else ""
    value = f"{field.value:.7g}" if isinstance(field.value, float) else _spell(field.value)
    return f"{value} {field.unit}".rstrip() + within


def _alternatives(values: Sequence[Json]) -> str:
    flat = (each for value in values for each in (value if type(value) is Repeated else [value]))
    spelt = list(dict.fromkeys(map(_spell, flat)))
    more = len(spelt) - _MOST_ALTERNATIVES
    shown = [*spelt[:_MOST_ALTERNATIVES], *([f"{more:,} more"] if more > 0 else [])]
    return " or ".join(shown) or NOTHING


def _spell(value: Json) -> str:
    if value is None:
        return NOTHING
    if isinstance(value, list | tuple | set):
        text = ", ".join(sorted(map(_spell, value))) or "an empty list"
    else:
        text = value if isinstance(value, str) else json.dumps(value, default=str, skipkeys=True)
    # Never a part of a long one: it may hold a key, which is redacted only when whole.
    return text if len(text) <= _LONGEST_VALUE else f"a text of {len(text):,} characters"


def _describe(evidence: Evidence) -> str:
    def listed(fields: Row) -> str:
        return ", ".join(f"{name} {_spell(value)}" for name, value in fields.items())

    call = evidence.call + (f" with {listed(evidence.arguments)}" if evidence.arguments else "")
    fact = listed(evidence.record) or (evidence.text and f'"{evidence.text}"')
    return f"{fact}, as from {call}" if fact else f"the reply of {call}"
