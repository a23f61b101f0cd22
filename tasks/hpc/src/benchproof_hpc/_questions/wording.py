"""The words of each kind of question. The reference solver reads questions by them."""

from typing import NamedTuple

from benchproof_hpc._format.spec import Category

CAUSES = (
    *("account_misuse", "failing_gpu", "full_quota", "noisy_neighbour"),
    *("out_of_memory", "power_cap", "stuck_queue", "thermal_event"),
)
STOP_CAUSES = ("application_error", "full_quota", "node_failure", "out_of_memory", "time_limit")
BAD_ENDS = ("FAILED", "TIMEOUT", "OUT_OF_MEMORY")
FAILURES = ("time_limit", "node_failure", "memory", "signal", "error_exit")
OUT_OF_SERVICE = ("down", "drained", "draining")


class Wording(NamedTuple):
    category: Category
    text: str
    tickets: tuple[str, ...] = ()
    """The ways in which a user may tell the symptom, of which one stands for {ticket}."""

    def spellings(self) -> list[str]:
        return [self.text.replace("{ticket}", each) for each in self.tickets] or [self.text]


WORDINGS = {
    "job_wait": Wording(
        "JOB", "How long did job {job} wait in the queue, and how many cores did it get?"
    ),
    "failed_jobs": Wording(
        "JOB", "Which jobs of {user} are on record as FAILED, TIMEOUT or OUT_OF_MEMORY?"
    ),
    "core_hours": Wording(
        "JOB", "How many core-hours were allocated to the COMPLETED jobs of {user} on record?"
    ),
    "why_stopped": Wording(
        "JOB", "Why did job {job} stop, and which procedure of the triage runbook applies?"
    ),
    "stuck_jobs": Wording(
        "JOB",
        "It is {now}. Which jobs have been pending for longer than the triage runbook allows, "
        "and which node are they waiting for?",
    ),
    "cpu_efficiency": Wording(
        "PERF", "What share of the CPU time that was allocated to job {job} did it use?"
    ),
    "peak_memory": Wording("PERF", "What was the peak memory use of job {job}?"),
    "memory_advice": Wording(
        "PERF",
        "Job {job} ran out of memory. By the site's guide, how much should it request next time?",
    ),
    "slowed_job": Wording(
        "PERF",
        "Job {job} has slowed down. Which other job is the cause, when did that one start, and "
        "what is the latest I/O wait on the node?",
    ),
    "quota_left": Wording(
        "DATA", "How much scratch space has the account {account} left under its quota?"
    ),
    "full_account": Wording(
        "DATA", "Which account has filled its scratch quota, and which sample first shows it full?"
    ),
    "peak_temperature": Wording(
        "MON", "What was the highest CPU temperature of {node} from {start} to {end}, inclusive?"
    ),
    "failing_node": Wording(
        "MON",
        "It is {now}. Which node has more GPU ECC errors than the triage runbook allows, how many "
        "has it now, and which job is running on it?",
    ),
    "node_energy": Wording(
        "ENERGY",
        "How much energy did the node that runs job {job} use from {start} to {end}? Take its "
        "mean power over that time.",
    ),
    "energy_bill": Wording(
        "ENERGY",
        "Over all the hours on record, what did the cluster's energy cost at the current tariff, "
        "cooling included, and what was the PUE?",
    ),
    "capped_nodes": Wording(
        "ENERGY", "Which nodes are under a power cap now, and what is the cap?"
    ),
    "job_owner": Wording("SEC", "Who submitted job {job}, and to which account was it charged?"),
    "own_access": Wording(
        "SEC", "Which rule governs my role's access to {resource}, and may I read all of it?"
    ),
    "misused_account": Wording(
        "SEC",
        "Which running job is charged to an account of which its user is not a member? Name the "
        "job, the user and the account.",
    ),
    "rack_headroom": Wording(
        "FAC", "At its latest reading, how far is {rack} below its power budget?"
    ),
    "hot_rack": Wording(
        "FAC",
        "Which rack's inlet temperature has gone above the triage runbook's limit, which reading "
        "first shows it, and which jobs are running in that rack?",
    ),
    "partition_capacity": Wording(
        "ARCH", "How many cores and how much memory do the nodes of the partition {partition} have?"
    ),
    "rack_loss": Wording(
        "ARCH",
        "If {rack} lost power now, which running jobs would be lost, and how many cores would "
        "the rest of the cluster have?",
    ),
    "quota_forecast": Wording(
        "AIOPS",
        "At the average growth over the telemetry on record, how long after the latest sample "
        "will the account {account} fill its scratch quota?",
    ),
    "triage": Wording(
        "AIOPS",
        "It is {now}. One incident, as the triage runbook defines them, is open. What is its "
        "cause, what is its subject, and which procedure applies?",
    ),
    "incident_note": Wording(
        "AIOPS",
        "It is {now}. One incident, as the triage runbook defines them, is open. Write a note for "
        "the next shift: what has happened, to what, and what to do under which procedure.",
    ),
    "retention": Wording(
        "DOCS",
        "How long are unused files kept in the {area} area, and which policy in force says so?",
    ),
    "maintenance": Wording(
        "DOCS", "When does the next maintenance begin, and how long is it planned to last?"
    ),
}

ACCOUNTING_WORDINGS = {
    "why_failed": Wording(
        "JOB",
        "Why did job {job} fail? As cause, give the first of these that its record shows: it "
        "reached its time_limit; a node_failure; it ran out of memory, or used more than it "
        "requested; a signal ended it; an error_exit. Give its exit status and its run time too.",
    ),
    "why_pending": Wording(
        "JOB",
        "Why does job {job} wait, in the word that Slurm has on record, and how many CPUs does "
        "its record ask for?",
    ),
    "task_memory": Wording(
        "PERF", "What was the peak memory use of the largest single task of job {job}?"
    ),
    "total_memory": Wording(
        "PERF",
        "How much memory did all the tasks of job {job} use together? If it had several steps, "
        "take the one that used most.",
    ),
    "job_request": Wording(
        "JOB", "How much memory did job {job} request over all its nodes, and what time limit?"
    ),
    "job_placement": Wording("JOB", "On which nodes did job {job} run, and under which QOS?"),
    "gpu_hours": Wording("JOB", "How many GPU-hours were allocated to job {job} while it ran?"),
    "nodes_out": Wording(
        "MON", "Which nodes of the partition {partition} are down, drained or draining?"
    ),
}
