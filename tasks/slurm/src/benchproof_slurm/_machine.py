"""A disposable machine: namespaces that share only the system's programs with this one.

Its root is an unprivileged user here, so that even a Slurm administrator gains nothing on the host.
All its files are in memory, and the kernel ends all its processes when the first one ends.
"""

import asyncio
import contextlib
import getpass
import json
import os
import shutil
import subprocess
from asyncio.subprocess import PIPE, Process
from pathlib import Path
from typing import BinaryIO, NamedTuple

from benchproof import InfrastructureError

PATH = "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
HOSTNAME = "login"
_IDS = 65536
# Above the ranges that distributions give to users and to containers.
_FIRST_ID_FOR_ROOT = 1_879_048_192
_SYSTEM = [
    Path(root, folder)
    for root in ("/usr", "/")
    for folder in ("bin", "sbin", "lib", "lib64", "libexec", "share")
]
_MEBIBYTES_BY_FOLDER = {"/etc": 16, "/run": 16, "/var": 512, "/home": 128, "/site": 16, "/tmp": 128}
_CAPABILITIES = "-all,+chown,+dac_override,+fowner,+kill,+setgid,+setuid,+net_admin,+sys_ptrace"
_LIMITS = ["--nproc=1024", "--core=0", "--data=4294967296", "--nofile=1024"]
_SECONDS_FOR_LAST_OUTPUT = 0.3
_MAX_OUTPUT_BYTES = 16 << 20
# It waits to be given its range of users, and then becomes the first of them.
_ENTER = 'echo; read -r _; exec setpriv --reuid=0 --regid=0 --clear-groups "$@" 3>&1'


class Result(NamedTuple):
    output: str
    """Both streams together."""
    exit_code: int | None
    """None if it was stopped, for its time or for endless output."""


class Machine:
    def __init__(self) -> None:
        self._keeper: Process | None = None
        self._first_process = 0

    async def start(self) -> None:
        self._keeper = keeper = await asyncio.create_subprocess_exec(
            *("unshare", "--user", "--keep-caps", "sh", "-c", _ENTER, "-", *_bubblewrap()),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env={"PATH": PATH},
            cwd="/",
            start_new_session=True,
        )
        assert keeper.stdin and keeper.stdout and keeper.stderr  # noqa: PT018
        if await keeper.stdout.readline():
            _give_users(keeper.pid)
            keeper.stdin.write(b"\n")
            with contextlib.suppress(asyncio.IncompleteReadError):
                said = await keeper.stdout.readuntil(b"ready\n")
                self._first_process = json.loads(said.removesuffix(b"ready\n"))["child-pid"]
                return
        raise _failed((await keeper.stderr.read()).decode(errors="replace"))

    async def stop(self) -> None:
        if self._keeper is not None:
            with contextlib.suppress(ProcessLookupError):
                self._keeper.kill()
            await self._keeper.communicate(b"")

    async def run(self, script: str, *, uid: int = 0, seconds: float = 120) -> Result:
        """Run a bash script, in an empty environment. What it starts in the background goes on."""
        if self._keeper is None or self._keeper.returncode is not None:
            raise InfrastructureError("cluster_error", "The cluster's machine is gone.")
        reading, writing = os.pipe()
        # So that any user can open /dev/stderr.
        os.fchmod(writing, 0o666)
        with os.fdopen(reading, "rb", buffering=0) as pipe:
            try:
                process = await asyncio.create_subprocess_exec(
                    *self._entering(uid, seconds),
                    stdin=PIPE,
                    stdout=writing,
                    stderr=writing,
                    env={"PATH": PATH},
                    start_new_session=True,
                )
            finally:
                os.close(writing)
            return await _follow(process, script, pipe, seconds)

    def _entering(self, uid: int, seconds: float) -> list[str]:
        kinds = ["--user", "--mount", "--net", "--pid", "--ipc", "--uts", "--root", "--wd"]
        identity = [f"--reuid={uid}", f"--regid={uid}", "--clear-groups", "--no-new-privs"]
        return [
            *("nsenter", f"--target={self._first_process}", *kinds),
            *("setpriv", f"--bounding-set={_CAPABILITIES}", "--inh-caps=-all"),
            # As root, so that the script cannot lift its own limit.
            *("timeout", "--kill-after=1", f"{seconds:g}"),
            *("setpriv", *identity),
            *("prlimit", *_LIMITS),
            # On stdin, as an argument could hold only 128 KiB, and others could read it.
            *("bash", "-c", 'eval "$(cat)"'),
        ]


