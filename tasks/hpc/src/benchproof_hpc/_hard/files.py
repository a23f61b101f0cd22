"""A world as the files of a snapshot, with fields and messages spelt as Slurm 22.05 spells them."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator

from benchproof_hpc._format import snapshot as paths
from benchproof_hpc._format.hosts import compress
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.times import span
from benchproof_hpc._hard.telemetry import Telemetry
from benchproof_hpc._hard.world import NODE_MEMORY_MB, Job, World
from benchproof_hpc._questions.asking import state_file

_WEIGHTS = {"cpu": "CPU={}", "mem": "Mem={}G", "gres/gpu": "GRES/gpu={}"}


def files_of(world: World) -> dict[str, bytes]:
    telemetry, jobs = Telemetry(world), sorted(world.jobs, key=lambda job: job.submit)
    state = state_file(
        world.name,
        world.stamp(0),
        nodes=list(_nodes(world)),
        partitions=list(_partitions(world)),
        **world.scheduler,
        jobs=[_job(world, job) for job in jobs],
    )
    log = [
        {"timestamp": world.stamp(when), "host": host, "line": line}
        for when, host, line in sorted([*world.log, *_slurm_log(jobs)])
        if not (host in world.nodes and _is_down(world, host, when))
    ]
    outputs = {job.id: output_of(job) for job in jobs if job.start is not None}
    inventory = (
        {"node": it.name, "rack_id": it.rack, "switch": it.switch}
        | {"image": it.image, "serial": it.serial}
        for it in world.nodes.values()
    )
    racks = (
        {"rack_id": rack, "nodes": compress(node.name for node in nodes)}
        | dict(zip(("feed_a", "feed_b"), world.feeds[rack], strict=True))
        for rack, nodes in world.racks.items()
    )
    return {
        paths.STATE: state,
        paths.SAMPLES: telemetry.samples_file(),
        paths.SYSTEM_LOG: json.dumps(log).encode(),
        paths.JOB_OUTPUT: json.dumps(outputs).encode(),
        paths.NODE_INVENTORY: _csv(inventory),
        paths.RACK_INVENTORY[0]: _csv(racks),
        paths.RACK_TELEMETRY.replace("*", "all"): _csv(telemetry.rack_rows()),
        **{
            f"docs/{name}.md": "\n".join([*lines, ""]).encode()
            for name, lines in sorted(world.documents.items())
        },
    }


def _is_down(world: World, host: str, when: int) -> bool:
    return world.nodes[host].state == "down" and when > world.nodes[host].since


def output_of(job: Job) -> str:
    if job.output:
        return job.output
    steps = (min(0, job.end) - job.began) // 7
    return f"step {steps}\nfinished" if job.state == "COMPLETED" else f"step {steps}"


def _job(world: World, job: Job) -> Row:
    row: Row = {
        "job_id": job.id,
        "name": job.name,
        "user": job.user.name,
        "uid": job.user.uid,
        "account": job.user.account,
        "partition": job.partition,
        "qos": job.qos,
        "state": job.state,
        "num_nodes": len(job.nodes) or 1,
        "num_tasks": job.tasks,
        "num_cpus": job.cpus,
        "num_gpus": job.gpus,
        "req_mem_mb": job.memory_mb,
        "time_limit": span(job.limit),
        "submit_time": world.stamp(job.submit),
    }
    if job.start is not None:
        row["node_list"] = compress(job.nodes) if len(job.nodes) > 1 else job.nodes[0]
        row["start_time"] = world.stamp(job.start)
        row["elapsed"] = span(min(0, job.end) - job.start)
        if job.state != "RUNNING":
            row["end_time"], row["exit_code"] = world.stamp(job.end), job.exit_code
            row["max_rss_mb"] = round(job.memory_mb * job.memory_share / job.tasks)
    return row | job.extra


def _slurm_log(jobs: Iterable[Job]) -> Iterator[tuple[int, str, str]]:
    for job in jobs:
        if job.state == "TIMEOUT":
            yield job.end, "slurmctld", f"Time limit exhausted for JobId={job.id}"
        elif job.state == "CANCELLED":
            request = f"REQUEST_KILL_JOB JobId={job.id} uid {job.cancelled_by}"
            yield job.end, "slurmctld", f"_slurm_rpc_kill_job: {request}"
        elif job.memory_share > 1:
            sizes = f"{int(job.memory_mb * job.memory_share) << 20} > {job.memory_mb << 20}"
            killed = f"StepId={job.id}.batch exceeded memory limit ({sizes}), being killed"
            yield job.end, job.nodes[0], f"slurmstepd: error: {killed}"


def _nodes(world: World) -> Iterator[Row]:
    allocated: Counter[str] = Counter()
    for job in world.jobs:
        if job.state == "RUNNING":
            allocated.update(dict.fromkeys(job.nodes, job.cpus // len(job.nodes)))
    for node in world.nodes.values():
        busy = {0: "idle", node.cpus: "allocated"}.get(allocated[node.name], "mixed")
        why = {"reason": node.reason, "reason_time": world.stamp(node.since)} if node.state else {}
        yield {
            "name": node.name,
            "state": node.state or busy,
            "cpus": node.cpus,
            "alloc_cpus": allocated[node.name],
            "memory_mb": NODE_MEMORY_MB,
            "gpus": node.gpus,
            "partitions": [node.partition],
            "features": node.features,
            **why,
        }


def _partitions(world: World) -> Iterator[Row]:
    for name, weights in world.billing.items():
        nodes = [node for node in world.nodes.values() if node.partition == name]
        spelt = (_WEIGHTS[kind].format(weight) for kind, weight in weights.items())
        yield {
            "name": name,
            "state": "UP",
            "max_time": "3-00:00:00",
            "nodes": compress(node.name for node in nodes),
            "total_nodes": len(nodes),
            "total_cpus": sum(node.cpus for node in nodes),
            "oversubscribe": "EXCLUSIVE" if name == "batch" else "NO",
            "tres_billing_weights": ",".join(spelt),
        }


def _csv(rows: Iterable[Row]) -> bytes:
    listed, text = list(rows), io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([listed[0], *(row.values() for row in listed)])
    return text.getvalue().encode()
