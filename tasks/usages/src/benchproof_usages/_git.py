"""Getting one commit of a repository."""

import os
import subprocess
from pathlib import Path

from benchproof import UsageError

_SECONDS = 1800


def git(folder: Path, *arguments: str) -> bytes:
    """Run git in a folder and return its output, or raise a UsageError with its complaint."""
    # A hook's GIT_DIR would send the command to another repository, and `ext::` runs programs.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    } | {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}
    try:
        done = subprocess.run(
            ["git", "-c", "core.autocrlf=false", "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            timeout=_SECONDS,
        )
    except FileNotFoundError as error:
        raise UsageError("git is missing. Install it: apt-get install git") from error
    except subprocess.TimeoutExpired as error:
        raise UsageError(f"git {arguments[0]} took over {_SECONDS} seconds.") from error
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip()
        raise UsageError(f"git {arguments[0]} failed: {complaint}")
    return done.stdout


def fetch_commit(repository: str, commit: str, folder: Path) -> None:
    """Check out a commit, without its history, in a new folder."""
    folder.mkdir(parents=True)
    git(folder, "init", "--quiet")
    git(folder, "fetch", "--quiet", "--depth=1", "--", repository, commit)
    git(folder, "checkout", "--quiet", "--detach", "FETCH_HEAD")
