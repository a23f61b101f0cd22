"""The agent's process, as both ways of playing use it."""

import asyncio
import re
import tempfile
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, suppress
from pathlib import Path

from benchproof import AgentFailure, InfrastructureError, Step
from benchproof_command._excerpts import without_cut_secrets

MAX_MEBIBYTES = 16
"""Of one line, which is what `spawn` allows, and of an answer."""

_SECONDS_TO_WIND_UP = 5.0
_SECONDS_FOR_LAST_WORDS = 1
_MAX_UNREAD_BYTES = 64 << 20
_STDERR_BYTES = 3000
_CHUNK = 1 << 16


class Child:
    """A running program. Writing to it never waits, and its stderr never fills up.

    Attributes:
        on_stderr: if set, it gets each line from there, or the beginning of a long one.
    """

    def __init__(self, process: Process, step: Step) -> None:
        assert process.stdin and process.stdout and process.stderr  # noqa: PT018
        self.stdout = process.stdout
        self.stdin = process.stdin
        self.on_stderr: Callable[[bytes], None] | None = None
        self._process = process
        self._step = step
        self._last_bytes = b" "
        self.draining = asyncio.create_task(self._drain(process.stderr))

    def write(self, text: str) -> None:
        if self.stdin.is_closing():
            return
        if self.stdin.transport.get_write_buffer_size() > _MAX_UNREAD_BYTES:
            raise AgentFailure("protocol_error", "The agent does not read its replies.")
        self.stdin.write(text.encode(errors="replace"))

    async def read_line(self) -> bytes:
        try:
            return await self.stdout.readline()
        except ValueError:
            message = f"The agent wrote a line longer than {MAX_MEBIBYTES} MiB."
            raise AgentFailure("protocol_error", message) from None

    def close_stdin(self) -> None:
        self.stdin.close()

    async def wind_up(self, last_words: Awaitable[object]) -> None:
        """Give a program whose result is settled a moment of our time to finish."""
        self.close_stdin()
        with self._step.timed("winding_up", pause=True), suppress(TimeoutError, AgentFailure):
            async with asyncio.timeout(_SECONDS_TO_WIND_UP):
                await last_words
                await self._process.wait()

    async def require_success(self) -> None:
        """Wait for the exit. A crash may be a provider's doing, so `resume` plays it again."""
        if code := await self._process.wait():
            await self.draining
            said = f" The end of its stderr:\n{self.stderr}" if self.stderr else ""
            raise InfrastructureError("agent_crashed", f"The agent exited with code {code}.{said}")

    async def last_words(self) -> str:
        """Give the end of the stderr of a program that seems to have exited."""
        await asyncio.wait([self.draining], timeout=_SECONDS_FOR_LAST_WORDS)
        return self.stderr

    @property
    def stderr(self) -> str:
        """The end of what it wrote there, from the start of a word."""
        words = re.sub(rb"\A\S*", b"", self._last_bytes)
        return without_cut_secrets(words.decode(errors="replace").strip())

    async def _drain(self, stderr: asyncio.StreamReader) -> None:
        unfinished = b""
        while chunk := await stderr.read(_CHUNK):
            self._last_bytes = (self._last_bytes + chunk)[-_STDERR_BYTES:]
            if self.on_stderr:
                *lines, unfinished = (unfinished[:_CHUNK] + chunk).split(b"\n")
                for line in lines:
                    self.on_stderr(line)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="benchproof-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@asynccontextmanager
async def running(
    spawning: AbstractAsyncContextManager[Process], step: Step
) -> AsyncIterator[Child]:
    """Follow a process for a step, and add the end of its stderr to the transcript."""
    async with spawning as process:
        child = Child(process, step)
        try:
            yield child
        finally:
            child.draining.cancel()
            if child.stderr:
                step.log({"stderr": child.stderr})
