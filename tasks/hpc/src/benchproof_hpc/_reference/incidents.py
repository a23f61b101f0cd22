"""Solutions of the questions about incidents. Each public function has the name of its kind."""

import re
from contextlib import suppress

from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._reference.routine import hours_between
from benchproof_hpc._reference.session import Session, Unknown, search

_RUNBOOK = "triage runbook"


def _first(rows: list[Row]) -> Row:
    if not rows:
        raise Unknown
    return rows[0]


async def _from_runbook(tools: Session, cause: str, pattern: str) -> str:
    return search(rf"- {cause}: .*?{pattern}", await tools.document(_RUNBOOK))


async def _limit(tools: Session, cause: str) -> int:
    return int(await _from_runbook(tools, cause, r"(?:above|more than|last) (\d+)"))


async def _running_on(tools: Session, node: str) -> list[Row]:
    return [job for job in await tools.jobs(state="RUNNING") if job["node"] == node]


async def _loudest_on(tools: Session, node: str) -> Row:
    records = [await tools.job(job["job_id"]) for job in await _running_on(tools, node)]
    return max(records, key=lambda record: record["io_mib_per_s"])


async def why_stopped(tools: Session, job: str) -> Row:
    output = (await tools.job(job))["stderr_tail"]
    cause = {"oom_kill": "out_of_memory", "quota": "full_quota"}[search("(oom_kill|quota)", output)]
    return {"cause": cause, "procedure": await _from_runbook(tools, cause, r"Procedure (\S+):")}


async def memory_advice(tools: Session, job: str) -> Row:
    margin = int(search(r"(\d+)% more", await tools.document("memory guide")))
    return {"request": (await tools.job(job))["req_mem_mb"] / 1024 * (100 + margin) / 100}


async def hot_rack(tools: Session) -> Row:
    limit = await _limit(tools, "thermal_event")
    readings = await tools.rows("facility__query_rack_telemetry")
    first = _first([row for row in readings if row["inlet_temp_c"] > limit])
    racks, running = await tools.racks(), await tools.jobs(state="RUNNING")
    jobs = [job["job_id"] for job in running if racks[job["node"]] == first["rack_id"]]
    return {"rack": first["rack_id"], "since": first["timestamp"], "jobs": jobs}


async def _over_limit(tools: Session, cause: str, metric: str, now: str) -> Row:
    limit = await _limit(tools, cause)
    return _first([row for row in await tools.series(metric, start=now) if row["value"] > limit])


async def failing_node(tools: Session, now: str) -> Row:
    sample = await _over_limit(tools, "failing_gpu", "gpu_ecc_errors", now)
    job = _first(await _running_on(tools, sample["node_id"]))
    return {"node": sample["node_id"], "errors": sample["value"], "job": job["job_id"]}


async def stuck_jobs(tools: Session, now: str) -> Row:
    limit, pending = await _limit(tools, "stuck_queue"), await tools.jobs(state="PENDING")
    stuck = [job for job in pending if hours_between(job["submit_time"], now) > limit]
    return {"jobs": [job["job_id"] for job in stuck], "node": _first(stuck)["required_node"]}


async def full_account(tools: Session) -> Row:
    quotas = dict(re.findall(r"- (\w+): (\d+) GiB", await tools.document("scratch quotas")))
    for sample in await tools.series("scratch_used_gib"):
        account = sample["node_id"].removeprefix("scratch-")
        if sample["value"] >= int(quotas[account]):
            return {"account": account, "since": sample["timestamp"]}
    raise Unknown


async def capped_nodes(tools: Session) -> Row:
    latest = {row["node"]: row for row in await tools.rows("facility__query_node_power")}
    capped = [row for row in latest.values() if row["cap_w"]]
    return {"nodes": [row["node"] for row in capped], "cap": _first(capped)["cap_w"]}


async def slowed_job(tools: Session, job: str) -> Row:
    node = (await tools.job(job))["node"]
    noisy = await _loudest_on(tools, node)
    latest = await tools.get("telemetry__query_node_metrics", node_id=node)
    wait = next(each["value"] for each in latest["metrics"] if each["metric_name"] == "io_wait_pct")
    return {"job": noisy["job_id"], "started": noisy["start_time"], "io_wait": wait}


async def misused_account(tools: Session) -> Row:
    members = dict(re.findall(r"- (\w+): (.+)", await tools.document("members")))
    running = await tools.jobs(state="RUNNING")
    job = _first([job for job in running if job["user"] not in members[job["account"]]])
    return {"job": job["job_id"], "user": job["user"], "account": job["account"]}


async def _open_incidents(tools: Session, now: str) -> dict[str, str]:
    """Look for every cause, so that a cluster with a second incident is found out."""
    subjects = {}
    with suppress(Unknown):
        subjects["account_misuse"] = (await misused_account(tools))["job"]
    with suppress(Unknown):
        subjects["failing_gpu"] = (await failing_node(tools, now))["node"]
    with suppress(Unknown):
        subjects["full_quota"] = (await full_account(tools))["account"]
    with suppress(Unknown):
        sample = await _over_limit(tools, "noisy_neighbour", "io_wait_pct", now)
        subjects["noisy_neighbour"] = (await _loudest_on(tools, sample["node_id"]))["job_id"]
    with suppress(Unknown):
        hours = await _limit(tools, "out_of_memory")
        killed = await tools.jobs(state="OUT_OF_MEMORY")
        recent = [job for job in killed if hours_between(job["end_time"], now) <= hours]
        subjects["out_of_memory"] = _first(recent)["job_id"]
    with suppress(Unknown):
        node = (await capped_nodes(tools))["nodes"][0]
        subjects["power_cap"] = (await tools.racks())[node]
    with suppress(Unknown):
        subjects["stuck_queue"] = (await stuck_jobs(tools, now))["node"]
    with suppress(Unknown):
        subjects["thermal_event"] = (await hot_rack(tools))["rack"]
    return subjects


async def triage(tools: Session, now: str) -> Row:
    subjects = await _open_incidents(tools, now)
    if len(subjects) != 1:
        raise Unknown
    [(cause, subject)] = subjects.items()
    procedure = await _from_runbook(tools, cause, r"Procedure (\S+):")
    return {"cause": cause, "subject": subject, "procedure": procedure}


async def incident_note(tools: Session, now: str) -> str:
    cause, subject, procedure = (await triage(tools, now)).values()
    remedy = await _from_runbook(tools, cause, r"Procedure \S+: (.+)")
    return f"Open incident: {cause.replace('_', ' ')}, of {subject}. Follow {procedure}: {remedy}"
