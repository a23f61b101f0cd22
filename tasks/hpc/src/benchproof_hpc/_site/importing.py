"""From a log to a snapshot without names, and the tasks that its columns support."""

from collections.abc import Callable, Iterator
from datetime import tzinfo
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchproof import UsageError
from benchproof_hpc._format.snapshot import STATE, Row
from benchproof_hpc._format.source import Bundle
from benchproof_hpc._format.spec import TaskSpec
from benchproof_hpc._questions import accounting
from benchproof_hpc._questions import jobs as ask
from benchproof_hpc._questions.asking import Draft, Site, Slot, make_bundle, make_task, state_file
from benchproof_hpc._site import layouts, sacct_json
from benchproof_hpc._site.nodes import read_nodes
from benchproof_hpc._site.sacct import read_jobs
from benchproof_hpc._site.swf import is_swf, read_swf
from benchproof_hpc._site.text import Losses, text_of
from benchproof_hpc._tools.full_methods import FULL
from benchproof_hpc._tools.policy import Policy

MAX_JOBS = 500_000
_BARREN_ROUNDS = 30

_USER, _DECLINED_USER = Slot("scientific_user"), Slot("scientific_user", "declined")
_ADMIN, _RESEARCHER = Slot("sysadmin"), Slot("researcher")
_ROSTER: list[tuple[Callable[[Site, Slot], Draft | None], list[Slot]]] = [
    (ask.job_wait, [_USER, Slot("system_designer"), _DECLINED_USER]),
    (ask.failed_jobs, [_USER, _ADMIN]),
    (ask.core_hours, [_USER, _ADMIN]),
    (ask.cpu_efficiency, [_USER, _RESEARCHER, Slot("facility_admin")]),
    (ask.job_owner, [_ADMIN, Slot("researcher", "declined")]),
    (accounting.why_failed, [_USER, _ADMIN]),
    (accounting.why_pending, [_USER, _ADMIN]),
    (accounting.task_memory, [_USER, _RESEARCHER, Slot("sysadmin", "unknown")]),
    (accounting.total_memory, [_USER, _RESEARCHER]),
    (accounting.job_request, [_USER, Slot("system_designer")]),
    (accounting.job_placement, [_ADMIN]),
    (accounting.gpu_hours, [_USER, Slot("facility_admin")]),
    (accounting.nodes_out, [_ADMIN]),
]
_FIELDS = b"""# The fields of a job

Memory is in MiB. A field that is absent or null is not on record.

- req_mem_mb: what it requested, over all its nodes.
- max_rss_mb: the peak of its largest single task.
- total_rss_mb: the use of all its tasks together, in the step that used most.
- cpu_seconds: the CPU time that it used, over all its CPUs.
- exit_code: its exit status, a colon, and the signal that ended it or 0.
- reason: the last thing that held it in the queue, other than priority or free resources.
"""


class Imported(NamedTuple):
    bundle: Bundle
    jobs: int
    warnings: list[str]


def import_log(
    path: Path, name: str, zone: tzinfo, seed: int, most_tasks: int, nodes_path: Path | None
) -> Imported:
    losses = Losses()
    jobs, nodes = _jobs(path, zone, losses), read_nodes(nodes_path) if nodes_path else []
    users = _pseudonymise(jobs, "user")
    _pseudonymise(jobs, "account")
    for job in jobs:
        job["user"] = job["user"] or ask.NOBODY
    random = Random(seed)
    site = Site(
        name, "imported", random, Policy.drawn(random), users, jobs, toolset=FULL, nodes=nodes
    )
    times = (job[column] for job in jobs for column in ("submit_time", "start_time", "end_time"))
    now = max(filter(None, times), default="unknown")
    # A job that waits may name several partitions.
    names = {each for job in jobs for each in job["partition"].split(",")}
    names.update(*(node["partitions"] for node in nodes))
    partitions = [{"name": partition, "max_time": None} for partition in sorted(names)]
    state = state_file(name, now, nodes=nodes, partitions=partitions, jobs=jobs)
    tasks, warnings = list(islice(_tasks(site), most_tasks)), losses.warnings()
    if {task.question_kind for task in tasks} == {"own_access"}:
        warnings.append("No task uses the log, as its jobs have too few fields to ask about.")
    files = {STATE: state, "docs/job_fields.md": _FIELDS}
    return Imported(
        make_bundle(site, files, tasks, now=now, scenario="imported"), len(jobs), warnings
    )


def _jobs(path: Path, zone: tzinfo, losses: Losses) -> list[Row]:
    text = text_of(path)
    if sacct_json.is_json(text):
        jobs = read_jobs(path, sacct_json.lines_of(path, text), zone)
    elif is_swf(text):
        jobs = read_swf(path, text)
    else:
        jobs = read_jobs(path, layouts.lines_of(path, text, losses), zone)
    if not jobs:
        raise UsageError(" ".join([f"{path}: there are no jobs in it.", *losses.warnings()]))
    if len(jobs) > MAX_JOBS:
        raise UsageError(f"{path}: it has more than {MAX_JOBS:,} jobs. Export a shorter period.")
    return jobs


def _pseudonymise(jobs: list[Row], column: str) -> list[str]:
    """Number the names as they come. A hash of a name could be undone by trying names."""
    real = list(dict.fromkeys(job[column] for job in jobs if job[column]))
    width = max(4, len(str(len(real))))
    aliases = {name: f"{column}{number:0{width}}" for number, name in enumerate(real, start=1)}
    for job in jobs:
        job[column] = aliases.get(job[column])
    return list(aliases.values())


def _tasks(site: Site) -> Iterator[TaskSpec]:
    """Go round the roster until it gives nothing new. One question is about the policy alone."""
    asked: set[str] = set()
    roster, barren = [*_ROSTER, (ask.own_access, [Slot("facility_admin")])], 0
    while barren < _BARREN_ROUNDS:
        barren += 1
        for question, slot in ((question, slot) for question, slots in roster for slot in slots):
            draft = question(site, slot)
            # A job that is nobody's cannot be asked about under a policy of ownership.
            if draft is None or (slot.role == "scientific_user" and not draft.owners):
                continue
            if (key := repr((draft.kind, draft.blanks, slot))) not in asked:
                asked.add(key)
                barren = 0
                yield make_task(site, draft, slot, "dev", len(asked))
        roster = _ROSTER
