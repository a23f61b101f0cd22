"""A pending job with several things in its way, of which Slurm's reason names one."""

from collections import Counter
from collections.abc import Collection

from benchproof_hpc._format.hosts import compress
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.spec import AnswerField
from benchproof_hpc._hard.asking import ask, detailed, listed, shown
from benchproof_hpc._hard.telemetry import SILENT
from benchproof_hpc._hard.world import DAY, HOUR, NODE_MEMORY_MB, Job, Node, NoRoom, World
from benchproof_hpc._questions.asking import Draft, named, number

_BLOCKS = ("qos_limit", "account_limit", "reservation", "too_few_nodes")
_NODES, _CPUS = 3, 192


def set_aside(world: World) -> list[Node]:
    """Leave idle the only nodes that suit the job."""
    nodes = world.take("batch", _NODES + 1)
    world.clear(nodes, -5 * HOUR)
    for node in nodes:
        node.features = ("ib", "nvme")
    return nodes


def blocked_job(world: World, suitable: list[Node]) -> Draft:
    """Call it once no running job will change, as the limits follow from what is in use."""
    random = world.random
    blocks = random.sample(_BLOCKS, random.choice((2, 2, 3)))
    user = random.choice(world.active_users)
    down = suitable[: 2 if "too_few_nodes" in blocks else 1]
    for node in down:
        world.take_out(node, "down", "Not responding", -random.randrange(3 * HOUR, 5 * HOUR))
        world.reads(node.name, SILENT, 0, node.since)
        world.log.append(
            (node.since, "slurmctld", f"Nodes {node.name} not responding, setting DOWN")
        )
    running = world.ordinary("RUNNING", "batch")[:3]
    if len(running) < 3:
        raise NoRoom
    for each, qos in zip(running, ("long", "long", "normal"), strict=True):
        each.user, each.qos, each.planted = user, qos, True
    reasons = {
        "qos_limit": "QOSMaxCpuPerUserLimit",
        "account_limit": "AssocGrpCpuLimit",
        "reservation": "ReqNodeNotAvail, Reserved for maintenance",
        "too_few_nodes": f"ReqNodeNotAvail, UnavailableNodes:{compress(it.name for it in down)}",
    }
    reason = reasons[min(blocks, key=_BLOCKS.index)]
    job = world.queue(user, world.unique_name(), -random.randrange(2 * HOUR, 3 * HOUR), reason)
    job.partition, job.qos, job.cpus, job.tasks = "batch", "long", _CPUS, _CPUS
    job.memory_mb = _NODES * NODE_MEMORY_MB
    job.extra |= {"num_nodes": _NODES, "features": "nvme"}
    maintenance = random.randrange(34, 44) * HOUR
    job.limit = maintenance + random.randrange(1, 5) * HOUR * (1 if "reservation" in blocks else -1)
    world.scheduler["reservations"] = _reservations(world, maintenance)
    allowed = _set_limits(world, job, blocks)
    fields = [
        named("job", job.id),
        *(AnswerField(name=block, kind="boolean", value=block in blocks) for block in _BLOCKS),
        number("cpus_allowed", allowed, "CPUs"),
    ]
    evidence = [
        listed(job),
        detailed(job, features="nvme"),
        shown("slurm__list_qos", {"name": "long"}),
        shown(
            "slurm__list_accounts", {"account": user.account, "parent": world.parents[user.account]}
        ),
        shown("slurm__list_reservations", {"name": "maintenance"}),
        shown("slurm__list_nodes", {"name": down[0].name, "state": "down"}, feature="nvme"),
    ]
    return ask(world, "blocked_job", fields, evidence, user, name=job.name)


def _reservations(world: World, maintenance: int) -> list[Row]:
    gpus = [node.name for node in world.nodes.values() if node.gpus][:2]
    planned = (
        ("course", DAY + HOUR, gpus, "SPEC_NODES"),
        ("maintenance", maintenance, list(world.nodes), "MAINT,SPEC_NODES,ALL_NODES"),
    )
    return [
        {"name": name, "start_time": world.stamp(start), "end_time": world.stamp(start + 8 * HOUR)}
        | {"nodes": compress(nodes), "flags": flags, "users": "root"}
        for name, start, nodes, flags in planned
    ]


def _set_limits(world: World, job: Job, blocks: Collection[str]) -> int:
    """Return how many CPUs they leave to the job."""
    random, account = world.random, job.user.account
    used: Counter[str] = Counter()
    for each in world.jobs:
        if each.state == "RUNNING":
            used.update(
                dict.fromkeys((each.user.account, world.parents[each.user.account]), each.cpus)
            )
            used["long"] += each.cpus * (each.qos == "long")
    names = [*dict.fromkeys(world.parents.values()), *world.parents]
    left = {name: random.randrange(_CPUS + 8, 4 * _CPUS) for name in ("long", *names)}
    if "qos_limit" in blocks:
        left["long"] = random.randrange(64, _CPUS - 8)
    if "account_limit" in blocks:
        tight = random.choice((account, world.parents[account], world.parents[account]))
        left[tight] = random.randrange(8, _CPUS - 8)
    limit = {name: (used[name] + spare) // 8 * 8 for name, spare in left.items()}
    world.scheduler["qos"] = [
        {"name": "normal", "max_wall": "1-00:00:00", "max_tres_per_user": None},
        {"name": "long", "max_wall": "3-00:00:00", "max_tres_per_user": f"cpu={limit['long']}"},
    ]
    world.scheduler["accounts"] = [
        {
            "account": name,
            "parent": world.parents.get(name, "root"),
            "grp_tres": f"cpu={limit[name]}",
        }
        for name in names
    ]
    return min(limit[name] - used[name] for name in ("long", account, world.parents[account]))
