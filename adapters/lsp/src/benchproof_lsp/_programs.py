"""Finding a server on this machine, saying exactly what was found, and running its helpers."""

import asyncio
import json
import os
import shutil
import subprocess
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path

import importlib_metadata

from benchproof import InfrastructureError, UsageError
from benchproof_lsp._profile import Profile
from benchproof_sandbox import spawn

_SECONDS_FOR_A_VERSION = 60
_TAIL_BYTES = 2000


def search_path(profile: Profile) -> str:
    """PATH, and then our own environment's programs, which need not be activated."""
    given = profile.environment.get("PATH", os.environ.get("PATH", os.defpath))
    return os.pathsep.join([given, sysconfig.get_path("scripts")])


def require_program(name: str, profile: Profile) -> Path:
    """Links are kept, as some programs go by the name that they are called by."""
    found = shutil.which(name, path=search_path(profile))
    if found is None:
        remedy = f"Install it: {profile.install}" if profile.install else f"See {profile.source}"
        raise UsageError(f"{profile.name} needs the program {name!r}, which is missing. {remedy}")
    return Path(found).absolute()


def toolchain_versions(profile: Profile) -> dict[str, str]:
    versions = {}
    for name, command in profile.toolchains.items():
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=os.environ | {"PATH": search_path(profile)},
                timeout=_SECONDS_FOR_A_VERSION,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            versions[name] = "not found"
        else:
            said = (done.stdout or done.stderr).decode(errors="replace")
            versions[name] = said.strip().partition("\n")[0]
    return versions


def package_version(executable: Path, arguments: Sequence[str]) -> str | None:
    """Ask npm's, conda's or pip's records, as several servers do not know their own version."""
    if executable.name == "npx":
        named = [each.removeprefix("--package=") for each in arguments if "@" in each[1:]]
        return named[0].rpartition("@")[2] if named else None
    real = executable.resolve()
    try:
        return _from_npm(real) or _from_conda(real) or _from_pip(real)
    except (OSError, ValueError, KeyError):
        return None


def _from_npm(real: Path) -> str | None:
    for folder in real.parents:
        if "node_modules" in folder.parts and (folder / "package.json").is_file():
            manifest = json.loads((folder / "package.json").read_bytes())
            if "version" in manifest:
                return str(manifest["version"])
    return None


def _from_conda(real: Path) -> str | None:
    for record in sorted((real.parent.parent / "conda-meta").glob(f"{real.name}-*.json")):
        package = json.loads(record.read_bytes())
        if f"bin/{real.name}" in package["files"]:
            return str(package["version"])
    return None


def _from_pip(real: Path) -> str | None:
    sites = [str(site) for site in real.parent.parent.glob("lib/python*/site-packages")]
    for distribution in importlib_metadata.distributions(path=sites):
        if real.name in distribution.entry_points.select(group="console_scripts").names:
            return str(distribution.version)
    return None


class Tail:
    """The end of what a program has written."""

    def __init__(self) -> None:
        self._kept = b""

    def add(self, chunk: bytes) -> None:
        self._kept = (self._kept + chunk)[-_TAIL_BYTES:]

    async def follow(self, stream: asyncio.StreamReader | None) -> None:
        while stream and (chunk := await stream.read(1 << 16)):
            self.add(chunk)

    def __str__(self) -> str:
        return self._kept.decode(errors="replace").strip() or "(none)"


async def run_to_end(
    what: str, command: Sequence[str], folder: Path, environment: Mapping[str, str], seconds: float
) -> None:
    """Run a command, and raise an InfrastructureError of the kind `{what}_failed` if it fails."""
    tail = Tail()
    async with spawn(command, cwd=folder, environment=environment) as process:
        assert process.stdin is not None
        process.stdin.close()
        try:
            async with asyncio.timeout(seconds):
                await asyncio.gather(tail.follow(process.stdout), tail.follow(process.stderr))
                code = await process.wait()
            fault = f"exited with code {code}" if code else None
        except TimeoutError:
            fault = f"took over {seconds:g} seconds"
    if fault:
        message = f"The {what} command {fault}. Its last output: {tail}"
        raise InfrastructureError(f"{what}_failed", message)
