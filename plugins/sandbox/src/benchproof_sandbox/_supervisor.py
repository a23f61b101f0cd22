"""Runs a program, and ends all its descendants when it exits or when a pipe closes.

Usage: python -I -S _supervisor.py DESCRIPTOR PROGRAM... The system closes the pipe however the
process at its other end dies. This file imports little, as it starts once for each child.
"""

import contextlib
import os
import select
import signal
import sys

_SET_CHILD_SUBREAPER = 36
_CANNOT_START = 127


def adopt_orphans() -> None:
    """Become the parent of any descendant that detaches itself. Only Linux allows this."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError):
            import ctypes

            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def start(command: list[str]) -> int:
    try:
        # Python ignores these two signals, and a child would inherit that.
        defaults = (signal.SIGPIPE, signal.SIGXFSZ)
        return os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=defaults)
    except OSError as error:
        print(f"Cannot start {command[0]}: {error.strerror}.", file=sys.stderr)
        sys.exit(_CANNOT_START)


def wait(child: int, lifeline: int, signals: int) -> int | None:
    """Return the child's status, or None if we are told to stop first."""
    while lifeline not in select.select([lifeline, signals], [], [])[0]:
        if signal.SIGTERM in os.read(signals, 256):
            break
        while (reaped := os.waitpid(-1, os.WNOHANG))[0]:
            if reaped[0] == child:
                return reaped[1]
    return None


def children() -> list[int]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ()):  # noqa: PTH208
        with contextlib.suppress(OSError), open(f"/proc/{name}/stat", "rb") as file:  # noqa: PTH123
            if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(name))
    return found


def end_descendants(child: int) -> None:
    with contextlib.suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    # Each one that dies hands us its own children, until there are none to wait for.
    with contextlib.suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for orphan in children():
                    with contextlib.suppress(OSError):
                        os.kill(orphan, signal.SIGKILL)
                os.waitpid(-1, 0)


def main() -> None:
    lifeline = int(sys.argv[1])
    os.set_inheritable(lifeline, False)
    signals, wake_up = os.pipe()
    os.set_blocking(wake_up, False)
    signal.set_wakeup_fd(wake_up, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    adopt_orphans()
    child = start(sys.argv[2:])
    # Our copies would keep the pipes open after the child has closed its own.
    os.closerange(0, 3)
    status = wait(child, lifeline, signals)
    end_descendants(child)
    code = -signal.SIGKILL if status is None else os.waitstatus_to_exitcode(status)
    os._exit(code if code >= 0 else 128 - code)


if __name__ == "__main__":
    main()
