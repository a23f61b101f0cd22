"""Making a report again."""

import copy
import json
import shutil
from pathlib import Path

import helpers
import pytest
import toy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import benchproof as bp
from benchproof._evidence.equivalence import PLAYED

EQUIVALENT = "reports are semantically equivalent\n"


def edit(path, change):
    report = json.loads(Path(path).read_text())
    change(report)
    Path(path).write_text(json.dumps(report))


def listed(result):
    return [json.loads(line) for line in result.stdout.splitlines()[1:]]


def test_a_lone_report_is_played_again_from_another_folder(run, toy_cli, monkeypatch):
    Path("s.jsonl").write_text(
        '{"task_id": "*", "tool_calls": [{"name": "submit", "arguments": {"value": 7}}]}'
    )
    run("script:s.jsonl", tasks=["t1", "t4"], repeats=2, seed=3, out="r")
    Path("elsewhere").mkdir()
    shutil.copy("r/report.json", "elsewhere/theirs.json")
    monkeypatch.chdir("elsewhere")
    printed = toy_cli("reproduce", "theirs.json", "--out", "again").stdout
    assert printed == f"Played again, in again.\n{EQUIVALENT}"
    edit("theirs.json", lambda report: report["episodes"][1]["metrics"].update(side="below"))
    assert listed(toy_cli("reproduce", "theirs.json", exits=1)) == [
        {"path": "episodes.1.metrics.side", "expected": "below", "actual": "not above"}
    ]


class Hosted(toy.Async):
    repeatable = False

    async def play(self, step):
        await step.call("hint", '{"broken": NaN}')
        if step.task_id in ("t1", "t2"):
            raise (bp.AgentFailure if step.task_id == "t1" else bp.InfrastructureError)(
                "odd", "No."
            )
        await super().play(step)


def test_what_cannot_be_pinned_is_replayed_with_its_failures_and_verdicts(run, toy_cli):
    run(Hosted, options={"judged": True}, judges=["says:yes", "says:no"], out="r")
    helpers.played()
    printed = toy_cli("reproduce", "r/report.json", "--out", "again", "--jobs", 3).stdout
    assert printed == f"Replayed the recorded calls and rescored them, in again.\n{EQUIVALENT}"
    assert "The adapter did not play." in toy_cli("report", "again").stdout
    toy_cli("resume", "again", exits=1)
    Path("again/report.json").unlink()
    assert "A replay does not resume" in toy_cli("resume", "again", exits=2).stderr
    assert helpers.played() == []
    Path("r/episodes.jsonl").unlink()
    assert "needs its episodes.jsonl" in toy_cli("reproduce", "r", exits=2).stderr


def test_a_replay_meets_the_corpus_as_it_is_now(run, toy_cli):
    Path("old.json").write_text('{"t0": 5}')
    run("perfect", options={"corpus": "old.json"}, tasks=["t0"], out="r")
    Path("old.json").rename("moved.json")
    toy_cli("reproduce", "r", "--replay", "--corpus", "moved.json")
    Path("moved.json").write_text('{"t0": 6}')
    found = listed(toy_cli("reproduce", "r", "--replay", "--corpus", "moved.json", exits=1))
    assert {"manifest.tasks.0.digest", "score.mean"} <= {each["path"] for each in found}
    assert found[-1] == {
        "path": "traces.t0.0.steps.0.calls.0.reply.data",
        "expected": 5,
        "actual": 6,
    }


@pytest.mark.parametrize("how", [[], ["--replay"]])
def test_a_task_that_is_gone_is_laid_to_the_corpus(run, toy_cli, monkeypatch, how):
    run("perfect", tasks=["t0"], out="r")
    every_task = toy.Family.tasks
    monkeypatch.setattr(toy.Family, "tasks", lambda family: every_task(family)[1:])
    assert "its corpus has changed" in toy_cli("reproduce", "r", *how, exits=2).stderr


def test_a_derived_run_is_replayed(run, registry):
    strict = bp.ScoringProfile(name="strict", family="toy", weights={"exact": 1})
    derived = bp.rescore(run(), profile=strict, registry=registry)
    assert bp.reproduce(derived, registry=registry)[1:] == ("replayed", [])


def test_a_report_runs_nothing_that_it_names_until_the_user_agrees(run, toy_cli):
    class Hazardous(toy.Family):
        hazard = "open the door"

    run("async:rm everything", out="named")
    helpers.played()
    assert (
        "asks to play with 'async:rm everything'" in toy_cli("reproduce", "named", exits=2).stderr
    )
    run("perfect", family=Hazardous, out="hazard")
    helpers.played()
    assert "asks to open the door" in toy_cli("reproduce", "hazard", "--replay", exits=2).stderr
    assert (helpers.played(), Path("runs").exists()) == ([], False)
    assert toy_cli("reproduce", "named", "--yes").stdout.endswith(EQUIVALENT)


def test_another_version_says_what_to_install(run, toy_cli):
    run(out="r")
    edit("r/report.json", lambda report: report["manifest"]["libraries"].update(click="1.0"))
    result = toy_cli("reproduce", "r", exits=1)
    assert "install click==1.0 (here: " in result.stderr
    assert [each["path"] for each in listed(result)] == ["manifest.libraries.click"]


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path


@pytest.fixture
def report(run):
    return run(Hosted, repeats=2).report.model_dump(mode="json")


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.one_of(st.none(), st.booleans(), st.integers(), st.text("xyz", min_size=1), st.just([0])))
def test_an_edit_is_caught_at_its_path_unless_the_field_is_ignored(report, new):
    assert list(PLAYED.mismatches(report, report)) == []
    edited = copy.deepcopy(report)
    for *parents, last in leaves(report):
        holder, path = edited, ".".join(map(str, [*parents, last]))
        for key in parents:
            holder = holder[key]
        old, holder[last] = holder[last], new
        found = [
            each.path.removesuffix(".0" if old == [] else "")
            for each in PLAYED.mismatches(report, edited)
        ]
        holder[last] = old
        if any(f"{path}.".startswith(f"{each}.") for each in PLAYED.ignored):
            assert found == []
        elif old != new:
            assert found == [path]


@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        ("script:/home/a/s.jsonl", "script:s.jsonl", True),
        ("command:/a/bin/python /b/x.py --in=/c/d", "command:python x.py --in=e/d", True),
        ("script:/a/s.jsonl", "script:/a/t.jsonl", False),
        ("mcp:https://a.example/mcp", "mcp:https://b.example/mcp", False),
    ],
)
def test_folders_are_ignored_but_names_and_addresses_are_not(one, other, equal):
    assert (not list(PLAYED.mismatches(one, other, "identity.adapter"))) == equal


def test_tasks_that_an_adapter_left_out_are_no_difference(registry):
    class Even(toy.Perfect):
        def supports(self, family, task):
            return task.labels["parity"] == "even"

    registry.add("adapters", "even", Even)
    again = bp.reproduce(bp.run("toy", "even", registry=registry), registry=registry)
    assert (again.method, again.mismatches) == ("played", [])
    assert "cannot play 3 of 6" in again.run.manifest.notes[0]
