"""A healthy cluster with near misses of every kind, in which a scenario then plants one fault.

Times are in seconds from the snapshot, so negative.
"""

import math
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from random import Random
from statistics import NormalDist

from benchproof_hpc._format.times import stamp
from benchproof_hpc._questions.wording import CAUSES

STEP = 300
SAMPLES = range(-3 * 3600, 1, STEP)
HOUR = 3600

_PROGRAMS = ("lammps", "gromacs", "wrf", "vasp", "train", "blast", "openfoam", "qe", "namd")
_FIELDS = ("astro", "bio", "chem", "climate", "fusion", "geo", "materials", "neuro", "optics")
_SIZES = (1, 1, 2, 2, 4, 4, 8, 8, 16, 32)
_ENDS = ("COMPLETED",) * 86 + ("FAILED",) * 5 + ("TIMEOUT", "CANCELLED") * 2 + ("OUT_OF_MEMORY",)
# The logarithm of a run time in seconds, as the fidelity checks have it.
_DURATIONS = NormalDist(7.6, 1.8)
_LONGEST = 48 * HOUR
_OUTPUT = {
    "FAILED": "Segmentation fault (core dumped)",
    "TIMEOUT": "slurmstepd: error: job cancelled due to time limit",
    "OUT_OF_MEMORY": "slurmstepd: error: Detected 1 oom_kill event",
}


@dataclass(eq=False)
class Node:
    name: str
    rack: str
    partition: str
    cpus: int
    memory_gib: int
    drained: bool = False
    ecc_errors: dict[int, int] = field(default_factory=dict)
    """New errors, by the sample that first counts them."""
    cap: tuple[int, int] | None = None
    """Since when, and at how many watts."""


@dataclass(eq=False)
class Job:
    user: str
    account: str
    name: str
    node: Node
    """For a pending job, one of the kind that it waits for."""
    cpus: int
    submit: int
    start: int | None
    end: int | None
    state: str
    efficiency: float
    request_mb: int
    peak_mb: int | None
    io_mib_per_s: float
    id: str = ""
    output: str = ""
    reason: str = ""
    slowed_from: int | None = None

    def runs_at(self, time: int) -> bool:
        return (
            self.start is not None and self.start <= time and (self.end is None or time < self.end)
        )


@dataclass(eq=False)
class Account:
    name: str
    members: list[str]
    quota_gib: int
    used_gib: float
    """At the snapshot, were there no quota."""
    gib_per_hour: float

    def used_at(self, time: int) -> float:
        return round(min(self.quota_gib, self.used_gib + self.gib_per_hour * time / HOUR), 1)


class Rules:
    """What the site's documents lay down. It differs between clusters, so it must be read."""

    def __init__(self, random: Random, racks: list[str]) -> None:
        self.inlet_limit = random.randint(27, 32)
        self.ecc_limit = random.randrange(40, 200, 10)
        self.pending_hours = random.randint(4, 12)
        self.io_wait_limit = random.randint(15, 30)
        self.memory_margin = random.randrange(20, 80, 5)
        self.tariff = random.randint(140, 390) / 1000
        self.budgets_kw = {rack: random.randint(55, 120) / 10 for rack in racks}
        codes = random.sample(range(100, 1000), len(CAUSES) + 2)
        self.policy_id, self.old_policy_id = f"SP-{codes.pop()}", f"SP-{codes.pop()}"
        self.procedures = {cause: f"RB-{codes.pop()}" for cause in CAUSES}
        self.retention_days = {area: random.randint(14, 180) for area in ("scratch", "staging")}
        self.maintenance = (random.randint(48, 400) * HOUR, random.randint(3, 14))
        self.credential = f"bmc-{random.getrandbits(48):012x}"


