"""`text-search`: the baseline that knows names and nothing of scopes or types."""

import re
from typing import Any

from benchproof import Adapter, Json, Registry, Step, Task, UsageError
from benchproof_usages._exchange import SUBMIT, Query

_DECLARING = r"\b(?:def|class|func|function|fn|type|struct|interface|trait|enum|const|let|var)\b"


class TextSearch(Adapter):
    """Takes each whole-word match for a usage, and the first after a keyword for the definition."""

    harmless = True

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        if argument:
            raise UsageError("The adapter 'text-search' takes nothing after its name.")

    def supports(self, family: str, task: Task) -> bool:
        return family == "usages"

    async def play(self, step: Step) -> None:
        query = Query.model_validate(step.brief.data)
        asked_at = (query.at.path, query.at.line, query.at.column)
        found = [
            match
            for match in await _search(step, query.name)
            if (match["path"], match["line"], match["column"]) != asked_at
        ]
        if query.operation != "references":
            # Between `func` and a method's name, Go has the receiver.
            declares = re.compile(rf"{_DECLARING}\s+(\([^)]*\)\s*)?{re.escape(query.name)}\b")
            found = sorted(found, key=lambda match: not declares.search(match["text"]))[:1]
        for match in found:
            del match["text"]
        await step.call(SUBMIT, {"locations": found})


async def _search(step: Step, name: str) -> list[Json]:
    found: list[Json] = []
    offset = 0
    while offset is not None:
        reply = await step.call("search", {"text": name, "offset": offset})
        if reply.status != "ok":
            break
        found += reply.data["matches"]
        offset = reply.data.get("next_offset")
    return found
