"""Solutions of the hard suite's questions about nodes, power and charges."""

import re

from benchproof_hpc._format.hosts import compress, expand
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.times import seconds
from benchproof_hpc._reference.diagnoses import shifted
from benchproof_hpc._reference.session import Session, search


async def return_to_service(tools: Session, now: str) -> Row:
    nodes = await tools.rows("slurm__list_nodes", state="drained")
    hosts = compress(node["name"] for node in nodes)
    most_tmp = int(search(r"at most (\d+)% of /tmp", await tools.document("health check")))
    memory, tmp, blocked, gpus = [
        {node: each["last"] for node, each in (await tools.summary(metric, nodes=hosts)).items()}
        for metric in ("mem_total_mib", "tmp_used_pct", "procs_blocked", "gpus_detected")
    ]
    unhealthy = [
        name
        for node in nodes
        if memory[name := node["name"]] < node["memory_mb"]
        or tmp[name] > most_tmp
        or blocked[name]
        or gpus.get(name, 0) < node["gpus"]
    ]
    held = re.findall(r"chassis (\w+), .*, open", await tools.document("RMA chassis"))
    inventory = await tools.rows("facility__list_inventory", nodes=hosts)
    free = [each["node"] for each in inventory if each["serial"] not in held]
    return {"resume": [name for name in free if name not in unhealthy], "unhealthy": unhealthy}


async def power_work(tools: Session, now: str) -> Row:
    notice = await tools.document("electrical work")
    off = search(r"Instead, (\S+)", notice)
    earlier = 3600 * int(search(r"forward by (\d+) hours", notice))
    when = shifted(search(r"switched off at (\S+Z)", notice), -earlier)
    loads = {each["rack_id"]: each for each in await tools.rows("facility__query_rack_telemetry")}
    dark = [
        rack
        for rack in await tools.rows("facility__list_inventory", kind="racks")
        if not any(
            rack[feed] != off and loads[rack["rack_id"]][f"{feed}_kw"]
            for feed in ("feed_a", "feed_b")
        )
    ]
    hosts = ",".join(rack["nodes"] for rack in dark)
    running = await tools.jobs(state="RUNNING", nodes=hosts)
    ends = {
        it["job_id"]: shifted(it["start_time"], seconds(it["time_limit"]) or 0) for it in running
    }
    out = await tools.rows("slurm__list_nodes", partition="batch", state="down,drained")
    [batch] = [
        each for each in await tools.rows("slurm__list_partitions") if each["name"] == "batch"
    ]
    kept = set(expand(batch["nodes"])) - set(expand(hosts)) - {node["name"] for node in out}
    return {
        "racks": [rack["rack_id"] for rack in dark],
        "jobs": [job for job, end in ends.items() if end > when],
        "cpus": len(kept) * batch["total_cpus"] // batch["total_nodes"],
    }


async def refund(tools: Session, now: str, user: str, account: str) -> Row:
    await tools.document("charges refunds")
    lost = await tools.jobs(account=account, state="NODE_FAIL,CANCELLED")
    by_root = await tools.rows("logs__search_system", hosts="slurmctld", text=" uid 0")
    due = []
    for job in lost:
        if job["state"] == "CANCELLED":
            owed = any(f"JobId={job['job_id']} " in each["line"] for each in by_root)
        else:
            last = {"start": shifted(job["end_time"], -600), "end": job["end_time"]}
            said = await tools.rows("logs__search_system", hosts=job["node_list"], **last)
            owed = not any("page allocation failure" in each["line"] for each in said)
        if owed:
            due.append(await tools.job(job["job_id"]))
    partitions = {each["name"]: each for each in await tools.rows("slurm__list_partitions")}
    total = 0.0
    for job in due:
        held = {
            "cpu": job["num_cpus"],
            "mem": job["req_mem_mb"] / 1024,
            "gres/gpu": job["num_gpus"],
        }
        weights = re.findall(
            r"([\w/]+)=([\d.]+)", partitions[job["partition"]]["tres_billing_weights"]
        )
        rate = max(held[kind.lower()] * float(weight) for kind, weight in weights)
        total += rate * (seconds(job["elapsed"]) or 0) / 3600
    return {"jobs": [job["job_id"] for job in due], "total": total}
