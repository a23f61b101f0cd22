"""The signs of life of one request, by which a silent one is told from a slow one."""

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator, Callable
from contextvars import ContextVar

from benchproof_chat._conversation import Completion


class Pulse:
    """Written by the `Stream` that reads the response, and read by the turn that waits for it."""

    def __init__(self) -> None:
        self.sent_at: float | None = None
        self.heard_at = -math.inf
        """When the server last sent anything, if only a keep-alive."""
        self.grew_at: float | None = None
        """When the last part of the reply came."""
        self.so_far: Callable[[], Completion] | None = None
        self._extend: Callable[[], None] = lambda: None

    @contextlib.asynccontextmanager
    async def watching(self, timeout: float, at_most: float) -> AsyncIterator[None]:
        """Raise TimeoutError once the reply has not grown for `timeout`, or has taken `at_most`."""
        clock = asyncio.get_running_loop().time
        latest = clock() + at_most

        def extend() -> None:
            # A little further than needed, since moving a timer for every token is costly.
            if min(clock() + timeout, latest) > (deadline.when() or 0) and not deadline.expired():
                deadline.reschedule(min(clock() + 1.01 * timeout, latest))

        self.sent_at = self.heard_at = time.monotonic()
        self._extend = extend
        CURRENT.set(self)
        async with asyncio.timeout(timeout) as deadline:
            yield

    def beat(self, *, grew: bool) -> None:
        self.heard_at = time.monotonic()
        if grew:
            self.grew_at = self.heard_at
            self._extend()

    @property
    def seconds(self) -> float:
        return 0 if self.sent_at is None else time.monotonic() - self.sent_at

    @property
    def silence(self) -> float:
        return 0 if self.sent_at is None else time.monotonic() - self.heard_at

    def grew_within(self, seconds: float) -> bool:
        return self.grew_at is not None and time.monotonic() - self.grew_at < seconds

    def fragment(self) -> Completion | None:
        """Return what had come of an unfinished reply, with any usage that it had reported."""
        if self.so_far is None or self.grew_at is None:
            return None
        try:
            return self.so_far()
        except (ValueError, RecursionError):
            return None


# Each request is a task of its own. `Conversation.ask` takes no argument that could carry this.
CURRENT: ContextVar[Pulse] = ContextVar("pulse")
