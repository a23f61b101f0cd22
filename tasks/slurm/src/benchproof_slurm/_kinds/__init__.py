"""The kinds of task. Each variant of a kind has another cause, or another right response."""

import random
from collections.abc import Callable

from benchproof_slurm._kinds import own_work, upkeep, waiting
from benchproof_slurm._kinds.site import Site
from benchproof_slurm._scenario import Scenario

KINDS: dict[str, tuple[Callable[[Site, str], Scenario], tuple[str, ...]]] = {
    "qos_limit": (waiting.qos_limit, ("time", "cpus")),
    "association_limit": (waiting.association_limit, ("jobs", "cpus", "refused")),
    "partition_limit": (waiting.partition_limit, ("time",)),
    "reservation": (waiting.reservation, ("cancelled", "own", "in_use")),
    "partition_down": (waiting.partition_down, ("finished", "ongoing")),
    "drained_node": (waiting.drained_node, ("repaired", "faulty")),
    "held_job": (waiting.held_job, ("by_owner", "by_staff")),
    "healthy_wait": (waiting.healthy_wait, ("begin_time", "dependency", "running")),
    "queue_jump": (waiting.queue_jump, ("operator", "administrator")),
    "broken_dependency": (own_work.broken_dependency, ("rerun", "not_rerun")),
    "failed_array": (own_work.failed_array, ("few", "many")),
    "broken_script": (own_work.broken_script, ("line_endings", "log_folder", "input_path")),
    "new_account": (upkeep.new_account, ("plain", "coordinated")),
    "maintenance": (upkeep.maintenance, ("clear", "overlapping")),
    "drain_for_repair": (upkeep.drain_for_repair, ("busy",)),
    "cancel_sweep": (upkeep.cancel_sweep, ("coordinator", "operator")),
}


def draw(kind: str, variant: str, seed: str) -> Scenario:
    build, _ = KINDS[kind]
    return build(Site(random.Random(f"{seed}/{kind}/{variant}")), variant)
