"""A score is never wrong without a word."""

import json
import os
import signal
import time
from pathlib import Path

import pytest
import quiz
import toy
from helpers import files, interrupt, played, plays, wait_until
from hypothesis import given
from hypothesis import strategies as st

import benchproof as bp
from benchproof._evidence.compare import paired_difference
from benchproof._scoring.stats import interval

KEY = "Zq7x9Lm2Pv4Tn8Rb5Wc1Yd3K"


class Echoing(toy.Family):
    def open(self, task, seed):
        return bp.Environment([bp.Brief(text="Say the word.")])

    def measure(self, task, trace):
        return {"closeness": trace.answer in ("timestamp", KEY)}


def test_a_variable_that_only_looks_like_a_key_changes_no_score(run, monkeypatch):
    monkeypatch.setenv("SORT_KEY", "timestamp")
    assert run(lambda step: "timestamp", family=Echoing).report.score.mean == 1


def test_a_score_that_rests_on_a_secret_is_an_error_that_a_resume_mends(run, registry, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", KEY)
    first = run(lambda step: KEY, family=Echoing, tasks=["t0"], out="run")
    assert first.report.episodes[0].failure.kind == "secret_in_trace"
    assert KEY.encode() not in b"".join(files("run").values())
    monkeypatch.delenv("MY_API_KEY")
    assert bp.resume("run", registry=registry).report.score.mean == 1


@pytest.mark.parametrize(
    "name", ["AWS_BEARER_TOKEN_BEDROCK", "OPENAI_API_KEY_PROD", "SECRET_KEY_BASE", "GITHUB_PAT"]
)
def test_a_key_reaches_no_file_of_a_run_that_is_under_way(run, monkeypatch, name):
    monkeypatch.setenv(name, KEY)

    async def play(step):
        async def request():
            step.log(f"The environment has {KEY}.")
            step.spend(bp.Usage(cost=1))
            return {"echo": KEY if step.task_id == "t0" else ""}

        await step.call("hint", await step.once(request))
        raise ValueError(f"{name}={KEY}")

    run(play, tasks=["t0", "t1"], out="run")
    stored = files("run")
    assert any(name.startswith("unfinished/") for name in stored)
    assert KEY.encode() not in b"".join(stored.values())


@pytest.mark.parametrize(
    "given",
    [
        {"adapter": f"says:agent --api-key {KEY}"},
        {"judges": [f"says:--token={KEY}"]},
        {"options": {"tags": [f"https://me:{KEY}@example.org"]}},
    ],
)
def test_a_key_that_would_be_stored_is_refused(registry, given):
    with pytest.raises(bp.UsageError, match="was given a key") as refusal:
        bp.plan("toy", registry=registry, **{"adapter": "perfect"} | given)
    assert KEY not in str(refusal.value)


@pytest.mark.parametrize("words", ["--token-counter tiktoken", "--token-limit 10000000"])
def test_a_setting_that_mentions_tokens_is_no_key(registry, words):
    run = bp.run("toy", f"says:agent {words}", registry=registry)
    assert run.manifest.adapter.spec.endswith(words)


@pytest.mark.parametrize(
    "arguments", [json.dumps('{"value": 0}'), '{"value": 0, "value": 0}', '""']
)
def test_a_refused_call_is_refused_in_a_replay_too(run, registry, arguments):
    async def play(step):
        await step.call("submit", arguments)
        await step.call("submit", {"value": 90})

    again = bp.reproduce(run(play, tasks=["t0"]), replay=True, registry=registry)
    assert again.mismatches == []
    assert again.run.report.score.mean == pytest.approx(0.1)


def test_edited_code_is_refused_and_a_new_run_keeps_the_play(install, spawn):
    source = """
import toy
from toy import PROFILE, Async
class Family(toy.Family):
    def measure(self, task, trace):
        return super().measure(task, trace) | {"closeness": 0.25}
"""
    plugins = {"families": {"toy": "Family"}, "profiles": {"toy": "PROFILE"}}
    plugins["adapters"] = {"async": "Async"}
    install("edited", plugins, source=source)
    first = bp.run("toy", "async", out="run")
    interrupt("run", keeping=4)
    install("edited", plugins, source=source.replace("0.25", "0.750"))
    for words in (
        ["resume", "run"],
        ["run", "toy", "--adapter", "async", "--out", "run", "--resume"],
    ):
        assert "the code of edited has changed" in spawn(*words).communicate()[1]
    played()
    spawn("resume", "run", "--out", "new").communicate()
    new = bp.load("new").report
    assert (new.score.mean, new.usage, played()) == (
        0.75,
        first.report.usage,
        [("t4", 0), ("t5", 0)],
    )


@pytest.mark.parametrize("declared", [(), ("liked",)])
def test_a_forgotten_judge_is_named_before_anything_is_spent(run, declared):
    family = type("Judged", (toy.Family,), {"judged_metrics": declared})
    profile = bp.ScoringProfile(name="liked", family="toy", weights={"liked": 1})
    with pytest.raises(bp.UsageError, match="weights only liked, which needs a judge"):
        run(family=family, profile=profile)
    assert played() == []
    assert run(family=family, profile=profile, judges=["says:yes"]).report.score.mean == 1


def test_a_weight_that_nothing_earns_is_named(run, toy_cli):
    Path("liked.toml").write_text('name = "liked"\nfamily = "toy"\n[weights]\nliked = 1\n')
    said = toy_cli("rescore", run().path, "--profile", "liked.toml", exits=1).stdout
    assert "No episode has liked, which the profile weights" in said


def test_the_report_says_which_episodes_were_played_again(run, registry):
    class Crashing(toy.Perfect):
        async def play(self, step):
            await super().play(step) if step.task_id == "t0" or resumed else 1 / 0

    resumed = False
    run(Crashing, tasks=["t0", "t1", "t2"], out="run")
    resumed = True
    finished = bp.resume("run", registry=registry)
    assert (finished.report.score.mean, finished.report.first_attempts.mean) == (1, 1 / 3)
    assert "2 of 3 episodes were played again, after 2 adapter_error." in bp.render(finished)
    assert bp.reproduce(finished, registry=registry).mismatches == []
    assert bp.rescore(finished).report.first_attempts == finished.report.first_attempts


@pytest.mark.parametrize("charged", [False, True])
def test_time_in_which_the_harness_was_suspended_is_not_the_agents(install, spawn, charged):
    source = """
import asyncio, pathlib, time, toy
from toy import Family, PROFILE
class Waiting(toy.Perfect):
    async def play(self, step):
        began = time.monotonic()
        toy._begin(step)
        with step.timed("waiting", pause=BY_ITS_OWN_CLOCK):
            while not pathlib.Path("woken").exists():
                await asyncio.sleep(0.01)
        if BY_ITS_OWN_CLOCK:
            step.charge(time.monotonic() - began)
        await super().play(step)
""".replace("BY_ITS_OWN_CLOCK", str(charged))
    plugins = {"families": {"toy": "Family"}, "profiles": {"toy": "PROFILE"}}
    install("sleepy", plugins | {"adapters": {"waiting": "Waiting"}}, source=source)
    process = spawn("run", "toy", "--adapter", "waiting", "--task", "t0", "--max-seconds", 3)
    wait_until(plays)
    os.kill(process.pid, signal.SIGSTOP)
    time.sleep(3.2)
    Path("woken").touch()
    os.kill(process.pid, signal.SIGCONT)
    assert "Episodes: 1 ok" in process.communicate(timeout=60)[0]


@given(st.floats(0.01, 0.99), st.integers(2, 30), st.floats(0, 1e-4))
def test_nearly_equal_scores_have_nearly_the_interval_of_equal_ones(score, count, nudge):
    equal = interval([score] * count, "auto")[:2]
    nudged = interval([score + nudge] + [score] * (count - 1), "auto")[:2]
    assert nudged == pytest.approx(equal, abs=0.01)


def test_nearly_equal_differences_are_no_surer_than_equal_ones():
    assert paired_difference({"task": [0.5, 0.5, 0.5001]}).low is None


def test_consistency_has_no_cliff_at_zero():
    weights = {"weights": {"total": 0.5}, "across_repeats": {"consistency": 0.5}}
    profile = quiz.PROFILE.model_copy(update=weights)
    result = {"task": "q0", "repeat": 0, "status": "ok", "passed": False, "metrics": {}}
    scores = [
        profile.score_task([bp.Result(score=score, **result), bp.Result(score=0, **result)])
        for score in (0, 0.0001)
    ]
    assert scores == pytest.approx([0, 0], abs=0.001)
