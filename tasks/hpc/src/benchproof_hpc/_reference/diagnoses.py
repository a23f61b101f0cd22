"""Solutions of the hard suite's questions about a job. Each has the name of its kind."""

import re
from datetime import timedelta

from benchproof_hpc._format.hosts import compress, expand
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.times import moment, seconds, stamp
from benchproof_hpc._reference.session import Session, Unknown, search

_SUSPECTS = ("node", "switch", "image")
_QUOTAS = {
    "space": ("GiB", "scratch_used_gib", "scratch_write_mib_s"),
    "files": ("files", "scratch_files", "scratch_creates_per_min"),
}


def shifted(when: str, by: float) -> str:
    return stamp(moment(when) + timedelta(seconds=by))


async def killed_job(tools: Session, now: str, user: str, name: str) -> Row:
    return await _killer(tools, await tools.latest_job(user, name))


async def stalled_pipeline(tools: Session, now: str, user: str, name: str) -> Row:
    job = await tools.latest_job(user, name)
    while job["state"] == "PENDING":
        job = await tools.job(search(r":(\d+)\(", job["dependency"]))
    return await _killer(tools, job)


async def _killer(tools: Session, job: Row) -> Row:
    node, end = job["node_list"], job["end_time"]
    last = {"start": shifted(end, -10), "end": end}
    said = "\n".join(
        it["line"] for it in await tools.rows("logs__search_system", hosts=node, **last)
    )
    others: list[Row] = []
    if f"{job['job_id']}.batch exceeded memory limit" in said:
        cause = "own_memory_limit"
    elif "hardware memory corruption" in said:
        cause = "hardware_fault"
    elif "Out of memory" in said:
        cause, samples = (
            "node_out_of_memory",
            await tools.series("shmem_mib", node_id=node, end=end),
        )
        empty = max(place for place, each in enumerate(samples) if each["value"] < 1000)
        when = samples[empty + 1]["timestamp"]
        others = await tools.jobs(nodes=node, start=when, end=when)
    elif f"-U {job['uid']}" in said:
        cause, others = "site_script", await tools.jobs(nodes=node, user=job["user"], **last)
    else:
        raise Unknown
    ids = [each["job_id"] for each in others if each["job_id"] != job["job_id"]]
    return {"job": job["job_id"], "cause": cause, "other_jobs": ids}


async def slow_job(tools: Session, now: str, user: str, name: str) -> Row:
    [job] = await tools.jobs(user=user, name=name, state="RUNNING")
    lately = {"nodes": job["node_list"], "start": shifted(now, -3600)}
    clocks, heat, errors = [
        await tools.summary(metric, **lately)
        for metric in ("cpu_mhz", "cpu_temp_c", "ib_symbol_errors")
    ]
    fastest = max(each["last"] for each in clocks.values())
    slow = [node for node, each in clocks.items() if each["last"] < 0.8 * fastest]
    hot, warm = [node for node in slow if heat[node]["last"] > 90], []
    if hot:
        air = {it["rack_id"]: it for it in await tools.rows("facility__query_rack_telemetry")}
        placed = await tools.rows("facility__list_inventory", nodes=compress(hot))
        warm = [it["node"] for it in placed if air[it["rack_id"]]["inlet_temp_c"] > 27]
    return {
        "job": job["job_id"],
        "rack_cooling": warm,
        "node_cooling": [node for node in hot if node not in warm],
        "power_cap": [node for node in slow if node not in hot],
        "network_link": [node for node, each in errors.items() if each["last"] > each["first"]],
    }


