"""What one step has used and left so far. `Step` writes here, and the runner reads."""

import json
from collections.abc import Awaitable, Callable, Collection
from typing import get_args

from benchproof._base.clock import Countdown
from benchproof._base.errors import AgentFailure, BenchproofError, EpisodeError, UsageError
from benchproof._base.json import Json
from benchproof._contracts.records import Call, Exchange, Feature, Limits, Usage

ALL_FEATURES: tuple[Feature, ...] = get_args(Feature)


class Recording:
    """Kept in memory. The runner's subclasses also save what was paid for."""

    def __init__(self, limits: Limits, features: Collection[str] = ALL_FEATURES) -> None:
        self.clock = Countdown(limits.seconds)
        self.calls: list[Call] = []
        self.exchanges: list[Exchange] = []
        self.messages: list[Json] = []
        self.logged_before: list[int] = []
        self.usage: Usage | None = None
        self.timings: dict[str, float] = {}
        self.ended_by: EpisodeError | BenchproofError | None = None
        self._limits = limits
        self._features = features

    def spend(self, usage: Usage) -> None:
        self.usage = usage + self.usage

    def add_timing(self, name: str, seconds: float) -> None:
        self.timings[name] = self.timings.get(name, 0) + seconds

    def seconds_to_show(self) -> int | None:
        left = self.clock.left
        return None if left is None else int(left)

    async def once(self, request: Callable[[], Awaitable[Json]]) -> Json:
        return await request()

    def require_room(self) -> None:
        """Raise what ended the step, if anything has, or if a limit leaves no room to act."""
        if self.clock.left == 0:
            self.ended_by = self.ended_by or self.out_of_time()
        if len(self.calls) + len(self.exchanges) == self._limits.calls:
            counted = "tool calls and messages" if self.exchanges else "tool calls"
            message = f"The limit of {self._limits.calls} {counted} was reached."
            self.ended_by = self.ended_by or AgentFailure("call_limit", message)
        if self.ended_by:
            raise self.ended_by

    def require_feature(self, feature: Feature) -> None:
        require_feature(feature, self._features)

    def out_of_time(self) -> AgentFailure:
        message = f"The limit of {self._limits.seconds:g} seconds was reached."
        return AgentFailure("time_limit", message)


def require_feature(feature: Feature, supported: Collection[str]) -> None:
    if feature not in supported:
        raise UsageError(
            f"A task needs the feature {feature!r}, which its player does not support. Choose "
            "another player. The family should list what a task needs in Task.features."
        )


def as_text(answer: Json) -> str:
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
