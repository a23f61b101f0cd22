"""A job that ended on signal 9 without a word. Four causes leave the same record in Slurm."""

from typing import NamedTuple

from benchproof_hpc._format.spec import AnswerField, Evidence
from benchproof_hpc._hard.asking import ask, choice, detailed, listed, logged, sampled
from benchproof_hpc._hard.workload import CORRECTED_ERROR
from benchproof_hpc._hard.world import HOUR, MINUTE, Job, Node, User, World
from benchproof_hpc._questions.asking import Draft, named
from benchproof_hpc._questions.hard_wording import KILLERS

_LEFT_BEHIND_MIB = 196_000


class _Death(NamedTuple):
    victim: Job
    fields: list[AnswerField]
    evidence: list[Evidence]


def killed_job(world: World, cause: str) -> Draft:
    victim, fields, evidence = _kill(world, cause)
    # An earlier run of the same name died too, and for the obvious reason.
    [node] = world.take("shared", 1)
    start = victim.submit - 3 * HOUR
    world.clear([node], start, start + HOUR)
    earlier = world.plant(victim.user, [node], start, start + 50 * MINUTE, victim.name)
    earlier.ends("FAILED", "0:9")
    earlier.memory_share = 1.04
    evidence = [listed(victim), *evidence]
    return ask(world, "killed_job", fields, evidence, victim.user, name=victim.name)


def stalled_pipeline(world: World, cause: str) -> Draft:
    """The last step waits at the end of a chain. Another job of the user's died outside it."""
    victim, fields, evidence = _kill(world, cause)
    user, submit = victim.user, victim.submit
    [node] = world.take("shared", 1)
    world.clear([node], victim.began, victim.end)
    harmless = world.plant(user, [node], victim.began, victim.end - 9 * MINUTE, world.unique_name())
    harmless.ends("FAILED", "0:9")
    harmless.memory_share = 1.03
    submit = max(submit, harmless.submit)
    broken, held, last = (
        world.queue(user, world.unique_name(), submit + 4 * place, reason)
        for place, reason in enumerate(("DependencyNeverSatisfied", "Dependency", "Dependency"), 1)
    )
    broken.extra["dependency"] = f"afterok:{victim.id}(failed)"
    held.extra["dependency"] = f"afterany:{broken.id}(unfulfilled)"
    last.extra["dependency"] = f"afterok:{held.id}(unfulfilled)"
    chain = [detailed(job, dependency=job.extra["dependency"]) for job in (last, held, broken)]
    evidence = [listed(last), *chain, *evidence]
    return ask(world, "stalled_pipeline", fields, evidence, user, name=last.name)


def _kill(world: World, cause: str) -> _Death:
    random = world.random
    [node] = world.take("shared", 1)
    user = random.choice(world.active_users)
    origin = -random.randrange(20, 28) * 30 * MINUTE
    world.clear([node], origin - HOUR)
    end = origin + random.randrange(430 * MINUTE, 460 * MINUTE)
    victim = world.plant(user, [node], origin + 372 * MINUTE, end, world.unique_name())
    victim.ends("FAILED", "0:9")
    victim.memory_mb, victim.memory_share = 60_000, random.uniform(0.93, 0.98)
    litterer = _fill_shared_memory(world, node, user, origin, lasting=cause == "node_out_of_memory")
    world.log.append((end - random.randrange(40, 300), node.name, CORRECTED_ERROR))
    _end_beside(world, victim, node, world.stranger(user), end - random.randrange(2, 5))
    process, others = random.randrange(10_000, 90_000), []
    evidence = [detailed(victim, req_mem_mb=victim.memory_mb)]
    if cause == "own_memory_limit":
        victim.memory_share = random.uniform(1.01, 1.03)
        line = f"StepId={victim.id}.batch exceeded memory limit"
    elif cause == "site_script":
        others = [_end_beside(world, victim, node, user, end - 1)]
        line = _epilog(user)
    elif cause == "hardware_fault":
        line = f"Killing solver:{process} due to hardware memory corruption"
        world.log.append((end, node.name, f"kernel: Memory failure: 0x2f41c07: {line}"))
    else:
        others, rss = [litterer], int(1024 * victim.memory_mb * victim.memory_share / victim.tasks)
        line = f"Out of memory: Killed process {process} (solver) anon-rss:{rss}kB, UID:{user.uid}"
        world.log.append((end, node.name, f"kernel: {line}"))
        evidence.append(sampled(node.name, "shmem_mib"))
    evidence += [logged(node.name, line), *(listed(job, nodes=node.name) for job in others)]
    fields = [
        named("job", victim.id),
        choice("cause", cause, KILLERS),
        named("other_jobs", [job.id for job in others]),
    ]
    return _Death(victim, fields, evidence)


def _fill_shared_memory(world: World, node: Node, user: User, origin: int, *, lasting: bool) -> Job:
    """Run three jobs in turn. Two fill /dev/shm, and the later of them may leave it so."""
    random, jobs = world.random, []
    for place in range(3):
        start = origin + place * 2 * HOUR + random.randrange(MINUTE, 8 * MINUTE)
        jobs.append(world.plant(world.stranger(user), [node], start, start + 105 * MINUTE))
    tidy, litterer = (jobs[place] for place in sorted(random.sample(range(3), 2)))
    for job, size in ((tidy, _LEFT_BEHIND_MIB + 9000), (litterer, _LEFT_BEHIND_MIB)):
        job.memory_share = 0.2
        world.reads(node.name, "shmem_mib", 60, job.began, job.began + HOUR, to=size)
        until = 0 if lasting and job is litterer else job.end
        world.reads(node.name, "shmem_mib", size, job.began + HOUR, until)
    return litterer


def _end_beside(world: World, victim: Job, node: Node, user: User, end: int) -> Job:
    """End a small job on the victim's node, which sets off the epilog."""
    job = world.plant(user, [node], victim.began + world.random.randrange(60, 900), end)
    job.memory_mb = 2000
    world.log.append((end + 1, node.name, _epilog(user)))
    return job


def _epilog(user: User) -> str:
    return f"epilog: removing stray processes: pkill -KILL -U {user.uid}"
