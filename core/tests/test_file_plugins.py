"""Families and adapters that are a single Python file."""

import pickle
import shutil
import sys
from pathlib import Path

import helpers
import pytest

import benchproof as bp

FAMILY = """
from benchproof import Brief, Environment, Record, Reply, Task, TaskFamily, Tool, digest

WORDS = {"cat": "chat", "dog": "chien", "bird": "oiseau"}

class Lookup(Record):
    word: str

class French(TaskFamily):
    class Options(Record):
        polite: bool = False
    def tasks(self):
        return [Task(id=word, group=word, digest=digest(WORDS[word])) for word in WORDS]
    def open(self, task, seed):
        tool = Tool("lookup", "", Lookup, lambda it: Reply(data=WORDS.get(it.word)))
        return Environment([Brief(text=task.id)], [tool])
    def measure(self, task, trace):
        return {"score": trace.answer == WORDS[task.id]}
"""
AGENT = """
from benchproof import Adapter

class Base(Adapter):
    def play(self, step):
        return step.call_sync("lookup", {"word": step.brief.text}).data

class Agent(Base):
    def play(self, step):
        assert [path.name for path in step.off_limits] == ["json.py"]
        return self.argument if step.task_id == "dog" else super().play(step)
"""
# Named after a module that must stay what it is.
RUN = ("run", "mine/json.py", "--adapter", "./mine/agent.py:loup", "--out", "r")


@pytest.fixture(autouse=True)
def _files(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("mine").mkdir()
    Path("mine/json.py").write_text(FAMILY)
    Path("mine/agent.py").write_text(AGENT)


def edit(old, new):
    Path("mine/json.py").write_text(FAMILY.replace(old, new))


def test_files_play_with_no_package_and_no_profile(toy_cli):
    assert "Score: 0.667" in toy_cli(*RUN, "--polite").stdout
    manifest = bp.load("r").manifest
    assert (manifest.identity.family, manifest.identity.adapter) == ("json.py", "agent.py:loup")
    assert manifest.options == {"polite": True}
    assert Path("r/code/json.py").read_text() == FAMILY
    assert "bird" in toy_cli("list", "tasks", "mine/json.py").stdout


@pytest.mark.parametrize("gone", [False, True])
def test_a_resume_finds_them_from_another_folder(toy_cli, monkeypatch, gone):
    toy_cli(*RUN)
    helpers.interrupt("r", keeping=1)
    if gone:
        shutil.move("r", "moved")
        shutil.rmtree("mine")
    run = Path("moved" if gone else "r").resolve()
    monkeypatch.chdir("/")
    assert "3 ok; 2 passed" in toy_cli("resume", run).stdout


def test_an_edited_file_is_never_mixed_into_a_run(toy_cli):
    toy_cli(*RUN)
    helpers.interrupt("r", keeping=2)
    edit("trace.answer == WORDS[task.id]", "True")
    assert "the code of json.py has changed" in toy_cli("resume", "r", exits=2).stderr
    toy_cli(*RUN, "--resume", exits=2)
    assert "3 passed" in toy_cli("resume", "r", "--out", "new").stdout
    assert "True" in Path("new/code/json.py").read_text()


def test_reproduce_asks_first_and_runs_what_was_pinned(toy_cli):
    toy_cli(*RUN)
    edit("WORDS = ", "open('ran', 'w').close(); WORDS = ")
    assert "agree with --yes" in toy_cli("reproduce", "r", exits=2).stderr
    assert "equivalent" in toy_cli("reproduce", "r", "--yes").stdout
    assert not Path("ran").exists()


def test_remeasuring_uses_the_edited_file_and_never_a_runs_own_copy(toy_cli):
    toy_cli(*RUN)
    edit("trace.answer == WORDS[task.id]", "True")
    assert "3 passed" in toy_cli("rescore", "r", "--remeasure").stdout
    shutil.rmtree("mine")
    assert "which is gone" in toy_cli("rescore", "r", "--remeasure", exits=2).stderr
    assert "2 passed" in toy_cli("rescore", "r").stdout


def test_a_worker_gets_the_file_itself(registry):
    name = registry.add_file("mine/agent.py")
    sent = pickle.dumps(registry)
    shutil.rmtree("mine")
    assert pickle.loads(sent).load("adapters", name, bp.Adapter).__name__ == "Agent"


def test_a_name_from_anyone_but_the_user_runs_nothing(run):
    Path("planted.py").write_text("open('ran', 'w').close()")

    class Curious(bp.Adapter):
        async def play(self, step):
            self.registry.load("fitters", "./planted.py", bp.Fitter)

    with pytest.raises(bp.PluginError, match="no file is run here"):
        run(Curious)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1", "one subclass of TaskFamily, and has none"),
        (FAMILY + "class A(French): ...\nclass B(French): ...", "and has A and B"),
        ("\n\n1 / 0", "json.py, line 3"),
        ("def f(:", "SyntaxError"),
        (FAMILY.replace("def measure", "def score"), "does not implement measure"),
    ],
)
def test_a_broken_file_is_told_what_is_wrong(toy_cli, source, message):
    Path("mine/json.py").write_text(source)
    assert message in toy_cli(*RUN, exits=2).stderr
