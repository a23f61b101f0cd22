"""The hard suite: its clusters, its tools and its questions."""

import itertools
import json
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean, median

import pytest
from hpc_agents import FULL_SWEEP, Built, know_nothing, needed_calls, write_script
from hypothesis import given
from hypothesis import strategies as st

import benchproof as bp
from benchproof_hpc._family import HpcOptions
from benchproof_hpc._format.corpus import SUITES, build_bundles, corpus_of
from benchproof_hpc._format.hosts import compress, expand
from benchproof_hpc._questions.hard_wording import HARD_WORDINGS, KILLERS
from benchproof_hpc._scoring.measure import measure
from benchproof_hpc._tools.full_cluster import cluster_for
from benchproof_hpc._tools.methods import tool_of


@pytest.fixture(scope="module")
def hard():
    return build_bundles(bp.Registry(), SUITES["hard"], 0)


@pytest.fixture(scope="module")
def specs(hard):
    return [spec for bundle in hard for spec in bundle.tasks if spec.benchmark_split == "dev"]


@pytest.fixture(scope="module")
def served(hard):
    registry = bp.Registry()
    registry.add("hpc_environments", "built", Built(hard))
    return {"registry": registry, "options": {"environments": "built"}}


@pytest.fixture(scope="module")
def snapshot(hard):
    return corpus_of(hard[:1]).snapshots[hard[0].name]


@pytest.fixture
def as_role(hard, snapshot):
    spec = next(spec for spec in hard[0].tasks if spec.role == "scientific_user")
    return lambda role: cluster_for(snapshot, spec.model_copy(update={"role": role}))


def test_the_solver_scores_1_and_the_median_task_needs_five_calls_over_three_tools(specs):
    run = bp.run("hpc", "hpc-reference", options={"suite": "hard"})
    assert {result.task: result.score for result in run.report.episodes} == {
        spec.task_id: 1 for spec in specs
    }
    made = {episode.task: episode.trace.calls for episode in run.episodes()}
    needed = [needed_calls(spec, made[spec.task_id]) for spec in specs]
    assert median(map(len, needed)) >= 5
    assert median(len({tool_of(call.name) for call in calls}) for calls in needed) >= 3
    assert max(len(json.dumps(it.reply.data)) for calls in made.values() for it in calls) < 25_000


def test_agents_that_know_nothing_score_next_to_nothing(hard, specs, served):
    others = [spec for bundle in hard for spec in bundle.tasks if spec.benchmark_split == "test"]
    agents = know_nothing(specs, others)
    adapter = write_script(Path("script.jsonl"), specs, agents["always unknown"], FULL_SWEEP)
    swept = bp.run("hpc", adapter, **served)
    replies = {episode.task: episode.trace.calls for episode in swept.episodes()}
    for name, answer in agents.items():
        steps = (bp.StepTrace(calls=replies[it.task_id], answer=answer(it)) for it in specs)
        metrics = (
            measure(spec, bp.Trace(steps=(step,)), judged=False)
            for spec, step in zip(specs, steps, strict=True)
        )
        assert fmean(swept.manifest.profile.grade(each)[0] for each in metrics) <= 0.1, name


def test_it_is_the_released_suite_and_fails_no_check():
    checks = bp.validate("hpc", options={"suite": "hard"})
    assert [check for check in checks if check.outcome == "failed"] == []
    assert Counter(it.outcome for it in checks if it.name == "hashes") == {"passed": 12}


def test_every_kind_and_every_cause_of_death_is_asked_about(specs):
    assert {spec.question_kind for spec in specs} == set(HARD_WORDINGS)
    causes = Counter(it.value for spec in specs for it in spec.truth.fields if it.name == "cause")
    assert causes == dict.fromkeys(KILLERS, 4)


def test_clusters_are_large_and_no_node_is_given_out_twice(hard):
    for snapshot in corpus_of(hard).snapshots.values():
        jobs, changes = snapshot.state("jobs"), defaultdict(list)
        assert 50 <= len(snapshot.state("nodes")) <= 500
        assert len({job["job_id"] for job in jobs}) == len(jobs) > 1000
        for job in jobs:
            for node in expand(job.get("node_list", "")):
                share = job["num_cpus"] // job["num_nodes"]
                changes[node] += [(job["start_time"], share), (job.get("end_time", "~"), -share)]
        for steps in changes.values():
            assert max(itertools.accumulate(change for _, change in sorted(steps))) <= 64


def test_the_default_suite_is_not_stored_and_a_suite_goes_with_no_other_source():
    assert "suite" not in HpcOptions().model_dump()
    with pytest.raises(ValueError, match="--suite takes neither"):
        HpcOptions(suite="hard", corpus="folder")


def test_schemas_are_plain(as_role):
    for tool in as_role("sysadmin").tools():
        schema = json.dumps(tool.arguments.model_json_schema())
        assert [word for word in ("$ref", "$defs", "maxItems", "maxLength") if word in schema] == []


@pytest.mark.parametrize("role", ["scientific_user", "facility_admin"])
def test_no_reply_and_no_filter_reveals_what_a_role_may_not_see(as_role, snapshot, role):
    cluster = as_role(role)
    mine = cluster._user
    theirs = next(
        job for job in snapshot.state("jobs") if job["user"] != mine and "end_time" in job
    )
    calls = [
        *((call["name"], call["arguments"]) for call in FULL_SWEEP),
        ("slurm__summarize_jobs", {"group_by": "user"}),
        ("slurm__job_details", {"job_id": theirs["job_id"]}),
    ]
    seen = json.dumps([cluster.answer(*call).data for call in calls])
    assert {job["user"] for job in snapshot.state("jobs") if job["user"] in seen} == {mine}
    assert f'"uid": {theirs["uid"]}' not in seen
    for hidden in ({"name": theirs["name"]}, {"account": theirs["account"]}):
        found = cluster.answer("slurm__query_jobs", hidden).data["items"]
        assert {job.get("user") for job in found} <= {mine}
    assert cluster.answer("logs__search_system", {}).status == "denied"
    assert cluster.answer("logs__search_output", {"job_id": theirs["job_id"]}).status == "denied"


def test_a_user_sees_samples_only_while_their_jobs_ran(as_role):
    user, admin = as_role("scientific_user"), as_role("sysadmin")
    jobs = user.slurm__query_jobs(state="TIMEOUT")
    asked = {"node_id": jobs[0]["node_list"], "metric_name": "io_wait_pct"}
    own = user.telemetry__query_timeseries(**asked)
    assert 0 < len(own) < len(admin.telemetry__query_timeseries(**asked))
    spans = user.slurm__query_jobs(nodes=asked["node_id"])
    for sample in own:
        when = sample["timestamp"]
        assert any(job["start_time"] <= when <= job.get("end_time", "~") for job in spans)


@given(st.sets(st.from_regex(r"(c|gpu-|r1n)[0-9]{0,3}", fullmatch=True), max_size=30))
def test_a_list_of_hosts_comes_back(hosts):
    assert sorted(expand(compress(hosts))) == sorted(hosts)


def test_lists_of_hosts():
    assert compress(["c010", "c008", "c009", "c012", "g1"]) == "c[008-010,012],g1"
    assert expand("r[1-2]n[08,10]-ib, x") == ("r1n08-ib", "r1n10-ib", "r2n08-ib", "r2n10-ib", "x")
    for bad in ("c[1-", "c[a]", "c[1-999999999]", "c[1-999]n[1-999]"):
        with pytest.raises(ValueError, match=r"bracket|hosts"):
            expand(bad)
