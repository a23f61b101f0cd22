"""Environments that start, talk, ask roles, show images and look at the final state."""

import asyncio
import json
import shutil
import threading
from pathlib import Path

import pytest
import quiz
import toy
from helpers import adapter, files, journal

import benchproof as bp

ONE = {"tasks": ["q0"]}


def only_episode(run):
    [episode] = run.episodes()
    return episode


def test_a_conversation_is_recorded_billed_and_replayed(play_quiz, registry):
    run = play_quiz(**ONE, judges=["helper"])
    trace = only_episode(run).trace
    [step] = trace.steps
    assert [(each.after_calls, each.heard is None) for each in step.exchanges] == [
        (1, False),
        (2, False),
        (3, True),
    ]
    assert [each.step.answer for each in trace.roles] == [each.heard for each in step.exchanges[:2]]
    assert trace.state == {"total": sum(call.arguments["amount"] for call in step.calls)}
    assert run.report.score.mean == trace.state["total"] / 1000
    report = run.report
    assert (report.usage.cost, report.role_usage["host"].cost, report.judge_usage.cost) == (6, 2, 2)
    assert "Role host: 4 tokens in, 2 out, cost $2.0000" in bp.render(run)
    assert {check.outcome for check in bp.verify(run)} == {"passed"}
    again = bp.reproduce(run, registry=registry)
    assert (again.method, again.mismatches, len(quiz.requests())) == ("replayed", [], 10)


def test_a_replay_sees_another_question_to_a_role(play_quiz, registry, monkeypatch):
    run = play_quiz(**ONE)

    async def respond(self, words):
        self.heard += 1
        return await self.ask("host", "Well?") if self.heard <= 2 else None

    monkeypatch.setattr(quiz.Counting, "respond", respond)
    paths = [each.path for each in bp.reproduce(run, registry=registry).mismatches]
    assert paths == [f"traces.q0.0.roles.host.{number}.question_digest" for number in (0, 1)]


def test_only_files_that_use_something_new_are_of_format_2(play_quiz, run):
    for finished, version in ((run(), 1), (play_quiz(), 2)):
        assert {finished.manifest.format, finished.report.format} == {version}
        # Each holds its prompt.
        assert {episode.format for episode in finished.episodes()} == {2}
    assert set(journal("run0")[0]["trace"]) == {"steps", "verdicts"}


def test_an_image_is_stored_once_and_its_loss_is_named(play_quiz):
    run = play_quiz(out="run")
    [name] = [name for name in files("run") if name.startswith("images/")]
    shutil.move("run", "moved")
    for episode in bp.load("moved").episodes():
        assert episode.trace.calls[0].reply.images[0].content == quiz.PICTURE.content
    assert files(bp.rescore("moved").path)[name] == quiz.PICTURE.content
    Path("moved", name).write_bytes(quiz.PICTURE.content + b"!")
    failed = [check.detail for check in bp.verify("moved") if check.outcome == "failed"]
    assert failed == [f"{name} is missing or has changed"]
    assert bp.load("moved").report.score == run.report.score


@pytest.mark.parametrize("ending", ["answer", "time_limit", "crash", "start", "stop_run"])
def test_the_order_of_an_environments_life(play_quiz, ending):
    events = []

    class Watched(quiz.Counting):
        async def start(self):
            events.append("start")
            if ending == "start":
                raise OSError("no port")

        async def finish(self):
            events.append("finish")

        async def stop(self):
            events.append("stop")
            raise OSError("it only warns")

        def close(self):
            events.append("close")

    async def play(step):
        if ending == "crash":
            raise ValueError
        if ending == "stop_run":
            raise bp.BenchproofError("No quota.")
        if ending == "time_limit":
            raise bp.AgentFailure("time_limit", "Too slow.")
        return "Fixed."

    model = adapter(play, task_features=quiz.Model.task_features)
    if ending == "stop_run":
        with pytest.raises(bp.BenchproofError, match="No quota"):
            play_quiz(**ONE, model=model, environment=Watched)
    else:
        failure = only_episode(play_quiz(**ONE, model=model, environment=Watched)).failure
        kinds = {"answer": None, "crash": "adapter_error", "start": "environment_error"}
        assert (failure and failure.kind) == kinds.get(ending, ending)
    looked = ["finish"] if ending in ("answer", "time_limit") else []
    assert events == ["start", *looked, "stop", "close"]


def test_a_role_and_a_slow_start_cost_the_agent_no_time(play_quiz):
    left = []

    class Slow(quiz.Helper):
        async def play(self, step):
            left.append(agents[0].seconds_left)
            await asyncio.sleep(0.01)
            left.append(agents[0].seconds_left)
            return "Go on."

    class Asking(quiz.Counting):
        async def add(self, arguments):
            return bp.Reply(data=await self.ask("host", "May it?"))

    class Noting(quiz.Model):
        async def play(self, step):
            agents.append(step)
            await step.call("add", {"amount": 1})
            await step.say("Hello.")

    agents = []
    episode = only_episode(play_quiz(**ONE, model=Noting, helper=Slow, environment=Asking))
    assert (left[0], left[2]) == (left[1], left[3])
    assert (episode.status, episode.trace.answer) == ("ok", "Hello.")


