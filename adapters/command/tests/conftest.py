import shlex
import sys
import textwrap
from pathlib import Path

import pytest

import benchproof as bp

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "mcp" / "tests" / "support"))

import quiz_family  # noqa: E402

_PRELUDE = """\
import json, os, subprocess, sys, time
def send(**message): print(json.dumps(message))
def read(): return json.loads(input())
def call(name, arguments=None): send(type="call", name=name, arguments=arguments); return read()
def solve(): send(type="answer", answer=call("look")["data"])
"""


@pytest.fixture
def agent():
    """Write `agent.py`, with helpers for the protocol, and return the spec that runs it."""

    def write(code, *arguments):
        Path("agent.py").write_text(_PRELUDE + textwrap.dedent(code))
        return f"command:{shlex.join([sys.executable, '-S', 'agent.py', *arguments])}"

    return write


@pytest.fixture(scope="session")
def quiz_registry():
    return quiz_family.registry()


@pytest.fixture
def quiz(quiz_registry):
    """Run the quiz, by default one task of it, into `run`."""

    def run(spec, *, name="quiz", family=None, options=None, **settings):
        family = {"size": 1} | (family or {})
        settings = {"out": "run", "registry": quiz_registry} | settings
        return bp.run(name, spec, options=family, adapter_options=options, **settings)

    return run


@pytest.fixture
def coding_agent():
    """Return the spec of a stand-in for a coding agent, with these arguments."""
    script = str(HERE / "support" / "coding_agent.py")
    return lambda *words: f"command:{shlex.join([sys.executable, '-S', script, *words])}"
