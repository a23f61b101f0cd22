"""Questions that need only the scheduler's records and the policy.

Each function returns None if the records do not support its question.
"""

import math
from collections import defaultdict
from collections.abc import Callable

from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.spec import AnswerField, Evidence
from benchproof_hpc._format.times import moment, seconds
from benchproof_hpc._questions.asking import Draft, Site, Slot, job_fact, named, number, rule_fact
from benchproof_hpc._questions.wording import BAD_ENDS
from benchproof_hpc._tools.cluster import PAGE_ROWS
from benchproof_hpc._tools.policy import RESOURCES, action_of

_JOBS = ("slurm.jobs",)
_MOST_TO_LIST = 12
_MOST_TO_ADD = 25


def _pick(site: Site, suits: Callable[[Row], object]) -> Row | None:
    jobs = [job for job in site.jobs if job["state"] not in ("PENDING", "RUNNING") and suits(job)]
    return site.random.choice(jobs) if jobs else None


def _about(job: Row, kind: str, fields: list[AnswerField], *columns: str) -> Draft:
    evidence = [job_fact(job, *columns)]
    return Draft(kind, {"job": job["job_id"]}, fields, evidence, _JOBS, [job["user"]])


def _elapsed(job: Row) -> float:
    return seconds(job.get("elapsed") or "") or 0


def _waited(job: Row) -> float:
    if not (job.get("submit_time") and job.get("start_time")):
        return 0
    return (moment(job["start_time"]) - moment(job["submit_time"])).total_seconds()


def job_wait(site: Site, slot: Slot) -> Draft | None:
    if (job := _pick(site, lambda job: job.get("num_cpus") and _waited(job) >= 180)) is None:
        return None
    fields = [
        number("wait", _waited(job) / 60, "minutes", within=1, share=0.005),
        number("cores", job["num_cpus"], "cores"),
    ]
    return _about(job, "job_wait", fields, "submit_time", "start_time")


def cpu_efficiency(site: Site, slot: Slot) -> Draft | None:
    job = _pick(site, lambda job: job.get("cpu_seconds") and job.get("num_cpus") and _elapsed(job))
    if job is None:
        return None
    used = 100 * job["cpu_seconds"] / (job["num_cpus"] * _elapsed(job))
    return _about(job, "cpu_efficiency", [number("used", used, "%", within=0.6)], "cpu_seconds")


def peak_memory(site: Site, slot: Slot) -> Draft | None:
    if slot.status == "unknown":
        job = _pick(site, lambda job: job.get("max_rss_mb", 0) is None and _elapsed(job))
    else:
        job = _pick(site, lambda job: (job.get("max_rss_mb") or 0) >= 512)
    if job is None:
        return None
    peak = number("peak", (job["max_rss_mb"] or 0) / 1024, "GiB", within=0.05, share=0.01)
    return _about(job, "peak_memory", [peak], "max_rss_mb")


def job_owner(site: Site, slot: Slot) -> Draft | None:
    if (job := _pick(site, lambda job: job.get("account"))) is None:
        return None
    fields = [named("user", job["user"]), named("account", job["account"])]
    return _about(job, "job_owner", fields, "user", "account")


def _by_user(site: Site, states: tuple[str, ...], most: int) -> dict[str, list[Row]]:
    """Group the jobs in some states, for the users who have few enough to go through."""
    grouped: dict[str, list[Row]] = defaultdict(list)
    for job in site.jobs:
        if job["state"] in states:
            grouped[job["user"]].append(job)
    return {user: jobs for user, jobs in grouped.items() if len(jobs) <= most}


def _about_user(site: Site, user: str, kind: str, answer: AnswerField, jobs: list[Row]) -> Draft:
    pages = math.ceil(sum(job["user"] == user for job in site.jobs) / PAGE_ROWS)
    evidence = [
        Evidence(
            call="slurm__query_jobs",
            arguments={"user": user, "state": job["state"]},
            record={"job_id": job["job_id"], "state": job["state"]},
        )
        for job in jobs
    ]
    calls = Draft.calls + min(pages - 1, _MOST_TO_LIST)
    return Draft(kind, {"user": user}, [answer], evidence, _JOBS, [user], calls=calls)


def failed_jobs(site: Site, slot: Slot) -> Draft | None:
    if not (failed := _by_user(site, BAD_ENDS, _MOST_TO_LIST)):
        return None
    user = site.random.choice([user for user in failed if user in site.lures] or list(failed))
    answer = named("jobs", [job["job_id"] for job in failed[user]])
    draft = _about_user(site, user, "failed_jobs", answer, failed[user])
    draft.lure = {"jobs": [site.lures[user]]} if user in site.lures else {}
    return draft


def core_hours(site: Site, slot: Slot) -> Draft | None:
    completed = _by_user(site, ("COMPLETED",), _MOST_TO_ADD)
    hours = {
        user: sum(job["num_cpus"] * _elapsed(job) for job in jobs) / 3600
        for user, jobs in completed.items()
        if all(job.get("num_cpus") and job.get("elapsed") for job in jobs)
    }
    if not (users := [user for user, total in hours.items() if total >= 5]):
        return None
    user = site.random.choice(users)
    answer = number("total", hours[user], "core-hours", share=0.01)
    return _about_user(site, user, "core_hours", answer, completed[user])


def own_access(site: Site, slot: Slot) -> Draft:
    resource = site.random.choice(RESOURCES)
    rule = site.policy.rules[slot.role, resource]
    whole = AnswerField(
        name="may_read_all", kind="boolean", value=action_of(slot.role, resource) == "read"
    )
    return Draft(
        "own_access", {"resource": resource}, [named("rule_id", rule), whole], [rule_fact(rule)]
    )
