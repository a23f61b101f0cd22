"""Getting one usable reply from a provider, however many requests that takes."""

import asyncio
import random
import textwrap
import time
from typing import NamedTuple

from pydantic import ValidationError

from benchproof import AgentFailure, BenchproofError, Step, UsageError
from benchproof_chat._conversation import Completion, Conversation
from benchproof_chat._endpoint import Endpoint
from benchproof_chat._faults import ProviderError
from benchproof_chat._health import LEAST_PATIENCE, Health
from benchproof_chat._options import ChatOptions
from benchproof_chat._transcript import Transcript

_FIRST_WAIT = 0.1
_LONGEST_BACK_OFF = 20.0
_WAIT_WORTH_A_WARNING = 5.0
_SECONDS_OF_TRYING = 600.0
_SMALLEST_SERVER_LIMIT = 1000
_MESSAGE_CHARACTERS = 600


class _Attempt(NamedTuple):
    completion: Completion | None
    fault: ProviderError | None
    seconds: float


class Turn:
    """Sends a conversation until a reply stands.

    A request that seems to hang is sent again but not abandoned, and the first reply counts.
    Abandoning it would select against models that think for long.
    """

    def __init__(
        self,
        step: Step,
        conversation: Conversation,
        transcript: Transcript,
        health: Health,
        options: ChatOptions,
    ) -> None:
        self._step = step
        self._conversation = conversation
        self._transcript = transcript
        self._health = health
        self._options = options
        self._began = time.monotonic()
        self._under_way: list[asyncio.Task[_Attempt]] = []
        self._awaited: asyncio.Task[_Attempt] | None = None
        """The newest request, until it ends or seems to hang."""
        self._awaited_since: float | None = None
        self._sent = 0
        self._excused = 0
        self._replies_seen = health.replies
        self._fault: ProviderError | None = None

    async def play(self) -> tuple[Completion, float]:
        """Return the reply, and the seconds that its own request took."""
        try:
            self._send(wait=0)
            while self._under_way:
                attempt = await self._next_attempt()
                if attempt.completion and self._stands(attempt.completion, attempt.fault):
                    self._health.replied(attempt.seconds)
                    return attempt.completion, attempt.seconds
                wait = self._note_failure(attempt)
                if self._awaited is None and self._may_retry():
                    self._send(wait)
            assert self._fault is not None
            raise self._health.give_up(self._fault, self._sent)
        finally:
            if self._under_way:
                for request in self._under_way:
                    request.cancel()
                await asyncio.gather(*self._under_way, return_exceptions=True)

    def _send(self, wait: float) -> None:
        if self._fault and wait >= _WAIT_WORTH_A_WARNING:
            self._health.warn(self._fault, wait)
        self._sent += 1
        self._awaited, self._awaited_since = asyncio.create_task(self._request(wait)), None
        self._under_way.append(self._awaited)

    async def _request(self, wait: float) -> _Attempt:
        with self._step.timed("waiting"):
            if wait:
                await asyncio.sleep(wait)
            await self._health.released()
        self._awaited_since = started = time.monotonic()
        completion = None
        try:
            async with asyncio.timeout(self._options.timeout):
                completion = await self._conversation.ask()
        except ProviderError as error:
            fault: ProviderError | None = error
        except TimeoutError:
            fault = ProviderError("timeout", f"No reply within {self._options.timeout:g} seconds.")
        except (ValueError, RecursionError) as error:
            fault = ProviderError("bad_reply", f"The reply cannot be read: {_problem(error)}")
        else:
            fault = _flaw(completion, self._options.max_tokens)
            # A broken reply without a count must not make the whole run's cost unknown.
            if fault is None or completion.tokens:
                self._transcript.bill(completion)
        return _Attempt(completion, fault, time.monotonic() - started)

    async def _next_attempt(self) -> _Attempt:
        """Wait until a request ends, or the newest seems to hang."""
        while True:
            done, _ = await asyncio.wait(
                self._under_way, timeout=LEAST_PATIENCE / 5, return_when=asyncio.FIRST_COMPLETED
            )
            if done:
                ended = min(done, key=self._under_way.index)
                self._under_way.remove(ended)
                if ended is self._awaited:
                    self._awaited = None
                return ended.result()
            if self._awaited and self._awaited_since is not None and self._may_retry():
                seconds = time.monotonic() - self._awaited_since
                hung = seconds >= self._health.patience * 2 ** (len(self._under_way) - 1)
                if hung and self._options.resend and self._health.allows_resend():
                    self._awaited = None
                    fault = ProviderError("timeout", "No reply yet, so the request is sent again.")
                    return _Attempt(None, fault, seconds)

    def _stands(self, completion: Completion, fault: ProviderError | None) -> bool:
        if fault is None:
            return True
        # A limit that ends every attempt is real, however small.
        if completion.stop != "max_tokens" or self._may_retry():
            return False
        if not completion.tokens:
            self._transcript.bill(completion)
        return True

    def _note_failure(self, attempt: _Attempt) -> float:
        """Record a failure, raise if asking again cannot help, and return how long to wait."""
        assert attempt.fault is not None
        endpoint, kind, asked = self._health.endpoint, attempt.fault.kind, attempt.fault.retry_after
        said = textwrap.shorten(
            endpoint.redact(attempt.fault.message)[: 10 * _MESSAGE_CHARACTERS],
            _MESSAGE_CHARACTERS,
            break_on_hyphens=False,
        )
        self._fault = ProviderError(kind, said, asked)
        self._transcript.fault(kind, said, attempt.seconds, attempt.completion)
        _raise_if_final(self._fault, endpoint)
        if attempt.completion and attempt.completion.stop == "max_tokens":
            return 0
        back_off = min(_FIRST_WAIT * 2 ** (self._sent - self._excused - 1), _LONGEST_BACK_OFF)
        wait = max(asked or 0, back_off * random.uniform(1, 1.25))
        if kind == "rate_limit":
            self._health.hold(asked or wait)
            # While others get through, this request is only queueing.
            self._excused += self._health.replies > self._replies_seen
        self._replies_seen = self._health.replies
        return wait

    def _may_retry(self) -> bool:
        has_retries = self._sent - self._excused <= self._health.retries(self._fault)
        return has_retries and time.monotonic() - self._began < _SECONDS_OF_TRYING


