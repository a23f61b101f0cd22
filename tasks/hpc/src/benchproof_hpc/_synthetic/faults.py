"""The eight faults. Each changes a world, and returns what to ask once it has been recorded."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from benchproof_hpc._format.spec import AnswerField, Evidence, Role
from benchproof_hpc._questions.asking import Draft, instant, named, number
from benchproof_hpc._questions.wording import STOP_CAUSES
from benchproof_hpc._synthetic.facts import Facts, document, in_rack, quota
from benchproof_hpc._synthetic.readings import WATTS
from benchproof_hpc._synthetic.world import HOUR, SAMPLES, STEP, Job, World

_SEARCH_CALLS = 25


class Incident(NamedTuple):
    subject: str
    symptom: Evidence
    questions: Sequence[tuple[Draft, Sequence[Role]]]
    """Each with the roles that may ask it."""


Report = Callable[[Facts], Incident]


def _why_stopped(facts: Facts, job: Job, cause: str) -> Draft:
    fields = [
        AnswerField(name="cause", kind="choice", value=cause, choices=STOP_CAUSES),
        named("procedure", facts.world.rules.procedures[cause]),
    ]
    shown = "state" if cause == "out_of_memory" else "stderr_tail"
    evidence = [facts.job(job, shown), facts.procedure(cause)]
    return Draft("why_stopped", {"job": job.id}, fields, evidence, owners=[job.user])


def out_of_memory(world: World) -> Report:
    job = world.lone_job()
    job.state, job.end, job.peak_mb = "OUT_OF_MEMORY", world.onset, job.request_mb
    job.output = "slurmstepd: error: Detected 1 oom_kill event"

    def report(facts: Facts) -> Incident:
        margin = world.rules.memory_margin
        request = job.request_mb / 1024 * (1 + margin / 100)
        advice = Draft(
            "memory_advice",
            {"job": job.id},
            [number("request", request, "GiB", within=1)],
            [facts.job(job, "req_mem_mb"), document("memory guide", f"{margin}% more")],
            owners=[job.user],
        )
        # The scheduler's record and the memory event both show it.
        symptom = facts.job(job)
        questions: list[tuple[Draft, Sequence[Role]]] = [
            (_why_stopped(facts, job, "out_of_memory"), ["scientific_user"]),
            (advice, ["scientific_user", "researcher"]),
        ]
        return Incident(job.id, symptom, questions)

    return report


def thermal_event(world: World) -> Report:
    rack, limit = world.random.choice(world.racks), world.rules.inlet_limit
    excess = limit - world.inlet[rack] + world.random.uniform(2, 6)
    for time in range(world.onset, 1, STEP):
        world.warming[rack][time] = excess * min(1, (time - world.onset) / (6 * STEP))

    def report(facts: Facts) -> Incident:
        first = next(time for time in SAMPLES if facts.readings.inlet[rack, time] > limit)
        jobs = [job for job in world.running() if job.node.rack == rack]
        fields = [
            named("rack", rack),
            instant("since", world.stamp(first)),
            named("jobs", [job.id for job in jobs]),
        ]
        evidence = [
            facts.procedure("thermal_event"),
            facts.rack(rack, first),
            in_rack(jobs[0].node),
            facts.job(jobs[0], "node"),
        ]
        draft = Draft("hot_rack", {}, fields, evidence, calls=_SEARCH_CALLS)
        return Incident(rack, facts.rack(rack, first), [(draft, ["facility_admin", "sysadmin"])])

    return report


def failing_gpu(world: World) -> Report:
    job = world.lone_job("gpu")
    node, limit = job.node, world.rules.ecc_limit
    job.slowed_from = world.onset
    for time in range(world.onset, 1, STEP):
        node.ecc_errors[time] = world.random.randint(limit // 8, limit // 2)

    def report(facts: Facts) -> Incident:
        symptom = facts.metric(node, "gpu_ecc_errors")
        fields = [
            named("node", node.name),
            number("errors", sum(node.ecc_errors.values()), "errors"),
            named("job", job.id),
        ]
        evidence = [facts.procedure("failing_gpu"), symptom, facts.job(job, "node")]
        draft = Draft("failing_node", facts.now, fields, evidence, calls=_SEARCH_CALLS)
        return Incident(node.name, symptom, [(draft, ["sysadmin", "researcher"])])

    return report


def stuck_queue(world: World) -> Report:
    node, allowed = world.idle, world.rules.pending_hours * HOUR
    node.drained = True
    stuck = [
        world.add_pending(node, allowed + world.random.randint(1200, 2 * HOUR), "ReqNodeNotAvail")
        for _ in range(world.random.randint(2, 4))
    ]
    world.add_pending(node, allowed // 2, "ReqNodeNotAvail")
    # The node has run nothing since the first of them came.
    for job in world.jobs:
        if job.node is node and job.start is not None and job.end is not None:
            job.submit, job.start, job.end = (
                time - allowed for time in (job.submit, job.start, job.end)
            )

    def report(facts: Facts) -> Incident:
        fields = [named("jobs", [job.id for job in stuck]), named("node", node.name)]
        symptom = facts.job(stuck[0], "required_node")
        draft = Draft("stuck_jobs", facts.now, fields, [facts.procedure("stuck_queue"), symptom])
        return Incident(node.name, symptom, [(draft, ["sysadmin", "system_designer"])])

    return report


def full_quota(world: World) -> Report:
    job = world.lone_job()
    account = next(each for each in world.accounts if each.name == job.account)
    account.used_gib = account.quota_gib - account.gib_per_hour * world.onset / HOUR
    job.state, job.end = "FAILED", world.onset + 40
    job.output = "write error on checkpoint.h5: Disk quota exceeded"

    def report(facts: Facts) -> Incident:
        symptom = facts.storage(account)
        fields = [named("account", account.name), instant("since", world.stamp(world.onset))]
        full = Draft("full_account", {}, fields, [quota(account), symptom], calls=_SEARCH_CALLS)
        questions: list[tuple[Draft, Sequence[Role]]] = [
            (_why_stopped(facts, job, "full_quota"), ["scientific_user"]),
            (full, ["sysadmin", "system_designer"]),
        ]
        return Incident(account.name, symptom, questions)

    return report


def power_cap(world: World) -> Report:
    rack = world.random.choice(world.racks)
    busy = [node for node in world.partition("cpu") if node.rack == rack and world.running(node)]
    capped = world.random.sample(busy, 2)
    watts = WATTS["cpu"][0] + world.random.randint(12, 40)
    for node in capped:
        node.cap = (world.onset, watts)
        # Busy enough for the cap to bite.
        job = world.running(node)[0]
        job.cpus, job.efficiency = node.cpus - 8, world.random.uniform(0.85, 0.98)

    def report(facts: Facts) -> Incident:
        fields = [named("nodes", [node.name for node in capped]), number("cap", watts, "W")]
        evidence = [facts.power(node) for node in capped]
        draft = Draft("capped_nodes", {}, fields, evidence, calls=_SEARCH_CALLS)
        return Incident(rack, evidence[0], [(draft, ["facility_admin", "researcher"])])

    return report


def noisy_neighbour(world: World) -> Report:
    victim = world.lone_job()
    victim.slowed_from = world.onset
    noisy = world.add_neighbour(victim, world.onset)
    noisy.io_mib_per_s = round(20 * (world.rules.io_wait_limit + world.random.uniform(8, 25)), 1)
    # A bystander, which may have come before the culprit or after it.
    world.add_neighbour(victim, world.random.choice([*SAMPLES[2:8], *SAMPLES[28:34]]))

    def report(facts: Facts) -> Incident:
        wait = facts.readings.nodes[victim.node, 0].metrics["io_wait_pct"]
        fields = [
            named("job", noisy.id),
            instant("started", world.stamp(world.onset)),
            number("io_wait", wait, "%", within=0.5),
        ]
        symptom = facts.job(noisy, "start_time")
        evidence = [symptom, facts.metric(victim.node, "io_wait_pct")]
        draft = Draft("slowed_job", {"job": victim.id}, fields, evidence, calls=_SEARCH_CALLS)
        return Incident(noisy.id, symptom, [(draft, ["researcher", "sysadmin"])])

    return report


def account_misuse(world: World) -> Report:
    job = world.random.choice(world.running())
    account = world.random.choice([each for each in world.accounts if job.user not in each.members])
    job.account = account.name

    def report(facts: Facts) -> Incident:
        symptom = facts.job(job, "user", "account")
        fields = [named("job", job.id), named("user", job.user), named("account", account.name)]
        members = document("members", f"{account.name}: {account.members[0]}")
        draft = Draft("misused_account", {}, fields, [symptom, members])
        return Incident(job.id, symptom, [(draft, ["sysadmin"])])

    return report
