"""`lsp:PROFILE`: a language server, or Bifrost, answers the usages family."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager

from benchproof import Adapter, Provenance, Registry, Step, Task, UsageError
from benchproof_lsp._client import DEFAULT_SCAN_BUDGET, LspOptions
from benchproof_lsp._installed import Program
from benchproof_lsp._profile import find_profile, with_what_we_know
from benchproof_lsp._session import Session


class LspAdapter(Adapter):
    """Plays the documents in a profile's languages, each with a server of its own."""

    Options = LspOptions
    options: LspOptions

    def __init__(self, argument: str, options: LspOptions, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        self._found = find_profile(argument)
        given = self._found.profile
        self._profile = given if options.readiness == "fixed" else with_what_we_know(given)
        self._scans = given.protocol == "bifrost-mcp"
        if options.scan_budget is not None and not self._scans:
            raise UsageError(f"scan_budget is an option of lsp:bifrost, and not of {given.name}.")
        self._program = Program(self._found, self._profile, options)

    def supports(self, family: str, task: Task) -> bool:
        return family == "usages" and task.labels["language"] in self._profile.languages

    def provenance(self) -> Provenance:
        profile, found, budget = self._profile, self._found, self.options.scan_budget
        pins = {
            "profile": profile.id,
            "profile_sha256": found.sha256,
            "runner": "bifrost" if self._scans else "lsp",
            "source": profile.source,
            "requested_version": profile.requested_version,
            "request_timeout_seconds": profile.request_timeout_milliseconds / 1000,
            **self._program.pins,
        }
        if self._scans:
            pins["scan_budget_seconds"] = DEFAULT_SCAN_BUDGET if budget is None else budget
        return Provenance(argument=None if found.shipped else str(found.file), pins=pins)

    def prepare(self, tasks: Sequence[Task]) -> Iterator[str]:
        if unknown := sorted(self._profile.model_extra or ()):
            yield f"The server profile has unknown keys, which are ignored: {', '.join(unknown)}."
        if self._profile.initialization_options != self._found.profile.initialization_options:
            yield "Initialization options were added, so that the server answers only when ready."
        if self.options.readiness == "fixed":
            yield "The server got a fixed wait, so its answers may depend on the machine's load."

    @asynccontextmanager
    async def session(self, key: str) -> AsyncIterator[Adapter]:
        session = Session(self._profile, self._program, self.options, self.registry)
        try:
            yield session
        finally:
            await session.close()

    async def play(self, step: Step) -> None:
        async with self.session(step.task_id) as session:
            await session.play(step)

    async def close(self) -> None:
        self._program.close()
