"""The tutorial's commands, run as its reader would."""

import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_tutorial_finds_that_scaling_and_whitening_do_the_same_job(cli, monkeypatch):
    for name in ("study.toml", "train.py"):
        shutil.copy(ROOT / "examples/study" / name, name)
    assert blocks("study-tutorial.md", "toml") == [Path("study.toml").read_text()]
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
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


def test_the_python_loop_of_the_reference_runs():
    [code] = blocks("study-run.md", "py")
    names = {"train": lambda depth, dropout: depth * (1 - dropout)}
    exec(code, names)
    assert len(names["study"].runs()) == 4
