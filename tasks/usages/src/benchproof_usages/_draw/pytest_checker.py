"""A check by pytest that runs only the tests which reach a site, from a warm interpreter."""

import asyncio
import json
import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, NamedTuple

from benchproof_usages._draw.checking import Checker, WorkingCopy
from benchproof_usages._draw.errors import Error, Outcome, Spot
from benchproof_usages._draw.syntax import Site

_SERVER = Path(__file__).with_name("pytest_server.py")
_TRACING_SLOWS_BY = 30
_FAILURES_WORTH_READING = 5
_FAILURES_REMEMBERED = 10


class Test(NamedTuple):
    """By its place in its file, as a rename may change its name. -1 is the file's import."""

    path: str
    number: int


def pytest_command(command: str) -> tuple[str, list[str]] | None:
    """Return the interpreter and pytest's arguments, if the command only runs pytest."""
    if re.search(r"[;&|<>$`*?\n]", command):
        return None
    match shlex.split(command):
        case [python, "-m", "pytest", *arguments] if re.search(r"python[\d.]*$", python):
            return python, arguments
        case [pytest, *arguments] if Path(pytest).name == "pytest" and "=" not in pytest:
            return pytest.removesuffix("pytest") + "python3", arguments
    return None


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
        self._failed: tuple[frozenset[Site], list[Test]] = (frozenset(), [])

    async def close(self) -> None:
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

    async def _run_part(self, watched: Collection[Site], to_pass: Collection[Site]) -> Outcome:
        # A test that found what the quickest ones missed is worth running early for this name.
        if to_pass and self._failed[0] != frozenset(to_pass):
            self._failed = (frozenset(to_pass), [])
        known = self._failed[1] if to_pass else []
        first = {*self._witnesses(watched), *known}
        outcome = self._outcome(await self._run_tests(first, stop_after=0))
        if not (outcome.passed and to_pass):
            return outcome
        bits = 0
        for site in to_pass:
            bits |= self._bits(site)
        rest = set(self._tests_of(bits)) - first
        if not rest:
            return outcome
        reply = await self._run_tests(rest, stop_after=_FAILURES_WORTH_READING)
        known += [test for test in rest if [test.path, test.number] in reply.get("failed", ())]
        del known[:-_FAILURES_REMEMBERED]
        return self._outcome(reply)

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

    async def _run_tests(self, tests: Iterable[Test], stop_after: int) -> dict[str, Any]:
        chosen = defaultdict(list)
        for test in tests:
            chosen[test.path].append(test.number)
        return await self._ask({"only": chosen, "stop_after": stop_after}, self.seconds)

    async def _ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        if self._server is None:
            python, arguments = pytest_command(self.command) or ("", [])
            self._server = await self._running.enter_async_context(
                self.copy.start(python, "-c", _SERVER.read_text("utf-8"), *arguments)
            )
        server, reply = self._server, self.copy.scratch / "reply.json"
        assert server.stdin
        assert server.stdout
        assert server.stderr
        reply.unlink(missing_ok=True)
        request |= {"reply": str(reply), "preload": self._preload}
        server.stdin.write(json.dumps(request).encode() + b"\n")
        try:
            async with asyncio.timeout(seconds):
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
            Error(text, [Spot(path, line, end_column=end) for path, line, end in frames])
            for text, frames in reply.get("errors", ())
        ]
        passed, timed_out = reply.get("passed", False), reply.get("timed_out", False)
        return Outcome(passed, errors, reply.get("output", ""), timed_out)
