"""Running a piece of untrusted Python within limits."""

import asyncio
import contextlib
import json
import os
import secrets
import signal
import site
import sys
import tempfile
from asyncio.subprocess import Process
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from benchproof import InfrastructureError
from benchproof_sandbox._bubblewrap import Sandbox, confine, plain_environment, python_paths
from benchproof_sandbox._process import spawn

Ending: TypeAlias = Literal["finished", "error", "cpu_limit", "time_limit", "output_limit"]

_INSIDE = Path(__file__).with_name("_inside.py")
_READY = b"ready\n"
# The range that systemd keeps free for users who exist only while a service runs.
SPARE_USERS = range(61184, 65520)
REPEATABLE = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1") | {
    "PYTHONHASHSEED": "0"
}


@dataclass(frozen=True)
class Allowance:
    """What a piece of code may use. CPU time and memory are for each of its processes."""

    cpu_seconds: int = 30
    seconds: float = 45
    memory_bytes: int = 2 << 30
    processes: int = 8
    """Threads count too. It binds only in a sandbox."""
    output_bytes: int = 20_000


class Outcome(NamedTuple):
    """What the code printed, to either stream, and how it ended."""

    output: str
    ending: Ending


async def run_python(
    code: str, *, prelude: str = "", allowance: Allowance, sandbox: Sandbox | None
) -> Outcome:
    """Run code in a fresh interpreter with this one's packages, printing a last expression.

    `prelude` is trusted code that runs first. With no `sandbox`, only the allowance holds.
    """
    command = [sys.executable, "-s", "-P", "-u", "-c", _INSIDE.read_text("utf-8")]
    # A limit on processes does not bind root, so root's code runs as someone else.
    user = secrets.choice(SPARE_USERS) if sandbox is not None and os.geteuid() == 0 else None
    if sandbox is not None:
        sandbox = replace(sandbox, readable=[*sandbox.readable, *python_paths()])
        command = confine(sandbox, command, None, may_change_user=user is not None)
    request = {
        "code": code,
        "prelude": prelude,
        "ready": _READY.decode(),
        "path": [site.getusersitepackages()] if site.ENABLE_USER_SITE else [],
        "user": user,
        "cpu_seconds": allowance.cpu_seconds,
        "memory": allowance.memory_bytes,
        "processes": allowance.processes if sandbox is not None else None,
    }
    with tempfile.TemporaryDirectory() as scratch:
        environment = plain_environment() | REPEATABLE
        async with spawn(command, cwd=Path(scratch), environment=environment) as process:
            return await _follow(process, json.dumps(request).encode(), allowance)


async def _follow(process: Process, request: bytes, allowance: Allowance) -> Outcome:
    assert process.stdin
    assert process.stdout
    assert process.stderr
    process.stdin.write(request)
    process.stdin.close()
    with contextlib.suppress(ConnectionError):
        await process.stdin.wait_closed()
    if await process.stdout.readline() != _READY:
        complaint = (await process.stderr.read()).decode(errors="replace").strip()
        raise InfrastructureError("sandbox_error", f"Python did not start: {complaint[-1000:]}")
    output = b""
    ending: Ending = "output_limit"
    try:
        async with asyncio.timeout(allowance.seconds):
            while len(output) <= allowance.output_bytes:
                if not (chunk := await process.stdout.read(allowance.output_bytes + 1)):
                    ending = _ending(await process.wait())
                    break
                output += chunk
    except TimeoutError:
        ending = "time_limit"
    return Outcome(output[: allowance.output_bytes].decode(errors="replace"), ending)


def _ending(code: int) -> Ending:
    if code == 128 + signal.SIGXCPU:
        return "cpu_limit"
    return "error" if code else "finished"
