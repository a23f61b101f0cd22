"""`command:CMD`: a new process for each step."""

import os
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from benchproof import Adapter, Json, Provenance, Registry, Step, Task, UsageError
from benchproof_command._child import Child, running, scratch_folder
from benchproof_command._confinement import Confinement
from benchproof_command._handed import MCP_PLACEHOLDERS, Handover, step_server_type
from benchproof_command._lines import play_in_lines
from benchproof_command._options import CommandOptions
from benchproof_command._program import Program
from benchproof_sandbox import spawn

# Python would otherwise hold a message back while it waits for the reply.
_UNBUFFERED = {"PYTHONUNBUFFERED": "1"}


class CommandAdapter(Adapter):
    """Speaks JSON Lines with the program, unless its command holds a placeholder."""

    Options = CommandOptions

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        if options.cwd is not None and not options.cwd.is_dir():
            raise UsageError(f"cwd names {options.cwd}, which is not a folder.")
        self._program = Program(argument, options.cwd or Path.cwd())
        self._confinement = Confinement(self._program, options) if options.sandbox else None
        self.knows_cost = options.reports_cost
        if options.reports_cost and self._program.placeholders:
            raise UsageError("Only an agent that speaks JSON Lines can report its cost.")
        if options.features and self._program.placeholders:
            raise UsageError("features is for an agent that speaks JSON Lines.")
        self.task_features = options.features - {"system"}
        if self._program.placeholders & MCP_PLACEHOLDERS:
            self.task_features = ("conversation", "images")
            # A missing package must stop the run before anything is stored.
            step_server_type()

    def provenance(self) -> Provenance:
        return self._program.provenance()

    def prepare(self, tasks: Sequence[Task]) -> Iterable[str]:
        if self._confinement:
            return [self._confinement.note()]
        return ["The agent ran without -o sandbox=true, so the truth was within its reach."]

    async def play(self, step: Step) -> Json:
        async with AsyncExitStack() as stack:
            scratch = stack.enter_context(scratch_folder())
            cwd = self.options.cwd or step.brief.workspace
            if not self._program.placeholders:
                child = await stack.enter_async_context(self._running({}, cwd, scratch, step))
                return await play_in_lines(child, step, self.options.features)
            handover = Handover(step, self._program.placeholders)
            await handover.serve(stack, scratch)
            started = self._running(handover.values, cwd, scratch, step)
            return await handover.play(await stack.enter_async_context(started))

    @asynccontextmanager
    async def as_a_server(self, step: Step) -> AsyncIterator[Child]:
        """Run the command as it is written, in an empty folder, for `mcp:CMD` to talk to."""
        unfilled = {each: each for each in self._program.placeholders}
        with scratch_folder() as scratch:
            async with self._running(unfilled, None, scratch, step) as child:
                yield child

    def _running(
        self, values: dict[str, str], cwd: Path | None, scratch: Path, step: Step
    ) -> AbstractAsyncContextManager[Child]:
        empty = scratch / "work"
        empty.mkdir()
        confinement = self._confinement
        spawning = spawn(
            self._program.argv(values),
            cwd=cwd or empty,
            environment=_UNBUFFERED
            | (confinement.environment if confinement else dict(os.environ)),
            sandbox=confinement.sandbox(scratch, step) if confinement else None,
        )
        return running(spawning, step)
