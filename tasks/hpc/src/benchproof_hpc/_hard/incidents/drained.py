"""Drained nodes whose reasons are stale: some are well, some are not, and some have a new fault."""

from benchproof_hpc._format.hosts import compress
from benchproof_hpc._hard.asking import ask, documented, sampled, shown
from benchproof_hpc._hard.telemetry import INSTALLED_MEMORY_MB
from benchproof_hpc._hard.world import HOUR, NODE_MEMORY_MB, Node, World
from benchproof_hpc._questions.asking import Draft, named

_LOST_A_MODULE = INSTALLED_MEMORY_MB - 16_384
_REASONS = {
    "mem_total_mib": f"Low RealMemory (reported:{_LOST_A_MODULE} < 100.00% of "
    f"configured:{NODE_MEMORY_MB})",
    "tmp_used_pct": "NHC: check_fs_used: /tmp is too full",
    "procs_blocked": "Kill task failed",
    "gpus_detected": "gres/gpu count reported lower than configured (3 < 4)",
}
_FATES = ("well", "well, ticket closed", "well, ticket open", "still bad", "bad anew", "relapsed")


def return_to_service(world: World) -> Draft:
    random = world.random
    most_tmp = random.choice((80, 85, 90))
    bad = dict(zip(_REASONS, (_LOST_A_MODULE, most_tmp + 3, 2, 3), strict=True))
    nodes = [*world.take("batch", 5), *world.take("gpu", 2)]
    fates = random.sample([*_FATES, random.choice(_FATES)], len(nodes))
    for node, fate in zip(nodes, fates, strict=True):
        checks = [metric for metric in _REASONS if node.gpus or metric != "gpus_detected"]
        first, second = random.sample(checks, 2)
        since = -random.randrange(6 * HOUR, 12 * HOUR)
        world.take_out(node, "drained", _REASONS[first], since)
        until = 0 if fate == "still bad" else since + 2 * HOUR
        world.reads(node.name, first, bad[first], since, until)
        if first == "tmp_used_pct" and fate != "still bad":
            world.reads(node.name, first, most_tmp - 3, until)
        if again := {"bad anew": second, "relapsed": first}.get(fate):
            world.reads(node.name, again, bad[again], -HOUR)
    fate_of = {node.name: fate for node, fate in zip(nodes, fates, strict=True)}
    _document(world, nodes, fate_of, most_tmp)
    fields = [
        named("resume", [name for name, fate in fate_of.items() if fate in _FATES[:2]]),
        named("unhealthy", [name for name, fate in fate_of.items() if fate in _FATES[3:]]),
    ]
    hosts, held = compress(fate_of), nodes[fates.index("well, ticket open")]
    evidence = [
        shown("slurm__list_nodes", {"name": held.name, "state": "drained"}, state="drained"),
        documented("node_operations"),
        documented("repair_tickets"),
        shown("facility__list_inventory", {"node": held.name, "serial": held.serial}, nodes=hosts),
        *(sampled(nodes[-1].name, metric, hosts) for metric in _REASONS),
    ]
    return ask(world, "return_to_service", fields, evidence)


def _document(world: World, nodes: list[Node], fate_of: dict[str, str], most_tmp: int) -> None:
    random = world.random
    world.documents["node_operations"] = [
        "# Node operations",
        "## Health check",
        "A node passes if it sees at least the memory and the GPUs that Slurm has configured for "
        f"it, has no process that cannot be killed, and has used at most {most_tmp}% of /tmp.",
        "## Resuming a drained node",
        "Slurm keeps the first reason until someone resumes the node. Resume it only if its latest "
        "samples pass the whole health check, and the vendor has no open repair ticket for it.",
    ]
    tickets = [(node, fate_of[node.name].rpartition("ticket ")[2]) for node in nodes]
    tickets = [(node, status) for node, status in tickets if status in ("open", "closed")]
    in_service = [node for node in world.nodes.values() if node.name not in fate_of]
    tickets += [(it, random.choice(("open", "closed"))) for it in random.sample(in_service, 7)]
    numbers = random.sample(range(1000, 10_000), len(tickets))
    parts = ("memory module", "mainboard", "local disk", "riser card")
    world.documents["repair_tickets"] = [
        "# Repair tickets at the vendor",
        *sorted(
            f"- RMA-{number}: chassis {node.serial}, {random.choice(parts)}, {status}"
            for number, (node, status) in zip(numbers, tickets, strict=True)
        ),
    ]
