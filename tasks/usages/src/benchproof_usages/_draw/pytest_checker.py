"""A check by pytest that runs only the tests which reach a site, from a warm interpreter."""

import asyncio
import json
import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import AsyncExitStack, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from benchproof_usages._draw.checking import Checker, Rename, WorkingCopy
from benchproof_usages._draw.errors import Outcome, Spot, python_error
from benchproof_usages._draw.syntax import Site

_SERVER = Path(__file__).with_name("pytest_server.py")
_TRACING_SLOWS_BY = 30
_SECONDS_TO_START, _SECONDS_TO_END = 30, 2
_FAILURES_WORTH_READING = 5


class Test(NamedTuple):
    """A function's cases go by number, as a rename may change their ids. -1 is a file's import."""

    path: str
    function: str
    number: int


def server_command(command: str) -> list[str] | None:
    """Return what starts our server in place of a command, if all that it does is run pytest."""
    if re.search(r"[;&|<>$`*?~\n]", command):
        return None
    words = shlex.split(command)
    settings = list(takewhile(re.compile(r"\w+=").match, words))
    match words[len(settings) :]:
        case [python, "-m", "pytest", *arguments] if re.search(r"python[\d.]*$", python):
            pass
        case [pytest, *arguments] if Path(pytest).name == "pytest":
            python = pytest.removesuffix("pytest") + "python3"
        case _:
            return None
    return ["env", *settings, python, "-c", _SERVER.read_text("utf-8"), *arguments]


class PytestChecker(Checker):
    method = "the tests that reach it"

    def __init__(self, copy: WorkingCopy, command: str, source: Path, seconds: float) -> None:
        super().__init__(copy, command, source, seconds)
        self._running = AsyncExitStack()
        self._server: asyncio.subprocess.Process | None = None
        self._tests: list[Test] = []
        self._reach: dict[str, dict[str, str]] = {}
        """For each file and line, the tests that run it, as the bits of a hexadecimal number."""
        self._preload: list[str] = []

    async def close(self) -> None:
        if self._server and self._server.stdin:
            # It ends by itself if it is idle, and the system then accounts for its time.
            self._server.stdin.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._server.wait(), _SECONDS_TO_END)
        self._server = None
        await self._running.aclose()

    async def learn(self, others: Sequence[Checker]) -> None:
        sources = [path for path in self.copy.files if path.endswith(".py")]
        reply = await self._ask({"trace": sources}, self.seconds * _TRACING_SLOWS_BY)
        for checker in others:
            assert isinstance(checker, PytestChecker)
            checker._tests = [Test(*test) for test in reply.get("tests", ())]
            checker._reach, checker._preload = reply.get("reach", {}), reply.get("modules", [])

    def reaches(self, site: Site) -> bool:
        return bool(self._bits(site))

    async def run_whole(self) -> Outcome:
        return self._outcome(await self._ask({}, self.seconds))

    async def _run_part(self, rename: Rename, watched: Collection[Site], thorough: bool) -> Outcome:
        first = self._witnesses(watched)
        outcome = self._outcome(await self._run_tests(first, stop_after=0))
        if not (outcome.passed and thorough):
            return outcome
        bits = 0
        for site in watched:
            bits |= self._bits(site)
        rest = {*self._tests_of(bits), *self._witnesses(rename.sites)} - first
        return self._outcome(await self._run_tests(rest, stop_after=_FAILURES_WORTH_READING))

    def _bits(self, site: Site) -> int:
        lines = self._reach.get(site.path, {})
        return int(lines.get(str(site.line)) or lines.get(str(site.first_line), "0"), 16)

    def _tests_of(self, bits: int) -> list[Test]:
        digits = reversed(f"{bits:b}")
        return [test for test, digit in zip(self._tests, digits, strict=False) if digit == "1"]

    def _witnesses(self, sites: Collection[Site]) -> set[Test]:
        """A test for each site, from few files. The test that runs the fewest of the other sites
        is the least likely to fail before it gets there."""
        reaching = {site: self._tests_of(self._bits(site)) for site in sorted(sites)}
        crowding: dict[Test, int] = defaultdict(int)
        for tests in reaching.values():
            for test in tests:
                crowding[test] += 1
        chosen: set[Test] = set()
        for tests in sorted(filter(None, reaching.values()), key=len):
            paths = {test.path for test in chosen}
            chosen.add(min(tests, key=lambda test: (crowding[test], test.path not in paths)))
        return chosen

    async def _run_tests(self, tests: Collection[Test], stop_after: int) -> dict[str, Any]:
        return await self._ask({"only": list(tests), "stop_after": stop_after}, self.seconds)

    async def _ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        if self._server is None:
            starting = self.copy.start(*server_command(self.command) or ())
            self._server = await self._running.enter_async_context(starting)
        server, reply = self._server, self.copy.scratch / "reply.json"
        assert server.stdin
        assert server.stdout
        assert server.stderr
        reply.unlink(missing_ok=True)
        request |= {"reply": str(reply), "preload": self._preload, "seconds": seconds}
        server.stdin.write(json.dumps(request).encode() + b"\n")
        try:
            # The server ends a run that is too long. This is for a server that hangs.
            async with asyncio.timeout(seconds + _SECONDS_TO_START):
                is_alive = await server.stdout.readline()
        except TimeoutError:
            await self.close()
            return {"timed_out": True}
        if not is_alive:
            complaint = (await server.stderr.read()).decode(errors="replace")
            await self.close()
            return {"output": complaint}
        try:
            return dict(json.loads(reply.read_bytes()))
        except (OSError, ValueError):
            return {"output": "pytest ended without a result."}

    def _outcome(self, reply: dict[str, Any]) -> Outcome:
        errors = [
            python_error(text, [Spot(path, line, end_column=end) for path, line, end in frames])
            for text, frames in reply.get("errors", ())
        ]
        passed, timed_out = reply.get("passed", False), reply.get("timed_out", False)
        return Outcome(passed, errors, reply.get("output", ""), timed_out)
