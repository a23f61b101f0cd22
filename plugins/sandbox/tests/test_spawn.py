"""No child outlives its block or its parent."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchproof_sandbox import spawn

# A child, and a grandchild in a session of its own. Both end by themselves in the end.
DETACHING = """
import os, subprocess, sys, time
grandchild = subprocess.Popen(["sleep", "100"], start_new_session=True)
print(os.getpid(), grandchild.pid, flush=True)
time.sleep(float(sys.argv[1]))
"""


@pytest.fixture(autouse=True)
def _linux(require):
    require(sys.platform == "linux", "only Linux lets a detached grandchild be found")


def alive(line):
    return [pid for pid in map(int, line.split()) if Path(f"/proc/{pid}").exists()]


@pytest.mark.parametrize("how", ["leave", "exit", "terminate", "cancel"])
def test_the_whole_family_ends(how):
    lines = []

    async def work():
        lifetime = "0" if how == "exit" else "100"
        async with spawn([sys.executable, "-c", DETACHING, lifetime]) as process:
            lines.append(await process.stdout.readline())
            if how == "terminate":
                process.terminate()
            if how in ("exit", "terminate"):
                assert await process.wait() == (0 if how == "exit" else 128 + signal.SIGKILL)
                assert alive(lines[0]) == []
            if how == "cancel":
                asyncio.current_task().cancel()

    async def main():
        return await asyncio.gather(work(), return_exceptions=True)

    [outcome] = asyncio.run(main())
    assert isinstance(outcome, asyncio.CancelledError) if how == "cancel" else outcome is None
    assert len(lines[0].split()) == 2
    assert alive(lines[0]) == []


def test_the_family_ends_when_the_parent_is_killed():
    parent_code = f"""
import asyncio, sys
from benchproof_sandbox import spawn
async def main():
    async with spawn([sys.executable, "-c", {DETACHING!r}, "100"]) as process:
        print((await process.stdout.readline()).decode(), flush=True)
        await asyncio.sleep(100)
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", parent_code], stdout=subprocess.PIPE) as parent:
        line = parent.stdout.readline()
        assert len(alive(line)) == 2
        parent.kill()
    deadline = time.monotonic() + 60
    while alive(line):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def run(argv, given=b"", **settings):
    async def main():
        async with spawn(argv, **settings) as process:
            return *await process.communicate(given), process.returncode

    return asyncio.run(main())


def test_streams_folder_environment_and_exit_code(tmp_path):
    script = 'cat; echo "$COLOUR $(pwd) $1" >&2; exit 3'
    settings = {"cwd": tmp_path, "environment": {"COLOUR": "red", "PATH": os.environ["PATH"]}}
    assert run(["sh", "-c", script, "sh", "$(id)"], b"in", **settings) == (
        b"in",
        f"red {tmp_path} $(id)\n".encode(),
        3,
    )


def test_a_missing_program_is_named():
    _, errors, code = run(["no-such-program"])
    assert (errors, code) == (b"Cannot start no-such-program: No such file or directory.\n", 127)


def test_unread_output_and_unsent_input_do_not_block_leaving():
    async def main():
        async with spawn(["yes"]) as process:
            process.stdin.write(b"x" * 1_000_000)
            await process.stdout.readline()
        return process.returncode

    assert asyncio.run(main()) in (128 + signal.SIGKILL, 128 + signal.SIGPIPE)
