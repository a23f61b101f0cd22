"""Where the thread that serves a client meets the thread that plays the run.

The run owns its event loop and closes it before it writes the report, while the client needs
answers from before the first episode until after the last.
"""

import asyncio
from collections import deque
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import NamedTuple

from benchproof import BenchproofError, Json, ToolSpec

REGISTRY_KIND = "mcp_queues"
"""`serve` adds its queue to the run's registry under this kind, where the adapter finds it."""


class Request(NamedTuple):
    """A client's tool call."""

    name: str
    arguments: Json
    result: Future[Json]


def settle(future: Future[Json], value: Json = None) -> None:
    """Give a future its value, unless it has one or nobody waits for it any more."""
    with suppress(InvalidStateError):
        future.set_result(value)


class CallQueue:
    """A queue of the client's calls. It takes no lock, so that a signal handler may use it.

    Attributes:
        tools: those of the step that is on offer or under way.
        opened: done once `tools` is known, or the run is over.
        client_left: done once no further call will come.
    """

    def __init__(self) -> None:
        self.tools: list[ToolSpec] = []
        self.opened: Future[Json] = Future()
        self.client_left: Future[Json] = Future()
        self._requests: deque[Request] = deque()
        self._bell: Future[Json] = Future()
        self._held: tuple[Request, Json] | None = None
        self._closed = False

    def ask(self, name: str, arguments: Json) -> Future[Json]:
        """Queue a call. Its result is None if the run is over."""
        request = Request(name, arguments, Future())
        self._requests.append(request)
        settle(self._bell)
        if self._closed:
            self._turn_away()
        return request.result

    def hang_up(self) -> None:
        settle(self.client_left)
        settle(self._bell)

    def offer(self, tools: list[ToolSpec]) -> None:
        """Announce the next step."""
        self.tools = tools
        settle(self.opened)
        self._release()

    async def take(self) -> Request:
        """Wait for the next call. If none can come, stop the run without scoring the episode."""
        while True:
            # Before looking, so that whatever arrives after the look rings this bell.
            self._bell = Future()
            left = self.client_left.done()
            if self._requests:
                return self._requests.popleft()
            if left:
                raise BenchproofError("The client left before the last episode had ended.")
            await asyncio.wrap_future(self._bell)

    def hold(self, request: Request, result: Json) -> None:
        """Answer the call that ended a step only once the run has stored what there is to store.

        A client may kill its server as soon as it has that answer.
        """
        self._held = (request, result)

    def close(self) -> None:
        """Say that the run is over."""
        self._closed = True
        settle(self.opened)
        self._release()
        self._turn_away()

    def _release(self) -> None:
        if self._held:
            (request, result), self._held = self._held, None
            settle(request.result, result)

    def _turn_away(self) -> None:
        with suppress(IndexError):
            while True:
                settle(self._requests.popleft().result)
