"""Saving what an episode has paid for, as it goes, so that a resume need not pay again."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from benchproof._base.containment import contained
from benchproof._base.errors import BenchproofError
from benchproof._base.json import Json
from benchproof._contracts.records import Trace, Usage, images_in
from benchproof._scoring.tally import Bill, Key, joined
from benchproof._store.episodes import load_images, save_images
from benchproof._store.unfinished import Stage, Unfinished, bill_of

Outcome = TypeVar("Outcome")

_PLAYED = "played"
_SECONDS_TO_HOLD_A_COST = 1
_SECONDS_TO_WAIT_AT_A_STOP = 5


class Stages:
    """One attempt's view of what its episode has saved. Without a folder it only keeps the bill.

    Attributes:
        bill: what the attempt has spent, before any interruption too.
        restored_seconds: how long it had worked on the stages that it did not have to repeat.
    """

    def __init__(self, folder: Path | None, key: Key, attempt: int, saved: Sequence[Stage]) -> None:
        self.bill = bill_of(saved, attempt)
        self.restored_seconds = 0.0
        self._folder, self._key, self._attempt = folder, key, attempt
        self._saved = {stage.name: stage for stage in saved}
        self._lock = threading.Lock()

    def get(self, name: str) -> Json:
        """Return what was saved before this attempt began or went on, or None."""
        return self._saved[name].value if name in self._saved else None

    def is_of_this_attempt(self, name: str) -> bool:
        return self._saved[name].attempt == self._attempt

    def save(self, name: str, value: Json, spent: Bill) -> None:
        task, repeat = self._key
        with self._lock:
            self.bill = joined([self.bill, spent])
            if self._folder is not None:
                where = {"task": task, "repeat": repeat, "attempt": self._attempt}
                Unfinished(self._folder).append(Stage(**where, name=name, value=value, spent=spent))

    def save_play(self, trace: Trace, seconds: float) -> None:
        if self._folder is not None:
            save_images(images_in(trace), self._folder)
            self.save(_PLAYED, {"trace": trace.model_dump(mode="json"), "seconds": seconds}, {})

    def saved_play(self) -> Trace | None:
        if (saved := self.get(_PLAYED)) is None:
            return None
        trace = Trace.model_validate(saved["trace"])
        if self._folder is not None:
            load_images(images_in(trace), self._folder)
        self.restored_seconds += saved["seconds"]
        return trace

    def close(self) -> None:
        """Write no more, as a plugin's thread can outlive its episode."""
        with self._lock:
            self._folder = None


class Account:
    """Bills one payee: the agent, a role or the judges."""

    def __init__(self, stages: Stages, payee: str) -> None:
        self.stages = stages
        self._payee = payee
        self._unwritten: Usage | None = None
        self._holding_on: asyncio.AbstractEventLoop | None = None
        self._lock = threading.Lock()

    def spend(self, usage: Usage) -> None:
        with self._lock:
            self._unwritten = usage + self._unwritten
        if (loop := self._holding_on) is None:
            self.save()
        else:
            loop.call_soon_threadsafe(loop.call_later, _SECONDS_TO_HOLD_A_COST, self._save_late)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep a cost back for a moment, so that it is written in one piece with what it bought."""
        self._holding_on = asyncio.get_running_loop()
        try:
            yield
        finally:
            self._holding_on = None
            self.save()

    def save(self, name: str = "", value: Json = None) -> None:
        with self._lock:
            usage, self._unwritten = self._unwritten, None
        if name or usage:
            self.stages.save(name, value, {self._payee: usage} if usage else {})

    def _save_late(self) -> None:
        # The next write meets the same fault, where it can stop the run.
        with suppress(BenchproofError):
            self.save()


async def seen_through(
    paid: Coroutine[Any, Any, Outcome], *, unless: Callable[[], bool] = lambda: False
) -> Outcome:
    """Await something paid for. If the run is stopped, give it a few seconds to save itself."""

    async def work() -> Outcome:
        with contained():
            return await paid

    task = asyncio.create_task(work())
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        try:
            if not unless():
                await asyncio.wait([task], timeout=_SECONDS_TO_WAIT_AT_A_STOP)
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
        raise
