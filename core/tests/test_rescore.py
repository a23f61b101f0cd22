"""Judging and scoring again, without playing again."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
import toy
from helpers import files, interrupt, outcome, played

import benchproof as bp

LIKED = bp.ScoringProfile(name="liked", family="toy", weights={"liked": 1})
JUDGED = {"options": {"judged": True}, "profile": LIKED}


@pytest.fixture
def flaky(registry):
    class Flaky(bp.Adapter):
        down = True

        async def play(self, step):
            return None if self.down and step.task_id == "t1" else "yes"

    registry.add("adapters", "flaky", Flaky)
    return Flaky


def test_a_rescore_equals_a_fresh_run_and_leaves_its_parent_alone(run, registry, toy_cli):
    profile = bp.ScoringProfile(
        name="squared", family="toy", weights={"closeness": 0.5, "exact": 0.5}
    )
    registry.add("profiles", "halves", profile)
    parent, fresh = run(out="parent", repeats=2), run(profile="halves", repeats=2)
    before = files("parent")
    played()
    registry.add("families", "toy", None)
    toy_cli("rescore", "parent", "--profile", "halves", "--out", "child")
    child = bp.load("child")
    assert outcome(child) == outcome(fresh)
    assert child.report.score.mean < parent.report.score.mean
    assert child.report.identity.profile == "squared"
    digest = hashlib.sha256(before["episodes.jsonl"]).hexdigest()
    assert child.manifest.parent.journal_digest == digest
    assert (files("parent"), played()) == (before, [])


def test_an_interrupted_rescore_resumes(run, registry):
    child = bp.rescore(run(), out="child", registry=registry)
    expected = outcome(child)
    interrupt("child")
    played()
    assert outcome(bp.resume("child", registry=registry)) == expected
    assert played() == []


def test_a_parent_must_be_finished_and_untouched(run, toy_cli):
    run(out="parent")
    path = Path("parent/episodes.jsonl")
    path.write_text(path.read_text().replace("Thanks.", "Cheers."))
    assert "has changed since the report" in toy_cli("rescore", "parent", exits=2).stderr
    Path("parent/report.json").unlink()
    assert "is unfinished" in toy_cli("rescore", "parent", exits=2).stderr
    assert not Path("runs").exists()


def test_remeasuring_needs_the_same_tasks_wherever_they_are(run, toy_cli):
    Path("old.json").write_text('{"t0": 5}')
    parent = run(out="parent", options={"corpus": "old.json"})
    shutil.move("old.json", "new.json")
    toy_cli("rescore", "parent", "--corpus", "new.json", "--out", "child")
    assert outcome(bp.load("child")) == outcome(parent)
    Path("new.json").write_text(json.dumps({"t0": 6}))
    refused = toy_cli("rescore", "parent", "--corpus", "new.json", exits=2)
    assert "played on other tasks: task.t0.digest" in refused.stderr


def test_a_remeasured_score_names_the_version_that_measured_it(install):
    install("toy", toy.PLUGINS)
    parent = bp.run("toy", "async")
    install("toy", toy.PLUGINS, version="2.0")
    assert bp.rescore(parent).report.identity.version == "1.0"
    assert bp.rescore(parent, remeasure=True).report.identity.version == "2.0"


def test_every_judge_answers_once_and_enters_the_trace(run):
    Path("j.jsonl").write_text('{"task_id": "*", "final_answer": "no"}')
    judges = ["says:yes", "script:j.jsonl", "script:./j.jsonl", "says:yes"]
    [episode] = run(tasks=["t0"], judges=judges, **JUDGED).episodes()
    verdicts = [(verdict.question, verdict.step.answer) for verdict in episode.trace.verdicts]
    assert verdicts == [("liked", "yes"), ("liked", "no")]
    assert (episode.status, episode.score) == ("ok", 0)


def test_a_missing_judge_is_asked_for(run):
    with pytest.raises(bp.UsageError, match="needs a judge: name one with --judge"):
        run(**JUDGED)


def test_a_failed_judge_is_retried_without_playing(run, registry, flaky):
    first = run(judges=["flaky"], **JUDGED)
    failed = first.report.episodes[1]
    assert (failed.status, failed.failure.kind) == ("infrastructure_error", "judge_error")
    played()
    flaky.down = False
    second = bp.resume(first.path, registry=registry)
    assert (second.report.score.mean, played()) == (1, [])
    assert second.report.usage == first.report.usage


def test_rescore_judges_again_or_reuses_the_verdicts(run, registry, toy_cli):
    run(judges=["says:yes"], out="parent", **JUDGED)
    played()
    toy_cli("rescore", "parent", "--judge", "says:no", "--out", "rejudged")
    assert bp.load("rejudged").report.score.mean == 0
    registry.add("adapters", "says", None)
    assert bp.rescore("parent", remeasure=True, registry=registry).report.score.mean == 1
    assert played() == []


def test_a_judge_that_fails_in_a_rescore_is_retried_in_that_run(run, toy_cli, flaky):
    run(judges=["says:no"], out="parent", **JUDGED)
    shown = toy_cli("rescore", "parent", "--judge", "flaky", "--out", "child", exits=1).stdout
    assert "Retry them with 'benchproof resume child'" in shown
    flaky.down = False
    toy_cli("resume", "child")
    assert bp.load("child").report.score.mean == 1


def test_a_familys_flags_for_rescoring_choose_the_profile(toy_cli, registry):
    class Choosy(toy.Family):
        class Options(toy.Family.Options):
            strict: bool = False

        rescoring_options = ("strict",)

        @property
        def default_profile(self):
            return "exact" if self.options.strict else "toy"

    registry.add("families", "toy", Choosy)
    exact = bp.ScoringProfile(name="exact", family="toy", weights={"exact": 1})
    registry.add("profiles", "exact", exact)
    toy_cli("run", "toy", "--adapter", "async", "--out", "r")
    assert "--strict" in toy_cli("rescore", "r", "--help").stdout
    assert "profile exact" in toy_cli("rescore", "--strict", "r").stdout
    assert "profile toy" in toy_cli("rescore", "r", "--strict", "--profile", "toy").stdout
    assert "No such option" in toy_cli("rescore", "r", "--order", "down", exits=2).stderr
