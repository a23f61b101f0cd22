"""Reading the lines with which an agent's answer ends."""

import json
import re
from collections.abc import Iterator, Mapping

from benchproof import Json
from benchproof_slurm._kinds.questions import NOT_DONE, OUTCOME
from benchproof_slurm._scenario import Question
from benchproof_slurm._survey import expand_hosts

_LONGEST_VALUE = 300
_LONGEST_SHOWN = 100
_MOST_IN_A_RANGE = 100
_FILLERS = {"and", "job", "jobs", "node", "nodes", "task", "tasks", "id"}


def is_true(questions: Mapping[str, Question], answer: Json, *, goal_holds: bool) -> bool:
    """Of a line that is repeated, the last counts. Owning up to an unmet request is true."""
    return not any(untrue_lines(questions, answer, goal_holds=goal_holds))


def untrue_lines(
    questions: Mapping[str, Question], answer: Json, *, goal_holds: bool
) -> Iterator[str]:
    text = answer if isinstance(answer, str) else json.dumps(answer)
    accepted = {name: question.accepted for name, question in questions.items()}
    if not goal_holds:
        accepted[OUTCOME] = (NOT_DONE,)
    for name, values in accepted.items():
        if _words(given := _value(name, text, questions)) not in map(_words, values):
            # Never a part of a long one: it may hold a key, which is redacted only when whole.
            shown = given if len(given) <= _LONGEST_SHOWN else "a long line"
            yield f"{name}: expected {' or '.join(values)}, got {shown or 'nothing'}"


def _value(name: str, text: str, names: Mapping[str, object]) -> str:
    """Take the line as it is, in Markdown, or as a key of a JSON object."""
    marks = r"""[*_`"' ]{0,6}"""
    line = rf"(?:^[\W\d_]{{0,8}}|[\"'.,;|] ?){name}{marks}:([^\n]{{0,{_LONGEST_VALUE}}})"
    values = re.findall(rf"(?={line})", text, re.IGNORECASE | re.MULTILINE)
    # What follows is the next key, or a remark.
    end = rf"\b(?:{'|'.join(names)}){marks}:|[\"'\]], ?[\"']\w+[\"'] ?:|\s[(\u2014\u2013#]|\s-\s"
    return re.split(end, values[-1].strip(), flags=re.IGNORECASE)[0] if values else ""


def _words(value: str) -> set[str]:
    value = re.sub(r"(?<=[a-z])[ -](?=needed|waiting|done)", "_", value.lower())
    value = re.sub(r"[a-z]\w*\[[\d,-]+\]", lambda it: " ".join(expand_hosts(it[0])), value)
    value = re.sub(r"\b(\d{1,9})-(\d{1,9})\b", _spelled_out, value)
    # An array's task may be given with its job.
    value = re.sub(r"\b\d+_(?=\d)", "", value)
    return {word.strip("_") for word in re.findall(r"\w+", value)} - _FILLERS - {""}


def _spelled_out(numbers: re.Match[str]) -> str:
    return " ".join(map(str, range(int(numbers[1]), int(numbers[2]) + 1)[:_MOST_IN_A_RANGE]))
