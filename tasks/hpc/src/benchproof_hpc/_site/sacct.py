"""From the cells of sacct's lines to jobs."""

from collections.abc import Callable, Iterable, Mapping
from datetime import tzinfo
from functools import partial
from pathlib import Path
from typing import TypeVar

from benchproof import UsageError
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.times import clock
from benchproof_hpc._site import values
from benchproof_hpc._site.layouts import Line

Value = TypeVar("Value")
Cells = Mapping[str, str]

_NO_NODES = "none assigned"
_ABSENT = ("", "unknown", "none", "n/a", "invalid", "partition_limit", "unlimited", _NO_NODES)
_FINAL = ("COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "DEADLINE")
_MOST_REUSES = 20


class _Run:
    """One line of a job, with what the lines of its steps add."""

    def __init__(self, job: Row, cells: Cells) -> None:
        self.job = job
        self._measured = "maxrss" in cells
        self._steps: list[tuple[float | None, float | None]] = []

    def add_step(self, cells: Cells) -> None:
        largest = _read(cells, values.mebibytes, "maxrss") or _memory(cells, "tresusageinmax")
        alone = _read(cells, values.count, "ntasks") == 1
        total = _memory(cells, "tresusageintot") or (largest if alone else None)
        if largest or total:
            self._steps.append((largest, total))

    def is_same_job(self, other: "_Run") -> bool:
        """A job that is requeued comes again, but Slurm also gives an old id to a new job."""
        mine, theirs = self.job, other.job
        if mine["user"] != theirs["user"]:
            return False
        both_over = mine["state"] in _FINAL and theirs["state"] in _FINAL
        same_submission = mine["submit_time"] and mine["submit_time"] == theirs["submit_time"]
        return bool(not both_over or same_submission or mine == theirs)

    def recency(self) -> tuple[str, bool]:
        return self.job["submit_time"] or "", self.job["state"] in _FINAL

    def record(self) -> Row:
        largest = max((each for each, _ in self._steps if each), default=None)
        totals = [total for _, total in self._steps if total]
        memory = {"max_rss_mb": largest} if self._measured or largest else {}
        if totals and len(totals) == len(self._steps):
            memory["total_rss_mb"] = max(totals)
        return self.job | memory


def read_jobs(path: Path, lines: Iterable[Line], zone: tzinfo) -> list[Row]:
    jobs: dict[tuple[str, str], list[_Run]] = {}
    latest: dict[tuple[str, str], _Run] = {}
    job_id = cluster = ""
    for place, cells in lines:
        whole_id = cells.get("jobid") or cells.get("jobidraw") or ""
        # A long list of an array's tasks ends in dots.
        job_id, dot, _ = (whole_id, "", "") if "[" in whole_id else whole_id.partition(".")
        cluster = cells.get("cluster") or (cluster if dot else "")
        key = (cluster, job_id)
        try:
            if not values.JOB_ID.fullmatch(job_id):
                raise ValueError(f"{job_id[:40]!r} is not a job's id")
            if not dot:
                latest[key] = _Run(_job(job_id, cells, zone), cells)
                _merge(jobs.setdefault(key, []), latest[key])
            if key in latest:
                latest[key].add_step(cells)
        except ValueError as error:
            raise UsageError(f"{path}, {place}: {error}.") from error
    if job_id and not jobs:
        raise UsageError(f"{path}: every id has a dot, as a step's has. A job's is like {job_id}.")
    several = len({cluster for cluster, _ in jobs}) > 1
    return [
        run.record() | {"job_id": f"{cluster}:" * several + name + f"r{use}" * (use > 1)}
        for (cluster, name), runs in jobs.items()
        for use, run in enumerate(runs, start=1)
    ]


def _merge(runs: list[_Run], new: _Run) -> None:
    """Keep the last run of each job that has had this id."""
    for place in range(max(0, len(runs) - _MOST_REUSES), len(runs)):
        if runs[place].is_same_job(new):
            runs[place] = max(new, runs[place], key=_Run.recency)
            return
    runs.append(new)


def _read(cells: Cells, parse: Callable[[str], Value], *names: str) -> Value | None:
    """Parse the first of these columns that has a value."""
    for name in names:
        if (cell := cells.get(name, "")).casefold() not in _ABSENT:
            try:
                return parse(cell)
            except ValueError as error:
                raise ValueError(f"the {name} {cell[:40]!r} {error}") from error
    return None


def _memory(cells: Cells, *names: str) -> float | None:
    return _read(cells, lambda cell: values.mebibytes(values.tres(cell).get("mem", "0")), *names)


def _counted(cells: Cells, resource: str, *names: str) -> int | None:
    """Read a count from its own column, or else from the trackable resources."""
    tracked = _read(cells, values.tres, "alloctres", "reqtres") or {}
    return _read(cells, values.count, *names) or _read(tracked, values.count, resource)


def _requested_memory(cells: Cells, cpus: int | None, nodes: int | None) -> float | None:
    """Before 21.08, ReqMem was for each core or node, and ended in c or n."""
    cell = cells.get("reqmem", "")
    times = {"c": cpus, "n": nodes}.get(cell[-1:].lower(), 1)
    each = None if cell.endswith("?") else _read(cells, values.mebibytes, "reqmem")
    return _memory(cells, "reqtres") or (each * times if each and times else None)


def _job(job_id: str, cells: Cells, zone: tzinfo) -> Row:
    if not (cells["user"] and cells["state"]):
        raise ValueError(f"the job {job_id} lacks its user or its state")
    time = partial(values.time, zone=zone)
    elapsed = _read(cells, values.duration, "elapsedraw", "elapsed")
    minutes = _read(cells, values.count, "timelimitraw")
    limit = 60 * minutes if minutes else _read(cells, values.duration, "timelimit")
    cpus = _counted(cells, "cpu", "alloccpus", "ncpus") or _read(cells, values.count, "reqcpus")
    nodes = _counted(cells, "node", "nnodes", "allocnodes")
    # Older releases give a job that was cancelled in the queue the time of that as its start.
    ran = cells.get("nodelist", "").casefold() != _NO_NODES
    further = {
        "qos": _read(cells, str, "qos"),
        "reason": _read(cells, str, "reason"),
        "exit_code": _read(cells, values.exit_code, "exitcode"),
        "num_nodes": nodes,
        "node_list": _read(cells, values.hosts, "nodelist"),
        "num_gpus": _read(cells, lambda it: values.gpus(values.tres(it)), "alloctres", "reqtres"),
        "req_mem_mb": _requested_memory(cells, cpus, nodes),
        "time_limit": clock(limit) if limit else None,
    }
    return {
        "job_id": job_id,
        "user": cells["user"],
        # Slurm ignores case in the names of accounts, though not of users.
        "account": cells.get("account", "").casefold() or None,
        "partition": cells.get("partition") or "unknown",
        "state": values.state(cells["state"]),
        "num_cpus": cpus,
        "submit_time": _read(cells, time, "submit"),
        "start_time": _read(cells, time, "start") if ran else None,
        "end_time": _read(cells, time, "end"),
        "elapsed": None if elapsed is None else clock(elapsed),
        "cpu_seconds": _read(cells, values.duration, "totalcpu"),
        **{name: value for name, value in further.items() if value is not None},
    }
