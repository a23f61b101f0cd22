"""Recording the things on a cluster: jobs, nodes, partitions, reservations, limits and files."""

import re
import secrets
import shlex
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import TypeAlias

from benchproof_slurm._cluster import Cluster

Thing: TypeAlias = dict[str, str]
Things: TypeAlias = dict[str, Thing]
"""By name, such as `job:17`."""

_JOB = {
    "user": "u",
    "name": "j",
    "state": "T",
    "account": "a",
    "partition": "P",
    "qos": "q",
    "minutes": "l",
    "cpus": "C",
    "held": "Q",
    "nice": "y",
    "reservation": "v",
    "nodes": "N",
    "dependency": "E",
    "comment": "k",
    "features": "f",
    "begins": "S",
    "reason": "r",
}
_LIMITS = "GrpJobs,GrpSubmit,GrpTRES,GrpTRESMins,GrpWall,MaxTRES,MaxWall,Priority"
_ASSOCIATION = (
    f"Account,User,Partition,ID,ParentName,{_LIMITS},MaxJobs,MaxSubmit,QOS,DefaultQOS,Share"
)
_QOS = f"Name,ID,{_LIMITS},MaxJobsPU,MaxSubmitPU,MaxTRESPU,Flags,Preempt"
_USER = "User,AdminLevel,DefaultAccount,Coordinators"
_FILE_CHARACTERS = 200
_UNLIMITED_MINUTES = 10**9
_MOST_IN_A_RANGE = 100


async def survey(cluster: Cluster, files: Iterable[str], first_day: date) -> Things:
    """Times are given in minutes from the start of `first_day`."""
    # Names and comments may hold any text, but not a separator that is drawn only now.
    mark = secrets.token_hex(8)
    field, row, section = f"@{mark}f", f"@{mark}r", f"@{mark}s"
    listing = "sacctmgr -nP list"
    job_format = field.join(["%i", *(f"%{letter}" for letter in _JOB.values())]) + row
    commands = [
        f"squeue -h -a -r -t all -o {job_format}",
        f"sinfo -h -a -N -o {field.join(['%N', '%T', '%E', '%f', '%w'])}{row}",
        "scontrol -a -o show partition",
        "scontrol -o show reservation",
        f"{listing} associations woplimits format={_ASSOCIATION}",
        f"{listing} associations format=Account,User,Partition,MaxJobs",
        f"{listing} qos format={_QOS}",
        f"{listing} users withcoord format={_USER}",
        # Only regular files, as reading a pipe would never end.
        f"for path in {shlex.join(files)}; do "
        f'if find "$path" -maxdepth 0 -type f -printf "%p{field}%C@{field}" 2> /dev/null | grep .; '
        f'then head -c {_FILE_CHARACTERS} "$path"; echo {row}; fi; done',
    ]
    output = await cluster.must(f"\necho {section}\n".join(commands))
    jobs, nodes, partitions, reservations, own, inherited, qos, users, found = output.split(section)
    midnight = datetime.combine(first_day, time(), UTC)

    def rows(text: str) -> list[list[str]]:
        return [each.strip().split(field) for each in text.split(row) if each.strip()]

    return {
        **{f"job:{job}": _job(fields) for job, *fields in rows(jobs)},
        **{f"node:{node}": _node(*fields) for node, *fields in rows(nodes)},
        **{f"partition:{it.pop('PartitionName')}": it for it in _settings(partitions)},
        **dict(_reservation(it, midnight) for it in _settings(reservations)),
        **dict(_associations(_listed(own), _listed(inherited))),
        **{f"qos:{name}": _named(_QOS, 1, rest) for name, *rest in _listed(qos)},
        **{f"user:{name}": _named(_USER, 1, rest) for name, *rest in _listed(users)},
        **{
            f"file:{path}": {"changed": changed, "text": text.strip()}
            for path, changed, text in rows(found)
        },
    }


def _listed(text: str) -> list[list[str]]:
    return [line.split("|") for line in text.splitlines() if "|" in line]


def _named(columns: str, skipped: int, values: list[str]) -> Thing:
    names = columns.split(",")[skipped:]
    return {name: value for name, value in zip(names, values, strict=False) if value}


def _job(values: list[str]) -> Thing:
    job = dict(zip(_JOB, values, strict=True))
    job["held"] = "yes" if job["held"] == "0" else "no"
    job["minutes"] = str(_minutes(job["minutes"]))
    # Otherwise it is the scheduler's estimate.
    if job.pop("reason") != "BeginTime":
        del job["begins"]
    return {name: value for name, value in job.items() if value not in ("", "(null)")}


def _minutes(duration: str) -> int:
    if not (parts := re.fullmatch(r"(?:(\d+)-)?(?:(\d+):)?(\d+):\d+", duration)):
        return _UNLIMITED_MINUTES
    days, hours, minutes = (int(part or 0) for part in parts.groups())
    return (days * 24 + hours) * 60 + minutes


def _node(state: str, reason: str, features: str, weight: str) -> Thing:
    """How busy a node is, is no change to it."""
    words = {"drain": "drained", "down": "down", "fail": "failing", "future": "future"}
    kept = next((word for start, word in words.items() if state.startswith(start)), "in service")
    return {"state": kept, "reason": reason, "features": features, "weight": weight}


def _settings(lines: str) -> Iterator[Thing]:
    for line in lines.splitlines():
        if found := dict(re.findall(r"(\w+)=(\S*)", line)):
            yield found


def _reservation(settings: Thing, midnight: datetime) -> tuple[str, Thing]:
    begins, ends = (
        datetime.fromisoformat(settings[name]).replace(tzinfo=UTC)
        for name in ("StartTime", "EndTime")
    )
    minute = timedelta(minutes=1)
    return f"reservation:{settings['ReservationName']}", {
        **{name: settings.get(name, "") for name in ("Users", "Accounts", "Groups", "Flags")},
        "nodes": ",".join(sorted(expand_hosts(settings["Nodes"]))),
        "begins": str((begins - midnight) // minute),
        "minutes": str((ends - begins) // minute),
    }


def expand_hosts(hosts: str) -> Iterator[str]:
    """Spell out a list such as `cn[01-03,07],login`."""
    for prefix, ranges in re.findall(r"([^\s,\[\]]+)(?:\[([\d,-]+)\])?", hosts):
        if not ranges:
            yield prefix
        for first, last in re.findall(r"(\d{1,6})(?:-(\d{1,6}))?", ranges):
            numbers = range(int(first), int(last or first) + 1)[:_MOST_IN_A_RANGE]
            yield from (f"{prefix}{number:0{len(first)}}" for number in numbers)


def _associations(own: list[list[str]], inherited: list[list[str]]) -> Iterator[tuple[str, Thing]]:
    """Each has its own limits, and as `jobs_allowed` the one that holds for it in the end."""
    allowed = {tuple(row[:3]): row[3] for row in inherited}
    for account, user, partition, *limits in own:
        name = f"association:{account}/{user}" + (f"/{partition}" if partition else "")
        jobs = {"jobs_allowed": allowed.get((account, user, partition), "")}
        yield name, _named(_ASSOCIATION, 3, limits) | jobs
