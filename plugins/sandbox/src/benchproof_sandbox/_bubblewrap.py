"""What a confined program can see, as arguments of bubblewrap."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchproof import UsageError
from benchproof_sandbox._giveaways import family_folders, in_a_users_folder, in_environments

# Not the whole of /usr or /etc: containers keep projects in /usr/src, and /etc holds keys.
_SYSTEM = [
    Path(root, folder)
    for root in ("/", "/usr", "/usr/local")
    for folder in ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
] + [Path("/etc", name) for name in ("alternatives", "ld.so.cache", "localtime", "passwd", "group")]
_FOR_NETWORK = [
    Path("/etc", name)
    for name in (
        "resolv.conf",
        "hosts",
        "nsswitch.conf",
        "ssl/certs",
        "pki/tls/certs",
        "pki/ca-trust",
    )
]
_STAND_IN_FOR_ROOT = "60999"


@dataclass(frozen=True)
class Sandbox:
    """A view of the system's programs, an empty /tmp and these paths, each at its own place.

    Task families, copies of them, stored runs and git histories stay hidden, even inside a path
    that is shared.
    """

    readable: Sequence[Path] = ()
    writable: Sequence[Path] = ()
    hidden: Sequence[Path] = ()
    """Files and folders inside the others that must appear empty."""
    network: bool = False
    nests: bool = False
    """Whether it starts sandboxes of its own. Root then appears as a user, as Linux requires."""


def python_paths() -> list[Path]:
    """List what must be readable for this interpreter to run with its packages."""
    prefixes = {
        Path(sys.prefix),
        Path(sys.base_prefix),
        Path(sys.executable).resolve().parent.parent,
    }
    # Not the prefixes whole, as one may be a project's folder or a home.
    paths = [
        prefix / part
        for prefix in sorted(prefixes)
        for part in ("bin", "lib", "lib64", "pyvenv.cfg")
    ]
    if site.ENABLE_USER_SITE:
        paths.append(Path(site.getusersitepackages()))
    return [path for path in paths if path.exists() and path not in _SYSTEM]


@cache
def why_unavailable() -> str | None:
    """Say why nothing can be confined on this machine, or return None if it can."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    if shutil.which("bwrap") is None:
        return "bubblewrap is not installed (for example: apt install bubblewrap)"
    command = [*isolation_flags(), *bind_flags(_SYSTEM, "--ro-bind"), "true"]
    probe = subprocess.run(command, env=plain_environment(), capture_output=True, text=True)
    return f"bubblewrap does not work here ({probe.stderr.strip()})" if probe.returncode else None


def plain_environment() -> dict[str, str]:
    folders = [str(Path(sys.executable).parent), "/usr/local/bin", "/usr/bin", "/bin"]
    return {"PATH": os.pathsep.join(folders), "HOME": "/tmp", "LANG": "C.UTF-8"}


def confine(
    sandbox: Sandbox, argv: Sequence[str], cwd: Path | None, *, may_change_user: bool = False
) -> list[str]:
    if reason := why_unavailable():
        raise UsageError(f"No sandbox is available: {reason}.")
    system = _SYSTEM + (_FOR_NETWORK if sandbox.network else [])
    readable = [path.absolute() for path in sandbox.readable]
    writable = [path.absolute() for path in sandbox.writable]
    command = isolation_flags(network=sandbox.network, may_change_user=may_change_user)
    if sandbox.nests and os.getuid() == 0 and not may_change_user:
        command += ["--uid", _STAND_IN_FOR_ROOT, "--gid", _STAND_IN_FOR_ROOT]
    command += bind_flags([*system, *readable], "--ro-bind") + bind_flags(writable, "--bind")
    for path in _to_hide([*system, *readable, *writable], sandbox.hidden):
        if path.is_dir():
            command += ["--tmpfs", str(path), "--remount-ro", str(path)]
        else:
            command += ["--ro-bind", os.devnull, str(path)]
    start = cwd.absolute() if cwd else Path("/tmp")
    command += ["--dir", str(start), "--chdir", str(start)]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/", "--", *argv]


def isolation_flags(
    *, network: bool = False, may_change_user: bool = False, scratch_bytes: int = 256 << 20
) -> list[str]:
    """Begin a command line of bubblewrap that shows nothing of this machine yet."""
    command = [shutil.which("bwrap") or "bwrap", "--die-with-parent", "--new-session"]
    command += ["--unshare-ipc", "--unshare-pid", "--unshare-uts", "--unshare-cgroup-try"]
    command += ["--cap-drop", "ALL"] + ([] if network else ["--unshare-net"])
    if may_change_user:
        command += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    else:
        command += ["--unshare-user"]
    command += ["--proc", "/proc", "--dev", "/dev"]
    for scratch in ("/tmp", "/dev/shm"):
        command += ["--perms", "1777", "--size", str(scratch_bytes), "--tmpfs", scratch]
    return command


def bind_flags(paths: Sequence[Path], flag: str) -> list[str]:
    """Show each path that exists at its own place, by `--bind` or `--ro-bind`."""
    arguments = []
    for path in sorted(set(paths)):
        if path.exists() and not any(outer in paths for outer in path.parents):
            # Left to itself, bubblewrap would make these folders private to the caller.
            for parent in reversed(path.parents[:-1]):
                arguments += ["--dir", str(parent)]
            arguments += [flag, str(path), str(path)]
    return arguments


def _to_hide(shared: Sequence[Path], hidden: Sequence[Path]) -> list[Path]:
    """Find each secret at every place where it shows, as links can give one folder several."""
    roots = [
        path
        for path in shared
        if path.exists() and not any(outer in shared for outer in path.parents)
    ]
    secrets = {path.resolve() for path in (*hidden, *family_folders())}
    installed = {*_SYSTEM, *_FOR_NETWORK, *python_paths()}
    for root in shared:
        secrets.update(in_environments(root) if root in installed else in_a_users_folder(root))
    places = {
        root / secret.relative_to(real)
        for root, real in ((root, root.resolve()) for root in roots)
        for secret in secrets
        if secret.is_relative_to(real) and secret.exists()
    }
    return sorted(place for place in places if places.isdisjoint(place.parents))
