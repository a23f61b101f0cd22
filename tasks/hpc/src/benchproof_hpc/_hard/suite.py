"""The environment plugin of the hard suite: twelve clusters, each with every kind of incident."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from random import Random

from benchproof_hpc._format.source import Bundle, EnvironmentSource
from benchproof_hpc._hard import workload
from benchproof_hpc._hard.files import files_of
from benchproof_hpc._hard.incidents import (
    array,
    blocked,
    drained,
    killed,
    power,
    quota,
    refund,
    slow,
)
from benchproof_hpc._hard.incidents.common_factor import KINDS, common_factor
from benchproof_hpc._hard.world import NoRoom, World
from benchproof_hpc._questions.asking import Draft, Site, Slot, make_bundle, make_task
from benchproof_hpc._questions.hard_wording import KILLERS
from benchproof_hpc._tools.full_methods import FULL
from benchproof_hpc._tools.policy import Policy

_SIZES = {"dev": (64, 80, 96, 128, 160, 224, 320, 500), "test": (72, 112, 192, 400)}
_GUIDES = {
    "hardware_guide": [
        "# Hardware",
        "Processors run at about 2900 MHz, and a node under full load draws about 530 W without "
        "its GPUs. They slow themselves down to stay below 98 C, or to keep to a power cap that "
        "has been set in the node's BMC. The servers are rated for intake air of up to 27 C.",
        "Each node has one InfiniBand link to a leaf switch. A sound link makes no errors.",
        "Each rack has two power feeds, which share its load. Either can carry all of it.",
    ],
    "slurm_guide": [
        "# Slurm at this site",
        "The partition batch gives whole nodes. On shared and gpu, jobs share a node.",
        "req_mem_mb is what a job requested over all its nodes. max_rss_mb is the peak of its "
        "largest task. Both are in MiB. An exit code is written STATUS:SIGNAL.",
        "There are no cgroups: Slurm polls the memory of a job's processes. An epilog script runs "
        "on a node when a job ends there. Only standard output is kept.",
        "An account's grp_tres bounds the running jobs of that account and of all accounts below "
        "it, together. A QOS's max_tres_per_user bounds one user's running jobs in that QOS.",
        "A job starts only on nodes that have its features, and that are not reserved for others "
        "at any time before its time limit would end.",
    ],
}


class BusySite(EnvironmentSource):
    def build(self, seed: int) -> Iterator[Bundle]:
        for split, sizes in _SIZES.items():
            # Each cause comes equally often, in an order that the size does not give away.
            turns = Random(f"{seed} {split}").sample(range(len(sizes)), len(sizes))
            for size, turn in zip(sizes, turns, strict=True):
                yield _cluster(seed, size, turn, split)


def _cluster(seed: int, size: int, turn: int, split: str) -> Bundle:
    for attempt in count():
        world = World(Random(f"{seed} {size} {attempt}"), size)
        with suppress(NoRoom):
            asked = _incidents(world, turn)
            break
    random, users = world.random, [user.name for user in world.users]
    policy = Policy.drawn(random, logs=True)
    site = Site(world.name, "synthetic", random, policy, users, jobs=[], toolset=FULL)
    random.shuffle(asked)
    tasks = [
        make_task(site, draft, slot, split, serial)
        for serial, (draft, slot) in enumerate(asked, start=1)
    ]
    return make_bundle(site, files_of(world), tasks, now=world.stamp(0), scenario="busy_site")


def _incidents(world: World, turn: int) -> list[tuple[Draft, Slot]]:
    """Plant first what removes jobs, and last what is worked out from those that are left."""
    workload.fill(world)
    world.documents |= _GUIDES
    drafts = [slow.slow_job(world)]
    suitable = blocked.set_aside(world)
    holes = array.array_holes(world)
    drafts += [
        killed.killed_job(world, KILLERS[turn % 4]),
        killed.stalled_pipeline(world, KILLERS[(turn + 1 + turn // 4) % 4]),
        quota.quota_hit(world, ("space", "files")[turn // 2 % 2]),
        drained.return_to_service(world),
        blocked.blocked_job(world, suitable),
        refund.refund(world),
        common_factor(world, KINDS[(turn + turn // 4) % 4]),
    ]
    return [
        *((draft, Slot("sysadmin")) for draft in drafts),
        (power.power_work(world), Slot(("facility_admin", "system_designer")[turn % 2])),
        (holes, Slot("scientific_user")),
        *([(holes, Slot("scientific_user", "declined"))] if turn % 2 else []),
    ]


BUSY_SITE = BusySite()
