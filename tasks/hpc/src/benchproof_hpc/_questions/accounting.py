"""Questions about the further fields of a site's own log. Each returns None without them."""

from benchproof_hpc._format.hosts import expand
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.spec import AnswerField, Evidence
from benchproof_hpc._format.times import seconds
from benchproof_hpc._questions.asking import Draft, Site, Slot, named, number
from benchproof_hpc._questions.jobs import about, elapsed_of, pick
from benchproof_hpc._questions.wording import FAILURES, OUT_OF_SERVICE

_MOST_NODES = 32
_BY_STATE = {"TIMEOUT": "time_limit", "NODE_FAIL": "node_failure", "OUT_OF_MEMORY": "memory"}


def _failure(job: Row) -> str | None:
    if job["state"] != "FAILED":
        return _BY_STATE.get(job["state"])
    if job.get("exit_code", "0:0") == "0:0":
        return None
    used = max(job.get("max_rss_mb") or 0, job.get("total_rss_mb") or 0)
    if "req_mem_mb" in job and used > job["req_mem_mb"]:
        return "memory"
    return "error_exit" if job["exit_code"].endswith(":0") else "signal"


def why_failed(site: Site, slot: Slot) -> Draft | None:
    job = pick(site, "failed", lambda job: "exit_code" in job and job["elapsed"] and _failure(job))
    if job is None:
        return None
    fields = [
        AnswerField(name="cause", kind="choice", value=_failure(job), choices=FAILURES),
        number("exit_status", int(job["exit_code"].partition(":")[0]), ""),
        number("ran_for", elapsed_of(job), "seconds", share=0.005),
    ]
    return about(job, "why_failed", fields, "state", "exit_code")


def why_pending(site: Site, slot: Slot) -> Draft | None:
    job = pick(site, "blocked", lambda job: "reason" in job and job["num_cpus"], pending=True)
    if job is None:
        return None
    fields = [named("reason", job["reason"]), number("cpus", job["num_cpus"], "CPUs")]
    return about(job, "why_pending", fields, "reason")


def task_memory(site: Site, slot: Slot) -> Draft | None:
    if slot.status == "unknown":
        job = pick(site, "unmeasured", lambda job: _is_unmeasured(job) and elapsed_of(job))
    else:
        job = pick(site, "has a task's peak", lambda job: (job.get("max_rss_mb") or 0) >= 1)
    if job is None:
        return None
    peak = number("peak", job["max_rss_mb"] or 0, "MiB", share=0.01)
    return about(job, "task_memory", [peak], "max_rss_mb")


def _is_unmeasured(job: Row) -> bool:
    return job.get("max_rss_mb", 0) is None and "total_rss_mb" not in job


def total_memory(site: Site, slot: Slot) -> Draft | None:
    if (job := pick(site, "has a total", lambda job: job.get("total_rss_mb", 0) >= 1)) is None:
        return None
    total = number("total", job["total_rss_mb"] / 1024, "GiB", within=0.0002, share=0.01)
    return about(job, "total_memory", [total], "total_rss_mb")


def job_request(site: Site, slot: Slot) -> Draft | None:
    job = pick(site, "has a request", lambda job: job.get("req_mem_mb") and "time_limit" in job)
    if job is None:
        return None
    fields = [
        number("memory", job["req_mem_mb"], "MiB", share=0.01),
        number("time_limit", (seconds(job["time_limit"]) or 0) / 60, "minutes", share=0.005),
    ]
    return about(job, "job_request", fields, "req_mem_mb", "time_limit")


def job_placement(site: Site, slot: Slot) -> Draft | None:
    def suits(job: Row) -> bool:
        return "qos" in job and 0 < len(expand(job.get("node_list", ""))) <= _MOST_NODES

    if (job := pick(site, "placed", suits)) is None:
        return None
    fields = [named("nodes", list(expand(job["node_list"]))), named("qos", job["qos"])]
    return about(job, "job_placement", fields, "node_list", "qos")


def gpu_hours(site: Site, slot: Slot) -> Draft | None:
    job = pick(site, "has GPUs", lambda job: job.get("num_gpus") and elapsed_of(job) >= 60)
    if job is None:
        return None
    total = number("total", job["num_gpus"] * elapsed_of(job) / 3600, "GPU-hours", share=0.01)
    return about(job, "gpu_hours", [total], "num_gpus")


def nodes_out(site: Site, slot: Slot) -> Draft | None:
    out = [node for node in site.nodes if node["state"] in OUT_OF_SERVICE]
    if not (partitions := sorted({name for node in out for name in node["partitions"]})):
        return None
    partition = site.random.choice(partitions)
    out = [node for node in out if partition in node["partitions"]]
    if len(out) > _MOST_NODES:
        return None
    evidence = [
        Evidence(
            call="slurm__list_nodes",
            arguments={"nodes": node["name"]},
            record={"name": node["name"], "state": node["state"]},
        )
        for node in out
    ]
    answer = named("nodes", [node["name"] for node in out])
    return Draft("nodes_out", {"partition": partition}, [answer], evidence)
