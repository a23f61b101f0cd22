"""Keeping a provider's delays off the agent's clock, where they would end in a score of 0."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

from benchproof import InfrastructureError, Step, without_secrets

_logger = logging.getLogger("benchproof")


class Patience:
    """The step's clock stands until the model first replies, and from a retry to the next reply.

    The first wait is charged afterwards, unless a request failed during it.
    """

    def __init__(self, step: Step, longest_outage: float) -> None:
        self._step = step
        self._longest_outage = longest_outage
        self._now = asyncio.get_running_loop().time
        self._pause = ExitStack()
        self._deadline: asyncio.Timeout | None = None
        self._first_wait: tuple[float, float] | None = None
        """When it began, and the seconds that were left then."""
        self._failing_since: float | None = None
        self._last_fault = ""

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        left = self._step.seconds_left
        self._first_wait = None if left is None else (self._now(), left)
        try:
            with self._pause:
                self._stop_the_clock()
                async with asyncio.timeout(left) as self._deadline:
                    yield
        except TimeoutError:
            fault = self._last_fault and f" The last fault: {self._last_fault}"
            message = f"The agent's provider gave no reply.{fault}"
            raise InfrastructureError("provider_error", message) from None
        finally:
            self._deadline = None

    def retrying(self, fault: str) -> None:
        if not self._deadline or self._deadline.expired():
            return
        if not self._last_fault:
            _logger.warning("The agent asks its provider again: %s", without_secrets(fault))
        self._last_fault, self._first_wait = fault, None
        if self._failing_since is None:
            self._failing_since = self._now()
            self._stop_the_clock()
        hopeless = self._now() - self._failing_since >= self._longest_outage
        wait = 0 if hopeless else self._step.seconds_left
        self._deadline.reschedule(None if wait is None else self._now() + wait)

    def replied(self) -> None:
        if not self._deadline or self._deadline.expired():
            return
        self._deadline.reschedule(None)
        self._failing_since = None
        first_wait, self._first_wait = self._first_wait, None
        left_now = self._step.seconds_left
        self._pause.close()
        if first_wait and left_now is not None:
            began, left_then = first_wait
            # The time until the agent connected to its tools has been charged already.
            self._step.charge(max(0, self._now() - began - (left_then - left_now)))

    def _stop_the_clock(self) -> None:
        self._pause.close()
        self._pause.enter_context(self._step.timed("waiting_for_provider", pause=True))
