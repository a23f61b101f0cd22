"""Wide jobs that fail alike. Only the jobs that did not fail clear the other suspects."""

from collections import defaultdict

from benchproof_hpc._hard.asking import ask, choice, detailed, listed, printed, shown
from benchproof_hpc._hard.world import MINUTE, Job, NoRoom, World
from benchproof_hpc._questions.asking import Draft, named

KINDS = ("node", "switch", "image", "mpi_module")
_ERROR = "Transport retry count exceeded"

_Part = tuple[str, str]


def common_factor(world: World, kind: str) -> Draft:
    """Call it once no job will be removed, as any of them may be what clears a suspect."""
    random = world.random
    ended = [job for job in world.jobs if len(job.nodes) > 1 and job.state != "RUNNING"]
    ended.sort(key=lambda job: job.began)
    parts = {job: _parts(world, job) for job in ended}
    users = defaultdict(list)
    for job in ended:
        for part in parts[job]:
            users[part].append(job)
    suspects = sorted(part for part in users if part[0] == kind)
    for culprit in random.sample(suspects, len(suspects)):
        failed = users[culprit][-random.randrange(5, 8) :]
        if len(failed) < 4 or any(job.planted for job in failed):
            continue
        rivals = sorted(set.intersection(*(parts[job] for job in failed)) - {culprit})
        alibis = [_alibi(users[rival], failed) for rival in rivals]
        if all(alibis):
            return _blame(world, culprit, failed, [job for job in alibis if job])
    raise NoRoom


def _parts(world: World, job: Job) -> set[_Part]:
    nodes = [world.nodes[name] for name in job.nodes]
    hardware = (zip(KINDS, (it.name, it.switch, it.image), strict=False) for it in nodes)
    return {("mpi_module", job.extra["mpi_module"])}.union(*hardware)


def _alibi(jobs: list[Job], failed: list[Job]) -> Job | None:
    later = (job for job in reversed(jobs) if job.began > failed[0].began and job not in failed)
    return next((job for job in later if job.state == "COMPLETED"), None)


def _blame(world: World, culprit: _Part, failed: list[Job], alibis: list[Job]) -> Draft:
    random = world.random
    for job in failed:
        # The rank that gives up first is seldom on the node at fault.
        host = random.choice([name for name in job.nodes if name != culprit[1]])
        line = f"[{host}:{random.randrange(10_000, 90_000)}] UCX ERROR {_ERROR} on mlx5_0:1/IB"
        job.ends("FAILED", "134:0", f"{line}\nsrun: error: {host}: task 0: Aborted")
        job.end = min(job.end, job.began + random.randrange(2 * MINUTE, 20 * MINUTE))
    reported = random.choice(failed)
    reported.name = world.unique_name()
    for job in (*failed, *alibis):
        job.planted = True
    fields = [
        named("jobs", [job.id for job in failed]),
        choice("kind", culprit[0], KINDS),
        named("culprit", culprit[1]),
    ]
    node = next(
        node
        for node in map(world.nodes.__getitem__, reported.nodes)
        if culprit[0] == "mpi_module" or culprit[1] in (node.name, node.switch, node.image)
    )
    evidence = [
        listed(reported),
        printed(reported),
        *(printed(job, text=_ERROR) for job in failed if job is not reported),
        detailed(reported, mpi_module=reported.extra["mpi_module"]),
        shown("facility__list_inventory", {"node": node.name}, nodes=node.name),
    ]
    return ask(world, "common_factor", fields, evidence, reported.user, name=reported.name)
