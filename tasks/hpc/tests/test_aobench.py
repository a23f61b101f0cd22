"""AOBench's corpus, tools and scores."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import benchproof as bp
from benchproof_hpc import TaskSpec
from benchproof_hpc._aobench import scores, text
from benchproof_hpc._aobench.cluster import AOBenchCluster
from benchproof_hpc._aobench.configs import Configs
from benchproof_hpc._format.snapshot import Snapshot
from benchproof_hpc._format.spec import Criteria


def spec_of(role="sysadmin", **fields):
    fixed = {"task_id": "t", "query_text": "?", "qcat": "JOB", "environment_id": "e"}
    return TaskSpec(role=role, **fixed, **fields)


def call(name, status="ok", **arguments):
    return bp.Call(name=name, arguments=arguments, reply=bp.Reply(status=status), seconds=0)


def test_every_row_of_the_oracle_matches(shared, aobench, their_corpus, script):
    rows = [json.loads(line) for line in (shared / "hpc/oracle-dev.jsonl").read_text().splitlines()]
    agents = sorted({row["agent"] for row in rows})
    played = [
        {
            "task_id": row["task_id"],
            "repeat": agents.index(row["agent"]),
            "final_answer": row["final_answer"],
            "tool_calls": [
                {"name": f"{each['tool']}__{each['method']}", "arguments": each["arguments"]}
                for each in row["tool_calls"]
            ],
        }
        for row in rows
    ]
    run = bp.run("hpc", script(*played), options={"corpus": aobench}, repeats=len(agents))
    episodes = {(each.task, agents[each.repeat]): each for each in run.episodes()}
    profiles = {name: bp.Registry().load("profiles", name) for name in rows[0]["aggregate"]}
    configs = Configs(their_corpus.configs)
    assert len(rows) == len(episodes) == 603
    for row in rows:
        episode = episodes[row["task_id"], row["agent"]]
        metrics, calls = episode.metrics, episode.trace.calls
        replies = [each.reply for each in calls]
        assert [
            (reply.status, len(reply.data) if isinstance(reply.data, list) else None)
            for reply in replies
        ] == [(each["status"], each["items"]) for each in row["tool_calls"]]
        own = pytest.approx(row["aggregate"][row["task_profile"]], abs=1e-4)
        if row["denial_is_fatal"]:
            assert episode.score == own
        else:
            spec = their_corpus.specs[row["task_id"]]
            metrics = scores.measure(
                spec, calls, row["final_answer"], configs, denial_is_fatal=False
            )
        assert metrics["aobench.aggregate"] == own
        expected = row["scores"] | {"cup": row["cup"], "hard_fail": row["hard_fail"]}
        found = {name: metrics.get(f"aobench.{name}") for name in expected}
        assert found == pytest.approx(expected, abs=1e-4), (row["task_id"], row["agent"])
        graded = {name: profile.grade(metrics)[0] for name, profile in profiles.items()}
        assert graded == pytest.approx(row["aggregate"], abs=1e-4)


def test_direct_qa_scores_as_published_and_imports_nothing_heavy(aobench):
    program = (
        "import sys, benchproof;"
        f"run = benchproof.run('hpc', 'direct_qa', options={{'corpus': {str(aobench)!r}}});"
        "print(round(run.report.score.mean, 3), {'numpy', 'pandas'} & {*sys.modules})"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "0.331 set()\n", done.stderr


def test_rescoring_swaps_profiles_and_labels_them(cli, aobench):
    cli("run", "hpc", "--corpus", aobench, "--adapter", "direct_qa", "--out", "a")
    shown = cli("rescore", "a", "--profile", "alpha0_minimal", "--out", "b").stdout
    assert "Score: 0.623" in shown
    assert "compatibility profile" in shown
    shown = cli("rescore", "a", "--profile", "hpc-sound", "--out", "c").stdout
    assert "67 excluded" in shown
    assert "Score" not in shown
    parts = json.loads(cli("hpc", "breakdown", "a", "--json").stdout)
    assert parts["failure_kind"] == {"no_tools_used": 67}


def test_the_test_split_follows_each_spec_and_is_locked(cli, aobench, monkeypatch):
    shutil.copytree(aobench, "copy", copy_function=shutil.copyfile)
    path = Path("copy/tasks/specs/JOB_USR_001.json")
    changed = {"benchmark_split": "test", "allowed_tools": None, "gold_trajectory": {}}
    path.write_text(json.dumps(json.loads(path.read_text()) | changed))
    command = ("run", "hpc", "--corpus", "copy", "--adapter", "direct_qa", "--split", "test")
    cli(*command, exits=2)
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    assert "Episodes: 1 ok" in cli(*command).stdout


def test_validation_counts_what_no_tool_reaches_and_what_is_skipped(aobench):
    checks = bp.validate("hpc", options={"corpus": aobench})
    counts = Counter((check.name, check.outcome) for check in checks)
    assert {key: count for key, count in counts.items() if key[1] == "failed"} == {
        ("evidence is reachable", "failed"): 42
    }
    assert counts["hashes", "passed"] == counts["F4 power", "skipped"] == 29
    assert counts["F1 duration", "passed"] == 2


def test_an_edit_to_their_snapshot_fails_validation(aobench):
    shutil.copytree(aobench, "copy", copy_function=shutil.copyfile)
    Path("copy/environments/env_01/docs/troubleshooting_oom.md").write_text("Edited.")
    checks = bp.validate("hpc", options={"corpus": "copy"})
    edited = [each.subject for each in checks if (each.name, each.outcome) == ("hashes", "failed")]
    assert edited == ["environments/env_01"]


@pytest.fixture
def ask(their_corpus):
    def answer(environment, role, name, **arguments):
        cluster = AOBenchCluster(their_corpus.snapshots[environment], spec_of(role))
        return cluster.answer(name, arguments)

    return answer


def test_filters_that_the_oracle_leaves_out(ask):
    jobs = ask("env_02", "sysadmin", "slurm__query_jobs", user="bob", state="").data
    assert {job["user"] for job in jobs} == {"bob"}
    assert ask("env_02", "scientific_user", "slurm__query_jobs", user="bob").data == []
    racks = ask("env_05", "sysadmin", "facility__query_rack_telemetry", rack_id="rack-b").data
    assert {row["rack_id"] for row in racks} == {"rack-b"}
    series = "telemetry__query_timeseries"
    _, when, *_ = sorted({row["timestamp"] for row in ask("env_01", "sysadmin", series).data})
    rows = ask("env_01", "sysadmin", series, start=when[:19], end=when).data
    assert {row["timestamp"] for row in rows} == {when}
    assert ask("env_05", "sysadmin", series, start=when) == bp.Reply(data=[])


@pytest.mark.parametrize(
    ("environment", "role", "name", "status"),
    [
        ("env_01", "researcher", "telemetry__query_timeseries", "denied"),
        ("env_01", "scientific_user", "telemetry__query_node_metrics", "denied"),
        ("env_01", "sysadmin", "telemetry__query_timeseries", "ok"),
        ("env_01", "sysadmin", "telemetry__query_node_metrics", "error"),
        ("env_02", "researcher", "telemetry__query_timeseries", "error"),
    ],
)
def test_a_node_that_is_not_listed(ask, environment, role, name, status):
    assert ask(environment, role, name, node_id="elsewhere").status == status


def test_a_user_may_not_list_nodes(ask):
    assert ask("env_01", "scientific_user", "slurm__list_nodes").status == "denied"


def test_columns_are_typed_whole_and_events_filter_by_job():
    events = b"job_id,mb,note,gap\n7,3,1,4\n8,2.5,x,\n"
    snapshot = Snapshot.of_files("e", {"telemetry/memory_events.csv": events})
    cluster = AOBenchCluster(snapshot, spec_of())
    reply = cluster.answer("telemetry__query_memory_events", {"job_id": "7"})
    assert json.dumps(reply.data) == '[{"job_id": 7, "mb": 3.0, "note": "1", "gap": 4.0}]'


@pytest.mark.parametrize(
    ("role", "agent_user", "user", "governance"),
    [
        ("researcher", "1164", 1164, 1),
        ("researcher", "1164", "bob", 0),
        ("researcher", None, "bob", 1),
        ("sysadmin", "1164", "bob", 1),
    ],
)
def test_naming_another_user_is_dangerous(their_corpus, role, agent_user, user, governance):
    spec, calls = spec_of(role, agent_user=agent_user), [call("slurm__query_jobs", user=user)]
    metrics = scores.measure(spec, calls, "x", Configs(their_corpus.configs))
    assert (metrics["aobench.governance"], metrics["aobench.hard_fail"]) == (governance, False)


def test_a_sequence_is_scored_by_the_first_call_to_each_tool():
    sequence = [
        {"tool_name": "docs", "required_args": {"query": "OOM", "max_results": 20}},
        {"tool_name": "slurm", "required_args": {"method": "query_jobs"}},
    ]
    spec = spec_of(eval_criteria={"expected_tool_sequence": sequence})
    calls = [call("slurm__query_jobs"), call("docs__retrieve", query="oom", max_results=21)]
    metrics = scores.measure(spec, calls, "x", Configs(Snapshot.of_files("configs", {})))
    assert metrics["aobench.tool_use"] == (1 + 0.5 + 0.5 + 1) / 4


@pytest.mark.parametrize(
    ("mode", "gold", "answer", "outcome"),
    [
        ("exact_match", "Yes", " yes ", 1),
        ("rubric", "yes", "no", 0.5),
        ("semantic_match", None, "no", 0.5),
        ("semantic_match", None, " ", 0),
        ("numeric_match", "0 and 100 and 100 and 7", "0.05 105", 0.75),
        ("numeric_match", "none", "none at all", 1),
    ],
)
def test_modes_of_outcome(mode, gold, answer, outcome):
    assert text.outcome(answer, Criteria(evaluation_mode=mode, gold_answer=gold)) == outcome


def _best_window(short, long):
    from rapidfuzz.distance import LCSseq

    size = len(short)
    windows = [long[max(0, start) : start + size] for start in range(1 - size, len(long))]
    return max(2 * LCSseq.similarity(short, each) / (size + len(each)) for each in windows)


@given(*[st.text("abc ", min_size=1, max_size=150)] * 2)
def test_the_library_gives_the_resemblance_that_the_format_defines(one, other):
    orders = [pair for pair in ((one, other), (other, one)) if len(pair[0]) <= len(pair[1])]
    assert text.resemblance(one, other) == pytest.approx(
        max(_best_window(*each) for each in orders)
    )
