"""What an agent is given in the sandbox, and what reports say of that."""

import os
from collections.abc import Sequence
from pathlib import Path

from benchproof import Step, UsageError
from benchproof_command._options import CommandOptions
from benchproof_command._program import MCP_CONFIG, MCP_URL, Program
from benchproof_sandbox import Sandbox, python_paths, why_unavailable


def passed_variables(names: Sequence[str]) -> dict[str, str]:
    for name in names:
        if name not in os.environ:
            raise UsageError(f"variables names {name}, which is not set.")
    return {name: os.environ[name] for name in names}


class Confinement:
    """A sandbox that shows the program, what its command names, and what the options add."""

    def __init__(self, program: Program, options: CommandOptions) -> None:
        if reason := why_unavailable():
            raise UsageError(f"Cannot use sandbox=true: {reason}.")
        if MCP_URL in program.placeholders and not options.network:
            raise UsageError(
                f"In the sandbox, {MCP_URL} needs network=true. {MCP_CONFIG} does not."
            )
        for path in options.readable:
            if not path.exists():
                raise UsageError(f"readable names {path}, which does not exist.")
        self.environment = passed_variables(options.variables)
        self._network = options.network
        self._python = python_paths()
        named = [*program.paths, *options.readable, *filter(None, [options.cwd])]
        self._shared = sorted(
            {path for path in named if not any(map(path.is_relative_to, self._python))}
        )

    def sandbox(self, scratch: Path, step: Step | None) -> Sandbox:
        workspace, hidden = (step.brief.workspace, step.off_limits) if step else (None, ())
        readable = [*self._python, *self._shared, *filter(None, [workspace])]
        return Sandbox(readable, [scratch], hidden=hidden, network=self._network)

    def note(self) -> str:
        shared = ", ".join(["the system's programs", "this Python", *map(str, self._shared)])
        network = "the network" if self._network else "no network"
        variables = f" It was given {', '.join(self.environment)}." if self.environment else ""
        return f"The agent ran in a sandbox with {network}, and could read: {shared}.{variables}"
