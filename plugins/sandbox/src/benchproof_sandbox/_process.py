"""Starting a child whose whole family ends with the block, or with this process."""

import asyncio
import contextlib
import os
import sys
from asyncio.subprocess import Process, SubprocessStreamProtocol
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path

from benchproof import UsageError
from benchproof_sandbox._bubblewrap import Sandbox, confine, plain_environment

_SUPERVISOR = Path(__file__).with_name("_supervisor.py")
_LONGEST_LINE = 16 << 20


@contextlib.asynccontextmanager
async def spawn(
    argv: Sequence[str],
    *,
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
    sandbox: Sandbox | None = None,
) -> AsyncIterator[Process]:
    """Run a program with three pipes, whose lines may be 16 MiB long.

    `environment` replaces this process's. In a sandbox it adds to PATH, HOME and LANG.
    Stop the program with `terminate` or by leaving the block: `kill` would spare its children.
    As in a shell, the exit code is 127 if it cannot start, and 128 + N after the signal N.
    """
    if os.name != "posix":
        raise UsageError("Child processes are supported on Linux and macOS. On Windows, use WSL.")
    if sandbox is not None:
        argv, environment = (
            confine(sandbox, argv, cwd),
            plain_environment() | dict(environment or {}),
        )
    loop = asyncio.get_running_loop()
    watched, lifeline = os.pipe()
    try:
        transport, protocol = await loop.subprocess_exec(
            lambda: SubprocessStreamProtocol(_LONGEST_LINE, loop),
            *(sys.executable, "-I", "-S", str(_SUPERVISOR), str(watched), *argv),
            cwd=cwd,
            env=environment,
            pass_fds=[watched],
            # Ctrl-C is for the run, which then stops its children in order.
            start_new_session=True,
        )
    except BaseException:
        os.close(lifeline)
        raise
    finally:
        os.close(watched)
    process = Process(transport, protocol, loop)
    try:
        yield process
    finally:
        os.close(lifeline)
        # asyncio reports no exit while a pipe holds unread output.
        for number in range(3):
            if pipe := transport.get_pipe_transport(number):
                pipe.close()
        await _wait_through_cancellations(process)
        transport.close()


async def _wait_through_cancellations(process: Process) -> None:
    """Closing the transport any earlier would kill the supervisor before it has done its work."""
    exited = asyncio.ensure_future(process.wait())
    cancelled = None
    while not exited.done():
        try:
            await asyncio.shield(exited)
        except asyncio.CancelledError as error:
            cancelled = error
    if cancelled is not None:
        raise cancelled
