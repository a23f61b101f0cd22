"""Starting an agent with nothing of the user's but its key."""

import asyncio
import os
import re
import shlex
import sys
from asyncio.subprocess import Process
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from pathlib import Path

from benchproof import Step, UsageError, without_secrets
from benchproof_command._agent.home import Home
from benchproof_command._agent.installation import find_installation
from benchproof_command._agent.options import AgentOptions
from benchproof_command._agent.preset import MODEL, Preset, filled
from benchproof_command._child import scratch_folder
from benchproof_command._confinement import Confinement, passed_variables
from benchproof_command._options import CommandOptions
from benchproof_command._program import MCP_CONFIG, MCP_URL, PROMPT, Program
from benchproof_sandbox import spawn, why_unavailable

_FILLED_FOR_EACH_STEP = {name: name for name in (PROMPT, MCP_CONFIG, MCP_URL)}
_STAND_INS = {MCP_CONFIG: os.devnull, MCP_URL: "http://127.0.0.1:0/"}
_SYSTEM_FOLDERS = ("/usr/local/bin", "/usr/bin", "/bin")
_SECONDS_TO_ANSWER = 60
_VERSION = re.compile(r"\d+(\.\d+)+\S*")
_CHARACTERS_SHOWN = 1000


class Launcher:
    """A preset, with this run's options and this machine's installation and variables.

    Attributes:
        variables: those of the user's environment that the agent gets.
        confinement: None with `sandbox=false`.
    """

    def __init__(self, preset: Preset, folder: Path, options: AgentOptions) -> None:
        _check(preset, options)
        self._preset, self._options = preset, options
        wanted = preset.variables + ([] if options.sign_in else preset.keys)
        self.variables = {name: os.environ[name] for name in wanted if os.environ.get(name)}
        self._values = {f"{{{name}}}": value for name, value in self.variables.items()}
        self._values |= {MODEL: options.model} if options.model else {}
        self.variables |= passed_variables(options.variables)

        program, package, self._interpreter = find_installation(preset, folder)
        words = (filled(it, self._values | _FILLED_FOR_EACH_STEP) for it in preset.command[1:])
        command = [str(program), *(it for it in words if it is not None), *options.arguments]
        self.program = Program(shlex.join(command), folder)
        self.confinement = None
        if options.sandbox:
            readable = (*filter(None, [package, self._interpreter]), *options.readable)
            shared = CommandOptions(
                sandbox=True, network=True, readable=readable, variables=options.variables
            )
            self.confinement = Confinement(self.program, shared)

    def require_key(self) -> None:
        preset, options = self._preset, self._options
        # Other variables may choose a cloud that takes credentials of its own.
        if options.sign_in or options.variables or not preset.keys:
            return
        if self.variables.keys().isdisjoint(preset.keys):
            subscription = preset.sign_in and f", or use -o sign_in=~/{preset.sign_in.file}"
            raise UsageError(
                "The agent gets a fresh home, where it is not signed in. "
                f"Set {' or '.join(preset.keys)}{subscription or ''}."
            )

    def start(
        self, scratch: Path, values: Mapping[str, str], step: Step
    ) -> AbstractAsyncContextManager[Process]:
        return self._spawn(self.program.argv(values), scratch, values, step)

    def version(self) -> str:
        """Ask the program, which also shows that it can start. Not all events tell it."""
        succeeded, said = self._ask(["--version"])
        if succeeded and (found := _VERSION.search(said)):
            return found[0]
        message = f"'{shlex.join(self.program.head)} --version' gave no version. {said}"
        if self.confinement:
            message += "\nIf the sandbox lacks some of its files, add -o readable=PATH."
        raise UsageError(message)

    def caveats(self) -> Iterator[str]:
        if (test := self._preset.self_test) and not self._ask(test.arguments)[0]:
            yield test.caveat
        if self.confinement:
            yield self.confinement.note()
        else:
            yield "The agent ran with -o sandbox=false, so the truth was within its reach."

    def _ask(self, arguments: Sequence[str]) -> tuple[bool, str]:
        """Run the program outside a step. Say whether it succeeded, and what it printed."""

        async def ask(scratch: Path) -> tuple[bool, str]:
            argv = [*self.program.head, *arguments]
            async with self._spawn(argv, scratch, _STAND_INS, None) as process:
                out, err = await asyncio.wait_for(process.communicate(b""), _SECONDS_TO_ANSWER)
                return not process.returncode, _text(err if process.returncode and err else out)

        # In a thread, as a notebook's own event loop may be running in this one.
        with scratch_folder() as scratch, ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(asyncio.run, ask(scratch)).result()
            except TimeoutError:
                return False, f"It did not end in {_SECONDS_TO_ANSWER} seconds."

    def _spawn(
        self, argv: Sequence[str], scratch: Path, values: Mapping[str, str], step: Step | None
    ) -> AbstractAsyncContextManager[Process]:
        values = {**self._values, **values}
        home, work, temporary = Home(scratch), scratch / "work", scratch / "tmp"
        home.furnish(self._preset.files, values)
        work.mkdir()
        temporary.mkdir()
        sandbox = None
        if self.confinement:
            sandbox = self.confinement.sandbox(scratch, step)
            sandbox = replace(sandbox, network=step is not None, nests=True)
        places = {"HOME": str(home.path), "TMPDIR": str(temporary), "PATH": self._search_path()}
        return spawn(
            argv,
            cwd=(step and step.brief.workspace) or work,
            environment={"LANG": "C.UTF-8", **places, **self._settings(values), **self.variables},
            sandbox=sandbox,
        )

    def _settings(self, values: Mapping[str, str]) -> dict[str, str]:
        settings = {name: filled(it, values) for name, it in self._preset.environment.items()}
        if self._options.sign_in and self._preset.sign_in:
            settings |= self._preset.sign_in.environment
        return {name: value for name, value in settings.items() if value is not None}

    def _search_path(self) -> str:
        if not self.confinement:
            return os.environ.get("PATH", os.defpath)
        programs = filter(None, [self._interpreter, Path(sys.executable)])
        return os.pathsep.join([*(str(it.parent) for it in programs), *_SYSTEM_FOLDERS])


def _check(preset: Preset, options: AgentOptions) -> None:
    if options.sandbox and (reason := why_unavailable()):
        raise UsageError(
            f"A coding agent runs in a sandbox, but {reason}. With -o sandbox=false it runs as "
            "you, and could read the truth and your files."
        )
    if options.readable and not options.sandbox:
        raise UsageError("readable is for the sandbox, which sandbox=false turns off.")
    if options.model and MODEL not in preset.placeholders:
        raise UsageError(f"This preset takes no model, as it has no {MODEL}.")
    if options.sign_in and not preset.sign_in:
        raise UsageError(f"This preset takes no sign_in. Set {' or '.join(preset.keys)}.")
    if options.sign_in and not options.sign_in.is_file():
        raise UsageError(f"sign_in names {options.sign_in}, which is not a file. Sign in first.")


def _text(output: bytes) -> str:
    return without_secrets(output.decode(errors="replace")).strip()[-_CHARACTERS_SHOWN:]