def test_a_failed_role_is_never_the_agents_fault_even_if_it_is_caught(play_quiz):
    class Forgiving(quiz.Counting):
        async def respond(self, words):
            try:
                return await self.ask("host", words)
            except Exception:
                return None

    silent = adapter(lambda step: None)
    failure = only_episode(play_quiz(**ONE, helper=silent, environment=Forgiving)).failure
    assert (failure.status, failure.kind) == ("infrastructure_error", "role_error")


def test_what_cannot_be_played_is_refused_before_anything_is_spent(play_quiz):
    textual = type("Textual", (quiz.Model,), {"task_features": ("conversation",)})
    with pytest.raises(bp.UsageError, match=r"can play none .* does not support images"):
        play_quiz(model=textual)
    with pytest.raises(bp.UsageError, match="add --role host=SPEC"):
        play_quiz(roles={})
    with pytest.raises(bp.UsageError, match=r"no role 'guest'\. Its roles: host"):
        play_quiz(roles={"guest": "helper"})
    assert list(Path().iterdir()) == []


def test_a_feature_that_a_task_does_not_declare_is_refused_too(run):
    class Undeclared(toy.Family):
        def open(self, task, seed):
            return quiz.Counting(task)

    with pytest.raises(bp.UsageError, match="needs the feature 'conversation'"):
        run(family=Undeclared)
    assert not Path("plays.log").exists()


def test_an_environment_that_is_not_repeatable_is_rescored_and_not_started(play_quiz, toy_cli):
    starts = []

    class Real(quiz.Counting):
        repeatable = False

        async def start(self):
            starts.append(self)
            self.total = len(starts)

    play_quiz(adapter="direct_qa", environment=Real, out="run")
    said = toy_cli("reproduce", "run").stdout
    assert "its record was only scored again" in said
    assert len(starts) == 2


def test_a_record_cannot_make_a_real_environment_replay_it(play_quiz, registry, monkeypatch):
    run = play_quiz(**ONE)
    monkeypatch.setattr(quiz.Counting, "repeatable", False)
    again = bp.reproduce(run, registry=registry)
    assert only_episode(again.run).failure.kind == "not_repeatable"
    assert only_episode(again.run).trace.calls == ()


def test_a_script_talks_and_players_have_their_own_options(play_quiz, toy_cli):
    play_quiz(**ONE)
    acts = [{"say": "Hello."}, {"name": "add", "arguments": {"amount": 7}}]
    row = {"task_id": "*", "tool_calls": acts, "final_answer": "Bye."}
    Path("script.jsonl").write_text(json.dumps(row))
    words = ["run", "quiz", "--adapter", "script:script.jsonl", "--task", "q0", "--out", "run"]
    words += ["--role", "host=helper", "--role-option", "host.mood=cross"]
    words += ["--judge", "helper", "--judge", "helper", "--judge-option", "2.mood=stern"]
    toy_cli(*words)
    trace = only_episode(bp.load("run")).trace
    exchanges = trace.steps[0].exchanges
    assert [(each.said, each.heard.split()[0]) for each in exchanges] == [
        ("Hello.", "cross"),
        ("Bye.", "cross"),
    ]
    assert [(each.judge, each.step.answer.split()[0]) for each in trace.verdicts[:2]] == [
        ("helper #1", "calm"),
        ("helper #2", "stern"),
    ]
    toy_cli("reproduce", "run")
    assert "there is no --judge 3" in toy_cli(*words, "--judge-option", "3.a=b", exits=2).stderr


def test_a_familys_own_option_named_role_still_works(registry, toy_cli):
    class WithRole(toy.Family):
        class Options(toy.Family.Options):
            role: str = "user"

    registry.add("families", "toy", WithRole)
    toy_cli("run", "toy", "--adapter", "perfect", "--role", "admin", "--out", "run")
    assert bp.load("run").manifest.options["role"] == "admin"


def test_a_dry_run_shows_the_system_prompt_and_starts_nothing(play_quiz, toy_cli):
    play_quiz(**ONE)
    said = toy_cli("run", "quiz", "--adapter", "model", "--role", "host=helper", "--dry-run").stdout
    assert "The system prompt:\n\nBe brief." in said
    assert "[An image: image/png" in said


def test_measuring_lets_other_episodes_play_on(run):
    second_began = threading.Event()

    class Waiting(toy.Family):
        def derived_data(self, task, trace):
            return second_began.wait(30)

    class Late(toy.Perfect):
        async def play(self, step):
            if step.task_id == "t1":
                await asyncio.sleep(0.05)
                second_began.set()
            await super().play(step)

    finished = run(Late, family=Waiting, tasks=["t0", "t1"], jobs=2)
    assert [episode.trace.derived for episode in finished.episodes()] == [True, True]


def test_a_family_that_is_tied_to_its_thread_still_measures(run):
    import sqlite3

    class Stored(toy.Family):
        def measure(self, task, trace):
            return {"closeness": database.execute("select 1").fetchone()[0]}

    database = sqlite3.connect(":memory:")
    assert run(family=Stored, jobs=3).report.score.mean == 1
    database.close()
