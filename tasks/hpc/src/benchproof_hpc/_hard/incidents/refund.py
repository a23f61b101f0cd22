"""Lost jobs that look alike in accounting, of which the policy refunds some."""

from benchproof_hpc._hard.asking import ask, detailed, documented, listed, logged, shown
from benchproof_hpc._hard.telemetry import SILENT
from benchproof_hpc._hard.world import DAY, HOUR, MINUTE, NODE_MEMORY_MB, Job, NoRoom, World
from benchproof_hpc._questions.asking import Draft, named, number

_HARDWARE = (
    "kernel: mce: [Hardware Error]: Machine check: Processor context corrupt",
    "ipmievd: Power Supply PS1 Failure detected",
)
_EXHAUSTED = "kernel: slurmd: page allocation failure: order:0, mode:0x100cca(GFP_HIGHUSER_MOVABLE)"


def refund(world: World) -> Draft:
    random = world.random
    user = random.choice(world.active_users)
    members = [each for each in world.users if each.account == user.account]
    crashed = _long_jobs(world, "batch", 4)
    stopped = [*_long_jobs(world, "gpu", 2), *_long_jobs(world, "shared", 2)]
    for job in (*crashed, *stopped):
        job.user = random.choice(members)
    crashed[-1].user = stopped[-1].user = world.stranger(user)
    own_fault = crashed[: random.choice((1, 2))]
    lines = [_crash(world, job, own_fault=job in own_fault) for job in crashed]
    for job in stopped:
        job.state, job.cancelled_by = "CANCELLED", 0
    # A colleague who coordinates the account may cancel its jobs too.
    stopped[0].cancelled_by = next(it.uid for it in members if it != stopped[0].user)
    due = [job for job in (*crashed[:-1], *stopped[1:-1]) if job not in own_fault]
    _document(world)
    total = sum(_rate(world, job) * (job.end - job.began) / HOUR for job in due)
    fields = [
        named("jobs", [job.id for job in due]),
        number("total", total, "billing units", share=0.006),
    ]
    evidence = [
        documented("refund_policy"),
        listed(due[0], account=user.account, state="NODE_FAIL,CANCELLED"),
        logged("slurmctld", f"JobId={stopped[1].id} uid 0"),
        logged(*lines[2]),
        detailed(due[0], req_mem_mb=due[0].memory_mb),
        shown("slurm__list_partitions", {"name": "gpu", "state": "UP"}),
    ]
    return ask(world, "refund", fields, evidence, user, account=user.account)


def _long_jobs(world: World, partition: str, count: int) -> list[Job]:
    told = {override.node for override in world.overrides}
    jobs = [
        job
        for job in world.ordinary("COMPLETED", partition)
        if job.end - job.began > 100 * MINUTE and job.began > -DAY and not told >= {*job.nodes}
    ]
    if len(jobs) < count:
        raise NoRoom
    for job in sorted(jobs, key=lambda job: job.began)[:count]:
        job.planted = True
    return [job for job in jobs if job.planted]


def _crash(world: World, job: Job, *, own_fault: bool) -> tuple[str, str]:
    """Bring down a node for the last half hour of the job's time, and return what it logged."""
    told = {override.node for override in world.overrides}
    if not (untold := [name for name in job.nodes if name not in told]):
        raise NoRoom
    node = world.random.choice(untold)
    job.end -= 30 * MINUTE
    job.ends("NODE_FAIL")
    silent = job.end - 5 * MINUTE
    line = _EXHAUSTED if own_fault else world.random.choice(_HARDWARE)
    if own_fault:
        job.memory_share = 0.99
        world.reads(
            node, "mem_used_mib", 90_000, job.began, silent - 30 * MINUTE, to=NODE_MEMORY_MB
        )
        world.reads(node, "mem_used_mib", NODE_MEMORY_MB + 1200, silent - 30 * MINUTE, silent)
    else:
        job.memory_share = min(job.memory_share, 0.7)
    world.reads(node, SILENT, 0, silent, job.end + 20 * MINUTE)
    world.log += [
        (silent, node, line),
        (job.end, "slurmctld", f"Nodes {node} not responding, setting DOWN"),
        (job.end, "slurmctld", f"Killing JobId={job.id} on failed node {node}"),
        (job.end + 20 * MINUTE, "slurmctld", f"node {node} returned to service"),
    ]
    return node, line


def _rate(world: World, job: Job) -> float:
    held = {"cpu": job.cpus, "mem": job.memory_mb / 1024, "gres/gpu": job.gpus}
    return max(weight * held[kind] for kind, weight in world.billing[job.partition].items())


def _document(world: World) -> None:
    world.documents["refund_policy"] = [
        "# Charges and refunds",
        f"In force since {world.day(-30)}.",
        "## Charges",
        "A job's rate is the largest of its CPUs, its requested memory in GiB and its GPUs, each "
        "over all its nodes and times the billing weight of its partition. It is charged that many "
        "billing units for each hour that it ran, without rounding.",
        "## Refunds",
        "The whole charge is refunded in these two cases, and in no other:",
        "- The job ended as NODE_FAIL, unless it brought the node down by using up its memory.",
        "- The job was cancelled by the site's staff, who act as root.",
    ]
    world.documents["allocation_faq"] = [
        "# Allocations: questions and answers",
        f"This page is withdrawn since {world.day(-30)}, and kept for reference.",
        "Jobs are charged by the CPU hour. We refund half of any job that ends as NODE_FAIL.",
    ]
