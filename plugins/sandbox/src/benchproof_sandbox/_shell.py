"""An environment in which the agent has a confined shell, in a folder of its own."""

import asyncio
import contextlib
import os
import secrets
import shutil
import tempfile
from asyncio.subprocess import Process
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pydantic import Field

from benchproof import Brief, InfrastructureError, LiveEnvironment, Record, Reply, Tool, UsageError
from benchproof_sandbox._bubblewrap import Sandbox, confine, plain_environment, python_paths
from benchproof_sandbox._process import spawn
from benchproof_sandbox._python import REPEATABLE, SPARE_USERS

# The same paths in every episode, so that a resumed one can use its saved turns.
_WORK = "/tmp/work"
_GIVEN = "/tmp/given"
_BYTES_AT_EACH_END = 10_000
_MAX_OUTPUT_BYTES = 64 << 20
# The command comes on stdin, as an argument could hold only 128 KiB.
_SCRIPT = 'ulimit -c 0 -u 256 -f 1048576 -d 4194304 2>&-; exec 2>&1; eval "$(cat)"'


class CommandResult(NamedTuple):
    output: str
    """Both streams together. Of a long one, the beginning and the end."""
    exit_code: int | None
    """None if it was stopped, for its time or for endless output."""


class _Arguments(Record):
    command: str = Field(description="What bash is to run.")


class ScratchShell(LiveEnvironment):
    """Gives the agent a tool `shell`, in a folder that starts with `files` and is deleted after.

    Override `finish` and call `run` there, to look at what the agent left. Each command is a new
    sandbox with no network, may take `seconds`, and leaves only its changes to the folder.
    """

    repeatable = False

    def __init__(
        self,
        briefs: Sequence[Brief],
        tools: Sequence[Tool] = (),
        *,
        files: Mapping[str, str | bytes] | None = None,
        seconds: float = 120,
        off_limits: Sequence[Path] = (),
    ) -> None:
        description = (
            f"Run a bash command in {_WORK}, for up to {seconds:g} seconds. Each call is a new "
            "shell: only the files in that folder last. There is no network."
        )
        shell = Tool("shell", description, _Arguments, self._shell)
        super().__init__(briefs, [shell, *tools], off_limits=off_limits)
        self._files, self._seconds = files or {}, seconds
        self._root: Path | None = None
        # A limit on processes does not bind root, so root's commands run as someone else.
        self._user = secrets.choice(SPARE_USERS) if os.geteuid() == 0 else None

    async def start(self) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="benchproof-"))
        self._write(self._root / "work", self._files)
        # Where no sandbox works, the run must stop before a model is paid.
        await self.run("true")

    async def run(
        self, command: str, *, given: Mapping[str, str | bytes] | None = None
    ) -> CommandResult:
        """Run a command as the agent's are run. Only it finds `given`, in /tmp/given."""
        if self._root is None:
            raise RuntimeError("there is no folder yet: await super().start() first")
        with tempfile.TemporaryDirectory(dir=self._root) as own:
            mounts = ["--bind", str(self._root / "work"), _WORK]
            if given:
                self._write(Path(own, "given"), given)
                mounts += ["--ro-bind", str(Path(own, "given")), _GIVEN]
            # Compiled files would hide an edit that is made within the same second.
            environment = plain_environment() | REPEATABLE | {"PYTHONDONTWRITEBYTECODE": "1"}
            async with spawn(self._confined(mounts), environment=environment) as process:
                return await _follow(process, command, self._seconds)

    async def stop(self) -> None:
        if self._root is not None:
            try:
                # From inside, where no link that the agent made leads to a file of ours.
                with contextlib.suppress(UsageError):
                    await self.run("chmod -R u+rwx .; find . -mindepth 1 -delete")
            finally:
                shutil.rmtree(self._root, ignore_errors=True)

    async def _shell(self, arguments: _Arguments) -> Reply:
        output, exit_code = await self.run(arguments.command)
        if exit_code is None:
            stopped = f"It ran for {self._seconds:g} seconds, or printed without end."
            return Reply(status="error", data={"output": output, "stopped": stopped})
        return Reply(data={"output": output, "exit_code": exit_code})

    def _confined(self, mounts: list[str]) -> list[str]:
        # Entered from inside, as the agent may have taken its permissions away.
        argv = ["bash", "-c", f"chmod u+rwx {_WORK} && cd {_WORK} || exit; {_SCRIPT}"]
        if (user := self._user) is not None:
            argv = ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups", *argv]
        sandbox = Sandbox(readable=python_paths(), hidden=self.off_limits)
        command = confine(sandbox, argv, None, may_change_user=user is not None)
        place = command.index("--chdir")
        return [*command[:place], *mounts, *command[place:]]

    def _write(self, folder: Path, files: Mapping[str, str | bytes]) -> None:
        folder.mkdir()
        self._hand_over(folder)
        for name, content in files.items():
            if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
                raise ValueError(f"{name!r} is not a path inside the folder")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        for path in folder.rglob("*"):
            self._hand_over(path)

    def _hand_over(self, path: Path) -> None:
        if self._user is not None:
            os.chown(path, self._user, self._user)


async def _follow(process: Process, command: str, seconds: float) -> CommandResult:
    assert process.stdin
    assert process.stdout
    assert process.stderr
    process.stdin.write(command.encode())
    process.stdin.close()
    kept, size, exit_code = b"", 0, None
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while size < _MAX_OUTPUT_BYTES:
                if not (chunk := await process.stdout.read(1 << 16)):
                    exit_code = await process.wait()
                    break
                kept, size = kept + chunk, size + len(chunk)
                kept = kept[:_BYTES_AT_EACH_END] + kept[_BYTES_AT_EACH_END:][-_BYTES_AT_EACH_END:]
    if exit_code and not size and (complaint := await process.stderr.read(1000)):
        message = f"The shell did not start: {complaint.decode(errors='replace').strip()}"
        raise InfrastructureError("sandbox_error", message)
    gap = f"\n[{size - len(kept):,} bytes left out]\n".encode() if size > len(kept) else b""
    output = kept[:_BYTES_AT_EACH_END] + gap + kept[_BYTES_AT_EACH_END:]
    return CommandResult(output.decode(errors="replace"), exit_code)
