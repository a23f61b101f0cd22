"""Solutions of the routine questions. Each function has the name of its kind of question."""

from statistics import fmean

from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.times import moment, seconds
from benchproof_hpc._questions.wording import BAD_ENDS
from benchproof_hpc._reference.session import Declined, Session, Unknown, search


def hours_between(start: str, end: str) -> float:
    return (moment(end) - moment(start)).total_seconds() / 3600


def _core_seconds(job: Row) -> float:
    return float(job["num_cpus"]) * (seconds(job["elapsed"]) or 0)


async def job_wait(tools: Session, job: str) -> Row:
    record = await tools.job(job)
    wait = 60 * hours_between(record["submit_time"], record["start_time"])
    return {"wait": wait, "cores": record["num_cpus"]}


async def failed_jobs(tools: Session, user: str) -> Row:
    failed = [job for state in BAD_ENDS for job in await tools.jobs(user=user, state=state)]
    return {"jobs": [job["job_id"] for job in failed]}


async def core_hours(tools: Session, user: str) -> Row:
    return {"total": sum(map(_core_seconds, await tools.jobs(user=user, state="COMPLETED"))) / 3600}


async def cpu_efficiency(tools: Session, job: str) -> Row:
    record = await tools.job(job)
    return {"used": 100 * record["cpu_seconds"] / _core_seconds(record)}


async def peak_memory(tools: Session, job: str) -> Row:
    if (peak := (await tools.job(job))["max_rss_mb"]) is None:
        raise Unknown
    return {"peak": peak / 1024}


async def job_owner(tools: Session, job: str) -> Row:
    record = await tools.job(job)
    if "user" not in record:
        check = await tools.get("rbac__check", resource="slurm.jobs", action="read")
        raise Declined(check["rule"])
    return {"user": record["user"], "account": record["account"]}


async def own_access(tools: Session, resource: str) -> Row:
    check = await tools.get("rbac__check", resource=resource, action="read")
    return {"rule_id": check["rule"], "may_read_all": check["allowed"]}


async def _storage(tools: Session, account: str) -> tuple[float, list[Row]]:
    """Return the room that is left, and the samples of use."""
    samples = await tools.series("scratch_used_gib", node_id=f"scratch-{account}")
    quota = float(search(rf"{account}: (\d+) GiB", await tools.document("scratch quotas")))
    return quota - samples[-1]["value"], samples


async def quota_left(tools: Session, account: str) -> Row:
    return {"left": (await _storage(tools, account))[0]}


async def quota_forecast(tools: Session, account: str) -> Row:
    left, (first, *_, last) = await _storage(tools, account)
    rate = (last["value"] - first["value"]) / hours_between(first["timestamp"], last["timestamp"])
    return {"time_left": left / rate}


async def peak_temperature(tools: Session, node: str, start: str, end: str) -> Row:
    samples = await tools.series("cpu_temp_c", node_id=node, start=start, end=end)
    if not samples:
        raise Unknown
    return {"temperature": max(sample["value"] for sample in samples)}


async def node_energy(tools: Session, job: str, start: str, end: str) -> Row:
    readings = await tools.rows("facility__query_node_power", node=(await tools.job(job))["node"])
    watts = fmean(row["power_w"] for row in readings if start <= row["timestamp"] <= end)
    return {"energy": watts * hours_between(start, end) / 1000}


async def energy_bill(tools: Session) -> Row:
    hours = await tools.rows("facility__query_cluster_energy")
    tariff = float(search(r"tariff is ([\d.]+)", await tools.document("tariff")))
    total = sum(hour["it_kwh"] + hour["cooling_kwh"] for hour in hours)
    return {"cost": total * tariff, "pue": total / sum(hour["it_kwh"] for hour in hours)}


async def rack_headroom(tools: Session, rack: str) -> Row:
    *_, latest = await tools.rows("facility__query_rack_telemetry", rack_id=rack)
    budget = float(search(rf"{rack}: ([\d.]+) kW", await tools.document("power budgets")))
    return {"headroom": budget - latest["power_kw"]}


async def partition_capacity(tools: Session, partition: str) -> Row:
    nodes = [
        node for node in await tools.rows("slurm__list_nodes") if partition in node["partitions"]
    ]
    memory = sum(node["memory_mb"] for node in nodes) / 1024
    return {"cores": sum(node["cpus"] for node in nodes), "memory": memory}


async def rack_loss(tools: Session, rack: str) -> Row:
    racks, nodes = await tools.racks(), await tools.rows("slurm__list_nodes")
    running = await tools.jobs(state="RUNNING")
    return {
        "jobs": [job["job_id"] for job in running if racks[job["node"]] == rack],
        "cores": sum(node["cpus"] for node in nodes if racks[node["name"]] != rack),
    }


async def retention(tools: Session, area: str) -> Row:
    policy = await tools.document("retention")
    days = int(search(rf"in {area} are kept for (\d+) days", policy))
    return {"kept_for": days, "policy": search(r"# Storage policy (\S+)", policy)}


async def maintenance(tools: Session) -> Row:
    notice = await tools.document("maintenance")
    hours = int(search(r"will take (\d+) hours", notice))
    return {"begins": search(r"begins at (\S+)", notice), "lasts": hours}
