"""Knowing when a server's answers can be trusted."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from urllib.parse import unquote

from benchproof import InfrastructureError, Json, Step
from benchproof_lsp._client import Client
from benchproof_usages import Location

_SHORTEST_QUIET, _LONGEST_QUIET = 1000, 3000
_SECONDS_BETWEEN_ASKS = 0.1

_logger = logging.getLogger("benchproof")


class Readiness:
    """Waits for the signals that a profile names. Without one, asks until answers hold still."""

    def __init__(self, client: Client) -> None:
        self._client, self._profile = client, client.profile
        self._fixed = client.site.options.readiness == "fixed"
        self._seconds = self._profile.readiness_timeout_milliseconds / 1000
        self._announced = False
        self._ready_documents: set[str] = set()
        self._working: set[Json] = set()
        self._finished: set[Json] = set()
        self._has_signalled = False
        self._opened_at = 0.0
        self._steady_operations: set[str] = set()

    @property
    def wants_progress(self) -> bool:
        """Progress is offered only where it is used, as UsageBench offers none."""
        profile = self._profile
        unknown = profile.quiet_milliseconds != 0 and not profile.readiness_notification
        return not self._fixed and (unknown or profile.readiness_progress is not None)

    def hear(self, method: str, params: dict[str, Json]) -> None:
        profile = self._profile
        if method == profile.readiness_notification:
            self._announced = (
                not profile.readiness_requires_quiescent or params.get("quiescent") is True
            )
            if self._announced and params.get("health") in ("warning", "error"):
                first_line = str(params.get("message")).partition("\n")[0]
                self._remark(f"server_{params['health']}: {first_line}")
        documents = profile.document_readiness
        if (
            documents
            and method == documents.notification
            and params.get("state") == documents.ready_state
        ):
            self._ready_documents.add(unquote(str(params.get("uri"))))
        if method == "$/progress" and isinstance(value := params.get("value"), dict):
            token = str(params.get("token"))
            if value.get("kind") == "begin":
                self._working.add(token)
            elif value.get("kind") == "end":
                self._working.discard(token)
                self._finished.add(token)

    async def workspace_loaded(self) -> None:
        if notification := self._profile.readiness_notification:
            await self._signal(notification, lambda: self._announced)

    async def document_loaded(self, uri: str, path: str) -> None:
        if wanted := self._profile.document_readiness:
            seconds = wanted.timeout_milliseconds / 1000
            if not await self._until(lambda: unquote(uri) in self._ready_documents, seconds):
                message = f"{path} was not {wanted.ready_state} after {seconds:g} seconds."
                raise InfrastructureError("not_ready", message)

    async def documents_opened(self) -> None:
        self._opened_at = time.monotonic()
        if self._fixed:
            await asyncio.sleep(self._profile.settle_milliseconds / 1000)
        elif token := self._profile.readiness_progress:
            await self._signal(f"The end of {token}", lambda: token in self._finished)

    async def steady(
        self, operation: str, ask: Callable[[], Awaitable[list[Location]]], step: Step
    ) -> list[Location]:
        """Return an answer that was not given while the server was still learning the workspace."""
        if not self._fixed:
            with step.timed("readiness"):
                await self._idle()
        with step.timed("queries"):
            answer = await ask()
        if self._fixed or self._has_signalled:
            return answer
        with step.timed("readiness"):
            return await self._confirmed(operation, answer, ask)

    async def _confirmed(
        self, operation: str, answer: list[Location], ask: Callable[[], Awaitable[list[Location]]]
    ) -> list[Location]:
        quiet, settle = self._windows()
        started = changed = time.monotonic()
        deadline = started + self._seconds + max(quiet, settle)
        # Definitions are often right long before the index that references need.
        hold = 0 if operation in self._steady_operations else quiet
        # Nothing at all is what a server says before it has begun, so that takes longest.
        believed_from = self._opened_at + settle
        was_working = False
        while True:
            await self._idle()
            asked = time.monotonic()
            again = await ask()
            # Work that has just begun earns one more ask only, as each ask may be what starts it.
            interrupted, was_working = self._working and not was_working, bool(self._working)
            if again != answer:
                answer, changed, hold = again, time.monotonic(), max(quiet, _SECONDS_BETWEEN_ASKS)
            elif not interrupted and asked - changed >= hold and (answer or asked >= believed_from):
                self._steady_operations.add(operation)
                return answer
            if changed > deadline:
                message = f"The answer was still changing after {self._seconds:g} seconds."
                raise InfrastructureError("not_ready", message)
            await asyncio.sleep(_SECONDS_BETWEEN_ASKS)

    def _windows(self) -> tuple[float, float]:
        """How many seconds an answer must hold, and how early an empty one is believed."""
        quiet, settle = self._profile.quiet_milliseconds, self._profile.settle_milliseconds
        if quiet is not None:
            return quiet / 1000, 0
        quiet = min(max(settle, _SHORTEST_QUIET), _LONGEST_QUIET)
        return quiet / 1000, max(settle, _LONGEST_QUIET) / 1000

    async def _idle(self) -> None:
        if self._has_signalled and self._profile.readiness_requires_quiescent:
            await self._signal("Quiescence", lambda: self._announced)
        if not await self._until(lambda: not self._working, self._seconds):
            self._working.clear()
            self._remark("not_ready: The server reported work that did not end.")

    async def _signal(self, name: str, arrived: Callable[[], bool]) -> None:
        self._has_signalled = await self._until(arrived, self._seconds)
        if not self._has_signalled:
            message = f"{name} did not come in {self._seconds:g} seconds."
            if not self._profile.readiness_timeout_falls_back_to_settle:
                raise InfrastructureError("not_ready", message)
            self._remark(f"not_ready: {message}")

    async def _until(self, holds: Callable[[], bool], seconds: float) -> bool:
        return await self._client.connection.until(holds, seconds)

    def _remark(self, diagnostic: str) -> None:
        if diagnostic not in self._client.diagnostics:
            self._client.diagnostics.append(diagnostic)
            # The answers still count, so a faulty installation would pass for a weak server.
            _logger.warning("%s may answer badly. %s", self._profile.name, diagnostic)
