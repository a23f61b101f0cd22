"""An account at one of its two quotas, and close to the other. The busiest writer is innocent."""

from benchproof_hpc._hard.asking import ask, choice, documented, listed, sampled
from benchproof_hpc._hard.world import DAY, HOUR, MINUTE, World
from benchproof_hpc._questions.asking import Draft, named, number

_FULL = "OSError: [Errno 122] Disk quota exceeded"
_USE = {"space": "scratch_used_gib", "files": "scratch_files"}
_RATE = {"space": "scratch_write_mib_s", "files": "scratch_creates_per_min"}
_PER_SECOND = {"space": 1 / 1024, "files": 1 / 60}


def quota_hit(world: World, exhausted: str) -> Draft:
    random, account = world.random, world.quiet_account
    members = [user for user in world.users if user.account == account]
    random.shuffle(members)
    quotas = _document(world)
    end = -random.randrange(4, 8) * 30 * MINUTE + 5 * MINUTE
    start = end - 4 * HOUR
    *nodes, last = world.take("batch", 4)
    world.clear([*nodes, last], start - MINUTE, end + HOUR)
    outsider = world.plant(world.stranger(), [nodes[0]], start, end)
    writers = {}
    for kind, user, node in zip(_USE, members, nodes[1:], strict=False):
        writers[kind] = world.plant(user, [node], start + random.randrange(60), end)
        writers[kind].ends("FAILED", "1:0", _FULL)
    victim = world.plant(
        members[2], [last], end + 20 * MINUTE, end + 21 * MINUTE, world.unique_name()
    )
    victim.ends("FAILED", "1:0", _FULL)
    for kind, metric in _USE.items():
        for name in world.parents:
            use = round(quotas[name][kind] * random.uniform(0.1, 0.4))
            world.reads(f"scratch-{name}", metric, use, -DAY)
        quota = quotas[account][kind]
        level = quota if kind == exhausted else round(quota * random.uniform(0.95, 0.98))
        rate = round(0.3 * quota / (end - start) / _PER_SECOND[kind])
        for job, speed, top in (
            (writers[kind], rate, level),
            (outsider, round(1.2 * rate), round(0.9 * quotas[outsider.user.account][kind])),
        ):
            store = f"scratch-{job.user.account}"
            before = top - round(speed * (end - start) * _PER_SECOND[kind])
            world.reads(job.nodes[0], _RATE[kind], speed, start, end)
            world.reads(store, metric, before, -DAY)
            world.reads(store, metric, before, start, end, to=top)
            world.reads(store, metric, top, end)
    culprit = writers[exhausted]
    fields = [
        choice("exhausted", exhausted, list(_USE)),
        number("space_quota", quotas[account]["space"], "GiB"),
        number("file_quota", quotas[account]["files"], "files"),
        named("filled_by", culprit.id),
    ]
    evidence = [
        listed(victim),
        documented("scratch_quotas"),
        *(sampled(f"scratch-{account}", metric) for metric in _USE.values()),
        listed(culprit, account=account),
        sampled(culprit.nodes[0], _RATE[exhausted]),
    ]
    return ask(world, "quota_hit", fields, evidence, victim.user, name=victim.name)


def _document(world: World) -> dict[str, dict[str, int]]:
    """Write the quotas with their exceptions, and return those in force."""
    random, units = world.random, {"space": "GiB", "files": "files"}
    quotas = {
        name: {"space": random.randrange(40, 56) * 200, "files": random.randrange(40, 56) * 50_000}
        for name in world.parents
    }
    standing = [f"- {name}: {it['space']} GiB, {it['files']} files" for name, it in quotas.items()]
    exceptions = []
    for name in (world.quiet_account, world.stranger().account):
        for kind, unit in units.items():
            raised, days = (
                quotas[name][kind] * 5 // 4,
                random.choice((-1, 1)) * random.randint(2, 20),
            )
            exceptions.append(f"- {name}: raised to {raised} {unit} until {world.day(days)}")
            if days > 0:
                quotas[name][kind] = raised
    random.shuffle(exceptions)
    world.documents["scratch_quotas"] = [
        "# Scratch quotas",
        "The members of an account share its quotas. A job writes under the account that it is "
        "charged to. Telemetry has each account's use under the node id scratch-ACCOUNT.",
        *("## Standing quotas", *standing, "## Temporary increases", *exceptions),
    ]
    return quotas
