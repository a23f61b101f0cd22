"""Building an analyzer from a commit, or reusing the build that a work folder holds."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Mapping
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

from benchproof import InfrastructureError, Step, UsageError, atomic_file, digest, locked
from benchproof_lsp._profile import Build
from benchproof_lsp._programs import run_to_end
from benchproof_usages import Workspace, fetch_commit

_SECONDS_BETWEEN_TRIES = 0.1


async def built(build: Build, toolchains: Mapping[str, str], work_dir: Path, step: Step) -> Path:
    """Return the executable. Whatever decides a build is in its folder's name."""
    recipe = build.model_dump(mode="json", exclude={"timeout_milliseconds"})
    home = work_dir / "builds" / digest([recipe, toolchains])[:24]
    checkout, stamp = home / "checkout", home / "executable.sha256"
    async with _locked(home):
        executable = Workspace(checkout).locate(build.executable)
        if stamp.is_file() and executable.is_file():
            with step.timed("hashing"):
                if (await asyncio.to_thread(digest, executable)).encode() == stamp.read_bytes():
                    return executable
        stamp.unlink(missing_ok=True)
        with step.timed("checkout"):
            # A build tool would take a changed executable for an up-to-date one.
            await asyncio.to_thread(shutil.rmtree, checkout, ignore_errors=True)
            await asyncio.to_thread(fetch_commit, build.repository, build.commit, checkout)
        with step.timed("build"):
            seconds = build.timeout_milliseconds / 1000
            try:
                await run_to_end("build", build.command, checkout, os.environ, seconds)
            except InfrastructureError as error:
                # Every other document would only fail the same way.
                raise UsageError(error.message) from error
        executable = Workspace(checkout).locate(build.executable)
        if not executable.is_file():
            raise UsageError(f"The build command made no file {build.executable!r}.")
        with step.timed("hashing"), atomic_file(stamp) as file:
            file.write((await asyncio.to_thread(digest, executable)).encode())
        return executable


@asynccontextmanager
async def _locked(home: Path) -> AsyncIterator[None]:
    """Wait for any other run that is building here."""
    with ExitStack() as stack:
        while True:
            try:
                stack.enter_context(locked(home))
                break
            except UsageError:
                await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
        yield
