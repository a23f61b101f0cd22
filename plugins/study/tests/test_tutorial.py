"""The tutorial's commands, run as its reader would."""

import json
import os
import re
import runpy
import shlex
import shutil
import sys
import threading
from functools import partial
from pathlib import Path

import pytest

from benchproof_study import Study

ROOT = Path(__file__).resolve().parents[3]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def quick_python(monkeypatch):
    """A `python` whose script runs in this process, so that scikit-learn is imported only once."""
    for pipe in ("asked", "printed"):
        os.mkfifo(pipe)
    Path("bin").mkdir()
    Path("bin/python").write_text('#!/bin/sh\necho "$@" > asked\ncat printed\n')
    Path("bin/python").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)
    monkeypatch.setattr(sys, "argv", [])

    def serve():
        while arguments := Path("asked").read_text().split():
            sys.argv[:] = arguments
            with Path("printed").open("w") as out:
                runpy.run_path(arguments[0], {"print": partial(print, file=out)})

    server = threading.Thread(target=serve, daemon=True)
    server.start()
    yield
    if server.is_alive():
        Path("asked").write_text("")
        server.join()


@pytest.mark.usefixtures("quick_python")
def test_the_tutorial_finds_that_scaling_and_whitening_do_the_same_job(cli):
    for name in ("study.toml", "train.py"):
        shutil.copy(ROOT / "examples/study" / name, name)
    assert blocks("study-tutorial.md", "toml") == [Path("study.toml").read_text()]
    enter, *commands = "".join(blocks("study-tutorial.md", "sh")).splitlines()
    assert enter == "cd examples/study"
    for program, *arguments in map(shlex.split, commands):
        assert program == "benchproof"
        cli(*arguments)

    assert r"\begin{tabular}" in Path("effects.tex").read_text()
    analysis = json.loads(Path("analysis.json").read_text())
    effects = {effect["factor"]: effect for effect in analysis["effects"]}
    assert analysis["runs"] == 14
    # The effect over all 24 configurations.
    assert effects["scale"]["mean"] == pytest.approx(17, abs=3)
    assert effects["whiten"]["least"] < 0 < 15 < effects["whiten"]["greatest"]
    assert effects["scale"]["reversal"]["lowers"]["when"]["whiten"] == "true"
    assert set(analysis["interactions"][0]["factors"]) == {"scale", "whiten"}


def test_the_study_of_the_reference_is_valid():
    Path("study.toml").write_text(blocks("study-run.md", "toml")[0])
    assert set(Study.open("study.toml").ask(2).model) == {"tree", "net"}


def test_the_python_loop_of_the_reference_runs():
    [code] = blocks("study-run.md", "py")
    names = {"train": lambda depth, dropout: depth * (1 - dropout)}
    exec(code, names)
    assert len(names["study"].runs()) == 4
