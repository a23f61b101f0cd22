"""Calling the programs that build, store and confine."""

import shutil
import subprocess
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from benchproof import BenchproofError, Check, UsageError

_HOW_TO_INSTALL = {
    "micromamba": "Install it from conda-forge",
    "uv": "Install it with 'pip install uv'",
    "docker": "Install it, or choose another --engine",
}


class ProgramError(BenchproofError):
    """A program ended with an error, and this holds the last that it said."""


def locate(name: str) -> str:
    if (found := _find(name)) is None:
        raise UsageError(f"This needs the program {name}. {_advice(name)}.")
    return found


def programs() -> Iterator[Check]:
    """Tell `benchproof doctor` of the programs that images need."""
    for name in ("podman", "skopeo", "git", "mmdebstrap", "uv", "micromamba"):
        found = _find(name)
        yield Check(
            name="images",
            subject=name,
            outcome="passed" if found else "skipped",
            detail=found or _advice(name),
        )


def _find(name: str) -> str | None:
    return shutil.which(name) or shutil.which(name, path=sysconfig.get_path("scripts"))


def _advice(name: str) -> str:
    return _HOW_TO_INSTALL.get(name, f"Install it with 'apt install {name}'")


def call(name: str, *arguments: str | Path) -> str:
    """Run a program to its end, and return its output."""
    done = subprocess.run(
        [locate(name), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise ProgramError(f"{name} failed: {done.stderr.strip()[-1500:]}")
    return done.stdout
