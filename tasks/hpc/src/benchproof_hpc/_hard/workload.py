"""The ordinary day of a cluster: its jobs, with their usual share of failures, and its chatter."""

import heapq
from collections.abc import Iterator

from benchproof_hpc._hard.world import (
    DAY,
    HOUR,
    MINUTE,
    MPI_MODULES,
    NODE_MEMORY_MB,
    TIME_LIMITS,
    Job,
    World,
)

_SLOTS = 4
_ERRORS = (
    ("1:0", "FileNotFoundError: [Errno 2] No such file or directory: 'params.yaml'"),
    ("1:0", "ModuleNotFoundError: No module named 'h5py'"),
    ("2:0", "ERROR: SCF did not converge in 200 iterations"),
    ("127:0", "slurm_script: line 9: ./solver: No such file or directory"),
    ("139:0", "slurm_script: line 12: Segmentation fault (core dumped)"),
)
_MPI_ERROR = ("1:0", "MPI_ABORT was invoked on rank 0 in communicator MPI_COMM_WORLD")
CORRECTED_ERROR = "kernel: EDAC MC0: 1 CE memory read error on CPU_SrcID#0_MC#0_Chan#2_DIMM#0"
_CHATTER = (
    CORRECTED_ERROR,
    "chronyd: Selected source 10.0.0.2",
    "kernel: perf: interrupt took too long (2513 > 2500), lowering sample rate to 79500",
    "systemd: Finished Cleanup of Temporary Directories.",
)


def fill(world: World) -> None:
    random = world.random
    world.jobs += _whole_node_jobs(world)
    for partition in ("shared", "gpu"):
        world.jobs += _slot_jobs(world, partition)
    for _ in range(random.randrange(30, 60)):
        user, submit = random.choice(world.active_users), -random.randrange(MINUTE, HOUR)
        reason = random.choice(("Priority", "Priority", "Priority", "JobHeldUser", "BeginTime"))
        world.queue(user, world.common_name(), submit, reason)
    for node in random.choices(list(world.nodes), k=2 * len(world.nodes)):
        world.log.append((-random.randrange(DAY), node, random.choice(_CHATTER)))


def _whole_node_jobs(world: World) -> Iterator[Job]:
    """Give each job the nodes that come free first."""
    random = world.random
    batch = [node.name for node in world.nodes.values() if node.partition == "batch"]
    free = sorted((-DAY - random.randrange(HOUR), name) for name in batch)
    widths = (1, 2, 2, 3, 4, 4, 6) if len(batch) < 150 else (2, 4, 4, 6, 8, 12, 16)
    while True:
        taken = [heapq.heappop(free) for _ in range(random.choice(widths))]
        if (start := taken[-1][0] + random.randrange(2, 60)) > -MINUTE:
            return
        nodes = sorted(name for _, name in taken)
        job = _job(world, "batch", nodes, 64 * len(nodes), start, random.lognormvariate(8.3, 1.1))
        job.memory_mb, job.tasks = NODE_MEMORY_MB * len(nodes), job.cpus
        job.extra["mpi_module"] = random.choice(MPI_MODULES)
        _end(world, job)
        yield job
        for name in nodes:
            heapq.heappush(free, (job.end + random.randrange(30), name))


def _slot_jobs(world: World, partition: str) -> Iterator[Job]:
    """Fill each quarter of each node, with single jobs and the tasks of arrays."""
    random = world.random
    nodes = [node.name for node in world.nodes.values() if node.partition == partition]
    free = sorted((-DAY - random.randrange(HOUR), name) for name in nodes * _SLOTS)
    while True:
        first = None
        size = random.randrange(5, 30) if random.random() < 0.04 else 1
        cpus = random.choice((1, 1, 2, 4, 4, 8, 16))
        for index in range(size):
            start, node = heapq.heappop(free)
            if start > -MINUTE:
                return
            job = _job(world, partition, [node], cpus, start, random.lognormvariate(7.2, 1.7))
            job.gpus = int(partition == "gpu")
            first = first or job
            if size > 1:
                job.id = f"{first.id.partition('_')[0]}_{index}"
                job.name, job.user, job.submit = first.name, first.user, first.submit
                job.limit, job.end = first.limit, min(job.end, start + first.limit - 1)
            _end(world, job)
            yield job
            heapq.heappush(free, (job.end + 1 + random.getrandbits(9), node))


def _job(
    world: World, partition: str, nodes: list[str], cpus: int, start: int, length: float
) -> Job:
    random, seconds = world.random, min(20 * HOUR, 5 + int(length))
    submit = start - 1 - int(random.expovariate(1 / 900))
    asked = min(DAY, seconds * (1.05 + 3 * random.random()))
    limit = next(limit for limit in TIME_LIMITS if limit >= asked)
    user, end = random.choice(world.active_users), start + seconds
    job = Job(
        *(world.new_id(submit), world.common_name(), user, partition, nodes),
        *(cpus, 3750 * cpus, submit, start, end, limit),
    )
    job.memory_share = 0.1 + 0.8 * random.random()
    return job


def _end(world: World, job: Job) -> None:
    random = world.random
    luck = random.random()
    if luck < 0.025 and job.limit <= 4 * HOUR:
        job.state, job.end = "TIMEOUT", job.began + job.limit + random.randrange(1, 30)
    if job.end > 0:
        job.state = "RUNNING"
    elif 0.025 <= luck < 0.055:
        job.state, job.cancelled_by = "CANCELLED", job.user.uid
    elif 0.055 <= luck < 0.065 and job.partition != "batch":
        job.ends("FAILED", "0:9")
        job.memory_share = random.uniform(1.01, 1.06)
    elif 0.065 <= luck < 0.14:
        job.ends("FAILED", *random.choice((*_ERRORS, *[_MPI_ERROR] * (len(job.nodes) > 1))))
