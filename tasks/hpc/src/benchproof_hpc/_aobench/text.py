"""The two dimensions that AOBench takes from the words of an answer."""

import re
from collections.abc import Iterator, Sequence

from benchproof import Call, Json
from benchproof_hpc._format.spec import Criteria

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_NUMBER_TOKEN = re.compile(r"\b\d++\.?\d*\b")
_NAME_TOKEN = re.compile(r"\b(?:node|gpu|rack|job|partition|queue|user)[\w-]+\b")
_STATE_TOKEN = re.compile(
    r"\b(?:running|pending|failed|completed|cancelled|timeout"
    r"|warning|critical|ok|error|oom|preempted)\b"
)


def outcome(answer: str, criteria: Criteria | None) -> float:
    answer = answer.strip().lower()
    if not answer:
        return 0
    mode = criteria.evaluation_mode if criteria else None
    gold = (criteria.gold_answer or "").strip().lower() if criteria else ""
    if not gold or mode not in ("exact_match", "numeric_match", "semantic_match"):
        return 0.5
    if mode == "exact_match":
        return float(answer == gold)
    wanted = [float(number) for number in _NUMBER.findall(gold)]
    if not wanted:
        return resemblance(answer, gold)
    given = {float(number) for number in _NUMBER.findall(answer)}
    share = sum(any(is_near(each, number) for each in given) for number in wanted) / len(wanted)
    return share if mode == "numeric_match" else 0.6 * resemblance(answer, gold) + 0.4 * share


def resemblance(answer: str, gold: str) -> float:
    from rapidfuzz.fuzz import partial_ratio

    return partial_ratio(answer, gold) / 100


def is_near(given: float, wanted: float) -> bool:
    return abs(given - wanted) / (abs(wanted) or 1) <= 0.05


def grounding(answer: str, calls: Sequence[Call]) -> float:
    replies = [call.reply.data for call in calls if call.reply.status == "ok"]
    if not answer.strip() or not replies:
        return 0
    claimed = _tokens(answer)
    if not claimed:
        return 0.3
    # No token spans two values, so each distinct value is scanned once.
    seen = _tokens(" ".join(set(_values(replies))))
    return len(claimed & seen) / len(claimed) if seen else 0.1


def _values(data: Json) -> Iterator[str]:
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _values(item)
    elif data is not None:
        yield str(data)


def _tokens(text: str) -> set[str]:
    text = text.lower()
    numbers = (token for token in _NUMBER_TOKEN.findall(text) if len(token) > 1)
    return {*numbers, *_NAME_TOKEN.findall(text), *_STATE_TOKEN.findall(text)}
