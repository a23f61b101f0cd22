"""Steps, sessions, scope, and plugins that fail in the middle of a run."""

import asyncio
import contextlib

import pytest
import toy
from helpers import adapter, journal, played

import benchproof as bp

ACCIDENTS = [ValueError("oops"), SystemExit(0), asyncio.CancelledError(), StopIteration()]


def kinds(run):
    return [result.failure and result.failure.kind for result in run.report.episodes]


def test_steps_are_played_in_turn_until_one_fails(run):
    closed = []

    class ThreeSteps(bp.Environment):
        def close(self):
            closed.append(self)

    class Family(toy.Family):
        def open(self, task, seed):
            return ThreeSteps([bp.Brief(text=text) for text in "abc"])

    async def play(step):
        step.spend(bp.Usage(input_tokens=2, output_tokens=step.index or None))
        return None if (step.task_id, step.index) == ("t1", 1) else step.brief.text

    whole, cut = run(play, family=Family, tasks=["t0", "t1"]).episodes()
    assert [step.answer for step in whole.trace.steps] == ["a", "b", "c"]
    assert whole.usage == bp.Usage(input_tokens=6, output_tokens=None)
    assert [step.answer for step in cut.trace.steps] == ["a", None]
    assert (whole.status, cut.status, len(closed)) == ("ok", "agent_failure", 2)


def test_tasks_with_one_key_share_a_session_for_each_repeat(run):
    sessions = []

    class Server(toy.Perfect):
        @contextlib.asynccontextmanager
        async def session(self, key):
            seen = [key]

            async def play(step):
                seen.append(step.task_id)
                await self.play(step)

            yield adapter(play)("", None, None)
            sessions.append(seen)

    finished = run(Server, options={"sessions": True}, repeats=2, jobs=4)
    assert finished.report.score.mean == 1
    assert sorted(sessions) == [["s0", "t0", "t2", "t4"]] * 2 + [["s1", "t1", "t3", "t5"]] * 2


@pytest.mark.parametrize("error", ACCIDENTS, ids=repr)
def test_a_session_that_cannot_start_fails_only_its_tasks(run, registry, error):
    class Server(toy.Perfect):
        down = "s1"

        def session(self, key):
            if key == self.down:
                raise error
            return super().session(key)

    first = run(Server, options={"sessions": True})
    assert kinds(first) == [None, "session_error"] * 3
    Server.down = None
    played()
    assert bp.resume(first.path, registry=registry).report.score.mean == 1
    assert played() == [("t1", 0), ("t3", 0), ("t5", 0)]


def test_a_session_that_yields_no_player_says_so(run):
    class Server(toy.Perfect):
        def session(self, key):
            return contextlib.nullcontext()

    [result] = run(Server, options={"sessions": True}, tasks=["t0"]).report.episodes
    assert result.failure.message == "TypeError: session() must yield an Adapter"


def test_a_failure_to_close_costs_no_episode(run, caplog):
    class Server(toy.Perfect):
        @contextlib.asynccontextmanager
        async def session(self, key):
            yield self
            raise OSError("stuck")

        async def close(self):
            raise OSError("gone")

    assert run(Server, options={"sessions": True}).report.score.mean == 1
    assert caplog.messages == [
        "Closing the session 's0' failed: OSError: stuck",
        "Closing the session 's1' failed: OSError: stuck",
        "Closing Server failed: OSError: gone",
    ]


def test_unsupported_tasks_are_outside_the_run(run):
    class Even(toy.Perfect):
        def supports(self, family, task):
            return (family, task.labels["parity"]) == ("toy", "even")

    report = run(Even).report
    assert [result.task for result in report.episodes] == ["t0", "t2", "t4"]
    assert (report.requested, report.score.mean) == (3, 1)
    assert report.manifest.notes == ("The adapter cannot play 3 of 6 tasks; they are left out.",)
    with pytest.raises(bp.UsageError, match="can play none"):
        run(Even, tasks=["t1"])


@pytest.mark.parametrize("error", ACCIDENTS, ids=repr)
@pytest.mark.parametrize("style", ["async", "sync"])
def test_an_adapters_accident_fails_only_its_episode(run, style, error):
    def play_sync(step):
        if step.task_id == "t0":
            raise error

    async def play(step):
        play_sync(step)

    finished = run(play if style == "async" else play_sync, tasks=["t0", "t1"])
    assert kinds(finished) == ["adapter_error", "nothing_delivered"]


def test_a_failure_inside_an_adapters_own_task_group_is_an_accident(run):
    async def fail():
        raise OSError

    async def play(step):
        async with asyncio.TaskGroup() as group:
            group.create_task(fail())

    assert kinds(run(play)) == ["adapter_error"] * 6


@pytest.mark.parametrize("error", ACCIDENTS, ids=repr)
@pytest.mark.parametrize(
    ("method", "kind"),
    [("open", "environment_error"), ("questions", "measure_error"), ("measure", "measure_error")],
)
def test_a_familys_accident_is_retried_and_replayed_only_if_it_must(
    run, registry, method, kind, error
):
    def fail(*_):
        raise error

    first = run("perfect", family=type("Broken", (toy.Family,), {method: fail}), tasks=["t0"])
    assert kinds(first) == [kind]
    registry.add("families", "toy", toy.Family)
    assert bp.resume(first.path, registry=registry).report.score.mean == 1
    assert played() == [("t0", 0)]


@pytest.mark.parametrize(
    ("metrics", "cause"),
    [
        ({"closeness": float("nan")}, "closeness: NaN is not a finite number"),
        ({"typo": 1}, "'typo' is not among the family's metrics"),
        ({"closeness": [1]}, "closeness"),
    ],
)
def test_unusable_metrics_are_an_infrastructure_error(run, metrics, cause):
    family = type("Odd", (toy.Family,), {"measure": lambda *_: metrics})
    [result] = run(family=family, tasks=["t0"]).report.episodes
    assert (result.status, result.score) == ("infrastructure_error", 0)
    assert cause in result.failure.message


def test_a_stop_records_nothing_for_an_adapter_that_swallows_it(run):
    async def play(step):
        if step.task_id == "t1":
            raise bp.BenchproofError("The key was refused.")
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.Event().wait()

    with pytest.raises(bp.BenchproofError, match="The key was refused") as stopped:
        run(play, tasks=["t0", "t1"], jobs=2, out="run")
    assert "benchproof resume run" in stopped.value.__notes__[0]
    assert journal("run") == []
