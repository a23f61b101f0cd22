"""The program that a profile names: where it is, what it is, and whether it is the right one."""

import asyncio
import json
import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from benchproof import Json, Step, UsageError, digest
from benchproof_lsp._building import built
from benchproof_lsp._client import LspOptions
from benchproof_lsp._profile import Found, Profile
from benchproof_lsp._programs import package_version, require_program, toolchain_versions

NOT_REPORTED = "not reported"
_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".jar", ".dll", ".rb", ".php", ".phar", ".sh")


class Program:
    """Shared by a run's sessions, so that an analyzer is built and hashed once."""

    def __init__(self, found: Found, profile: Profile, options: LspOptions) -> None:
        self._profile, self._folder = profile, found.file.parent
        self._prefix = options.version_prefix or profile.resolved_version_prefix
        self._built: Path | None = None
        self._hashes: dict[tuple[Path, int, int], str] = {}
        self._one_at_a_time = asyncio.Lock()
        self._scratch = ExitStack()

    @cached_property
    def pins(self) -> dict[str, Json]:
        """What can be known before a server has started."""
        profile = self._profile
        for name in profile.requires:
            require_program(name, profile)
        pins: dict[str, Json] = {"toolchains": toolchain_versions(profile)}
        if profile.build:
            return pins | {"commit": profile.build.commit}
        first, *arguments = profile.command
        if "{" not in first:
            executable = self.find(first)
            pins["executable_sha256"] = self.hash(executable)
            pins["package_version"] = package_version(executable, arguments)
        # With an interpreter as the executable, these are the server.
        scripts = [Path(each) for each in arguments if each.endswith(_SCRIPTS)]
        if hashes := [digest(each) for each in scripts if each.is_absolute() and each.is_file()]:
            pins["scripts_sha256"] = hashes
        return pins

    def find(self, name: str) -> Path:
        """A relative path starts from the profile's folder."""
        return require_program(str(self._folder / name) if "/" in name else name, self._profile)

    def hash(self, executable: Path) -> str:
        status = executable.stat()
        key = executable, status.st_mtime_ns, status.st_size
        if key not in self._hashes:
            self._hashes[key] = digest(executable)
        return self._hashes[key]

    async def places(self, work_dir: Path | None, step: Step) -> dict[str, str]:
        """Build the analyzer if the profile says how, and return what `{executable}` stands for."""
        if (build := self._profile.build) is None:
            return {}
        async with self._one_at_a_time:
            if self._built is None:
                if (local := self._folder / build.repository).is_dir():
                    build = build.model_copy(update={"repository": str(local.resolve())})
                if work_dir is None:
                    scratch = tempfile.TemporaryDirectory(prefix="benchproof-build-")
                    work_dir = Path(self._scratch.enter_context(scratch))
                self._built = await built(build, self.pins["toolchains"], work_dir, step)
        return {"executable": str(self._built)}

    def version(self, greeting: Json) -> str:
        """Return the server's own word or else its package's, if that is the version required."""
        version = _reported_version(greeting) or self.pins.get("package_version") or NOT_REPORTED
        prefix = self._prefix
        if prefix and not version.removeprefix("v").startswith(prefix.removeprefix("v")):
            raise UsageError(
                f"{self._profile.name} is version {version!r}, which must start with {prefix!r}."
            )
        return version

    def close(self) -> None:
        self._built = None
        self._scratch.close()


def _reported_version(greeting: Json) -> str | None:
    try:
        version = str(greeting["serverInfo"]["version"] or "")
        if version.startswith("{"):
            # gopls gives all that Go recorded about its build.
            version = str(json.loads(version)["Main"]["Version"])
    except (KeyError, TypeError, ValueError):
        return None
    return None if version == "(devel)" else version[:200]