def _problem(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    # Without the value: shortened, a key that the server echoed would escape redaction.
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or 'its body'} is missing or of the wrong type"


def _flaw(completion: Completion, max_tokens: int | None) -> ProviderError | None:
    """Say what the provider did wrong in a reply, if anything."""
    if completion.stop == "cut_off":
        return ProviderError("bad_reply", "The reply was cut off.")
    if completion.stop == "end" and not completion.calls and not completion.text.strip():
        return ProviderError("bad_reply", "The reply was empty.")
    if completion.stop == "max_tokens" and not _reached_a_limit(completion, max_tokens):
        return ProviderError("bad_reply", "The reply was cut off well short of any token limit.")
    return None


def _reached_a_limit(completion: Completion, max_tokens: int | None) -> bool:
    if completion.tokens is None:
        return max_tokens is not None
    smallest = min(max_tokens or _SMALLEST_SERVER_LIMIT, _SMALLEST_SERVER_LIMIT)
    # Servers differ by a few tokens in what they count.
    return completion.tokens.output >= 0.9 * smallest


def _raise_if_final(fault: ProviderError, endpoint: Endpoint) -> None:
    said = f"{endpoint} answered {fault}\n"
    match fault.kind:
        case "context_overflow" | "refusal":
            raise AgentFailure(fault.kind, fault.message)
        case "key":
            raise UsageError(f"{said}Set {endpoint.key_variable} to a key that may use this model.")
        case "model":
            raise UsageError(
                f"{said}Check the model's name, and that {endpoint.url_variable}, if set, has the "
                "server's whole base path. Another name needs a new run."
            )
        case "rejected":
            raise UsageError(
                f"{said}Start a new run without the option that it rejects, "
                "or with a model and server that support tool calls."
            )
        case "quota":
            raise BenchproofError(f"{said}Add credit to the account, or raise its spending limit.")
    if fault.retry_after and fault.retry_after > _SECONDS_OF_TRYING:
        raise BenchproofError(f"{said}It asks for a wait of {fault.retry_after / 60:,.0f} minutes.")
