"""What `plugin new` writes is typed, tidy, installs, and passes its own tests."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

KINDS = ["family", "adapter", "fitter", "profile", "reporter"]


def succeeds(*arguments):
    done = subprocess.run([sys.executable, "-m", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_each_kind_works_as_it_is_written(cli, install):
    for kind in KINDS:
        assert f"pip install ./my-{kind}" in cli("plugin", "new", kind, f"my-{kind}").stdout
    folders = [f"my-{kind}" for kind in KINDS]
    install(*(Path(folder).resolve() for folder in folders))
    succeeds("ruff", "check", "--isolated", *folders)
    succeeds("ruff", "format", "--isolated", "--check", *folders)
    sources = [f"{folder}/src" for folder in folders]
    succeeds("mypy", "--strict", "--cache-dir", os.devnull, *sources)
    summary = succeeds("pytest", "--import-mode=importlib", "-q", *folders).splitlines()[-1]
    assert int(summary.split()[0]) > 25


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Riddles", "lower-case"),
        ("../up", "lower-case"),
        ("hpc", "taken by benchproof-hpc"),
        ("core", "taken"),
        ("mine", "exists already"),
    ],
)
def test_a_bad_name_writes_nothing(cli, name, cause):
    Path("mine").mkdir()
    Path("mine/notes.txt").touch()
    assert cause in cli("plugin", "new", "family", name, exits=2).stderr
    assert [path.as_posix() for path in sorted(Path().rglob("*"))] == ["mine", "mine/notes.txt"]


def test_a_plugin_that_is_not_installed_is_named(cli):
    assert "pip install ./FOLDER" in cli("plugin", "check", "absent", exits=2).stderr
