"""What we write, as Inspect's and Harbor's own code reads it."""

import io
import json
import os
import subprocess
import zipfile
from pathlib import Path

import pytest
from chat_fixtures import DELIVER, MODEL
from chat_server import Say, error

import benchproof as bp

PICTURE = bp.Image.of(b"\x89PNG\r\n\x1a\n" + bytes(64))
INSPECT = """
import sys
from inspect_ai.log import read_eval_log, read_eval_log_sample, read_eval_log_sample_summaries
log = read_eval_log(sys.argv[1])
for summary in read_eval_log_sample_summaries(sys.argv[1]):
    assert read_eval_log_sample(sys.argv[1], summary.id, summary.epoch).uuid == summary.uuid
print(log.model_dump_json())
"""
HARBOR = """
import json, sys
from harbor.utils.trajectory_validator import TrajectoryValidator
validator, faults = TrajectoryValidator(), []
for number, line in enumerate(open(sys.argv[1])):
    open(f"{number}.json", "w").write(line)
    faults.append([] if validator.validate(f"{number}.json") else validator.get_errors())
print(json.dumps(faults))
"""


@pytest.fixture
def read_with(require):
    python = os.environ.get("READERS_PYTHON")
    require(python, "Inspect AI and Harbor are not installed: source .ci/readers")

    def read(program, path):
        return json.loads(subprocess.check_output([python, "-c", program, path]))

    return read


class Talk(bp.LiveEnvironment):
    async def respond(self, words):
        return "Sure?" if words == "7" else None


class Shown(bp.TaskFamily):
    def tasks(self):
        needs = ("conversation", "images")
        return [bp.Task(id=name, group=name, digest=name, features=needs) for name in ("a/é", "b")]

    def open(self, task, seed):
        if task.id == "b":
            raise OSError("no disk")
        look = bp.Tool("look", "", bp.Record, lambda _: bp.Reply(data="seen", images=[PICTURE]))
        return Talk([bp.Brief(system="Be brief.", text="What?", images=[PICTURE])], [look])

    def measure(self, task, trace):
        return {"score": 0.25}

    def mistakes(self, task, trace):
        return ["expected 8"]


class Program(bp.Adapter):
    task_features = ("conversation", "images")

    async def play(self, step):
        step.log({"role": "assistant", "calls": 3})
        await step.call("look")
        await step.say("7")
        await step.call("look", "[NaN")
        return "Yes."


@pytest.fixture
def by_a_model(run, server, prices, quick_retries):
    two_calls = Say("Let me see.", calls=[("peek", {}), ("submit", {"value": "seven"})])
    server.plays(error(503), two_calls, DELIVER)
    return run(repeats=2)


@pytest.fixture
def by_a_program():
    registry = bp.Registry()
    registry.add("families", "shown", Shown)
    registry.add("adapters", "program", Program)
    return bp.run("shown", "program", out="program", registry=registry)


def test_inspect_reads_a_models_messages_calls_scores_and_usage(by_a_model, cli, read_with):
    cli("report", by_a_model.path, "--out", "run.eval")
    log = read_with(INSPECT, "run.eval")
    assert (log["status"], log["eval"]["model"]) == ("success", f"openai/{MODEL}")
    assert log["results"]["scores"][0]["metrics"]["mean"]["value"] == by_a_model.report.score.mean
    [usage] = log["stats"]["model_usage"].values()
    assert (usage["input_tokens"], usage["total_cost"]) == (300, by_a_model.report.usage.cost)
    first, second = log["samples"]
    assert (first["epoch"], second["epoch"], first["scores"]["score"]["value"]) == (1, 2, 1)
    prompt, model, peeked, refused, again, _ = first["messages"]
    assert prompt["content"].startswith("Find it.")
    assert [call["arguments"] for call in model["tool_calls"]] == [{}, {"value": "seven"}]
    assert peeked["tool_call_id"] == model["tool_calls"][0]["id"]
    assert (peeked["error"], refused["error"]["type"]) == (None, "unknown")
    assert again["tool_calls"][0]["arguments"] == {"value": 7}
    kinds = [event["event"] for event in first["events"]]
    assert kinds == ["model", "tool", "tool", "model", "tool", "info", "score"]


def test_inspect_reads_a_programs_talk_images_and_errors(by_a_program, cli, read_with):
    cli("report", by_a_program.path, "--format", "inspect", "--out", "run.eval")
    played, broken = read_with(INSPECT, "run.eval")["samples"]
    roles = " ".join(message["role"] for message in played["messages"])
    assert roles == "system user assistant tool assistant user assistant tool assistant"
    assert played["messages"][1]["content"][1]["image"].endswith(PICTURE.base64)
    assert played["scores"]["score"]["explanation"] == "expected 8"
    assert "no disk" in broken["error"]["message"]


def test_harbor_finds_no_fault(by_a_model, by_a_program, cli, read_with):
    cli("report", by_a_model.path, by_a_program.path, "--out", "all.atif.jsonl")
    assert read_with(HARBOR, "all.atif.jsonl") == [[]] * 4
    spoilt = Path("all.atif.jsonl").read_text().replace('"step_id": 2', '"step_id": 9')
    Path("spoilt.jsonl").write_text(spoilt)
    assert read_with(HARBOR, "spoilt.jsonl")[0]


def test_a_trajectory_has_each_turn_with_its_results_and_cost(by_a_model):
    first = json.loads(bp.render(by_a_model, "atif").splitlines()[0])
    assert [step["source"] for step in first["steps"]] == ["user", "agent", "agent"]
    results = first["steps"][1]["observation"]["results"]
    assert [result["extra"]["refused"] for result in results] == [False, True]
    costs = [step["metrics"]["cost_usd"] for step in first["steps"][1:]]
    assert sum(costs) == first["final_metrics"]["total_cost_usd"] == pytest.approx(0.04)
    assert first["extra"]["score"] == 1


def test_runs_of_the_first_release_are_written_too():
    runs = list(bp.find_runs(Path(__file__).parents[3] / "tests/stored/format-1"))
    assert runs
    for run in map(bp.load, runs):
        assert len(bp.render(run, "atif").splitlines()) == len(run.report.episodes)
        out = io.TextIOWrapper(io.BytesIO())
        bp.render(run, "inspect", out=out)
        assert len(zipfile.ZipFile(out.buffer).namelist()) == len(run.report.episodes) + 2


def test_a_log_needs_a_file_and_one_run(by_a_program):
    with pytest.raises(bp.UsageError, match="--out FILE"):
        bp.render(by_a_program, "inspect")
    with pytest.raises(bp.UsageError, match="one run"):
        bp.render([by_a_program] * 2, "inspect")