async def blocked_job(tools: Session, now: str, user: str, name: str) -> Row:
    job = await tools.latest_job(user, name)

    async def left(limit: str, **filters: str) -> int:
        used = await tools.rows("slurm__summarize_jobs", state="RUNNING", **filters)
        return int(search(r"cpu=(\d+)", limit)) - sum(int(each["cpus"]) for each in used)

    [qos] = [each for each in await tools.rows("slurm__list_qos") if each["name"] == job["qos"]]
    by_qos = await left(qos["max_tres_per_user"], user=user, qos=job["qos"])
    accounts = {each["account"]: each for each in await tools.rows("slurm__list_accounts")}
    own = accounts[job["account"]]
    family = ",".join(name for name, each in accounts.items() if each["parent"] == own["parent"])
    by_account = min(
        await left(own["grp_tres"], account=job["account"]),
        await left(accounts[own["parent"]]["grp_tres"], account=family),
    )
    nodes = await tools.rows("slurm__list_nodes", feature=job["features"])
    end = shifted(now, seconds(job["time_limit"]) or 0)
    reserved = {
        node
        for each in await tools.rows("slurm__list_reservations")
        if each["start_time"] < end and each["end_time"] > now
        for node in expand(each["nodes"])
    }
    return {
        "job": job["job_id"],
        "qos_limit": by_qos < job["num_cpus"],
        "account_limit": by_account < job["num_cpus"],
        "reservation": sum(node["name"] not in reserved for node in nodes) < job["num_nodes"],
        "too_few_nodes": sum("reason" not in node for node in nodes) < job["num_nodes"],
        "cpus_allowed": min(by_qos, by_account),
    }


async def common_factor(tools: Session, now: str, user: str, name: str) -> Row:
    [reported] = await tools.jobs(user=user, name=name)
    [output] = await tools.rows("logs__search_output", job_id=reported["job_id"])
    alike = await tools.rows("logs__search_output", text=search(r"ERROR (.+) on", output["output"]))
    failed = [await tools.job(each["job_id"]) for each in alike]
    inventory = {each["node"]: each for each in await tools.rows("facility__list_inventory")}

    def parts(job: Row) -> set[tuple[str, str]]:
        nodes = expand(job["node_list"])
        used = {(kind, inventory[node][kind]) for node in nodes for kind in _SUSPECTS}
        return used | {("mpi_module", job.get("mpi_module", ""))}

    suspects = set.intersection(*map(parts, failed))
    since = min(job["start_time"] for job in failed)
    sound = await tools.jobs(state="COMPLETED", min_nodes=2, start=since)
    sound = [job for job in sound if job["start_time"] > since]
    suspects = suspects.difference(*map(parts, sound))
    # Only a job's full record has its module.
    while len(suspects) > 1:
        suspects -= parts(await tools.job(sound.pop()["job_id"]))
    [(kind, culprit)] = suspects
    return {"jobs": [job["job_id"] for job in failed], "kind": kind, "culprit": culprit}


async def array_holes(tools: Session, now: str, user: str, name: str) -> Row:
    tasks = await tools.jobs(user=user, name=name)
    late = {task["job_id"]: task for task in tasks if task["state"] == "TIMEOUT"}
    first = next(iter(late.values()))
    hosts = compress(task["node_list"] for task in late.values())
    waits = await tools.summary(
        "io_wait_pct", nodes=hosts, start=first["start_time"], end=first["end_time"]
    )
    stalled = [job for job, task in late.items() if waits[task["node_list"]]["last"] > 50]
    outputs = await tools.rows("logs__search_output", job_id=first["job_id"].partition("_")[0])
    empty = [each["job_id"] for each in outputs if "wrote result" not in each["output"]]
    return {
        "stalled": stalled,
        "too_long": [job for job in late if job not in stalled],
        "crashed": [job for job in empty if job not in late],
    }


async def quota_hit(tools: Session, now: str, user: str, name: str) -> Row:
    account = (await tools.jobs(user=user, name=name))[0]["account"]
    text, quotas, exhausted = await tools.document("scratch quotas"), {}, ""
    for kind, (unit, use, _) in _QUOTAS.items():
        quotas[kind] = int(search(rf"- {account}: (?:\d+ GiB, )?(\d+) {unit}", text))
        for raised, until in re.findall(rf"- {account}: raised to (\d+) {unit} until (\S+)", text):
            if until > now:
                quotas[kind] = int(raised)
        [stored] = (await tools.summary(use, nodes=f"scratch-{account}")).values()
        if stored["last"] >= quotas[kind]:
            exhausted = kind
    added = {}
    for job in await tools.jobs(account=account):
        ran = {"nodes": job["node_list"], "start": job["start_time"], "end": job["end_time"]}
        rates = (await tools.summary(_QUOTAS[exhausted][2], **ran)).values()
        added[job["job_id"]] = sum(it["mean"] for it in rates) * (seconds(job["elapsed"]) or 0)
    return {
        "exhausted": exhausted,
        "space_quota": quotas["space"],
        "file_quota": quotas["files"],
        "filled_by": max(added, key=added.__getitem__),
    }
