"""Runs pytest on request, each time in a fork that has imported nothing of the project yet.

This runs in the project's own Python, which may be older than ours and has none of our packages.
Its arguments are pytest's. It reads a request in JSON from each line, writes the reply to the file
that the request names, and prints a line.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import itertools
import json
import os
import resource
import select
import signal
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Generator, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

ROOT = str(Path.cwd()) + os.sep
MAX_MEMORY_BYTES = 8 << 30
OUTPUT_CHARACTERS = 4000
NO_TESTS = 5


def describe(error: BaseException | None) -> Iterator[list[Any]]:
    """Yield the text and the frames, innermost first, of an error and of those behind it."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        frames, link = [], error.__traceback__
        while link:
            code, end = link.tb_frame.f_code, None
            if hasattr(code, "co_positions") and link.tb_lasti >= 0:
                positions = itertools.islice(code.co_positions(), link.tb_lasti // 2, None)
                _, end_line, _, column = next(positions, (None,) * 4)
                end = column + 1 if column and end_line == link.tb_lineno else None
            frames.append([code.co_filename.removeprefix(ROOT), link.tb_lineno, end])
            link = link.tb_next
        if isinstance(error, SyntaxError):
            frames.append([str(error.filename).removeprefix(ROOT), error.lineno, None])
        # The text of these is that of the tests' own values, or of another error.
        if not isinstance(error, AssertionError) and "pytest" not in type(error).__module__:
            with contextlib.suppress(Exception):
                yield [str(error)[:500], frames[::-1][:30]]
        error = error.__cause__ or error.__context__


class Tracer:
    """Notes which tests run each line."""

    def __init__(self, paths: list[str]) -> None:
        self.tests: list[tuple[str, str, int]] = []
        self.reach: dict[str, dict[int, int]] = {path: defaultdict(int) for path in paths}
        self._lines: dict[str, set[int]] = {ROOT + path: set() for path in paths}
        self._tracers = {path: self._tracer(lines) for path, lines in self._lines.items()}

    def begin(self, test: tuple[str, str, int]) -> None:
        for path, lines in self._lines.items():
            for line in list(lines):
                self.reach[path.removeprefix(ROOT)][line] |= 1 << (len(self.tests) - 1)
            lines.clear()
        self.tests.append(test)
        # Anew for each test, as one that overflows the stack turns tracing off.
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._tracers.get(frame.f_code.co_filename)

    @staticmethod
    def _tracer(lines: set[int]) -> Any:
        def on_line(frame: FrameType, event: str, argument: object) -> Any:
            lines.add(frame.f_lineno)
            return on_line

        return on_line


def relative(path: object) -> str:
    return str(path).removeprefix(ROOT)


def run(request: dict[str, Any]) -> dict[str, Any]:
    import pytest

    only = {tuple(test) for test in request["only"]} if "only" in request else None
    functions = {(path, function) for path, function, _ in only or ()}
    tracer = Tracer(request["trace"]) if "trace" in request else None
    names: dict[object, tuple[str, str, int]] = {}
    errors: list[list[Any]] = []

    class Plugin:
        @pytest.hookimpl(hookwrapper=True)
        def pytest_load_initial_conftests(
            self, early_config: Any, args: list[str]
        ) -> Generator[None, Any, None]:
            # These two would take the tests, or the tracing of them, out of our hands.
            for plugin, flag in (("xdist", "-n0"), ("pytest_cov", "--no-cov")):
                args += [flag] if early_config.pluginmanager.hasplugin(plugin) else []
            outcome = yield
            if outcome.excinfo:
                errors.extend(describe(outcome.excinfo[1]))

        def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
            inside = f"{relative(collection_path)}/"
            if only is None or any(f"{path}/".startswith(inside) for path, _ in functions):
                return None
            return True

        @pytest.hookimpl(tryfirst=True)
        def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: object) -> Any:
            # Making the cases of every function in a file takes longer than running a few.
            is_wanted = only is None or (relative(collector.path), name) in functions
            return None if is_wanted or isinstance(obj, type) else []

        def pytest_collectstart(self, collector: Any) -> None:
            if tracer:
                tracer.begin((relative(collector.path), "", -1))

        @pytest.hookimpl(trylast=True)
        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            counters: dict[object, Iterator[int]] = defaultdict(itertools.count)
            for item in items:
                function = (relative(item.path), getattr(item, "originalname", item.name))
                names[item] = (*function, next(counters[function]))
            if only is not None:
                items[:] = [item for item in items if names[item] in only]

        def pytest_runtest_protocol(self, item: object) -> None:
            if tracer:
                tracer.begin(names[item])

        def pytest_exception_interact(self, call: Any) -> None:
            errors.extend(describe(call.excinfo.value))

    flags = ["-q", "--assert=plain", "--tb=no" if only is not None else "--tb=line"]
    flags += ["-p", "no:randomly", f"--maxfail={request.get('stop_after', 0)}"]
    flags += ["--continue-on-collection-errors", "-o", f"cache_dir={tempfile.gettempdir()}/pytest"]
    if tracer:
        tracer.begin(("", "", -1))
    code = pytest.main([*sys.argv[1:], *flags], plugins=[Plugin()])
    passed = code == 0 or (code == NO_TESTS and only is not None)
    reply: dict[str, Any] = {"passed": passed, "errors": errors}
    if tracer:
        tracer.begin(("", "", -1))
        sys.settrace(None)
        reply["tests"] = tracer.tests
        reply["reach"] = {
            path: {line: f"{bits:x}" for line, bits in lines.items()}
            for path, lines in tracer.reach.items()
        }
        standard = {*getattr(sys, "stdlib_module_names", ()), "_pytest"}
        reply["modules"] = [name for name in sys.modules if name.partition(".")[0] in standard]
    return reply


def answer(request: dict[str, Any]) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
        try:
            reply = run(request)
        except Exception as error:
            print(f"{type(error).__name__}: {error}")
            reply = {"errors": list(describe(error))}
        sys.stdout.flush()
        output.seek(0)
        reply["output"] = output.read()[-OUTPUT_CHARACTERS:]
    Path(request["reply"]).write_text(json.dumps(reply), "utf-8")


def preload(modules: list[str]) -> None:
    """Import what every run needs, unless the project is a part of it, as pluggy is of pytest."""
    before = set(sys.modules)
    for name in modules:
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    added = set(sys.modules) - before
    files = [str(getattr(sys.modules[name], "__file__", "")) for name in added]
    if any(path.startswith(ROOT) and "-packages/" not in path for path in files):
        for name in added:
            del sys.modules[name]
    gc.freeze()


def wait(child: int, lifeline: int, seconds: float) -> bool:
    """Say whether a run ends in time, and end all that it has started."""
    has_ended = bool(select.select([lifeline], [], [], seconds)[0])
    os.close(lifeline)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)
    os.waitpid(child, 0)
    return has_ended


def main() -> None:
    # As `python -m pytest` has it.
    sys.path[0] = ROOT.rstrip(os.sep)
    loaded = None
    for line in sys.stdin:
        request = json.loads(line)
        if request["preload"] != loaded:
            loaded = request["preload"]
            preload(["pytest", *loaded])
        lifeline, held = os.pipe()
        if child := os.fork():
            os.close(held)
            if not wait(child, lifeline, request["seconds"]):
                Path(request["reply"]).write_text(json.dumps({"timed_out": True}), "utf-8")
            print(flush=True)
        else:
            try:
                os.setpgid(0, 0)
                answer(request)
                os.write(held, b".")
            finally:
                os._exit(0)


if __name__ == "__main__":
    main()
