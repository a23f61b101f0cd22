"""What runs that cost money need: a cap, a dry run, --resume, and no key in any file."""

from pathlib import Path

import helpers
import pytest

import benchproof as bp


def costing(cost):
    async def play(step):
        step.spend(bp.Usage(cost=cost))
        await step.call("submit", {"value": 0})

    return helpers.adapter(play, knows_cost=True)


def test_the_cap_stops_a_run_that_resumes_without_paying_twice(toy_cli, registry):
    registry.add("adapters", "paid", costing(0.25))
    stopped = toy_cli("run", "toy", "--adapter", "paid", "--max-cost", 0.6, "--out", "r", exits=1)
    assert "has cost $0.7500, which reaches --max-cost 0.6" in stopped.stderr
    toy_cli("resume", "r", "--max-cost", 0.6, exits=1)
    assert len(helpers.journal("r")) == 3
    toy_cli("resume", "r", "--max-cost", 1.5)
    assert (len(helpers.journal("r")), bp.load("r").report.usage.cost) == (6, 1.5)


def test_a_cap_that_cannot_be_kept_is_refused(run):
    with pytest.raises(bp.UsageError, match="does not know what it spends"):
        run("perfect", max_cost=1, out="never")
    assert not Path("never").exists()
    with pytest.raises(bp.BenchproofError, match="cost is unknown"):
        run(costing(None), max_cost=1, out="once")
    assert len(helpers.journal("once")) == 1


def test_judges_count_against_the_cap_and_are_reported_apart(run, registry):
    async def judge(step):
        step.spend(bp.Usage(cost=1))
        return "yes"

    registry.add("adapters", "judge", helpers.adapter(judge, knows_cost=True))
    with pytest.raises(bp.BenchproofError, match=r"has cost \$2\.5"):
        run(costing(0.25), options={"judged": True}, judges=["judge"], max_cost=2, out="r")
    report = bp.load("r").report
    assert (report.usage.cost, report.judge_usage.cost) == (0.5, 2)


def test_a_dry_run_shows_scope_and_prompt_and_touches_nothing(toy_cli):
    flags = ["--adapter", "perfect", "--repeats", 2, "--max-seconds", 60, "--dry-run"]
    printed = toy_cli("run", "toy", *flags).stdout
    for fact in ("12 episodes of 6 tasks", "Tool hint: Tells", "Guess.\n\nYou have 60 seconds"):
        assert fact in printed
    assert list(Path().iterdir()) == []


def test_the_same_flags_finish_their_run_and_others_are_refused(toy_cli, registry):
    registry.add("adapters", "paid", costing(1))
    flags = ["run", "toy", "--adapter", "paid", "--out", "r", "--resume"]
    toy_cli(*flags, "--max-cost", 2, exits=1)
    assert "seed was 0 and is now 1" in toy_cli(*flags, "--seed", 1, exits=2).stderr
    toy_cli(*flags)
    finished = helpers.files("r")
    toy_cli(*flags)
    assert (helpers.files("r"), len(helpers.journal("r"))) == (finished, 6)


def test_a_model_reads_its_limits_in_the_prompt_and_in_each_reply(run):
    async def play(step):
        step.log([step.prompt, step.reply_text(await step.call("hint"))])

    [episode] = run(play, tasks=["t1"], limits=bp.Limits(seconds=1000.9, calls=5)).episodes()
    [[prompt, reply]] = episode.trace.steps[0].messages
    assert "You have 1000.9 seconds" in prompt
    assert "at most 5 tool calls" in prompt
    assert reply.startswith('{"status": "ok", "data": 10, "seconds_left": ')


@pytest.mark.parametrize("key", ["sk-planted-0123", 'with"quote\\and-é'])
def test_a_key_is_neither_stored_nor_printed(toy_cli, registry, monkeypatch, key):
    async def play(step):
        step.log({key: f"Bearer {key}"})
        await step.call("hint", {"oops": key})
        await step.call("x" * 50 + key)
        if step.task_id == "t2":
            raise bp.UsageError(f"Wrong key {key}.")
        raise RuntimeError(f"{'x' * 3975}{key}")

    monkeypatch.setenv("SOME_API_KEY", key)
    registry.add("adapters", "leaky", helpers.adapter(play))
    stopped = toy_cli("run", "toy", "--adapter", "leaky", "--out", "r", exits=2)
    assert "Wrong key [SOME_API_KEY]." in stopped.stderr
    assert helpers.journal("r")[0]["trace"]["steps"][0]["messages"] == [
        {"[SOME_API_KEY]": "Bearer [SOME_API_KEY]"}
    ]
    assert not any(key[:4].encode() in content for content in helpers.files("r").values())
    refused = toy_cli("run", "toy", "--adapter", f"says:{key}", exits=2)
    assert "read the key from the environment" in refused.stderr


def test_an_adapter_option_that_is_a_list_takes_one_value_or_several(toy_cli, registry):
    class Options(bp.Record):
        stop: tuple[str, ...] = ()

    registry.add("adapters", "listed", helpers.adapter(lambda step: None, Options=Options))
    toy_cli("run", "toy", "--adapter", "listed", "-o", "stop=ab", "--out", "one")
    toy_cli("run", "toy", "--adapter", "listed", "-o", "stop=a", "-o", "stop=b", "--out", "two")
    pinned = [bp.load(name).manifest.adapter.options["stop"] for name in ("one", "two")]
    assert pinned == [["ab"], ["a", "b"]]


def test_time_can_be_charged_after_a_pause(run):
    async def play(step):
        step.charge(600)
        step.log(step.seconds_left)
        step.charge(600)
        await step.call("submit", {"value": 10})

    [episode] = run(play, tasks=["t1"], limits=bp.Limits(seconds=1000)).episodes()
    assert 0 < episode.trace.steps[0].messages[0] <= 400
    assert episode.failure.kind == "time_limit"
