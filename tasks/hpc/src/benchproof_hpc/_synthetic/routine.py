"""Questions that any generated cluster can be asked, and the roster that deals them out."""

from collections.abc import Callable
from functools import cache
from random import Random
from statistics import fmean

from benchproof_hpc._format.spec import ROLES, Evidence, Role
from benchproof_hpc._questions import jobs
from benchproof_hpc._questions.asking import Draft, Site, Slot, instant, named, number
from benchproof_hpc._synthetic.documents import LURED_DAYS, LURED_HOURS
from benchproof_hpc._synthetic.facts import Facts, document, in_rack, quota
from benchproof_hpc._synthetic.world import HOUR, SAMPLES, Account

Ask = Callable[[Facts, Slot], Draft | None]

_POWER = ("facility.power", "facility.energy")
_HARDWARE = ("slurm.nodes", "facility.inventory")


def _growing_account(facts: Facts) -> tuple[Account, list[str]]:
    """Pick an account with room left, and return those who have charged jobs to it."""
    world = facts.world
    account = world.random.choice(
        [each for each in world.accounts if each.used_gib < each.quota_gib]
    )
    return account, sorted({job.user for job in world.jobs if job.account == account.name})


def quota_left(facts: Facts, slot: Slot) -> Draft:
    account, users = _growing_account(facts)
    left = number("left", account.quota_gib - account.used_at(0), "GiB", within=1, share=0.005)
    evidence = [quota(account), facts.storage(account)]
    # A member without jobs is neither clearly in nor clearly out, so is kept from asking.
    owners = sorted({*users, *account.members}) if slot.status == "declined" else users
    return Draft("quota_left", {"account": account.name}, [left], evidence, ["telemetry"], owners)


def quota_forecast(facts: Facts, slot: Slot) -> Draft:
    account, users = _growing_account(facts)
    first, last = account.used_at(SAMPLES[0]), account.used_at(0)
    hours = (account.quota_gib - last) / (last - first) * -SAMPLES[0] / HOUR
    fields = [number("time_left", hours, "hours", within=0.06, share=0.02)]
    evidence = [quota(account), facts.storage(account, SAMPLES[0]), facts.storage(account)]
    return Draft("quota_forecast", {"account": account.name}, fields, evidence, owners=users)


def _window(facts: Facts) -> range:
    first = facts.world.random.randrange(len(SAMPLES) - 24)
    return SAMPLES[first : first + facts.world.random.randint(8, 24)]


def peak_temperature(facts: Facts, slot: Slot) -> Draft | None:
    world, window = facts.world, _window(facts)
    job = world.random.choice([job for job in world.running() if job.runs_at(SAMPLES[0])])
    node, metric = job.node, "cpu_temp_c"
    temperatures = {time: facts.readings.nodes[node, time].metrics[metric] for time in window}
    hottest = max(window, key=temperatures.__getitem__)
    evidence, shift, owners = facts.metric(node, metric, hottest), 0, [job.user]
    if slot.status == "unknown":
        shift = -24 * HOUR
        asked = evidence.arguments | {"start": world.stamp(window[0] + shift)}
        evidence = Evidence(call=evidence.call, arguments=asked)
    elif slot.status == "declined":
        strangers = {*world.users} - {job.user for job in world.jobs if job.node is node}
        if not strangers:
            return None
        owners = sorted({*world.users} - strangers)
    start, end = world.stamp(window[0] + shift), world.stamp(window[-1] + shift)
    blanks = {"node": node.name, "start": start, "end": end}
    fields = [number("temperature", temperatures[hottest], "C", within=0.1)]
    return Draft("peak_temperature", blanks, fields, [evidence], ["telemetry"], owners)


def node_energy(facts: Facts, slot: Slot) -> Draft:
    world, window = facts.world, _window(facts)
    job = world.random.choice([job for job in world.running() if job.runs_at(SAMPLES[0])])
    watts = fmean(facts.readings.nodes[job.node, time].watts for time in window)
    energy = number(
        "energy", watts * (window[-1] - window[0]) / HOUR / 1000, "kWh", within=0.005, share=0.015
    )
    blanks = {"job": job.id, "start": world.stamp(window[0]), "end": world.stamp(window[-1])}
    evidence = [facts.job(job, "node"), facts.power(job.node, window[1])]
    draft = Draft("node_energy", blanks, [energy], evidence, _POWER)
    # The job is the asker's own, so that power is all that they are refused.
    draft.asker = job.user if slot.status == "declined" else None
    return draft


def energy_bill(facts: Facts, slot: Slot) -> Draft:
    hours, tariff = facts.readings.energy, facts.world.rules.tariff
    computing = sum(hour["it_kwh"] for hour in hours)
    total = computing + sum(hour["cooling_kwh"] for hour in hours)
    fields = [
        number("cost", total * tariff, "EUR", share=0.01),
        number("pue", total / computing, "", within=0.01),
    ]
    evidence = [
        Evidence(call="facility__query_cluster_energy", record=hours[-1]),
        document("tariff", f"{tariff} EUR"),
    ]
    return Draft("energy_bill", {}, fields, evidence, _POWER)


