"""From `sacct --json` to the cells that its text would have."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchproof import Json, UsageError
from benchproof_hpc._format.hosts import spans
from benchproof_hpc._site.layouts import Line

_MAX_TASKS = 4_000_001


def is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def lines_of(path: Path, text: str) -> Iterator[Line]:
    for number, job in enumerate(_jobs(path, text), start=1):
        try:
            lines = list(_cells(job))
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            fault = f"it is not a job as sacct writes one ({type(error).__name__}: {error})"
            raise UsageError(f"{path}, record {number}: {fault}.") from error
        yield from ((f"record {number}", cells) for cells in lines)


def _jobs(path: Path, text: str) -> Iterator[Json]:
    """Outputs that were joined are several documents."""
    rest = text.strip()
    while rest:
        try:
            document, end = json.JSONDecoder().raw_decode(rest)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{path}: it starts as JSON, but is not: {error}.") from error
        if not (isinstance(document, dict) and isinstance(document.get("jobs"), list)):
            raise UsageError(f"{path}: it has no list 'jobs', as the output of sacct --json has.")
        yield from document["jobs"]
        rest = rest[end:].lstrip()


def _at(value: Json, *keys: str) -> Json:
    """Follow keys. Since 23.02 a number is {"set": ..., "number": ...}, and a state is a list."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    if isinstance(value, dict) and "set" in value:
        return value["number"] if value["set"] and not value.get("infinite") else None
    if isinstance(value, list) and value and isinstance(value[0], str):
        return value[0]
    return value


def _cells(job: Json) -> Iterator[dict[str, str]]:
    job_id, steps = _id(job), job.get("steps") or []
    # Slurm 22.05 writes 0 as a job's own total.
    cpu = _cpu_seconds(job) or sum(map(_cpu_seconds, steps))
    known = {
        "jobid": job_id,
        **{key: job.get(key) for key in ("user", "account", "partition", "qos", "cluster")},
        "state": _at(job, "state", "current"),
        "reason": _at(job, "state", "reason"),
        "exitcode": _exit_code(job),
        "nodelist": job.get("nodes"),
        "reqcpus": _at(job, "required", "CPUs"),
        "alloctres": _tres(_at(job, "tres", "allocated"), "M"),
        "reqtres": _tres(_at(job, "tres", "requested"), "M"),
        "submit": _at(job, "time", "submission") or None,
        **{key: _at(job, "time", key) or None for key in ("start", "end")},
        "elapsedraw": _at(job, "time", "elapsed"),
        "timelimitraw": _at(job, "time", "limit"),
        "totalcpu": f"{cpu:.3f}" if cpu or "steps" in job else None,
        "maxrss": None,
    }
    yield {key: "" if value is None else str(value) for key, value in known.items()}
    for step in steps:
        # What sacct's text calls usage "in" is "requested" here, and in bytes.
        yield {
            "jobid": f"{job_id}.step",
            "cluster": job.get("cluster") or "",
            "ntasks": str(_at(step, "tasks", "count") or ""),
            "tresusageinmax": _tres(_at(step, "tres", "requested", "max"), ""),
            "tresusageintot": _tres(_at(step, "tres", "requested", "total"), ""),
        }


def _id(job: Json) -> str:
    if array := _at(job, "array", "job_id"):
        if (task := _at(job, "array", "task_id")) is not None:
            return f"{array}_{task}"
        most = _at(job, "array", "limits", "max", "running", "tasks")
        tasks = _tasks(_at(job, "array", "task"))
        return f"{array}_[{tasks}{f'%{most}' if most and '%' not in tasks else ''}]"
    if leader := _at(job, "het", "job_id"):
        return f"{leader}+{_at(job, 'het', 'job_offset')}"
    return str(job["job_id"])


def _tasks(pending: str) -> str:
    """The tasks that have not started may come as a bit mask."""
    if not pending.startswith("0x"):
        return pending
    if 4 * len(pending) > _MAX_TASKS + 16:
        raise ValueError("the array is larger than Slurm allows")
    bits = reversed(f"{int(pending, 16):b}")
    return ",".join(spans(index for index, bit in enumerate(bits) if bit == "1"))


def _cpu_seconds(record: Json) -> float:
    whole, micro = (_at(record, "time", "total", unit) or 0 for unit in ("seconds", "microseconds"))
    return float(whole + micro / 1e6)


def _exit_code(job: Json) -> str | None:
    code = job.get("exit_code")
    signal = _at(code, "signal", "signal_id") or _at(code, "signal", "id") or 0
    status = 0 if signal else _at(code, "return_code")
    # Slurm 22.05 writes 0 for a script that ended with any other status too.
    doubtful = not (signal or status) and _at(job, "state", "current") == "FAILED"
    return None if status is None or doubtful else f"{status}:{signal}"


def _tres(resources: Json, memory_unit: str) -> str:
    return ",".join(
        f"{'/'.join(filter(None, (each['type'], each.get('name'))))}={amount}"
        + memory_unit * (each["type"] == "mem")
        for each in resources or ()
        if (amount := _at(each, "count")) is not None and amount >= 0
    )