async def _follow(process: Process, script: str, pipe: BinaryIO, seconds: float) -> Result:
    output, reader, loop = bytearray(), asyncio.StreamReader(), asyncio.get_running_loop()
    transport, _ = await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), pipe)

    async def gather() -> None:
        while len(output) < _MAX_OUTPUT_BYTES and (chunk := await reader.read(1 << 16)):
            output.extend(chunk)
        transport.close()

    gathering, began = asyncio.create_task(gather()), loop.time()
    try:
        await process.communicate(script.encode(errors="replace"))
        # A process in the background may keep the pipe open.
        await asyncio.wait([gathering], timeout=_SECONDS_FOR_LAST_OUTPUT)
    finally:
        gathering.cancel()
        transport.close()
        if process.returncode is None:
            process.kill()
            await process.wait()
    stopped = loop.time() - began >= seconds or len(output) >= _MAX_OUTPUT_BYTES
    return Result(output.decode(errors="replace"), None if stopped else process.returncode)


def _bubblewrap() -> list[str]:
    command = [shutil.which("bwrap", path=PATH) or "bwrap", "--die-with-parent", "--info-fd", "3"]
    command += ["--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-uts"]
    command += ["--hostname", HOSTNAME, "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
    for folder, mebibytes in (*_MEBIBYTES_BY_FOLDER.items(), ("/dev/shm", 16)):
        mode = "1777" if folder in ("/tmp", "/dev/shm") else "755"
        command += ["--perms", mode, "--size", str(mebibytes << 20), "--tmpfs", folder]
    command += ["--dir", "/usr", "--dir", "/usr/local", "--symlink", "/site/bin", "/usr/local/bin"]
    for path in (*_SYSTEM, Path("/etc/alternatives"), Path("/etc/ld.so.cache")):
        if path.is_symlink():
            command += ["--symlink", str(path.readlink()), str(path)]
        elif path.exists():
            command += ["--ro-bind", str(path), str(path)]
    # This package knows each task's answer, and may be installed among the system's libraries.
    if any((here := Path(__file__).resolve().parent).is_relative_to(path) for path in _SYSTEM):
        command += ["--tmpfs", str(here)]
    # It ends when we do, however that happens, as its input then closes.
    return [*command, "--remount-ro", "/", "--chdir", "/", "sh", "-c", "echo ready; read -r _"]


def _give_users(process: int) -> None:
    for kind in ("uid", "gid"):
        if os.geteuid() == 0:
            Path(f"/proc/{process}/{kind}_map").write_text(f"0 {_FIRST_ID_FOR_ROOT} {_IDS}\n")
            continue
        command = [f"new{kind}map", str(process), "0", str(own_range(kind)), str(_IDS)]
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
            raise _failed(done.stderr)


def own_range(kind: str) -> int | None:
    """Return the first of the user or group ids that the system lends to this user."""
    with contextlib.suppress(OSError, ValueError, KeyError):
        for line in Path(f"/etc/sub{kind}").read_text().split():
            owner, first, count = line.split(":")
            if owner in (getpass.getuser(), str(os.geteuid())) and int(count) >= _IDS:
                return int(first)
    return None


def _failed(complaint: str) -> InfrastructureError:
    return InfrastructureError("cluster_error", f"No namespaces can be made: {complaint.strip()}")
