"""Recordings that bill as they go, and give an interrupted agent its saved turns back."""

import asyncio
from collections.abc import Awaitable, Callable, Collection

from benchproof._base.json import Json, digest, storable
from benchproof._base.record import Record
from benchproof._contracts.recording import Recording
from benchproof._contracts.records import Limits, Usage, total
from benchproof._engine.redaction import Redactor
from benchproof._engine.stages import Account, seen_through


class BilledRecording(Recording):
    def __init__(self, limits: Limits, features: Collection[str], account: Account) -> None:
        super().__init__(limits, features)
        self._account = account

    def spend(self, usage: Usage) -> None:
        super().spend(usage)
        self._account.spend(usage)


class _Turn(Record):
    """One paid request, and all that it left in the recording."""

    context: str
    """A hash of the calls and exchanges since the turn before."""
    seconds_shown: tuple[int, ...]
    """The time left that the agent was shown with them, so that it sees the same text again."""
    result: Json
    messages: tuple[Json, ...]
    usage: Usage | None
    timings: dict[str, float]
    seconds_left: float | None
    elapsed: float


class SavedTurns(BilledRecording):
    """Turns form a chain of hashes, so one is given back only after all that led to it."""

    def __init__(
        self,
        limits: Limits,
        features: Collection[str],
        account: Account,
        redactor: Redactor,
        opening: Callable[[], Json],
    ) -> None:
        """`opening` gives what the agent is shown first. Few scripted agents ever need it."""
        super().__init__(limits, features, account)
        self._redactor, self._opening = redactor, opening
        self._after: str | None = None
        self._calls_seen = self._exchanges_seen = 0
        self._seconds_shown: list[int] = []
        self._spent_in_turn: list[Usage] = []
        self._one_at_a_time = asyncio.Lock()

    def spend(self, usage: Usage) -> None:
        self._spent_in_turn.append(usage)
        super().spend(usage)

    def seconds_to_show(self) -> int | None:
        seconds = super().seconds_to_show()
        if seconds is None:
            return None
        saved = self._account.stages.get(f"turn {self._after}")
        earlier = saved["seconds_shown"][len(self._seconds_shown) :] if saved else ()
        self._seconds_shown.append(earlier[0] if earlier else seconds)
        return self._seconds_shown[-1]

    async def once(self, request: Callable[[], Awaitable[Json]]) -> Json:
        async with self._one_at_a_time:
            self._after = self._after or digest(self._opening())
            name, context = f"turn {self._after}", self._new_context()
            saved = self._account.stages.get(name)
            if saved and saved["context"] == context:
                result = self._restore(name, _Turn.model_validate(saved))
            else:
                asking = self._ask(request, name, context)
                result = await seen_through(asking, unless=lambda: self.clock.expired)
            self._after = digest([self._after, context, result])
            self._seconds_shown = []
            return result

    def _new_context(self) -> str:
        calls = self.calls[self._calls_seen :]
        exchanges = self.exchanges[self._exchanges_seen :]
        self._calls_seen, self._exchanges_seen = len(self.calls), len(self.exchanges)
        new: list[Record] = [*calls, *exchanges]
        return digest([each.model_dump(mode="json", exclude={"seconds"}) for each in new])

    async def _ask(self, request: Callable[[], Awaitable[Json]], name: str, context: str) -> Json:
        logged, timed, self._spent_in_turn = len(self.messages), dict(self.timings), []
        with self._account.held():
            result = storable(await request())
            turn = _Turn(
                context=context,
                seconds_shown=tuple(self._seconds_shown),
                result=result,
                messages=self._redactor.for_readers(self.messages[logged:]),
                usage=total(self._spent_in_turn),
                timings={key: now - timed.get(key, 0) for key, now in self.timings.items()},
                seconds_left=self.clock.left,
                elapsed=self.clock.elapsed,
            )
            if not self._redactor.secrets_in(result):
                self._account.save(name, turn.model_dump(mode="json"))
        return result

    def _restore(self, name: str, turn: _Turn) -> Json:
        stages = self._account.stages
        self.messages += turn.messages
        self.usage = total([self.usage, turn.usage])
        # An earlier attempt's time is in the journal already.
        if stages.is_of_this_attempt(name):
            stages.restored_seconds += max(0.0, turn.elapsed - self.clock.elapsed)
            for key, seconds in turn.timings.items():
                self.add_timing(key, seconds)
        self.clock.set_to(turn.seconds_left, turn.elapsed)
        return turn.result
