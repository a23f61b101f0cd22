"""A wide job that two faults slow down at once, beside faults that are over."""

from benchproof_hpc._format.hosts import compress
from benchproof_hpc._format.spec import Evidence
from benchproof_hpc._hard.asking import ask, listed, sampled, shown
from benchproof_hpc._hard.world import HOUR, World
from benchproof_hpc._questions.asking import Draft, named

_CAUSES = ("rack_cooling", "node_cooling", "power_cap", "network_link")


def slow_job(world: World) -> Draft:
    random = world.random
    whole = [it for it, nodes in world.racks.items() if nodes[0].partition == "batch" and nodes[3:]]
    warm, *others = random.sample(whole, 4)
    in_warm = world.take("batch", 2, warm)
    rest = [node for rack in others for node in world.take("batch", 2, rack)]
    random.shuffle(rest)
    start = -random.randrange(5 * HOUR, 7 * HOUR)
    world.clear([*in_warm, *rest], start)
    user = random.choice(world.active_users)
    job = world.plant(user, [*in_warm, *rest], start, 3 * HOUR, world.unique_name())
    job.extra["mpi_module"] = "openmpi/4.1.4"
    hosts, since = compress(job.nodes), start + HOUR
    fan, capped, link, recovered, scarred, _ = (node.name for node in rest)
    _throttle(world, recovered, since, since + HOUR)
    world.reads(scarred, "ib_symbol_errors", random.randrange(60_000, 65_000), -24 * HOUR)
    causes = random.sample(_CAUSES, random.choice((2, 2, 3)))
    if "rack_cooling" in causes:
        world.warm_racks[warm] = since - HOUR
        for node in world.racks[warm]:
            _throttle(world, node.name, since)
    if "node_cooling" in causes:
        _throttle(world, fan, since)
    if "power_cap" in causes:
        for metric, value in (("cpu_mhz", 1700), ("cpu_temp_c", 54), ("power_w", 318)):
            world.reads(capped, metric, value, since)
    if "network_link" in causes:
        world.reads(link, "ib_symbol_errors", 12, -24 * HOUR)
        world.reads(link, "ib_symbol_errors", 12, since, to=random.randrange(9000, 18_000))
    nodes = ([node.name for node in in_warm], [fan], [capped], [link])
    fields = [
        named(cause, names if cause in causes else [])
        for cause, names in zip(_CAUSES, nodes, strict=True)
    ]
    evidence: list[Evidence] = [
        listed(job),
        *(sampled(fan, metric, hosts) for metric in ("cpu_mhz", "cpu_temp_c", "ib_symbol_errors")),
    ]
    if {"rack_cooling", "node_cooling"} & {*causes}:
        hot = in_warm[0] if "rack_cooling" in causes else world.nodes[fan]
        evidence += [
            shown("facility__list_inventory", {"rack_id": hot.rack}, nodes=hosts),
            shown(
                "facility__query_rack_telemetry", {"rack_id": hot.rack, "timestamp": world.stamp(0)}
            ),
        ]
    return ask(world, "slow_job", [named("job", job.id), *fields], evidence, user, name=job.name)


def _throttle(world: World, node: str, start: int, end: int = 0) -> None:
    for metric, value in (("cpu_mhz", 1700), ("cpu_temp_c", 95), ("power_w", 345)):
        world.reads(node, metric, value, start, end)