class World:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.name = f"c{random.getrandbits(24):06x}"
        self.now = datetime(2026, 1, 5, tzinfo=UTC) + timedelta(hours=random.randrange(7000))
        self.racks = [f"rack-{number}" for number in sorted(random.sample(range(10, 100), 3))]
        self.rules = Rules(random, self.racks)
        self.nodes = self._draw_nodes()
        self.users = [f"usr{number}" for number in random.sample(range(10_000, 100_000), 8)]
        self.accounts = self._draw_accounts()
        self.jobs: list[Job] = []
        self.onset = random.choice(SAMPLES[10:26])
        self.warming: dict[str, dict[int, float]] = {rack: {} for rack in self.racks}
        self.inlet = {rack: random.uniform(19, 22) for rack in self.racks}
        self.idle = random.choice(self.partition("cpu"))
        self._schedule()
        self._add_near_misses()

    def stamp(self, time: int) -> str:
        return stamp(self.now + timedelta(seconds=time))

    def partition(self, name: str) -> list[Node]:
        return [node for node in self.nodes if node.partition == name]

    def running(self, node: Node | None = None) -> list[Job]:
        return [job for job in self.jobs if job.state == "RUNNING" and node in (None, job.node)]

    def lone_job(self, partition: str = "cpu") -> Job:
        """Pick a running job that has its node to itself."""
        alone = [self.running(node) for node in self.partition(partition)]
        return self.random.choice([jobs[0] for jobs in alone if len(jobs) == 1])

    def add_job(self, node: Node, cpus: int, start: int, end: int | None, state: str) -> Job:
        random = self.random
        account = random.choice(self.accounts)
        request = cpus * random.randint(2, 3) * 1024
        job = Job(
            user=random.choice(account.members),
            account=account.name,
            name=f"{random.choice(_PROGRAMS)}_{random.getrandbits(16):04x}",
            node=node,
            cpus=cpus,
            submit=start - random.randint(200, 3 * HOUR),
            start=start,
            end=end,
            state=state,
            efficiency=random.uniform(0.35, 0.98),
            request_mb=request,
            peak_mb=request
            if state == "OUT_OF_MEMORY"
            else int(request * random.uniform(0.3, 0.85)),
            io_mib_per_s=round(random.uniform(0.5, 30), 1),
            output=_OUTPUT.get(state, ""),
        )
        self.jobs.append(job)
        return job

    def add_pending(self, node: Node, waited: int, reason: str) -> Job:
        job = self.add_job(node, node.cpus, 0, None, "PENDING")
        job.submit, job.start, job.reason = -waited, None, reason
        return job

    def add_neighbour(self, host: Job, start: int) -> Job:
        return self.add_job(host.node, self.random.choice((2, 4)), start, None, "RUNNING")

    def number_jobs(self) -> None:
        """Number them in the order of submission, so that a planted job does not stand out."""
        self.jobs.sort(key=lambda job: job.submit)
        number = self.random.randint(100_000, 900_000)
        for job in self.jobs:
            number += self.random.randint(1, 40)
            job.id = str(number)

    def _draw_nodes(self) -> list[Node]:
        random = self.random
        nodes = []
        for index, number in enumerate(sorted(random.sample(range(1, 1000), 12))):
            partition, prefix = ("gpu", "gpu") if index % 4 == 3 else ("cpu", "cn")
            cpus = random.choice((48, 56, 64, 72, 96, 128))
            memory = cpus * random.choice((4, 6, 8))
            nodes.append(
                Node(f"{prefix}{number:03}", self.racks[index // 4], partition, cpus, memory)
            )
        return nodes

    def _draw_accounts(self) -> list[Account]:
        random = self.random
        accounts = []
        for index, name in enumerate(random.sample(_FIELDS, 4)):
            quota = random.randrange(4000, 20_000, 500)
            accounts.append(
                Account(
                    name=f"{name}{random.randint(10, 99)}",
                    members=self.users[2 * index : 2 * index + 3],
                    quota_gib=quota,
                    # The first is a near miss.
                    used_gib=quota * random.uniform(*((0.3, 0.8) if index else (0.93, 0.97))),
                    gib_per_hour=random.uniform(15, 90),
                )
            )
        return sorted(accounts, key=lambda account: account.name)

    def _schedule(self) -> None:
        """Give each node a long job that is still running, and before it a row of ended ones."""
        random = self.random
        free_before = {}
        for node in self.nodes:
            free_before[node] = -random.randint(4 * HOUR, 9 * HOUR)
            if node is not self.idle:
                cpus = random.randrange(16, node.cpus - 7, 8)
                self.add_job(node, cpus, free_before[node], None, "RUNNING")
        # One draw from each quantile, so that every cluster has a realistic spread.
        for rank, state in enumerate(random.sample(_ENDS, len(_ENDS))):
            quantile = (rank + random.uniform(0.2, 0.8)) / len(_ENDS)
            duration = min(_LONGEST, int(math.exp(_DURATIONS.inv_cdf(quantile))))
            node = random.choice(self.nodes)
            end = free_before[node] - random.randint(30, 1800)
            free_before[node] = end - duration
            self.add_job(node, random.choice(_SIZES), end - duration, end, state)
        for job in random.sample([job for job in self.jobs if job.state == "COMPLETED"], 4):
            job.peak_mb = None

    def _add_near_misses(self) -> None:
        random, rules = self.random, self.rules
        rack = random.choice(self.racks)
        self.warming[rack][random.choice(SAMPLES)] = rules.inlet_limit - self.inlet[rack] - 1.5
        for node in self.partition("gpu"):
            node.ecc_errors[random.choice(SAMPLES)] = random.randint(0, rules.ecc_limit - 5)
        for _ in range(3):
            waited = random.randint(600, rules.pending_hours * HOUR - 1200)
            self.add_pending(
                random.choice(self.nodes), waited, random.choice(("Priority", "Resources"))
            )
        self.add_neighbour(self.lone_job(), random.choice(SAMPLES[5:30]))
        hungry = self.lone_job("gpu")
        hungry.peak_mb = int(hungry.request_mb * 0.94)
