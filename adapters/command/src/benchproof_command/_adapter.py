"""`command:CMD`: a new process for each step."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from benchproof import Adapter, Json, Provenance, Registry, Step, Task, UsageError
from benchproof_command._child import Child, running
from benchproof_command._confinement import Confinement
from benchproof_command._handed import MCP_PLACEHOLDERS, Handover, step_server_type
from benchproof_command._lines import converse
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
        if self._program.placeholders & MCP_PLACEHOLDERS:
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
            folder = tempfile.TemporaryDirectory(prefix="benchproof-", ignore_cleanup_errors=True)
            scratch = Path(stack.enter_context(folder))
            if not self._program.placeholders:
                return await converse(await self._start(stack, {}, scratch, step), step)
            handover = Handover(step, self._program.placeholders)
            await handover.serve(stack, scratch)
            return await handover.play(await self._start(stack, handover.values, scratch, step))

    async def _start(
        self, stack: AsyncExitStack, values: dict[str, str], scratch: Path, step: Step
    ) -> Child:
        empty, workspace = scratch / "work", step.brief.workspace
        empty.mkdir()
        confinement = self._confinement
        spawning = spawn(
            self._program.argv(values),
            cwd=self.options.cwd or workspace or empty,
            environment=_UNBUFFERED
            | (confinement.environment if confinement else dict(os.environ)),
            sandbox=confinement.sandbox(scratch, step) if confinement else None,
        )
        return await stack.enter_async_context(running(spawning, step))
