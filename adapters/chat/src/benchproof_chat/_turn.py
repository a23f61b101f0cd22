"""Getting one usable reply from a provider, however many requests that takes."""

import asyncio
import dataclasses
import math
import random
import textwrap
import time
from typing import NamedTuple

from benchproof import Step
from benchproof_chat._conversation import Completion, Conversation
from benchproof_chat._faults import ProviderError
from benchproof_chat._flaws import flaw_in, unreadable, with_credible_usage
from benchproof_chat._health import LEAST_PATIENCE, Health
from benchproof_chat._options import ChatOptions
from benchproof_chat._pulse import Pulse
from benchproof_chat._remedies import SECONDS_OF_TRYING, raise_if_final
from benchproof_chat._transcript import Transcript

_FIRST_WAIT = 0.1
_LONGEST_BACK_OFF = 20.0
_WAIT_WORTH_A_WARNING = 5.0
_MESSAGE_CHARACTERS = 600
_MAY_BE_BILLED = ("dropped", "timeout", "bad_reply")


class _Attempt(NamedTuple):
    completion: Completion | None
    fault: ProviderError | None
    seconds: float


class Turn:
    """Sends a conversation until a reply stands. Each request leaves one entry in the transcript.

    A request that has gone silent is sent again but not abandoned, and the first reply counts.
    Abandoning it would select against models that think for long.
    """

    def __init__(
        self,
        step: Step,
        conversation: Conversation,
        transcript: Transcript,
        health: Health,
        options: ChatOptions,
        *,
        is_first: bool,
    ) -> None:
        self._step = step
        self._conversation = conversation
        self._transcript = transcript
        self._health = health
        self._options = options
        self._is_first = is_first
        self._under_way: dict[asyncio.Task[_Attempt], Pulse] = {}
        self._sent = 0
        self._excused = 0
        self._replies_seen = health.replies
        self._fault: ProviderError | None = None
        self._failing_since = math.inf

    async def play(self) -> tuple[Completion, float]:
        """Return the reply, and the seconds that its own request took."""
        try:
            self._send(wait=0)
            while self._under_way:
                attempt = await self._next_attempt()
                if completion := self._standing(attempt):
                    self._health.replied(attempt.seconds)
                    return completion, attempt.seconds
                wait = self._note_failure(attempt)
                if self._may_retry() and self._all_are_silent():
                    self._send(wait)
            assert self._fault is not None
            raise self._health.give_up(self._fault, self._sent)
        finally:
            await self._abandon_the_rest()

    def _send(self, wait: float) -> None:
        if self._fault and wait >= _WAIT_WORTH_A_WARNING:
            self._health.warn(self._fault, wait)
        self._sent += 1
        pulse = Pulse()
        self._under_way[asyncio.create_task(self._request(wait, pulse))] = pulse

    async def _request(self, wait: float, pulse: Pulse) -> _Attempt:
        with self._step.timed("waiting"):
            if wait:
                await asyncio.sleep(wait)
            await self._health.released()
        timeout, left = self._options.timeout, self._step.seconds_left
        try:
            async with pulse.watching(timeout, math.inf if left is None else max(timeout, left)):
                completion = with_credible_usage(await self._conversation.ask())
        except ProviderError as error:
            fault = error
        except TimeoutError:
            if pulse.grew_within(min(timeout / 2, LEAST_PATIENCE)):
                fault = ProviderError("too_slow", "The reply outlasted the agent's time.")
            else:
                fault = ProviderError("timeout", f"No whole reply in {pulse.seconds:.3g} seconds.")
        except (ValueError, RecursionError) as error:
            fault = unreadable(error)
        else:
            return _Attempt(completion, flaw_in(completion, self._options), pulse.seconds)
        return _Attempt(_fragment(pulse), fault, pulse.seconds)

    async def _next_attempt(self) -> _Attempt:
        """Wait until a request ends, and meanwhile send another whenever all have gone silent."""
        while True:
            done, _ = await asyncio.wait(
                self._under_way, timeout=LEAST_PATIENCE / 5, return_when=asyncio.FIRST_COMPLETED
            )
            if done:
                ended = next(request for request in self._under_way if request in done)
                del self._under_way[ended]
                return ended.result()
            may_resend = self._options.resend and self._may_retry()
            if may_resend and self._all_are_silent() and self._health.allows_resend():
                self._send(wait=0)

    def _all_are_silent(self) -> bool:
        if not self._under_way:
            return True
        patience = self._health.patience(begun=any(p.grew_at for p in self._under_way.values()))
        silence = min(pulse.silence for pulse in self._under_way.values())
        return bool(silence >= patience * 2 ** (len(self._under_way) - 1))

    async def _abandon_the_rest(self) -> None:
        if not self._under_way:
            return
        for request, pulse in self._under_way.items():
            has_ended = not request.cancel() and not request.cancelled() and not request.exception()
            if pulse.sent_at is not None:
                discarded = request.result().completion if has_ended else _fragment(pulse)
                self._record("timeout", "The request was abandoned.", pulse.seconds, discarded)
        await asyncio.gather(*self._under_way, return_exceptions=True)

    def _standing(self, attempt: _Attempt) -> Completion | None:
        """Return the model's turn and bill it, unless the attempt was the provider's failure."""
        completion, fault, _ = attempt
        if fault and fault.kind == "malformed_call":
            self._health.unmetered += 1
            # The server keeps the reply to itself, and its usage too.
            return Completion(stop="malformed_call", native=self._shortened(fault))
        if completion is None:
            return None
        # A limit that ends every attempt is real, however small.
        if fault and (completion.stop != "max_tokens" or self._may_retry()):
            return None
        self._transcript.bill(completion)
        return completion

    def _note_failure(self, attempt: _Attempt) -> float:
        """Record a failure, raise if asking again cannot help, and return how long to wait."""
        assert attempt.fault is not None
        kind, asked = attempt.fault.kind, attempt.fault.retry_after
        self._fault = ProviderError(kind, self._shortened(attempt.fault), asked)
        self._failing_since = min(self._failing_since, time.monotonic())
        self._record(kind, self._fault.message, attempt.seconds, attempt.completion)
        if kind == "too_slow":
            self._step.charge(math.inf)
        raise_if_final(self._fault, self._health, self._step.task_id, is_first=self._is_first)
        if kind == "unsupported":
            self._excused += 1
            return 0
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

    def _record(self, kind: str, text: str, seconds: float, discarded: Completion | None) -> None:
        # A broken reply without a count must not make the whole run's cost unknown.
        if discarded and discarded.tokens:
            self._transcript.bill(discarded)
        elif discarded or kind in _MAY_BE_BILLED:
            self._health.unmetered += 1
        self._transcript.fault(kind, text, seconds, discarded)

    def _shortened(self, fault: ProviderError) -> str:
        said = self._health.endpoint.redact(fault.message)[: 10 * _MESSAGE_CHARACTERS]
        return textwrap.shorten(said, _MESSAGE_CHARACTERS, break_on_hyphens=False)

    def _may_retry(self) -> bool:
        has_retries = self._sent - self._excused <= self._health.retries(self._fault)
        return has_retries and time.monotonic() - self._failing_since < SECONDS_OF_TRYING


def _fragment(pulse: Pulse) -> Completion | None:
    so_far = pulse.fragment()
    return so_far and dataclasses.replace(with_credible_usage(so_far), stop="cut_off")
