"""Nothing that was paid for is lost, or paid for twice."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest
import quiz
from helpers import files, interrupt, journal, played, wait_until
from quiz import requests

import benchproof as bp

RUN = ["run", "quiz", "--adapter", "model", "--role", "host=helper", "--out", "run"]


@pytest.fixture
def installed_quiz(install):
    install("quiz", quiz.PLUGINS)


def failing(player, error, *, at):
    """Make a player whose nth request of all raises, before it is billed."""
    counter = Counter()

    class Failing(player):
        async def request(self, step, context):
            counter["requests"] += 1
            if counter["requests"] == at:
                raise error
            return await super().request(step, context)

    Failing.__name__ = player.__name__
    return Failing


def paid(run):
    report = run.report
    results = [(each.task, each.score, each.metrics) for each in report.episodes]
    steps = [(step.messages, step.usage) for each in run.episodes() for step in each.trace.steps]
    return results, steps, report.usage, report.role_usage, report.judge_usage


def unbroken(play, **settings):
    expected, sent = paid(play(out="unbroken", **settings)), requests()
    Path("requests.log").unlink()
    return expected, sent


@pytest.mark.parametrize("error", [bp.InfrastructureError("outage", "503"), bp.BenchproofError()])
def test_a_failure_on_the_last_turn_costs_no_earlier_one(play_quiz, registry, error):
    expected, sent = unbroken(play_quiz, tasks=["q0"])
    try:
        first = play_quiz(model=failing(quiz.Model, error, at=6), tasks=["q0"], out="run")
    except bp.BenchproofError:
        first = bp.load("run")
    assert (first.report.usage.cost, first.report.role_usage["host"].cost) == (5, 2)
    assert paid(bp.resume("run", registry=registry)) == expected
    assert requests() == sent
    assert not Path("run/unfinished").exists()


def test_a_saved_turn_is_not_used_once_the_environment_answers_otherwise(play_quiz, registry):
    class Drifting(quiz.Counting):
        repeatable = False

        async def start(self):
            self.total = len(requests())

    outage = failing(quiz.Model, bp.InfrastructureError("outage", "503"), at=3)
    play_quiz(model=outage, environment=Drifting, tasks=["q0"], out="run")
    run = bp.resume("run", registry=registry)
    [episode] = run.episodes()
    # The first turn still fits. The second saw another total, so it is asked for again.
    assert (episode.trace.steps[0].usage.cost, run.report.usage.cost) == (6, 7)
    assert len(set(requests())) == len(requests())


def test_a_resumed_agent_has_the_time_that_it_had_and_sees_the_same_replies(run, registry):
    shown = []

    class Thinking(bp.Adapter):
        async def play(self, step):
            async def think():
                step.charge(100)
                return "hint"

            for turn in range(3):
                reply = await step.call(await step.once(think))
                shown.append(step.reply_text(reply))
                if turn == 1 and len(shown) == 2:
                    await step.once(think)
                    raise bp.InfrastructureError("outage", "503")
            assert 1400 < step.seconds_left < 1500
            await step.call("submit", {"value": 0})

    run(Thinking, tasks=["t0"], out="run")
    assert bp.resume("run", registry=registry).report.statuses["ok"] == 1
    assert shown[2:4] == shown[:2]


@pytest.mark.parametrize("error", [bp.InfrastructureError("outage", "503"), bp.BenchproofError()])
def test_a_judges_failure_costs_neither_the_play_nor_a_verdict(play_quiz, registry, error):
    settings = {"tasks": ["q0"], "judges": ["helper"]}
    expected, sent = unbroken(play_quiz, **settings)
    try:
        play_quiz(helper=failing(quiz.Helper, error, at=4), out="run", **settings)
    except bp.BenchproofError:
        assert bp.load("run").report.judge_usage.cost == 1
    assert paid(bp.resume("run", registry=registry)) == expected
    assert requests() == sent


def test_what_a_failed_judge_spent_is_on_the_bill(play_quiz, registry):
    class Wasteful(quiz.Helper):
        async def play(self, step):
            answer = await super().play(step)
            return None if len(requests()) == 10 else answer

    play_quiz(helper=Wasteful, tasks=["q0"], judges=["helper"], out="run")
    run = bp.resume("run", registry=registry)
    assert (run.report.statuses["ok"], run.report.judge_usage.cost, len(requests())) == (1, 3, 11)
    assert bp.rescore(run, registry=registry).report.judge_usage.cost == 3
    assert {check.outcome for check in bp.verify(run)} == {"passed"}


@pytest.mark.usefixtures("installed_quiz")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_keeps_the_reply_under_way_and_tells_the_cost(spawn, play_quiz, name):
    expected, sent = unbroken(play_quiz)
    environment = os.environ | {"QUIZ_SIGNAL": f"{name} 7", "QUIZ_SECONDS": "0.02"}
    process = spawn(*RUN, env=environment, preexec_fn=_default_signals)
    _, err = process.communicate(timeout=60)
    assert process.returncode == 128 + getattr(signal, name)
    assert f"The run has cost ${len(requests())}.0000 so far" in err
    assert paid(bp.resume("run")) == expected
    assert requests() == sent


def _default_signals():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.mark.usefixtures("installed_quiz")
@pytest.mark.parametrize(("seed", "jobs", "executor"), [(0, 1, ()), (1, 3, ()), (2, 2, "process")])
def test_runs_and_resumes_killed_at_random_points(spawn, play_quiz, seed, jobs, executor):
    expected, sent = unbroken(play_quiz, options={"size": 5}, judges=["helper"])
    chance, kills = random.Random(seed), 0
    pace = ["--jobs", jobs, *(["--executor", executor] if executor else [])]
    words = [*RUN, "--size", 5, "--judge", "helper"]
    while kills < 4:
        before, target = requests(), len(requests()) + chance.randint(1, 9)
        environment = os.environ | {"QUIZ_SECONDS": "0.02"}
        process = spawn(*words, *pace, env=environment, start_new_session=True)
        wait_until(lambda: len(requests()) >= target or process.poll() is not None)  # noqa: B023
        time.sleep(chance.uniform(0, 0.03))
        if process.poll() is not None:
            break
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        assert len(set(before) & set(requests()[len(before) :])) <= jobs
        kills, words = kills + 1, ["resume", "run"]
    assert kills
    assert paid(bp.resume("run")) == expected
    assert set(requests()) == set(sent)
    assert len(requests()) - len(sent) <= kills * jobs


@pytest.mark.usefixtures("installed_quiz")
def test_the_run_goes_on_when_nobody_reads_its_messages(spawn):
    reader, writer = os.pipe()
    os.close(reader)
    process = spawn(*RUN, stderr=writer, stdout=subprocess.DEVNULL)
    os.close(writer)
    assert (process.wait(60), len(journal("run"))) == (0, 2)


@pytest.mark.parametrize("ceiling", [256, 4096])
def test_many_jobs_under_a_low_limit_on_open_files(install, spawn, ceiling):
    source = """
