"""Reading a log in the Standard Workload Format of the Parallel Workloads Archive."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchproof import UsageError
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.times import clock, stamp

_FIELDS = 18
_STATES = {0: "FAILED", 1: "COMPLETED", 5: "CANCELLED"}
# Lines for the parts of a job that was checkpointed, which has a line of its own too.
_PARTS = (2, 3, 4)
_START = re.compile(r"^[ \t]*;[ \t]*UnixStartTime:[ \t]*(\d{1,10})\b", re.MULTILINE | re.IGNORECASE)
_FIRST_LINE = re.compile(r"\s*(?:;[ \t]*[^;\s]|;[ \t]*[\r\n]|\d+(?:[ \t]+-?[\d.]+){3})")


def is_swf(text: str) -> bool:
    return bool(_FIRST_LINE.match(text)) and "jobid" not in text[:2000].lower()


def read_swf(path: Path, text: str) -> list[Row]:
    start = _START.search(text)
    origin = datetime.fromtimestamp(int(start[1]) if start else 0, UTC)
    jobs: dict[str, Row] = {}
    for number, line in enumerate(text.splitlines(), start=1):
        if not (words := line.partition(";")[0].split()):
            continue
        try:
            if len(words) != _FIELDS:
                raise ValueError(f"it has {len(words)} fields, and the format has {_FIELDS}")
            values = [None if (value := float(word)) < 0 else value for word in words]
            if values[10] not in _PARTS:
                job = _job(values, origin)
                if jobs.setdefault(job["job_id"], job) is not job:
                    raise ValueError(f"the job {job['job_id']} is there twice")
        except (ValueError, OverflowError) as error:
            raise UsageError(f"{path}, line {number}: {error}.") from error
    return list(jobs.values())


def _job(values: list[float | None], origin: datetime) -> Row:
    """The format writes -1, which is None here, for what it does not know."""
    number, submit, wait, run, cores, cpu_each, memory_each = values[:7]
    cores_asked, limit, memory_asked, status, user, group = values[7:13]
    queue, partition = values[14:16]
    if number is None:
        raise ValueError("the job has no number")

    def after(*spans: float | None) -> str | None:
        known = [span for span in spans if span is not None]
        return stamp(origin + timedelta(seconds=sum(known))) if len(known) == len(spans) else None

    def in_all(kibibytes_each: float | None, count: float | None) -> float | None:
        return round(kibibytes_each * count / 1024, 1) if kibibytes_each and count else None

    further = {
        "req_mem_mb": in_all(memory_asked, cores_asked or cores),
        "total_rss_mb": in_all(memory_each, cores),
        "time_limit": clock(limit) if limit else None,
    }
    place = partition if partition is not None else queue
    return {
        "job_id": str(int(number)),
        "user": None if user is None else str(int(user)),
        "account": None if group is None else str(int(group)),
        "partition": "unknown" if place is None else f"p{int(place)}",
        "state": "UNKNOWN" if status is None else _STATES.get(int(status), "UNKNOWN"),
        "num_cpus": None if cores is None else int(cores),
        "submit_time": after(submit),
        "start_time": after(submit, wait),
        "end_time": after(submit, wait, run),
        "elapsed": None if run is None else clock(run),
        "cpu_seconds": round(cpu_each * cores) if cpu_each and cores else None,
        **{name: value for name, value in further.items() if value},
    }
