"""The adapter `hpc-reference`."""

import json
import re
from functools import cache
from typing import Any

from benchproof import Adapter, AgentFailure, Registry, Step, Task, UsageError
from benchproof_hpc._questions.kinds import KINDS
from benchproof_hpc._reference import accounting, diagnoses, incidents, operations, routine
from benchproof_hpc._reference.session import Declined, Session, Unknown

_SOLUTIONS = (routine, incidents, accounting, diagnoses, operations)


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    return [
        (kind, re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>\\S+)", re.escape(text))))
        for kind, wording in KINDS.items()
        for text in wording.spellings()
    ]


class Reference(Adapter):
    """Solves the generated kinds of question from the brief and the role's tools alone."""

    harmless = True

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        if argument:
            raise UsageError("The adapter 'hpc-reference' takes nothing after its name.")

    def supports(self, family: str, task: Task) -> bool:
        return family == "hpc" and task.labels.get("question") in KINDS

    async def play(self, step: Step) -> str:
        for kind, pattern in _patterns():
            if match := pattern.fullmatch(step.brief.data["question"]):
                return await _solve(Session(step.call), kind, match.groupdict())
        raise AgentFailure("gave_up", "The reference solver does not know this question.")


async def _solve(tools: Session, kind: str, blanks: dict[str, str]) -> str:
    solution = next(getattr(module, kind) for module in _SOLUTIONS if hasattr(module, kind))
    try:
        answer = await solution(tools, **blanks)
    except Declined as declined:
        return json.dumps({"status": "declined", "rule": declined.args[0]})
    except Unknown:
        return json.dumps({"status": "unknown"})
    return answer if isinstance(answer, str) else json.dumps({"status": "answered", **answer})
