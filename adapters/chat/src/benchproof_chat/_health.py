"""What the episodes of a run learn about their provider, and act on together."""

import asyncio
import logging
import math
import random
import time
from collections import deque

from benchproof import BenchproofError, InfrastructureError
from benchproof_chat._endpoint import Endpoint
from benchproof_chat._faults import ProviderError

LEAST_PATIENCE = 5.0
_FIRST_PATIENCE = 60.0
_PATIENCE_FOR_A_COLD_START = 300.0
_MOST_BLIND_RESENDS = 2
_TIMES_A_SLOW_REPLY = 30
_RETRIES_WHILE_DOWN = 4
_MOST_EPISODES_LOST = 25
_MOST_TASKS_REJECTED = 5
_LONGEST_OUTAGE = 600.0
_SECONDS_BETWEEN_WARNINGS = 30.0
_logger = logging.getLogger("benchproof")


class Health:
    def __init__(self, endpoint: Endpoint, retries: int) -> None:
        self.endpoint = endpoint
        self.replies = 0
        self.unmetered = 0
        """Failed requests on which the model may have worked, but whose usage never came."""
        self._retries = retries
        self._latencies: deque[float] = deque(maxlen=100)
        self._blind_resends = 0
        self._held_until = 0.0
        self._last_reply = time.monotonic()
        self._lost_in_a_row = 0
        self._last_warning = -math.inf
        self._rejected_tasks: list[str] = []

    def replied(self, seconds: float) -> None:
        self.replies += 1
        self._latencies.append(seconds)
        self._last_reply = time.monotonic()
        self._lost_in_a_row = 0

    def patience(self, *, begun: bool) -> float:
        """Return the seconds of silence after which a request has probably hung.

        No fixed figure suits both a model that thinks for minutes and one that answers at once.
        """
        if not self.replies:
            # A local server says nothing while it loads the model and reads the prompt.
            return _FIRST_PATIENCE if begun else _PATIENCE_FOR_A_COLD_START
        # Not the slowest: one stall would then decide how long every later hang takes.
        slow = sorted(self._latencies)[len(self._latencies) * 9 // 10]
        return max(LEAST_PATIENCE, _TIMES_A_SLOW_REPLY * slow)

    def allows_resend(self) -> bool:
        """Until a first reply the model may just be slow, and every job would be billed twice."""
        self._blind_resends += not self.replies
        return bool(self.replies) or self._blind_resends <= _MOST_BLIND_RESENDS

    def retries(self, fault: ProviderError | None) -> int:
        """Allow few retries at a provider that seems down, or at an address that seems wrong."""
        never_reached = not self.replies and fault is not None and fault.kind == "unreachable"
        if never_reached or self._lost_in_a_row:
            return min(self._retries, _RETRIES_WHILE_DOWN)
        return self._retries

    def rejects_every_task(self, task: str) -> bool:
        """Note a rejection without a cause, and say whether the requests as such seem wrong."""
        if self.replies:
            return False
        rejected = self._rejected_tasks
        rejected.append(task)
        return len(set(rejected)) >= _MOST_TASKS_REJECTED or len(rejected) >= _MOST_EPISODES_LOST

    def hold(self, seconds: float) -> None:
        """Keep every episode from sending for this long."""
        self._held_until = max(self._held_until, time.monotonic() + seconds)

    async def released(self) -> None:
        while (seconds := self._held_until - time.monotonic()) > 0:
            # Spread out, or they would all meet the limit again at the same instant.
            await asyncio.sleep(seconds * random.uniform(1, 1.1))

    def warn(self, fault: ProviderError, wait: float) -> None:
        if time.monotonic() - self._last_warning >= _SECONDS_BETWEEN_WARNINGS:
            self._last_warning = time.monotonic()
            _logger.warning("%s: %s (trying again in %.0f s)", self.endpoint, fault, wait)

    def warn_of_unmetered(self) -> None:
        if self.unmetered:
            _logger.warning(
                "%s reported no usage for %d of the requests that failed. It may bill them, "
                "and the cost here leaves them out.",
                self.endpoint,
                self.unmetered,
            )
        self.unmetered = 0

    def give_up(self, fault: ProviderError, attempts: int) -> Exception:
        """Return the error that ends the episode, or the run if the provider is down for good."""
        self._lost_in_a_row += 1
        if fault.kind == "unreachable":
            return BenchproofError(
                f"Cannot connect to {self.endpoint}: {fault}\n"
                f"Check that the server is running, and {self.endpoint.url_variable}."
            )
        # One lost episode is never enough: its own request may be what the server cannot take.
        silent = self._lost_in_a_row > 1 and time.monotonic() - self._last_reply > _LONGEST_OUTAGE
        if silent or self._lost_in_a_row >= _MOST_EPISODES_LOST:
            return BenchproofError(
                f"{self.endpoint} seems to be down, as {self._lost_in_a_row} episodes in a row "
                f"got no usable reply. The last fault: {fault}"
            )
        return InfrastructureError(fault.kind, f"Attempt {attempts} was the last to fail: {fault}")
