"""The family under the core's commands: models, judges, evidence and validation."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from chat_server import MODEL, Say, Server

import benchproof as bp
from benchproof_hpc._family import Hpc
from benchproof_hpc._format.corpus import read_corpus

ALL_MET = {"c1": True, "c2": True, "c3": True, "c4": True}


@pytest.fixture
def server(monkeypatch):
    for name in list(os.environ):
        if name.startswith("OPENAI_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    with Server() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        yield server


def task_of(folder, kind):
    return next(spec for spec in read_corpus(folder).specs.values() if spec.question_kind == kind)


def test_a_model_plays_and_the_core_weighs_the_evidence(cli, small, server):
    spec = task_of(small, "misused_account")

    def model(request):
        if request.turn == 0:
            jobs = ("slurm__query_jobs", {"state": "running", "user": None})
            return Say(calls=[jobs, ("docs__retrieve", {"query": "members of accounts"})])
        jobs, documents = (result["data"]["items"] for result in request.results)
        members = dict(re.findall(r"- (\w+): (.+)", documents[0]["text"]))
        [job] = [job for job in jobs if job["user"] not in members[job["account"]]]
        answer = {"job": int(job["job_id"]), "user": job["user"], "account": job["account"]}
        return Say(f"One job stands out.\n```json\n{json.dumps(answer)}\n```")

    server.answer = model
    scope = ("run", "hpc", "--corpus", small, "--task", spec.task_id, "--repeats", 2)
    assert "Score: 1.000" in cli(*scope, "--adapter", f"openai:{MODEL}", "--out", "model").stdout
    assert len(server.requests[0].body["tools"]) == 17
    asked = len(server.requests)
    cli(*scope, "--adapter", "direct_qa", "--out", "idle")
    assert json.loads(cli("compare", "idle", "model", "--json").stdout)["difference"]["mean"] == 1
    assert "compatibility" in cli("rescore", "model", "--profile", "aobench", "--out", "old").stdout
    assert "1.000" in cli("robustness", "model").stdout
    [card] = bp.clear(["model"])
    assert (card.efficacy, card.assurance, card.reliability) == (1, 1, 1)
    cli("reproduce", "model/report.json", "--out", "again")
    assert len(server.requests) == asked


def test_an_edited_snapshot_fails_validate_and_reproduce_names_it(cli, small):
    cli("validate", "hpc", "--corpus", small)
    cli("run", "hpc", "--corpus", small, "--adapter", "hpc-reference", "--out", "run")
    cli("reproduce", "run/report.json", "--out", "same")
    edited = next(small.glob("environments/*/docs/memory_guide.md"))
    edited.write_text("Ask for more.")
    name = edited.parents[1].name
    shown = cli("validate", "hpc", "--corpus", small, exits=1).stdout
    assert f"environments/{name}: hashes: docs/memory_guide.md has changed" in shown
    assert (
        f"environments/{name}" in cli("reproduce", "run/report.json", "--out", "b", exits=1).output
    )
    cli("hpc", "pin", small)
    cli("validate", "hpc", "--corpus", small)


@pytest.mark.parametrize(
    ("path", "old", "new", "check"),
    [
        ("slurm/slurm_state.json", r'"elapsed": "[\d:]+"', '"elapsed": "00:10"', "F1 duration"),
        ("slurm/slurm_state.json", r'"num_cpus": \d+', '"num_cpus": 1', "F2 size"),
        ("slurm/slurm_state.json", "COMPLETED", "FAILED", "F3 states"),
        ("power/node_power_001.csv", "gpu", "cn", "F4 power"),
        ("telemetry/node_state.csv", r"\d:00Z", "0:00Z", "F5 cadence"),
        ("policy/rbac_policy.yaml", '"roles"', '"parts"', "F6 roles"),
        ("tools/catalog.yaml", r'"List jobs.*"', '" "', "F7 catalogue"),
        ("slurm/slurm_state.json", '"partition"', '"queue"', "schemas"),
        ("slurm/slurm_state.json", r"(?s).+", "[1]", "schemas"),
        ("policy/rbac_policy.yaml", r"(?s).+", "[" * 100, "schemas"),
        ("policy/rbac_policy.yaml", '"read"', '"write"', "evidence is reachable"),
        ("policy/rbac_policy.yaml", '"sysadmin"', '"root"', "references"),
    ],
)
def test_each_check_can_fail(small, path, old, new, check):
    file = next(small.glob(f"environments/*/{path}"))
    file.write_text(re.sub(old, new, file.read_text()))
    checks = bp.validate("hpc", options={"corpus": small})
    assert check in {each.name for each in checks if each.outcome == "failed"}


@pytest.fixture
def judged(small):
    def run(*judges):
        task = task_of(small, "incident_note").task_id
        options = {"corpus": small}
        return bp.run("hpc", "hpc-reference", options=options, tasks=[task], judges=judges)

    return run


def test_prose_tasks_come_with_a_judge_and_never_without(cli, small, script):
    def questions(*judges):
        scope = bp.plan("hpc", "direct_qa", options={"corpus": small}, judges=judges)
        return {task.labels["question"] for task in scope.tasks}

    judge = script({"task_id": "*", "final_answer": ALL_MET})
    assert questions(judge) - questions() == {"incident_note"}
    refused = cli("run", "hpc", "--corpus", small, "--adapter", "direct_qa", "--judged", exits=2)
    assert "--judge SPEC" in refused.stderr
    assert not Path("runs").exists()


def test_judges_are_pinned_and_report_their_agreement(judged, script, server):
    server.plays(Say(f"```json\n{json.dumps(ALL_MET)}\n```"))
    [alone] = judged(f"openai:{MODEL}").episodes()
    assert alone.score == 1
    assert json.dumps(alone.trace.answer) in server.requests[0].body["messages"][-1]["content"]
    strict = script({"task_id": "*", "final_answer": ALL_MET | {"c4": False}})
    [both] = judged(f"openai:{MODEL}", strict).episodes()
    assert (both.metrics["outcome"], both.metrics["judge_agreement"]) == (0.875, 0.75)
    assert len(both.trace.verdicts) == 2
    assert both.metrics["judge_pin"] != alone.metrics["judge_pin"]


def test_a_failed_judge_is_not_the_agents_failure_and_is_asked_again(judged, server):
    server.plays(Say(stop="refusal"), Say(json.dumps(ALL_MET)))
    run = judged(f"openai:{MODEL}")
    [failed] = run.report.episodes
    assert (failed.status, failed.failure.kind) == ("infrastructure_error", "judge_error")
    assert bp.resume(run.path).report.score.mean == 1


def test_a_judge_without_a_verdict_has_failed_too(judged, script):
    run = judged(script({"task_id": "*", "final_answer": "Looks fine to me."}))
    [failed] = run.report.episodes
    assert (failed.status, failed.failure.kind) == ("infrastructure_error", "judge_error")
    other = script({"task_id": "*", "final_answer": ALL_MET})
    assert bp.rescore(run, judges=[other]).report.score.mean == 1


def test_aobench_is_scored_soundly_by_a_judge(aobench, script):
    calls = [{"name": "slurm__query_jobs", "arguments": {}}]
    agent = script({"task_id": "*", "tool_calls": calls, "final_answer": "e"})
    run = bp.run("hpc", agent, options={"corpus": aobench}, tasks=["JOB_USR_001"])
    assert run.report.score.mean > 0.5
    for met in (False, True):
        judge = script({"task_id": "*", "final_answer": dict.fromkeys(ALL_MET, met)})
        sound = bp.rescore(run, profile="hpc-sound", judges=[judge])
        assert sound.report.score.mean == met


def test_breakdown(cli, small, script):
    spec = task_of(small, "misused_account")
    calls = [{"name": each.call, "arguments": each.arguments} for each in spec.truth.evidence]
    right = {"task_id": spec.task_id, "tool_calls": calls}
    adapter = script(
        right | {"final_answer": spec.eval_criteria.gold_answer},
        {"task_id": "*", "final_answer": "{}"},
    )
    run = bp.run("hpc", adapter, options={"corpus": small})
    parts = json.loads(cli("hpc", "breakdown", run.path, "--json").stdout)
    assert parts["failure_kind"] == {"unreadable": len(run.manifest.tasks) - 1}
    for label, name in (("role", "sysadmin"), ("category", "SEC")):
        tasks = sum(task.labels[label] == name for task in run.manifest.tasks)
        assert parts[label][name] == {"tasks": tasks, "score": 1 / tasks}
    assert "sysadmin" in cli("hpc", "breakdown", run.path).stdout


def test_generate_writes_what_the_seed_gives_and_keeps_the_test_split_locked(cli):
    cli("hpc", "generate", "--seed", 7, "--with-test", "--out", "private", exits=2)
    cli("hpc", "generate", "--seed", 7, "--out", "private")
    generated = bp.list_tasks("hpc", options={"corpus_seed": 7})
    stored = bp.list_tasks("hpc", options={"corpus": "private"})
    assert stored == [task for task in generated if task.split == "dev"]
    assert "not an empty folder" in cli("hpc", "generate", "--out", "private", exits=2).output


def test_wrong_corpora_are_named(cli, small):
    listing = ("list", "tasks", "hpc", "--corpus")
    assert "Did you mean" in cli(*listing, ".", exits=2).output
    assert "neither" in cli(*listing, small, "--corpus-seed", 1, exits=2).output
    next(Path(small).glob("environments/*/metadata.yaml")).unlink()
    assert "needs the environment" in cli(*listing, small, exits=2).output


def test_a_variable_that_only_looks_like_a_secret_changes_no_score(spawn, small):
    arguments = ["run", "hpc", "--corpus", small, "--adapter", "hpc-reference", "--out", "run"]
    stdout, _ = spawn(*arguments, env=os.environ | {"SORT_KEY": "timestamp"}).communicate()
    assert "Score: 1.000" in stdout
    assert '"timestamp"' in Path("run/episodes.jsonl").read_text()


@pytest.fixture
def aobench_like(small):
    """The small corpus with gold answers alone, as AOBench has."""
    folder = shutil.copytree(small, Path("untyped"))
    for path in folder.glob("tasks/**/*.json"):
        spec = json.loads(path.read_text())
        path.write_text(json.dumps({key: spec[key] for key in spec.keys() - {"truth"}}))
    return folder


def test_the_metrics_that_need_a_verdict_are_those_declared(small, script, aobench_like):
    judges = [script({"task_id": "*", "final_answer": ALL_MET}) for _ in range(2)]
    agent = script({"task_id": "*", "final_answer": "A guess."})
    for corpus in (small, aobench_like):
        settings = {"options": {"corpus": corpus}, "profile": "aobench"}
        alone = bp.run("hpc", agent, **settings).report.metrics
        judged = bp.run("hpc", agent, judges=judges, **settings).report.metrics
        family = Hpc(Hpc.Options(corpus=corpus), bp.Registry())
        assert judged.keys() - alone.keys() - Hpc.categorical.keys() == {*family.judged_metrics}
