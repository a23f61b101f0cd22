"""Where an installed agent lies, so that a sandbox can show it and little else."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

from benchproof import UsageError
from benchproof_command._agent.preset import Preset

_THROUGH_ENV = re.compile(rb"#!\s*/usr/bin/env\s+(?:-\S+\s+)*([\w.-]+)")


class Installation(NamedTuple):
    program: Path
    package: Path | None
    """The folder with the rest of it."""
    interpreter: Path | None
    """What its first line looks for on the PATH, such as a Node that nvm installed."""


def find_installation(preset: Preset, folder: Path) -> Installation:
    """`folder` is where a relative path starts."""
    name = preset.command[0]
    found = shutil.which(folder / Path(name).expanduser() if "/" in name else name)
    if found is None:
        remedy = f" Install it: {preset.install}" if preset.install else ""
        raise UsageError(f"Cannot find the program {name!r}.{remedy}")
    program = Path(found).absolute()
    package = _package_of(program.resolve(), preset.package_file)
    # Other links are kept: a virtual environment's python is one.
    return Installation(program.resolve() if package else program, package, _interpreter(program))


def _package_of(program: Path, package_file: str | None) -> Path | None:
    # The outermost, as npm puts a package's dependencies beside it.
    modules = [folder for folder in reversed(program.parents) if folder.name == "node_modules"]
    marked = [it for it in program.parents if package_file and (it / package_file).is_file()]
    return next(iter(modules + marked), None)


def _interpreter(program: Path) -> Path | None:
    with program.open("rb") as file:
        match = _THROUGH_ENV.match(file.readline(256))
    found = match and shutil.which(match[1].decode())
    return Path(found).absolute() if found else None
