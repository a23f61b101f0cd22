"""Fixtures for the tests of every package."""

import os
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import hypothesis
import pytest
from click.testing import CliRunner

from benchproof._cli import main
from benchproof_sandbox import why_unavailable

# A shell's background job ignores Ctrl-C, and so would the children that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not (os.environ.get("CI") or os.environ.get("SLOW")):
        pytest.skip("it takes long: make test SLOW=1")


def pytest_terminal_summary(terminalreporter):
    """Say each reason for skipping once, where pytest would say it for each test."""
    skipped = terminalreporter.stats.get("skipped", [])
    reasons = Counter(each.longrepr[2].removeprefix("Skipped: ") for each in skipped)
    for reason, count in reasons.most_common():
        terminalreporter.line(f"Skipped {count}: {reason}")


@pytest.fixture(scope="session")
def require():
    """Skip a test whose prerequisite is absent, except in CI, where nothing may skip."""

    def check(present, reason):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def shared(require):
    """The reference material that lies beside the checkout."""
    folder = Path(__file__).resolve().parent.parent / "shared"
    require(folder.is_dir(), "the reference material in ../shared is absent")
    return folder


@pytest.fixture(scope="session")
def confinable(require):
    """For a test that needs the sandbox."""
    require(why_unavailable() is None, why_unavailable())


@pytest.fixture(autouse=True)
def _own_folder_and_state(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BENCHPROOF_STATE_DIR", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("BENCHPROOF_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("BENCHPROOF_UNLOCK_TEST", raising=False)
    monkeypatch.delenv("BENCHPROOF_DEBUG", raising=False)


@pytest.fixture
def cli():
    """Run `benchproof` in this process and check its exit code. A traceback fails the test."""

    def invoke(*arguments, exits=0, registry=None):
        words = [str(argument) for argument in arguments]
        result = CliRunner().invoke(main, words, obj=registry, catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return result

    return invoke


@pytest.fixture
def spawn():
    """Start `benchproof` as a process of its own, which ends with the test at the latest."""
    started = []

    def start(*arguments, **settings):
        command = [sys.executable, "-m", "benchproof", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, **(pipes | settings)))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install folders of the repository with pip, for processes that the test starts."""

    def run(*folders):
        site, root = tmp_path / "site", Path(__file__).resolve().parent
        projects = [root / folder for folder in folders]
        flags = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", site]
        subprocess.run([sys.executable, "-m", "pip", "install", *flags, *projects], check=True)
        monkeypatch.setenv("PYTHONPATH", str(site))

    return run
