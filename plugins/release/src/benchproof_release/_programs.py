"""Calling the programs that build, store and confine."""

import shutil
import subprocess
import sysconfig
from pathlib import Path

from benchproof import BenchproofError, UsageError

_HOW_TO_INSTALL = {
    "micromamba": "Install it from conda-forge",
    "uv": "Install it with 'pip install uv'",
    "docker": "Install it, or choose another --engine",
}


class ProgramError(BenchproofError):
    """A program ended with an error, and this holds the last that it said."""


def locate(name: str) -> str:
    found = shutil.which(name) or shutil.which(name, path=sysconfig.get_path("scripts"))
    if found is None:
        advice = _HOW_TO_INSTALL.get(name, f"Install it with 'apt install {name}'")
        raise UsageError(f"This needs the program {name}. {advice}.")
    return found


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
