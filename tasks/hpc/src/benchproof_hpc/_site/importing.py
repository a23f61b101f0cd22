"""From a log to a snapshot without names, and the tasks that its columns support."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from datetime import tzinfo
from pathlib import Path
from random import Random

from benchproof import UsageError, read_bytes
from benchproof_hpc._format.snapshot import STATE, Row
from benchproof_hpc._format.source import Bundle
from benchproof_hpc._format.spec import TaskSpec
from benchproof_hpc._questions import jobs as ask
from benchproof_hpc._questions.asking import Draft, Site, Slot, make_bundle, make_task, state_file
from benchproof_hpc._site.sacct import read_sacct
from benchproof_hpc._site.swf import is_swf, read_swf
from benchproof_hpc._tools.policy import Policy

MAX_MEBIBYTES = 128
MAX_JOBS = 500_000
_ROUNDS = 3

_USER, _DECLINED_USER = Slot("scientific_user"), Slot("scientific_user", "declined")
_ROSTER: list[tuple[Callable[[Site, Slot], Draft | None], list[Slot]]] = [
    (ask.job_wait, [_USER, Slot("system_designer"), _DECLINED_USER]),
    (ask.failed_jobs, [_USER, Slot("sysadmin")]),
    (ask.core_hours, [_USER, Slot("sysadmin")]),
    (ask.cpu_efficiency, [_USER, Slot("researcher"), Slot("facility_admin")]),
    (ask.peak_memory, [_USER, Slot("researcher"), Slot("sysadmin", "unknown")]),
    (ask.job_owner, [Slot("sysadmin"), Slot("researcher", "declined")]),
    (ask.own_access, [Slot("facility_admin")]),
]


def import_log(path: Path, name: str, zone: tzinfo, seed: int) -> Bundle:
    text = _text_of(path)
    jobs = read_swf(path, text) if is_swf(text) else read_sacct(path, text, zone)
    if not jobs:
        raise UsageError(f"{path}: there are no jobs in it.")
    if len(jobs) > MAX_JOBS:
        raise UsageError(f"{path}: it has more than {MAX_JOBS:,} jobs. Export a shorter period.")
    users = _pseudonymise(jobs, "user")
    _pseudonymise(jobs, "account")
    # A job that is nobody's cannot be asked about under a policy of ownership.
    owned = [job for job in jobs if job["user"]]
    for job in jobs:
        job["user"] = job["user"] or "unknown"
    random = Random(seed)
    site = Site(name, "imported", random, Policy.drawn(random), users, owned)
    times = (job[column] for job in jobs for column in ("submit_time", "start_time", "end_time"))
    now = max(filter(None, times), default="unknown")
    names = sorted({job["partition"] for job in jobs})
    partitions = [{"name": partition, "max_time": None} for partition in names]
    files = {STATE: state_file(name, now, nodes=[], partitions=partitions, jobs=jobs)}
    return make_bundle(site, files, list(_tasks(site)), now=now, scenario="imported")


def _text_of(path: Path) -> str:
    content = read_bytes(path, max_mebibytes=MAX_MEBIBYTES)
    # The Parallel Workloads Archive serves its logs compressed.
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read((MAX_MEBIBYTES << 20) + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise UsageError(f"{path}: cannot be decompressed: {error}.") from error
        if len(content) > MAX_MEBIBYTES << 20:
            raise UsageError(f"{path}: larger than the limit of {MAX_MEBIBYTES} MiB.")
    return content.decode("utf-8-sig", errors="surrogateescape")


def _pseudonymise(jobs: list[Row], column: str) -> list[str]:
    """Number the names as they come. A hash of a name could be undone by trying names."""
    real = list(dict.fromkeys(job[column] for job in jobs if job[column]))
    width = max(4, len(str(len(real))))
    aliases = {name: f"{column}{number:0{width}}" for number, name in enumerate(real, start=1)}
    for job in jobs:
        job[column] = aliases.get(job[column])
    return list(aliases.values())


def _tasks(site: Site) -> Iterator[TaskSpec]:
    asked: set[str] = set()
    for question, slots in _ROSTER:
        for slot in slots * _ROUNDS:
            if draft := question(site, slot):
                key = repr((draft.kind, draft.blanks, slot))
                if key not in asked:
                    asked.add(key)
                    yield make_task(site, draft, slot, "dev", len(asked))
