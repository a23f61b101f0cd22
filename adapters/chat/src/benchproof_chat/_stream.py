"""Reading a reply as it arrives."""

import asyncio
import contextlib
import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator

import httpx2

from benchproof import Json
from benchproof_chat._conversation import Completion
from benchproof_chat._faults import ProviderError
from benchproof_chat._pulse import CURRENT, Pulse
from benchproof_chat._sse import Body

_KEEP_ALIVES = ("ping", "keepalive")
_SECONDS_TO_DRAIN = 1.0


class Stream(ABC):
    """Joins the server-sent events of one response into a reply.

    `Conversation.ask` makes one for each request, and returns what `read` does. While the server
    keeps sending, the request is known to be alive, and is not sent again.
    """

    ended = False
    """Whether the last event has come. `add_event` sets it, and so does a `[DONE]` event."""

    @abstractmethod
    def add_event(self, event: Json) -> None:
        """Take the next event. It is never an error or a keep-alive."""

    @abstractmethod
    def add_whole(self, reply: Json) -> None:
        """Take the reply of a server that did not stream it."""

    @abstractmethod
    def completion(self) -> Completion:
        """Return the reply so far, whose `stop` is `cut_off` if more should have come."""

    async def read(self, response: httpx2.Response) -> Completion:
        """Read an open response and close it. Raise what `Conversation.ask` may raise."""
        pulse = CURRENT.get(None) or Pulse()
        pulse.so_far = self._checked_completion
        pulse.beat(grew=False)
        pieces = response.aiter_bytes()
        try:
            with _of_the_expected_shape():
                await self._follow(pieces, response, pulse)
            await _drain(pieces)
        except (httpx2.RequestError, OSError) as error:
            raise ProviderError("dropped", repr(error)) from None
        finally:
            await response.aclose()
        return self._checked_completion()

    async def _follow(
        self, pieces: AsyncIterator[bytes], response: httpx2.Response, pulse: Pulse
    ) -> None:
        body = Body()
        async for piece in pieces:
            grew = False
            try:
                for data in body.feed(piece):
                    grew |= self._take(data, response)
                    if self.ended:
                        return
            finally:
                pulse.beat(grew=grew)
        rest = body.rest()
        if body.is_document:
            reply = json.loads(rest)
            _raise_if_an_error(reply, response)
            self.add_whole(reply)
            self.ended = True
        elif rest:
            # Half an event leaves the reply cut off.
            with contextlib.suppress(json.JSONDecodeError, UnicodeDecodeError):
                self._take(rest, response)

    def _take(self, data: bytes, response: httpx2.Response) -> bool:
        """Pass on an event, and say whether it was a part of the reply."""
        if data == b"[DONE]":
            self.ended = True
            return False
        event = json.loads(data)
        _raise_if_an_error(event, response)
        if event.get("type") in _KEEP_ALIVES:
            return False
        self.add_event(event)
        return True

    def _checked_completion(self) -> Completion:
        with _of_the_expected_shape():
            return self.completion()


async def _drain(pieces: AsyncIterator[bytes]) -> None:
    """Read to the end, or the connection cannot be used again. The reply is whole in any case."""
    with contextlib.suppress(Exception):
        async with asyncio.timeout(_SECONDS_TO_DRAIN):
            async for _ in pieces:
                pass


def _raise_if_an_error(fields: Json, response: httpx2.Response) -> None:
    """A server that has already sent its 200 can report an error only in the body."""
    # Gemini wraps its errors in a list.
    first = fields[0] if isinstance(fields, list) and fields else fields
    if not isinstance(first, dict):
        return
    if first.get("type") == "error" or (first.get("error") and not first.get("choices")):
        raise ProviderError.from_response(response.status_code, response.headers, json.dumps(first))


@contextlib.contextmanager
def _of_the_expected_shape() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"its parts do not make a message ({type(error).__name__})") from None
