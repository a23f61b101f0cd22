"""A large cluster over its last day. Times are seconds from now, and so mostly negative."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from benchproof_hpc._format.snapshot import Row

MINUTE, HOUR, DAY = 60, 3600, 86400
SAMPLE_TIMES = range(-DAY, 1, 30 * MINUTE)
NODE_MEMORY_MB = 256_000
TIME_LIMITS = tuple(round(hours * HOUR) for hours in (0.5, 1, 2, 4, 8, 12, 24))
MPI_MODULES = ("openmpi/4.1.4", "openmpi/4.1.5", "openmpi/5.0.1", "mpich/4.1.2", "impi/2021.9")

_SURNAMES = (
    *("abara", "brandt", "costa", "dubois", "eriksen", "farouk", "gupta", "haddad", "ivanova"),
    *("jansen", "kimura", "larsen", "moreau", "novak", "okafor", "petrov", "quiroga", "rossi"),
)
_DEPARTMENTS = {
    "physics": ("astro", "plasma", "lattice", "optics"),
    "chemistry": ("catalysis", "polymers", "spectra"),
    "biology": ("genomics", "proteins", "neuro"),
    "earth": ("climate", "seismo", "ocean"),
}
_WORK = ("relax", "anneal", "align", "train", "sweep", "mesh", "fold", "scan", "fit", "spinup")
_IMAGES = ("rocky9-r41", "rocky9-r42", "rocky9-r43", "rocky9-r44")


class NoRoom(Exception):
    """This draw of a cluster has no place for an incident."""


class User(NamedTuple):
    name: str
    uid: int
    account: str


@dataclass(slots=True)
class Node:
    name: str
    partition: str
    rack: str
    switch: str
    image: str
    serial: str
    cpus: int = 64
    gpus: int = 0
    features: tuple[str, ...] = ("ib",)
    state: str = ""
    """Given only for a node that is out of service."""
    reason: str = ""
    since: int = 0


@dataclass(slots=True, eq=False)
class Job:
    id: str
    name: str
    user: User
    partition: str
    nodes: Sequence[str]
    cpus: int
    memory_mb: int
    """Requested, over all nodes."""
    submit: int
    start: int | None
    end: int
    """After now for a job that is running."""
    limit: int
    state: str = "COMPLETED"
    exit_code: str = "0:0"
    tasks: int = 1
    gpus: int = 0
    qos: str = "normal"
    memory_share: float = 0.5
    """Its peak, over what it requested."""
    output: str = ""
    cancelled_by: int | None = None
    extra: Row = field(default_factory=dict)
    planted: bool = False
    """An answer rests on it, so no other incident may change it."""

    @property
    def began(self) -> int:
        assert self.start is not None
        return self.start

    def ends(self, state: str, exit_code: str = "0:0", output: str = "") -> None:
        self.state, self.exit_code, self.output = state, exit_code, output or self.output


class Override(NamedTuple):
    """What a metric reads from one time to another. It moves evenly from `first` to `last`."""

    node: str
    metric: str
    start: int
    end: int
    first: int
    last: int


class World:
    def __init__(self, random: Random, size: int) -> None:
        self.random = random
        self.name = f"site-{random.getrandbits(32):08x}"
        today = date(2026, 1, 10) + timedelta(days=random.randrange(300))
        self._dates = {day: str(today + timedelta(days=day)) for day in range(-40, 40)}
        self._time_of_day = random.randrange(18, 36) * 30 * MINUTE
        self.parents = {name: parent for parent, names in _DEPARTMENTS.items() for name in names}
        self.users = self._users()
        self.quiet_account = random.choice(list(self.parents))
        """It runs only what is planted, so that its use of storage can be accounted for."""
        self.active_users = [user for user in self.users if user.account != self.quiet_account]
        self.nodes = self._nodes(size)
        self.racks: dict[str, list[Node]] = {}
        for node in self.nodes.values():
            self.racks.setdefault(node.rack, []).append(node)
        self.jobs: list[Job] = []
        self.log: list[tuple[int, str, str]] = []
        self.overrides: list[Override] = []
        self.feeds: dict[str, tuple[str, str]] = {}
        self.dead_feeds: dict[str, tuple[int, int, int]] = {}
        """By rack: which of its two feeds, from when and until when."""
        self.warm_racks: dict[str, int] = {}
        self.documents: dict[str, list[str]] = {}
        self.scheduler: dict[str, list[Row]] = {}
        self.billing = {
            "batch": {"cpu": 1.0, "mem": random.choice((0.2, 0.3, 0.4))},
            "shared": {"cpu": 1.0, "mem": random.choice((0.25, 0.5))},
            "gpu": {"cpu": 1.0, "mem": 0.25, "gres/gpu": float(random.choice((24, 32, 48)))},
        }
        self._first_id = random.randrange(1_000_000, 8_000_000)
        self._ids: set[int] = set()
        self._names: set[str] = set()
        self._spare = random.sample(list(self.nodes.values()), len(self.nodes))

    def _users(self) -> list[User]:
        random, accounts = self.random, [*self.parents] * 4
        numbers = random.sample(range(10, 100), len(accounts))
        return [
            User(f"{random.choice(_SURNAMES)}{number}", 50_100 + number, account)
            for number, account in zip(numbers, accounts, strict=True)
        ]

    def _nodes(self, size: int) -> dict[str, Node]:
        random, nodes = self.random, dict[str, Node]()
        shared, gpu = 14, 6 + size // 100
        per_rack, racks = (8 if size < 200 else 16), 0
        serials = random.sample(range(100_000, 1_000_000), size)
        groups = (("batch", "c{:03}", size - shared - gpu), ("shared", "s{:02}", shared))
        for partition, pattern, count in (*groups, ("gpu", "g{:02}", gpu)):
            for place in range(count):
                racks += place % per_rack == 0
                # Cables do not follow the racks.
                switch = f"leaf-{len(nodes) // 3 % (size // 9) + 1:02}"
                [image] = random.choices(_IMAGES, (2, 12, 3, 1))
                name, serial = pattern.format(place + 1), f"SN{serials.pop()}"
                nodes[name] = Node(name, partition, f"rack-{racks:02}", switch, image, serial)
                nodes[name].gpus = 4 * (partition == "gpu")
        return nodes

    def stamp(self, when: int) -> str:
        day, rest = divmod(when + self._time_of_day, DAY)
        return f"{self._dates[day]}T{rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}Z"

    def day(self, offset: int) -> str:
        return self._dates[offset]

    def new_id(self, submit: int) -> str:
        number = self._first_id + submit // 4
        while number in self._ids:
            number += 1
        self._ids.add(number)
        return str(number)

    def common_name(self) -> str:
        return f"{self.random.choice(_WORK)}-{self.random.getrandbits(5) + 10}"

    def unique_name(self) -> str:
        """Return a name that no other job's name contains."""
        while True:
            name = f"{self.random.choice(_WORK)}-v{self.random.randrange(10, 100)}"
            if name not in self._names:
                self._names.add(name)
                return name

    def take(self, partition: str, count: int, rack: str = "") -> list[Node]:
        """Give an incident nodes that no other has."""
        suitable = (
            node for node in self._spare if node.partition == partition and rack in ("", node.rack)
        )
        taken = list(suitable)[:count]
        if len(taken) < count:
            raise NoRoom
        self._spare = [node for node in self._spare if all(node is not each for each in taken)]
        return taken

    def clear(self, nodes: Iterable[Node], start: int, end: int = DAY) -> None:
        """Remove the ordinary jobs that would be on these nodes between two times."""
        names = {node.name for node in nodes}
        self.jobs = [
            job
            for job in self.jobs
            if names.isdisjoint(job.nodes) or job.planted or job.end < start or job.began > end
        ]

    def plant(self, user: User, nodes: Sequence[Node], start: int, end: int, name: str = "") -> Job:
        """Add a job that takes whole nodes of the partition batch, or a quarter of another."""
        whole, random = nodes[0].partition == "batch", self.random
        cpus = 64 * len(nodes) if whole else random.choice((4, 8, 16))
        submit = start - random.randrange(20, 1500)
        job = Job(
            *(self.new_id(submit), name or self.common_name(), user, nodes[0].partition),
            nodes=sorted(node.name for node in nodes),
            cpus=cpus,
            memory_mb=NODE_MEMORY_MB * len(nodes) if whole else random.choice((48_000, 60_000)),
            submit=submit,
            start=start,
            end=end,
            limit=next(limit for limit in TIME_LIMITS if limit > end - start + 10 * MINUTE),
            state="RUNNING" if end > 0 else "COMPLETED",
            tasks=cpus if whole else 4,
            memory_share=random.uniform(0.3, 0.6),
            planted=True,
        )
        self.jobs.append(job)
        return job

    def queue(self, user: User, name: str, submit: int, reason: str) -> Job:
        job = Job(self.new_id(submit), name, user, "shared", (), 4, 16_000, submit, None, 0, HOUR)
        job.state, job.extra = "PENDING", {"reason": reason}
        self.jobs.append(job)
        return job

    def ordinary(self, state: str, partition: str) -> list[Job]:
        """Return, in a random order, the jobs that an incident may make its own."""
        jobs = [
            job
            for job in self.jobs
            if job.state == state and job.partition == partition and not job.planted
            if "_" not in job.id
        ]
        self.random.shuffle(jobs)
        return jobs

    def stranger(self, *users: User) -> User:
        """Return a user of another account than these."""
        accounts = {user.account for user in users}
        return self.random.choice([it for it in self.active_users if it.account not in accounts])

    def reads(
        self, node: str, metric: str, value: int, start: int, end: int = 0, *, to: int | None = None
    ) -> None:
        self.overrides.append(
            Override(node, metric, start, end, value, value if to is None else to)
        )

    def take_out(self, node: Node, state: str, reason: str, since: int) -> None:
        self.clear([node], since)
        node.state, node.reason, node.since = state, reason, since
