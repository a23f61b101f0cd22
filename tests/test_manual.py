"""Following each page of the manual as a reader would. docs/contributing.md gives the rules."""

import ast
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from typing import NamedTuple

import click
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

import benchproof
from benchproof._cli import main

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "adapters/chat/tests/support"))

from chat_server import Say, Server  # noqa: E402

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Their own tests, here and in plugins/study, also check what they find.
FOLLOWED_ELSEWHERE = ("README.md", "study-tutorial.md")
LOCAL_FILES = shutil.ignore_patterns(".git", ".venv", "env", "*cache*", "build", "dist", "runs")


class Block(NamedTuple):
    language: str
    text: str
    file: str | None
    is_output: bool


def blocks_of(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    for number, token in enumerate(tokens):
        if token.type == "fence":
            previous = tokens[number - 1]
            words = tokens[number - 2].content if previous.type == "paragraph_close" else ""
            named = re.search(r"Save this as\s+`(.+)`:$", words)
            is_output = (previous.info, token.info) == ("sh", "text")
            yield Block(token.info, token.content, named and named[1], is_output)


def pages_with(*languages):
    return [page for page in PAGES if any(each.language in languages for each in blocks_of(page))]


def script_of(blocks, logs):
    yield "set -e"
    for number, block in enumerate(blocks):
        if block.file:
            yield f"printf %s {shlex.quote(block.text)} > {block.file}"
        elif block.language == "python":
            yield f"python -c {shlex.quote(block.text)} > {logs}/{number} 2>&1"
        elif block.language == "sh":
            failing = r"status=0; \1 || status=$?; [ $status = \2 ]"
            commands = re.sub(r"(?m)^(.+)# exits (\d)$", failing, block.text)
            yield f"{{\n{commands}}} > {logs}/{number} 2>&1"


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """An active environment with all that ours has, which a page can install into."""
    folder = tmp_path / "environment"
    venv.create(folder, symlinks=True)
    [site] = folder.glob("lib/*/site-packages")
    (site / "ours.pth").write_text(
        f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    )
    for name in ("benchproof", "pip", "pytest"):
        (folder / "bin" / name).write_text(f'#!/bin/sh\nexec {folder}/bin/python -P -m {name} "$@"')
        (folder / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("PIP_CONSTRAINT", str(ROOT / "constraints.txt"))
    monkeypatch.setenv("PIP_NO_COMPILE", "0")


@pytest.fixture(autouse=True)
def _no_provider(monkeypatch):
    """A page that would reach a provider, or download data, finds a closed port of ours."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "BENCHPROOF_MIRROR"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{held.getsockname()[1]}")
        yield


@pytest.mark.parametrize(
    "page",
    [page for page in pages_with("sh", "python") if page.name not in FOLLOWED_ELSEWHERE],
    ids=lambda page: page.name,
)
@pytest.mark.slow
def test_a_page_can_be_followed(page, request, monkeypatch):
    commands = "".join(block.text for block in blocks_of(page) if block.language == "sh")
    if "--isolated" in commands:
        request.getfixturevalue("confinable")
    if "pip install" in commands:
        request.getfixturevalue("environment")
    else:
        monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    shutil.copytree(ROOT, "clone", ignore=LOCAL_FILES)
    follow(page, "clone")


def test_the_readme_leads_from_questions_to_a_table(monkeypatch):
    def answer(request):
        question = request.body["messages"][-1]["content"]
        knows = request.body["model"] == "MODEL" or "spiders" in question
        right = {"17": "17 times 3 is 51.", "spiders": "**40** legs", "half": "It is 1.25"}
        return Say(next(right[word] for word in right if word in question) if knows else "Maybe 7.")

    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with Server() as server:
        server.answer = answer
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        printed = follow(ROOT / "README.md", ".")
    assert len(server.requests) == 6
    assert "-0.667" in printed[max(printed)]
    rows = [row.split(" & ")[:2] for row in Path("table.tex").read_text().splitlines()]
    assert ["openai:MODEL", "1.000"] in rows
    assert [r"openai:OTHER\_MODEL", "0.333"] in rows


def follow(page, folder):
    """Run a page's blocks in a folder, and return what each printed."""
    blocks, logs = list(blocks_of(page)), Path("logs").resolve()
    logs.mkdir()
    script = "\n".join(script_of(blocks, logs))
    done = subprocess.run(["bash", "-c", script], cwd=folder, stdin=subprocess.DEVNULL)
    printed = {int(log.name): log.read_text() for log in logs.iterdir()}
    assert done.returncode == 0, blocks[max(printed)].text + printed[max(printed)]
    for number, block in enumerate(blocks):
        for line in block.text.splitlines() if block.is_output else ():
            assert line in printed[number - 1]
    return printed


EXAMPLE_FAMILIES = {"refunds", "bugs"}
"""Not installed here. They have no flags of their own."""


def named_in_help(*path):
    return set(re.split(r"[\s,]", CliRunner().invoke(main, [*path, "--help"]).output))


def faults_of(words):
    """Name what a command line uses that does not exist."""
    command, context = main, click.Context(main, obj=benchproof.Registry())
    path, rest = [], list(words)
    while isinstance(command, click.Group):
        path.append(rest.pop(0))
        if (command := command.get_command(context, path[-1])) is None:
            return [" ".join(path)]
    family = rest[:1] if isinstance(command, benchproof.FamilyCommand) else []
    if family and family[0] in EXAMPLE_FAMILIES:
        family = ["whatworked"]
    known = named_in_help(*path, *family)
    if path == ["rescore"]:
        # It takes some flags of the run's family.
        options = benchproof.Registry().load("families", "dataset", benchproof.TaskFamily)
        known |= {f"--{name.replace('_', '-')}" for name in options.rescoring_options}
    if "--isolated" in rest:
        known |= named_in_help("isolated")
    return [word for word in rest if word.startswith("-") and word not in known]


@pytest.mark.parametrize("page", pages_with("shell", "py"), ids=lambda page: page.name)
def test_what_cannot_be_run_here_is_well_formed(page):
    for block in blocks_of(page):
        if block.language == "py":
            ast.parse(block.text)
        elif block.language == "shell":
            for line in block.text.replace("\\\n", " ").splitlines():
                words = [word.strip("[]") for word in shlex.split(line, comments=True)]
                if "benchproof" in words:
                    assert faults_of(words[words.index("benchproof") + 1 :]) == [], line


def test_a_wrong_command_or_flag_would_be_seen():
    assert faults_of(["study", "guess"]) == ["study guess"]
    assert faults_of(["run", "hpc", "--corpus-seed", "1", "--budget", "4"]) == ["--budget"]


def test_the_tutorials_profile_is_the_example():
    [shown] = [each for each in blocks_of(ROOT / "docs/scores.md") if each.language == "toml"]
    assert shown.text == (ROOT / "examples/careful.toml").read_text()