import asyncio, benchproof, toy
class Connected(toy.Perfect):
    async def play(self, step):
        with open(__file__):
            await asyncio.sleep(0.01)
            await super().play(step)
from toy import Family, PROFILE
"""
    plugins = {"families": {"toy": "Family"}, "profiles": {"toy": "PROFILE"}}
    install("many", plugins | {"adapters": {"connected": "Connected"}}, source=source)
    ceiling = min(ceiling, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    process = spawn(
        *("run", "toy", "--adapter", "connected", "--size", 300, "--jobs", 300),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, ceiling)),
    )
    out, err = process.communicate(timeout=120)
    assert "300 ok" in out
    assert ("ulimit -n" in err) == (ceiling < 2464)


def test_a_complete_run_whose_journal_was_cut_is_not_paid_for_again(run, toy_cli):
    path = run(out="run").path / "episodes.jsonl"
    path.write_bytes(path.read_bytes().splitlines(keepends=True)[0])
    before, _ = files("run"), played()
    assert (
        "it has 1 of 6 episodes. Copy that file again" in toy_cli("resume", "run", exits=2).stderr
    )
    assert (files("run"), played()) == (before, [])


def test_a_resume_that_stops_at_once_leaves_the_report(run, toy_cli):
    errors = [bp.BenchproofError("The key is wrong."), ValueError()]

    async def play(step):
        raise errors.pop()

    run(play, tasks=["t0"], out="run")
    before = files("run")
    assert "The key is wrong" in toy_cli("resume", "run", exits=1).stderr
    assert files("run") == before


def test_a_journal_that_a_sync_tool_replaces_loses_nothing(run):
    class Syncing:
        @bp.hookimpl
        def episode_finished(self, episode):
            if episode.task == "t0":
                shutil.copy("run/episodes.jsonl", "copy")
                Path("copy").replace("run/episodes.jsonl")

    finished = run(out="run", listeners=[Syncing()])
    assert len(journal("run")) == 6
    assert {check.outcome for check in bp.verify(finished)} == {"passed"}


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: content.rstrip(),
        lambda content: content + b"\n\n",
        lambda content: b"\xef\xbb\xbf" + content,
    ],
)
def test_a_folder_that_ordinary_tools_rewrote_opens_and_resumes(run, registry, rewrite):
    whole = run(out="run")
    shutil.copytree("run", "stopped")
    interrupt("stopped", keeping=3)
    for path in [*Path().glob("*/*.json"), *Path().glob("*/*.jsonl")]:
        path.write_bytes(rewrite(path.read_bytes()))
    assert {check.outcome for check in bp.verify("run")} == {"passed"}
    played()
    assert bp.resume("stopped", registry=registry).report.episodes == whole.report.episodes
    assert len(played()) == 3


def test_the_remedy_for_a_damaged_line_works(run, toy_cli):
    whole = run(out="run")
    path = Path("run/episodes.jsonl")
    first, _, *rest = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([first, b"\0\0\0\n", *rest]))
    assert "delete that line, and report.json" in toy_cli("resume", "run", exits=2).stderr
    path.write_bytes(b"".join([first, b"\n", *rest]))
    Path("run/report.json").unlink()
    played()
    toy_cli("resume", "run")
    assert (played(), bp.load("run").report.episodes) == ([("t1", 0)], whole.report.episodes)


def test_a_derived_run_finds_its_parent_when_both_were_moved(run, registry):
    child = bp.rescore(run(out="old/parent"), out="old/child", registry=registry)
    interrupt("old/child")
    shutil.move("old", "new")
    assert bp.resume("new/child", registry=registry).report.episodes == child.report.episodes
