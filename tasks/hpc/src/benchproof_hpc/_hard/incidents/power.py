"""Work on a PDU that should harm nothing, as every rack is meant to have a second feed."""

from benchproof_hpc._format.hosts import compress
from benchproof_hpc._hard.asking import ask, documented, listed, shown
from benchproof_hpc._hard.world import HOUR, World
from benchproof_hpc._questions.asking import Draft, named, number


def power_work(world: World) -> Draft:
    """Call it once no running job and no node's state will change."""
    random = world.random
    pdus = [f"pdu-{letter}" for letter in "abcdef"]
    random.shuffle(pdus)
    off, *others = pdus
    for rack in world.racks:
        first, second = random.sample(others, 2)
        world.feeds[rack] = (first, second)
    batch = [rack for rack, nodes in world.racks.items() if nodes[0].partition == "batch"]
    exposed, doubled, unharmed, repaired, elsewhere = random.sample(batch, 5)
    side = random.randrange(2)
    for rack in (exposed, doubled, unharmed, repaired):
        world.feeds[rack] = (
            (off, world.feeds[rack][1]) if side == 0 else (world.feeds[rack][0], off)
        )
    dark = [exposed]
    if random.random() < 0.5:
        world.feeds[doubled] = (off, off)
        dark.append(doubled)
    world.dead_feeds = {
        exposed: (1 - side, -random.randrange(3, 20) * HOUR, 0),
        unharmed: (side, -random.randrange(3, 20) * HOUR, 0),
        elsewhere: (1 - side, -random.randrange(3, 20) * HOUR, 0),
        repaired: (1 - side, -15 * HOUR, -6 * HOUR),
    }
    when = random.randrange(2, 5) * HOUR
    announced = world.stamp(when + 4 * HOUR)
    world.documents["electrical_work"] = [
        "# Electrical work",
        f"- Posted {world.day(-9)}: {others[0]} will be switched off at {announced}.",
        f"- Posted {world.day(-4)}: the work on {others[0]} is cancelled. Instead, {off} will be "
        f"switched off at that time. No outage is expected, as racks have two feeds.",
        f"- Posted {world.day(-1)}: the work is brought forward by 4 hours.",
    ]
    lost = {node.name for rack in dark for node in world.racks[rack]}
    running = [it for it in world.jobs if it.state == "RUNNING" and not lost.isdisjoint(it.nodes)]
    killed = [job for job in running if job.began + job.limit > when]
    kept = (it for it in world.nodes.values() if it.partition == "batch" and it.name not in lost)
    fields = [
        named("racks", dark),
        named("jobs", [job.id for job in killed]),
        number("cpus", sum(node.cpus for node in kept if not node.state), "CPUs"),
    ]
    out = next(node for node in world.nodes.values() if node.state == "down")
    evidence = [
        documented("electrical_work"),
        shown("facility__list_inventory", {"feed_a": world.feeds[exposed][0]}, kind="racks"),
        shown("facility__query_rack_telemetry", {"rack_id": exposed, "timestamp": world.stamp(0)}),
        *(listed(job, state="RUNNING", nodes=compress(lost)) for job in killed[:1]),
        shown("slurm__list_nodes", {"name": out.name, "state": "down"}, state="down,drained"),
    ]
    return ask(world, "power_work", fields, evidence)
