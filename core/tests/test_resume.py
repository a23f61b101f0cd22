"""What a resume plays again, and what it refuses to mix."""

import json
import os
from pathlib import Path

import pytest
import toy
from helpers import files, journal, outcome, played

import benchproof as bp

PROFILE = 'name = "mine"\nfamily = "toy"\npass_threshold = {}\n[weights]\nexact = 1\n'


def interrupt(run):
    """Leave a finished run as if it had been killed after two episodes."""
    path = run.path / "episodes.jsonl"
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:2]))
    report = json.loads((run.path / "report.json").read_text()) | {"completed": False}
    (run.path / "report.partial.json").write_text(json.dumps(report))
    (run.path / "report.json").unlink()
    played()


@pytest.fixture
def refusal(toy_cli):
    def resume():
        before = files("run")
        message = toy_cli("resume", "run", exits=2).stderr
        assert files("run") == before
        assert played() == []
        return message

    return resume


@pytest.mark.parametrize("task", ["t0", "t4"], ids=["played", "not yet played"])
def test_a_changed_task_is_refused_until_it_is_restored(run, registry, refusal, task):
    corpus = Path("corpus.json")
    corpus.write_text("{}")
    whole = run(out="run", options={"corpus": corpus})
    expected = outcome(whole)
    interrupt(whole)
    corpus.write_text(json.dumps({task: 77}))
    assert f"task.{task}.digest was" in refusal()
    corpus.write_text("{}")
    assert outcome(bp.resume("run", registry=registry)) == expected


def test_a_removed_task_is_refused(run, registry, refusal):
    class Fewer(toy.Family):
        def tasks(self):
            return [task for task in super().tasks() if task.id != "t3"]

    interrupt(run(out="run"))
    registry.add("families", "toy", Fewer)
    assert "task.t3 is gone" in refusal()


def test_a_changed_profile_file_is_refused(run, refusal):
    Path("mine.toml").write_text(PROFILE.format(0.6))
    interrupt(run(out="run", profile="mine.toml"))
    Path("mine.toml").write_text(PROFILE.format(0.7))
    assert "profile.pass_threshold was 0.6 and is now 0.7" in refusal()


def test_a_changed_profile_plugin_is_refused(run, registry, refusal):
    interrupt(run(out="run"))
    registry.add("profiles", "toy", toy.PROFILE.model_copy(update={"weights": {"exact": 1.0}}))
    assert "profile.weights.closeness is gone; profile.weights.exact is new" in refusal()


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"size": 6', '"size": 7', "options.size was 6 and is now 7"),
        ('"seed": 0', '"seed": 5', "seed was 0 and is now 5"),
    ],
)
def test_an_edited_manifest_is_refused(run, refusal, old, new, named):
    interrupt(run(out="run"))
    path = Path("run/manifest.json")
    path.write_text(path.read_text().replace(old, new))
    assert f"was edited after episodes were played: {named}" in refusal()


@pytest.mark.parametrize("role", ["adapter", "judges.0"])
def test_a_changed_script_is_refused(run, refusal, role):
    Path("s.jsonl").write_text('{"task_id": "*", "final_answer": "yes"}')
    if role == "adapter":
        interrupt(run("script:s.jsonl", out="run"))
    else:
        interrupt(run(out="run", judges=["script:s.jsonl"]))
    Path("s.jsonl").write_text('{"task_id": "*", "final_answer": "no"}')
    assert f"{role}.provenance.pins.script was" in refusal()


def test_an_upgraded_plugin_is_refused(install, cli):
    install("toy", toy.PLUGINS)
    interrupt(bp.run("toy", "async", out="run"))
    install("toy", toy.PLUGINS, version="1.1")
    assert 'plugins.toy was "1.0" and is now "1.1"' in cli("resume", "run", exits=2).stderr


def test_a_set_among_the_options_is_no_change_in_another_process(installed_toy, spawn):
    interrupt(bp.run("toy", "async", options={"tags": list("hgfedcba")}, out="run"))
    process = spawn("resume", "run", env=os.environ | {"PYTHONHASHSEED": "1"})
    _, err = process.communicate(timeout=60)
    assert process.returncode == 0, err
    assert bp.load("run").manifest.options["tags"] == list("abcdefgh")


def test_infrastructure_errors_are_played_again_and_agent_failures_stand(registry, toy_cli):
    class Unlucky(toy.Perfect):
        down = True

        async def play(self, step):
            step.spend(bp.Usage(input_tokens=10))
            if step.task_id == "t1" and self.down:
                raise ConnectionError("no route")
            if step.task_id == "t2":
                raise bp.AgentFailure("gave_up", "Too hard.")
            await super().play(step)

    registry.add("adapters", "unlucky", Unlucky)
    shown = toy_cli("run", "toy", "--adapter", "unlucky", "--out", "run", exits=1).stdout
    assert "t1: ConnectionError: no route" in shown
    assert "Retry them with 'benchproof resume run'" in shown
    report = bp.load("run").report
    assert report.statuses == {"ok": 4, "agent_failure": 1, "infrastructure_error": 1}
    assert (report.score.mean, report.valid_only.mean) == (pytest.approx(4 / 6), 1)
    toy_cli("resume", "run", exits=1)
    Unlucky.down = False
    toy_cli("resume", "run")
    retried = [(line["task"], line["attempt"], line["status"]) for line in journal("run")[6:]]
    assert retried == [("t1", 1, "infrastructure_error"), ("t1", 2, "ok")]
    report = bp.load("run").report
    assert report.statuses == {"ok": 5, "agent_failure": 1, "infrastructure_error": 0}
    assert report.score.mean == pytest.approx(5 / 6)
    assert report.usage.input_tokens == 80


def test_resuming_a_finished_run_changes_nothing(run, toy_cli):
    run(out="run")
    before = files("run")
    assert "Score: " in toy_cli("resume", "run").stdout
    assert files("run") == before


@pytest.mark.parametrize("out", ["run", "notes", "notes/todo.txt"])
@pytest.mark.parametrize("command", [["run", "toy", "--adapter", "async"], ["rescore", "run"]])
def test_out_never_overwrites(run, toy_cli, command, out):
    run(out="run")
    Path("notes").mkdir()
    Path("notes/todo.txt").write_text("mine")
    before = files("run"), files("notes")
    assert "Choose another --out" in toy_cli(*command, "--out", out, exits=2).stderr
    assert (files("run"), files("notes")) == before


def test_without_out_each_run_gets_a_folder_of_its_own(run):
    paths = {run(out=None).path, run(out=None).path}
    assert paths == set(Path("runs").iterdir())
    assert len(paths) == 2
