"""`benchproof usages draw`, as a user runs it."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import benchproof as bp

CHECK = f"{sys.executable} -S main.py"
SHOP = "class Cart:\n    size = 1\n\n\nclass Crate:\n    size = 2\n\n\ndef weigh():\n    return 3\n"
MAIN = (
    "import shop\n\nassert shop.Cart.size == 1\nassert shop.Crate.size == 2\nassert shop.weigh()\n"
)


@pytest.fixture
def project(confinable):
    root = Path("my shop")
    root.mkdir()
    (root / "shop.py").write_text(SHOP)
    (root / "main.py").write_text(MAIN)
    return root


@pytest.fixture
def draw(cli, project):
    def run(*flags, out="corpus", check=CHECK, exits=0):
        flags += ("--check", check) if check else ("--no-labels",)
        command = ("usages", "draw", project, "--language", "python", "--jobs", 1, "--out", out)
        return cli(*command, *flags, exits=exits).output

    return run


def cases(corpus):
    return Path(corpus, "benchmarks/cases/drawn-1.yaml").read_text()


def test_a_drawn_corpus_is_valid_and_fails_a_text_search(cli, draw, project):
    assert "Wrote 5 labelled cases, as the project has no more" in draw()
    assert sorted(path.name for path in project.iterdir()) == ["main.py", "shop.py"]
    cli("validate", "usages", "--corpus", "corpus")
    run = bp.run("usages", "text-search", options={"corpus": "corpus"}, out="run")
    failed = {each.task for each in run.report.episodes if not each.passed}
    assert failed == {"drawn-1/size@shop.py.2.5", "drawn-1/size@shop.py.6.5"}


@pytest.mark.slow
def test_an_interrupted_draw_goes_on_to_the_same_corpus(draw, project, spawn):
    slow = f"sleep 0.1; {CHECK}"
    process = spawn("usages", "draw", project, "--language=python", "--check", slow, "--out=parts")
    journal = Path("parts/benchmarks/cases/.tried.jsonl")
    while process.poll() is None and not (journal.exists() and journal.read_text()):
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert "The same command goes on" in process.communicate()[1]
    before = journal.read_text()
    assert not list(journal.parent.glob("*.yaml"))
    draw(out="parts", check=slow)
    draw(out="whole")
    assert cases("parts") == cases("whole")
    assert journal.read_text().startswith(before)
    assert len(journal.read_text().splitlines()) == 5


def test_more_cases_extend_a_draw_and_other_settings_are_refused(draw, project):
    draw("--cases", 2, check=None)
    few = cases("corpus")
    draw("--cases", 4, check=None)
    assert cases("corpus").startswith(few)
    assert len(bp.list_tasks("usages", options={"corpus": "corpus"})) == 4
    assert "with another seed" in draw("--seed", 1, check=None, exits=2)
    (project / "shop.py").write_text(f"\n{SHOP}")
    assert "with another source" in draw(check=None, exits=2)
    assert "not an empty folder" in draw(out=project, check=None, exits=2)
    assert len(bp.list_tasks("usages", options={"corpus": "corpus"})) == 4


def test_the_draw_favours_names_with_several_meanings(project):
    from benchproof_usages import Workspace
    from benchproof_usages._draw.index import Index
    from benchproof_usages._draw.languages import LANGUAGES

    index = Index(Workspace(project), LANGUAGES["python"])
    firsts = [next(index.draw(seed)).name for seed in range(400)]
    # Two of the five declarations, each of twice the weight.
    assert firsts.count("size") / 400 == pytest.approx(4 / 7, abs=0.07)


@pytest.mark.parametrize(
    ("check", "complaint"),
    [
        (f"{CHECK} && {sys.executable} -S -c 'import absent'", "No module named 'absent'"),
        ("no-such-compiler", "does not build, or its tests fail"),
        (f"test ! -e ~/ran && touch ~/ran && {CHECK}", "is flaky"),
        ("true", "does not read them"),
        ("sleep 60", "did not end in 1 seconds"),
        ("echo 'open", "not a command of the shell"),
        pytest.param(f"{CHECK} 2> /dev/null", "None of 5 declarations", marks=pytest.mark.slow),
    ],
)
def test_a_check_of_no_use_says_why_and_leaves_nothing(draw, check, complaint):
    timeout = 1 if check == "sleep 60" else 60
    assert complaint in draw("--timeout", timeout, check=check, exits=2)
    assert not [path for path in Path("corpus").iterdir() if not path.name.startswith(".")]


@pytest.mark.slow
def test_a_check_that_turns_flaky_late_leaves_no_labels(draw):
    tiring = f"echo >> ~/runs; test $(wc -l < ~/runs) -lt 20 && {CHECK}"
    assert "is flaky" in draw(check=tiring, exits=2)
    assert not Path("corpus/benchmarks").exists()


@pytest.mark.slow
def test_failing_tests_are_named(draw, project):
    (project / "test_shop.py").write_text("import shop\n\ndef test_size():\n    assert 1 == 2\n")
    output = draw(check=f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {sys.executable} -m pytest", exits=2)
    assert "FAILED test_shop.py::test_size" in output


def test_the_check_cannot_reach_the_project_itself(draw, project):
    original = (project / "shop.py").resolve()
    assert "tests fail" in draw(check=f"cat '{original}'", exits=2)
    assert "does not read them" in draw("--share", original, check=f"cat '{original}'", exits=2)


def test_the_corpus_records_the_commit_and_licence_and_holds_nothing_ignored(draw, project):
    (project / "LICENSE").write_text("\nMIT License\n")
    (project / ".gitignore").write_text("keys.txt\n")
    for secret in ("keys.txt", ".env"):
        (project / secret).write_text("secret")
    git = ["git", "-C", project, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "First"], ["rev-parse", "HEAD"]):
        commit = subprocess.run([*git, *command], capture_output=True, text=True, check=True).stdout
    draw(check=None)
    source = json.loads(Path("corpus/draw.json").read_text())["source"]
    assert (source["commit"], source["differs_from_commit"]) == (commit.strip(), False)
    assert source["licence"] == "MIT License"
    kept = {path.name for path in Path("corpus/fixtures/my-shop").iterdir()}
    assert kept == {".gitignore", "LICENSE", "main.py", "shop.py"}


@pytest.mark.slow
def test_files_as_windows_saves_them_give_the_same_cases(cli, draw, project):
    (project / "shop.py").write_text(f"RATE = 1\n{SHOP}")
    (project / "main.py").write_text(f"{MAIN}assert ('é𝒳', shop.RATE)\n")
    draw(out="plain")
    for path in project.iterdir():
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    draw(out="windows")
    cli("validate", "usages", "--corpus", "windows")
    # The mark is the first character of its line, as it is for every reader of a workspace.
    moved = [line for line in cases("windows").splitlines() if line not in cases("plain")]
    assert ["RATE@shop.py.1.2" in line for line in moved] == [True]