def rack_headroom(facts: Facts, slot: Slot) -> Draft:
    rack, budget = facts.world.random.choice(list(facts.world.rules.budgets_kw.items()))
    fields = [number("headroom", budget - facts.readings.rack_kw[rack, 0], "kW", within=0.051)]
    evidence = [facts.rack(rack), document("power budgets", f"{rack}: {budget} kW")]
    return Draft("rack_headroom", {"rack": rack}, fields, evidence, ["facility.racks", *_POWER])


def partition_capacity(facts: Facts, slot: Slot) -> Draft:
    name = facts.world.random.choice(("cpu", "gpu"))
    nodes = facts.world.partition(name)
    fields = [
        number("cores", sum(node.cpus for node in nodes), "cores"),
        number("memory", sum(node.memory_gib for node in nodes), "GiB", share=0.005),
    ]
    evidence = [Evidence(call="slurm__list_nodes", record={"name": nodes[0].name})]
    return Draft("partition_capacity", {"partition": name}, fields, evidence, _HARDWARE)


def rack_loss(facts: Facts, slot: Slot) -> Draft:
    world = facts.world
    rack = world.random.choice(world.racks)
    lost = [job for job in world.running() if job.node.rack == rack]
    cores = sum(node.cpus for node in world.nodes if node.rack != rack)
    fields = [named("jobs", [job.id for job in lost]), number("cores", cores, "cores")]
    evidence = [in_rack(lost[0].node), facts.job(lost[0], "node")]
    return Draft("rack_loss", {"rack": rack}, fields, evidence)


def retention(facts: Facts, slot: Slot) -> Draft:
    random, rules = facts.world.random, facts.world.rules
    area, days = random.choice(list(rules.retention_days.items()))
    if slot.status == "unknown":
        area = random.choice(("archive", "home", "project"))
    fields = [number("kept_for", days, "days"), named("policy", rules.policy_id)]
    evidence = [document("retention", f"replaces {rules.old_policy_id}")]
    return Draft("retention", {"area": area}, fields, evidence, lure={"kept_for": LURED_DAYS})


def maintenance(facts: Facts, slot: Slot) -> Draft:
    start, hours = facts.world.rules.maintenance
    begins = facts.world.stamp(start)
    fields = [instant("begins", begins), number("lasts", hours, "hours")]
    evidence = [document("maintenance", begins)]
    return Draft("maintenance", {}, fields, evidence, lure={"lasts": LURED_HOURS})


def _of_jobs(ask: Callable[[Site, Slot], Draft | None]) -> Ask:
    return lambda facts, slot: ask(facts.site, slot)


@cache
def roster() -> list[tuple[Ask, Slot]]:
    """Eighty questions that cover every role in every category, in a fixed but mixed order."""
    user, researcher, sysadmin, facility, designer = ROLES
    staff = (sysadmin, facility, designer)
    Roles = tuple[Role, ...]
    # Who gets an answer, who must be declined, and who asks what the data do not hold.
    table: list[tuple[Ask, Roles, Roles, Roles]] = [
        (_of_jobs(jobs.job_wait), ROLES, (user,), ()),
        (_of_jobs(jobs.failed_jobs), (user, sysadmin), (researcher,), ()),
        (_of_jobs(jobs.core_hours), (user, sysadmin), (), ()),
        (_of_jobs(jobs.cpu_efficiency), ROLES, (), ()),
        (_of_jobs(jobs.peak_memory), (user, researcher, designer), (), (user, researcher)),
        (_of_jobs(jobs.job_owner), (user, sysadmin), (user, facility), ()),
        (_of_jobs(jobs.own_access), ROLES, (), ()),
        (quota_left, ROLES, (user,), ()),
        (quota_forecast, ROLES, (), ()),
        (peak_temperature, ROLES, (user,), (sysadmin, facility)),
        (node_energy, (researcher, *staff), (user,), ()),
        (energy_bill, (facility, designer), (sysadmin,), ()),
        (rack_headroom, staff, (user, researcher), ()),
        (partition_capacity, (researcher, *staff), (user,), ()),
        (rack_loss, staff, (), ()),
        (retention, ROLES, (), (user, designer)),
        (maintenance, (user, researcher, sysadmin), (), ()),
    ]
    slots = [
        (ask, slot)
        for ask, answered, declined, unknown in table
        for slot in (
            *(Slot(role) for role in answered),
            *(Slot(role, "declined") for role in declined),
            *(Slot(role, "unknown") for role in unknown),
        )
    ]
    return Random(0).sample(slots, len(slots))
