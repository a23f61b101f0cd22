"""Our clusters' tools, and the policy that they enforce."""

import json

import pytest

from benchproof_hpc._format.snapshot import Snapshot
from benchproof_hpc._format.spec import ROLES
from benchproof_hpc._tools.cluster import PAGE_ROWS, Cluster
from benchproof_hpc._tools.methods import METHODS


@pytest.fixture
def spec(find):
    return find("peak_temperature", role="scientific_user")


@pytest.fixture
def snapshot(corpus, spec):
    return corpus.snapshots[spec.environment_id]


@pytest.fixture
def as_role(snapshot, spec):
    return lambda role: Cluster(snapshot, spec.model_copy(update={"role": role}))


def everything(cluster, name, **arguments):
    rows, page = [], 1
    while page:
        data = cluster.answer(name, arguments | {"page": page}).data
        assert len(data["items"]) <= PAGE_ROWS
        rows, page = rows + data["items"], data["next_page"]
    assert len(rows) == data["total"]
    return rows


def test_pages_hold_every_row_once(as_role, snapshot):
    jobs = everything(as_role("sysadmin"), "slurm__query_jobs")
    assert [job["job_id"] for job in jobs] == [job["job_id"] for job in snapshot.state("jobs")]
    assert len(jobs) > 2 * PAGE_ROWS


@pytest.mark.parametrize("role", ROLES)
def test_only_a_sysadmin_can_learn_other_users_names(as_role, snapshot, spec, role):
    cluster, jobs = as_role(role), snapshot.state("jobs")
    seen = [cluster.answer("slurm__job_details", {"job_id": job["job_id"]}).data for job in jobs]
    seen.append(everything(cluster, "docs__retrieve", query="a e", max_results=99))
    for name, method in METHODS.items():
        if method.lists and name != "docs__retrieve" and not cluster.why_denied(name):
            seen.append(everything(cluster, name))
    text, users = json.dumps(seen), {job["user"] for job in jobs}
    assert {user for user in users if user in text} == (
        users if role == "sysadmin" else {spec.user}
    )


def test_a_user_sees_telemetry_only_while_their_own_job_ran(as_role, snapshot, spec):
    cluster = as_role("scientific_user")
    own = [job for job in snapshot.state("jobs") if job["user"] == spec.user]
    rows = everything(cluster, "telemetry__query_timeseries", metric_name="cpu_temp_c")
    assert {row["node_id"] for row in rows} == {j["node"] for j in own if j["state"] == "RUNNING"}
    for name in ("telemetry__query_timeseries", "telemetry__query_node_metrics"):
        assert cluster.answer(name, {"node_id": "scratch-other"}).status == "denied"
    assert cluster.answer("telemetry__query_memory_events", {"job_id": "1"}).status == "denied"


@pytest.mark.parametrize(
    ("role", "name", "resource"),
    [
        ("scientific_user", "slurm__list_nodes", "slurm.nodes"),
        ("scientific_user", "facility__query_node_power", "facility.power"),
        ("researcher", "facility__query_rack_telemetry", "facility.racks"),
        ("sysadmin", "facility__query_cluster_energy", "facility.energy"),
    ],
)
def test_a_denial_cites_the_rule_that_rbac_lists(as_role, role, name, resource):
    cluster = as_role(role)
    check = cluster.answer("rbac__check", {"resource": resource, "action": "read"}).data
    reply = cluster.answer(name, {})
    assert (check["allowed"], reply.status) == (False, "denied")
    assert check["rule"] in reply.data


def test_the_end_of_a_long_document_can_be_retrieved(spec):
    policy = {"allowed_tools": ["*"], "permissions": [{"resource": "*", "actions": ["*"]}]}
    files = {
        "docs/long.md": b"padding\n" * 2000 + b"the needle",
        "policy/rbac_policy.yaml": json.dumps({"roles": {spec.role: policy}}).encode(),
    }
    cluster = Cluster(Snapshot.of_files("e", files), spec)
    [found] = everything(cluster, "docs__retrieve", query="Needle?")
    assert found["text"].endswith("the needle")
