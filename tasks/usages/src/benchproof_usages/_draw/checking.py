"""Running the check on a renamed copy of the project, in the sandbox."""

import asyncio
import contextlib
import os
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path

from benchproof import UsageError
from benchproof_sandbox import Sandbox, spawn
from benchproof_usages._draw.errors import Outcome, read_errors
from benchproof_usages._draw.languages import Language
from benchproof_usages._draw.project import Project
from benchproof_usages._draw.syntax import Site
from benchproof_usages._draw.toolchain import Toolchain

_MAX_OUTPUT_BYTES = 8 << 20
_SECONDS_IN_A_YEAR = 365 * 86_400


@dataclass(frozen=True)
class Rename:
    sites: frozenset[Site]
    to: str
    is_member: bool
    """Decides which half of a shorthand, such as `{title}`, is renamed."""

    def applied(self, root: Path) -> dict[str, bytes]:
        """Return the new content of each file that changes."""
        by_path = defaultdict(list)
        for site in sorted(self.sites, reverse=True):
            by_path[site.path].append(site)
        contents = {}
        for path, sites in by_path.items():
            content = bytearray((root / path).read_bytes())
            for site in sites:
                content[site.start : site.start + len(site.name.encode())] = self._text(
                    site
                ).encode()
            contents[path] = bytes(content)
        return contents

    def _text(self, site: Site) -> str:
        if "shorthand" not in site.flags:
            return self.to
        return f"{self.to}: {site.name}" if self.is_member else f"{site.name}: {self.to}"


class WorkingCopy:
    """A copy of the project that one check at a time may edit and build in."""

    def __init__(
        self, project: Project, language: Language, toolchain: Toolchain, folder: Path, cache: Path
    ) -> None:
        self.root, self.scratch = folder / "project", folder / "scratch"
        self.files = frozenset(project.all_files)
        self._is_python = language.is_dynamic
        self._copied_at, self._edits = time.time() - _SECONDS_IN_A_YEAR, 0
        project.copy(project.all_files, self.root)
        for path in project.all_files:
            os.utime(self.root / path, (self._copied_at, self._copied_at))
        for path in project.dependencies:
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).symlink_to(project.root / path)
        (self.scratch / ".cargo").mkdir(parents=True)
        for download in filter(Path.exists, toolchain.cargo_downloads):
            (self.scratch / ".cargo" / download.name).symlink_to(download)
        self._sandbox = Sandbox(readable=toolchain.readable, writable=[folder, cache])
        self._environment = {
            name: value.format(root=self.root, cache=cache)
            for name, value in language.environment.items()
        }
        self._environment |= toolchain.environment
        self._environment |= dict.fromkeys(["HOME", "TMPDIR"], str(self.scratch))

    def start(self, *argv: str) -> AbstractAsyncContextManager[asyncio.subprocess.Process]:
        return spawn(argv, cwd=self.root, environment=self._environment, sandbox=self._sandbox)

    @contextlib.contextmanager
    def edited(self, contents: Mapping[str, bytes]) -> Iterator[None]:
        originals = {path: (self.root / path).read_bytes() for path in contents}
        self._edits += 1
        self._write(contents, self._copied_at + self._edits)
        try:
            yield
        finally:
            self._write(originals, self._copied_at)

    def _write(self, contents: Mapping[str, bytes], version: float) -> None:
        for path, content in contents.items():
            # The check may have put a link there, which would lead us out of the sandbox.
            target = self.root / path
            if target.resolve() != target:
                raise UsageError(f"The check has replaced {path} with a link.")
            target.write_bytes(content)
            if self._is_python:
                # Python reuses bytecode while a file's size and whole second are the same.
                os.utime(target, (version, version))


class Checker:
    """Runs any command of the shell, whole, for every question."""

    method = "the whole check"

    def __init__(self, copy: WorkingCopy, command: str, source: Path, seconds: float) -> None:
        self.copy, self.command, self._source = copy, command, source
        self.seconds = seconds

    async def close(self) -> None:
        """End what was kept running between checks."""

    async def learn(self, others: Sequence["Checker"]) -> None:
        """Find out, for all the checkers, whatever lets them run less than the whole check."""

    def reaches(self, site: Site) -> bool:
        """Say whether the check might see a site."""
        return True

    async def run(self, rename: Rename, watched: Collection[Site], thorough: bool) -> Outcome:
        """Check a rename. It is enough to reach each watched site once, unless it is `thorough`.

        A thorough check passes only once it has also run all that reaches the watched sites, and
        has reached each renamed one.
        """
        with self.copy.edited(rename.applied(self._source)):
            return await self._run_part(rename, watched, thorough)

    async def _run_part(self, rename: Rename, watched: Collection[Site], thorough: bool) -> Outcome:
        return await self.run_whole()

    async def run_whole(self) -> Outcome:
        output = b""
        async with self.copy.start("sh", "-c", f"exec 2>&1 < /dev/null\n{self.command}") as process:
            assert process.stdout
            try:
                async with asyncio.timeout(self.seconds):
                    while chunk := await process.stdout.read(1 << 20):
                        output += chunk[: _MAX_OUTPUT_BYTES - len(output)]
                    passed = await process.wait() == 0
            except TimeoutError:
                return Outcome(False, output=output.decode(errors="replace"), timed_out=True)
            assert process.stderr
            # Only the sandbox itself writes here.
            output += await process.stderr.read()
        text = output.decode(errors="replace")
        errors = [] if passed else list(read_errors(text, self.copy.files, str(self.copy.root)))
        return Outcome(passed, errors, text)
