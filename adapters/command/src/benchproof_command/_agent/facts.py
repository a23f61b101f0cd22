"""What an agent's events have said so far."""

import json
import math
from contextlib import suppress
from typing import NamedTuple

from benchproof import Json, Usage
from benchproof_command._agent.expressions import search
from benchproof_command._agent.preset import Events

_AMOUNTS = {"input_tokens": int, "output_tokens": int, "cost": float}


class News(NamedTuple):
    """What one event says of the provider."""

    replied: bool
    retry: str | None


def parse_event(line: bytes) -> dict[str, Json] | None:
    with suppress(ValueError, RecursionError):
        event = json.loads(line, parse_constant=str)
        return event if isinstance(event, dict) else None
    return None


class Facts:
    def __init__(self, events: Events) -> None:
        self.answer = ""
        self.error = ""
        self.replied = False
        self._events = events
        self._models: set[str] = set()
        self._amounts: dict[str, Json] = {}

    def add(self, event: dict[str, Json]) -> News:
        found = {name: search(it, event) for name, it in self._events if it is not None}
        texts = {name: value for name, value in found.items() if isinstance(value, str)}
        self.answer = texts.get("answer", self.answer) + texts.get("answer_piece", "")
        self.error = texts.get("error", self.error)
        self.replied |= found["replied"] is True
        if isinstance(models := found.get("models"), list):
            self._models.update(name for name in models if isinstance(name, str))
        for name, convert in _AMOUNTS.items():
            amount = found.get(name, False)
            if type(amount) in (int, float) and 0 <= amount < math.inf:
                self._amounts[name] = convert(amount)
        return News(found["replied"] is True, texts.get("retry"))

    @property
    def usage(self) -> Usage | None:
        """None if no model was reached. What a model used and nobody counted is unknown."""
        if not self.replied and not any(self._amounts.values()):
            return None
        return Usage(**self._amounts, models=tuple(sorted(self._models)))
