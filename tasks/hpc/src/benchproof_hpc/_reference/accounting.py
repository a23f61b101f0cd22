"""Solutions of the questions about a site's own log. Each has the name of its kind."""

from benchproof_hpc._format.hosts import expand
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.times import seconds
from benchproof_hpc._questions.wording import OUT_OF_SERVICE
from benchproof_hpc._reference.session import Session, Unknown


async def why_failed(tools: Session, job: str) -> Row:
    record = await tools.job(job)
    status, signal = map(int, record["exit_code"].split(":"))
    uses = (record.get(field) or 0 for field in ("max_rss_mb", "total_rss_mb"))
    outgrew = "req_mem_mb" in record and max(uses) > record["req_mem_mb"]
    holds = {
        "time_limit": record["state"] == "TIMEOUT",
        "node_failure": record["state"] == "NODE_FAIL",
        "memory": record["state"] == "OUT_OF_MEMORY" or outgrew,
        "signal": signal,
        "error_exit": status,
    }
    cause = next(cause for cause, true in holds.items() if true)
    return {"cause": cause, "exit_status": status, "ran_for": seconds(record["elapsed"])}


async def why_pending(tools: Session, job: str) -> Row:
    record = await tools.job(job)
    return {"reason": record["reason"], "cpus": record["num_cpus"]}


async def task_memory(tools: Session, job: str) -> Row:
    if (peak := (await tools.job(job))["max_rss_mb"]) is None:
        raise Unknown
    return {"peak": peak}


async def total_memory(tools: Session, job: str) -> Row:
    return {"total": (await tools.job(job))["total_rss_mb"] / 1024}


async def job_request(tools: Session, job: str) -> Row:
    record = await tools.job(job)
    return {"memory": record["req_mem_mb"], "time_limit": record["time_limit"]}


async def job_placement(tools: Session, job: str) -> Row:
    record = await tools.job(job)
    return {"nodes": list(expand(record["node_list"])), "qos": record["qos"]}


async def gpu_hours(tools: Session, job: str) -> Row:
    record = await tools.job(job)
    return {"total": record["num_gpus"] * (seconds(record["elapsed"]) or 0) / 3600}


async def nodes_out(tools: Session, partition: str) -> Row:
    states = ",".join(OUT_OF_SERVICE)
    nodes = await tools.rows("slurm__list_nodes", partition=partition, state=states)
    return {"nodes": [node["name"] for node in nodes]}
