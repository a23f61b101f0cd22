"""Time as an agent is charged for it: without pauses, or spells in which we were suspended."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import Self

_TICK_SECONDS = 0.1
_SHORTEST_SUSPENSION = 0.75
_SUSPENSIONS_KEPT = 1000


class _Suspensions:
    """A thread ticks while work goes on. A gap between ticks is time in which nothing ran."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._watchers = 0
        self._last_tick = 0.0
        self._lost = 0.0
        self._latest: deque[tuple[float, float]] = deque(maxlen=_SUSPENSIONS_KEPT)

    def awake(self) -> float:
        """Read a clock that stands still while the process is suspended."""
        with self._lock:
            now = time.monotonic()
            if self._watchers and now - self._last_tick > _SHORTEST_SUSPENSION:
                self._lost += now - self._last_tick
                self._latest.append((self._last_tick, now))
            self._last_tick = now
            return now - self._lost

    def within_last(self, seconds: float) -> float:
        """Say for how much of that time, by the ordinary clock, the process was suspended."""
        with self._lock:
            self.awake()
            since = self._last_tick - seconds
            return sum(end - max(start, since) for start, end in self._latest if end > since)

    @contextmanager
    def watched(self) -> Iterator[None]:
        over = threading.Event()

        def tick() -> None:
            while not over.wait(_TICK_SECONDS):
                self.awake()

        with self._lock:
            self.awake()
            self._watchers += 1
        try:
            threading.Thread(target=tick, daemon=True).start()
            yield
        finally:
            with self._lock:
                self._watchers -= 1
            over.set()


suspensions = _Suspensions()
awake = suspensions.awake


class Countdown:
    """A time limit that can be paused. Around a block, it raises TimeoutError when none is left."""

    def __init__(self, seconds: float | None) -> None:
        self._began, self._made = awake(), time.monotonic()
        self._deadline = None if seconds is None else self._began + seconds
        self._pauses = 0
        self._paused_at = 0.0
        self._timeout = asyncio.timeout(None)
        self._alarm: asyncio.TimerHandle | None = None
        self._entered = False

    @property
    def left(self) -> float | None:
        return None if self._deadline is None else max(0.0, self._deadline - self._now())

    @property
    def elapsed(self) -> float:
        return awake() - self._began

    @property
    def expired(self) -> bool:
        """Whether it has interrupted its block."""
        return self._timeout.expired()

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._paused_at = self._now()
        self._pauses += 1
        try:
            yield
        finally:
            self._pauses -= 1
            if not self._pauses and self._deadline is not None:
                self._deadline += awake() - self._paused_at
                self._set_alarm()

    def awake_part_of(self, seconds: float) -> float:
        """Take our suspensions out of a time that someone has measured up to now."""
        return seconds - suspensions.within_last(min(seconds, time.monotonic() - self._made))

    def set_to(self, left: float | None, elapsed: float) -> None:
        self._began = awake() - elapsed
        if self._deadline is not None and left is not None:
            self._deadline = self._now() + left
            self._set_alarm()

    async def __aenter__(self) -> Self:
        await self._timeout.__aenter__()
        self._entered = True
        self._set_alarm()
        return self

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._entered = False
        self._set_alarm()
        await self._timeout.__aexit__(kind, error, traceback)

    def _now(self) -> float:
        return self._paused_at if self._pauses else awake()

    def _set_alarm(self) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
        if self._entered and not self._pauses and not self.expired and self.left is not None:
            self._alarm = asyncio.get_running_loop().call_later(self.left, self._ring)

    def _ring(self) -> None:
        # The loop's own clock knows of no pause or suspension, so its alarm can be early.
        if self.left == 0:
            self._timeout.reschedule(0)
        else:
            self._set_alarm()
