"""Tool calls in the form in which any server takes them back."""

import json
import re
from collections.abc import Iterable

from benchproof import Json
from benchproof_chat import ToolCall

_LONGEST_NAME = 64


def tidy_calls(written: Iterable[tuple[Json, str | None, Json]], position: int) -> list[ToolCall]:
    """Make calls of ids, names and arguments, in a reply that stands at `position`."""
    calls: dict[str, ToolCall] = {}
    for index, (given_id, name, arguments) in enumerate(written):
        call_id = str(given_id or "")
        if not call_id or call_id in calls:
            # Nine letters and digits, the only form that Mistral's templates take.
            call_id = f"c{position:04}{index:04}"
        if not isinstance(arguments, str):
            arguments = json.dumps({} if arguments is None else arguments)
        calls[call_id] = ToolCall(id=call_id, name=name or "", arguments=arguments)
    return list(calls.values())


def as_returned(call: ToolCall) -> dict[str, Json]:
    """Servers check the history's calls, and would refuse the request for a model's mistake."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", call.name[:_LONGEST_NAME]) or "unnamed"
    return {"name": name, "arguments": call.arguments if is_an_object(call.arguments) else "{}"}


def is_an_object(text: str) -> bool:
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return False
    return isinstance(value, dict)
