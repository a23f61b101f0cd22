"""The door between an adapter and an environment: arguments, limits and delivery."""

import asyncio
import contextlib
import threading

import numpy as np
import pytest
import toy

import benchproof as bp


@pytest.fixture
def episode(run):
    def play(player, **settings):
        [played] = run(player, tasks=["t1"], **settings).episodes()
        return played

    return play


def with_tool(handler):
    class Family(toy.Family):
        def open(self, task, seed):
            tool = bp.Tool("tool", "", bp.Record, handler)
            return bp.Environment([bp.Brief(text="Answer.")], [tool])

    return Family


@pytest.mark.parametrize("style", ["async", "sync"])
@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (None, "value: Field required"),
        ({"value": True}, "value: Input should be a valid integer, got true"),
        ({"value": 101}, "less than or equal to 100, got 101"),
        ({"value": 1, "other": 2}, "other: unknown name"),
        ({"value": float("nan")}, "value: NaN is not a finite number"),
        ('{"value": 1e999}', "value: Infinity is not a finite number"),
        ('{"value": 1, "value": 2}', "duplicate key 'value'"),
        ('{"value": 1', "not valid JSON"),
        ('{"value": "\\ud800"}', "valid integer"),
        ([1], "Input should be an object"),
        pytest.param("[" * 100_000, "nested more than 64 deep", id="deep"),
        pytest.param(" " * (9 << 20), "longer than 8,388,608 characters", id="long"),
    ],
)
def test_bad_arguments_get_a_reply_and_the_agent_goes_on(episode, style, arguments, reason):
    async def play(step):
        await step.call("submit", arguments)
        await step.call("submit", '{"value": 10}')

    def play_sync(step):
        step.call_sync("submit", arguments)
        step.call_sync("submit", {"value": 10})

    played = episode(play if style == "async" else play_sync)
    refused, accepted = (call.reply for call in played.trace.calls)
    assert (refused.status, accepted.status, played.score) == ("error", "ok", 1)
    assert reason in refused.data


def test_an_unknown_tool_is_answered_with_those_on_offer(episode):
    async def play(step):
        await step.call("peek")
        return {tool.name: list(tool.parameters["properties"]) for tool in step.tools}

    played = episode(play)
    assert played.trace.calls[0].reply.data == "No tool is named 'peek'. Tools: hint, submit."
    assert played.trace.answer == {"hint": [], "submit": ["value"]}
    assert (played.status, played.failure.kind) == ("agent_failure", "nothing_delivered")


def test_an_environment_can_deny_unknown_tools(episode):
    class Guarded(bp.Environment):
        def unknown_tool(self, name, arguments):
            return bp.Reply(status="denied", data=arguments)

    class Family(toy.Family):
        def open(self, task, seed):
            return Guarded([bp.Brief(text="Answer.")])

    async def play(step):
        return (await step.call("peek", {"at": 1})).model_dump()

    assert episode(play, family=Family).trace.answer == {"status": "denied", "data": {"at": 1}}


def test_the_first_delivery_stands_whatever_follows(episode):
    async def play(step):
        await step.call("submit", {"value": 30})
        await step.call("submit", {"value": 10})
        raise ConnectionError

    played = episode(play)
    assert (played.status, played.score) == ("ok", 0.8)
    assert played.trace.calls[1].reply.data == "The result was already delivered."


def test_the_trace_is_safe_from_later_changes(episode):
    held = [1]

    async def play(step):
        (await step.call("tool")).data.append(2)
        held.append(3)
        step.log({"said": "half a pair \ud800"})
        return "done"

    [step] = episode(play, family=with_tool(lambda _: bp.Reply(data=held))).trace.steps
    assert step.calls[0].reply.data == [1]
    assert step.messages == ({"said": "half a pair ?"},)


@pytest.mark.parametrize(
    ("calls", "status"), [(0, "agent_failure"), (1, "agent_failure"), (2, "ok")]
)
@pytest.mark.parametrize("adapter", ["async", "threaded"])
def test_the_call_limit_is_exact(episode, adapter, calls, status):
    played = episode(adapter, limits=bp.Limits(calls=calls))
    assert (played.status, len(played.trace.calls)) == (status, calls)


def test_catching_a_limit_does_not_lift_it(episode):
    async def play(step):
        await asyncio.gather(*(step.call("tool") for _ in range(5)), return_exceptions=True)
        return "done"

    async def slow(_):
        await asyncio.sleep(0)
        return bp.Reply()

    played = episode(play, family=with_tool(slow), limits=bp.Limits(calls=2))
    assert (played.failure.kind, played.score, len(played.trace.calls)) == ("call_limit", 0, 2)


@pytest.mark.parametrize("stubborn", [False, True])
def test_an_async_adapter_runs_out_of_time(episode, stubborn):
    async def play(step):
        with contextlib.suppress(*[asyncio.CancelledError] * stubborn):
            await asyncio.Event().wait()
        await step.call("submit", {"value": 10})

    played = episode(play, limits=bp.Limits(seconds=0.01))
    assert (played.status, played.failure.kind) == ("agent_failure", "time_limit")
    assert played.trace.calls == ()


def test_a_thread_that_outlives_the_run_is_stopped_at_its_next_call(episode):
    released, stopped = threading.Event(), threading.Event()

    def play(step):
        released.wait()
        try:
            step.call_sync("hint")
        except bp.AgentFailure:
            stopped.set()

    played = episode(play, limits=bp.Limits(seconds=0.01))
    released.set()
    assert played.failure.kind == "time_limit"
    assert stopped.wait(60)


def test_a_pause_stops_the_agents_clock(episode):
    async def play(step):
        with step.timed("queue", pause=True):
            before = step.seconds_left
            await asyncio.sleep(0.002)
            paused = step.seconds_left
        await asyncio.sleep(0.002)
        return [paused == before, step.seconds_left < before]

    [step] = episode(play).trace.steps
    assert (step.answer, list(step.timings)) == ([True, True], ["queue"])


@pytest.mark.parametrize("error", [KeyError("x"), SystemExit(3), asyncio.CancelledError()])
def test_a_broken_tool_is_not_the_agents_fault_even_if_caught(episode, error):
    def handler(_):
        raise error

    async def play(step):
        with contextlib.suppress(Exception):
            await step.call("tool")
        return "done"

    played = episode(play, family=with_tool(handler))
    assert (played.status, played.failure.kind) == ("infrastructure_error", "tool_error")


def test_a_tool_can_stop_the_run_even_if_the_adapter_catches_it(episode):
    def handler(_):
        raise bp.UsageError("The snapshot is missing.")

    async def play(step):
        with contextlib.suppress(Exception):
            await step.call("tool")
        return "done"

    with pytest.raises(bp.UsageError, match="The snapshot is missing"):
        episode(play, family=with_tool(handler))


def test_call_sync_in_async_code_is_explained(episode):
    async def play(step):
        step.call_sync("hint")

    assert "must use 'await step.call(...)'" in episode(play).failure.message


def test_an_async_play_may_hide_behind_a_decorator(episode):
    async def play(step):
        await step.call("submit", {"value": 10})

    assert episode(lambda step: play(step)).score == 1


def test_numpy_values_are_taken_as_plain_ones(run):
    async def play(step):
        await step.call("submit", {"value": np.int64(10)})
        return [np.True_, np.arange(2)]

    [episode] = run(play, tasks=["t1"]).episodes()
    assert (episode.score, episode.trace.answer) == (1, [True, [0, 1]])
