"""Questions that need only the scheduler's records and the policy.

Each function returns None if the records do not support its question.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable

from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.spec import AnswerField, Evidence
from benchproof_hpc._format.times import moment, seconds
from benchproof_hpc._questions.asking import Draft, Site, Slot, job_fact, named, number, rule_fact
from benchproof_hpc._questions.wording import BAD_ENDS
from benchproof_hpc._tools.cluster import PAGE_ROWS
from benchproof_hpc._tools.policy import RESOURCES, action_of

NOBODY = "unknown"
"""The user of a job whose log names none."""
_UNFINISHED = ("PENDING", "RUNNING", "SUSPENDED")
_JOBS = ("slurm.jobs",)
_MOST_TO_LIST = 12
_MOST_TO_ADD = 25


def pick(
    site: Site, purpose: str, suits: Callable[[Row], object], *, pending: bool = False
) -> Row | None:
    """Draw a job that has ended, or else one that is pending."""

    def is_due(job: Row) -> bool:
        return bool(job["state"] == "PENDING" if pending else job["state"] not in _UNFINISHED)

    jobs = site.once(purpose, lambda: [job for job in site.jobs if is_due(job) and suits(job)])
    return site.random.choice(jobs) if jobs else None


def about(job: Row, kind: str, fields: list[AnswerField], *columns: str) -> Draft:
    evidence = [job_fact(job, *columns)]
    owners = [job["user"]] if job["user"] != NOBODY else []
    return Draft(kind, {"job": job["job_id"]}, fields, evidence, _JOBS, owners)


def elapsed_of(job: Row) -> float:
    return seconds(job.get("elapsed") or "") or 0


def _waited(job: Row) -> float:
    if not (job.get("submit_time") and job.get("start_time")):
        return 0
    return (moment(job["start_time"]) - moment(job["submit_time"])).total_seconds()


def job_wait(site: Site, slot: Slot) -> Draft | None:
    if (
        job := pick(site, "waited", lambda job: job.get("num_cpus") and _waited(job) >= 180)
    ) is None:
        return None
    fields = [
        number("wait", _waited(job) / 60, "minutes", within=1, share=0.005),
        number("cores", job["num_cpus"], "cores"),
    ]
    return about(job, "job_wait", fields, "submit_time", "start_time")


def cpu_efficiency(site: Site, slot: Slot) -> Draft | None:
    job = pick(
        site,
        "used CPU",
        lambda job: job.get("cpu_seconds") and job.get("num_cpus") and elapsed_of(job),
    )
    if job is None:
        return None
    used = 100 * job["cpu_seconds"] / (job["num_cpus"] * elapsed_of(job))
    return about(job, "cpu_efficiency", [number("used", used, "%", within=0.6)], "cpu_seconds")


def peak_memory(site: Site, slot: Slot) -> Draft | None:
    if slot.status == "unknown":
        job = pick(
            site, "no peak", lambda job: job.get("max_rss_mb", 0) is None and elapsed_of(job)
        )
    else:
        job = pick(site, "has a peak", lambda job: (job.get("max_rss_mb") or 0) >= 512)
    if job is None:
        return None
    peak = number("peak", (job["max_rss_mb"] or 0) / 1024, "GiB", within=0.05, share=0.01)
    return about(job, "peak_memory", [peak], "max_rss_mb")


def job_owner(site: Site, slot: Slot) -> Draft | None:
    if (
        job := pick(site, "owned", lambda job: job.get("account") and job["user"] != NOBODY)
    ) is None:
        return None
    fields = [named("user", job["user"]), named("account", job["account"])]
    return about(job, "job_owner", fields, "user", "account")


def _by_user(site: Site, states: tuple[str, ...], most: int) -> dict[str, list[Row]]:
    """Group the jobs in some states, for the users who have few enough to go through."""
    grouped: dict[str, list[Row]] = defaultdict(list)
    for job in site.jobs:
        if job["state"] in states and job["user"] != NOBODY:
            grouped[job["user"]].append(job)
    return {user: jobs for user, jobs in grouped.items() if len(jobs) <= most}


def _about_user(site: Site, user: str, kind: str, answer: AnswerField, jobs: list[Row]) -> Draft:
    counts = site.once("jobs by user", lambda: Counter(job["user"] for job in site.jobs))
    pages = math.ceil(counts[user] / PAGE_ROWS)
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
    if not (failed := site.once("failed by user", lambda: _by_user(site, BAD_ENDS, _MOST_TO_LIST))):
        return None
    user = site.random.choice([user for user in failed if user in site.lures] or list(failed))
    answer = named("jobs", [job["job_id"] for job in failed[user]])
    draft = _about_user(site, user, "failed_jobs", answer, failed[user])
    draft.lure = {"jobs": [site.lures[user]]} if user in site.lures else {}
    return draft


def _core_hours(completed: dict[str, list[Row]]) -> dict[str, float]:
    return {
        user: sum(job["num_cpus"] * elapsed_of(job) for job in jobs) / 3600
        for user, jobs in completed.items()
        if all(job.get("num_cpus") and job.get("elapsed") for job in jobs)
    }


def core_hours(site: Site, slot: Slot) -> Draft | None:
    completed = site.once("completed", lambda: _by_user(site, ("COMPLETED",), _MOST_TO_ADD))
    hours = site.once("core-hours", lambda: _core_hours(completed))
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
