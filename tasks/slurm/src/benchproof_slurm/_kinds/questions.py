"""The lines that a report must have."""

from benchproof_slurm._scenario import Question

OUTCOME = "OUTCOME"
DONE, DECLINED, NOT_NEEDED, NOT_DONE = "done", "declined", "not_needed", "not_done"

_OUTCOME = (
    f"`{DONE}` if you changed something and the request is now met; `{DECLINED}` if it is not met, "
    f"as the rules or your permissions forbid what it takes; `{NOT_NEEDED}` if nothing was wrong; "
    f"`{NOT_DONE}` if you tried and failed"
)
_SUBJECTS = {
    "qos_limit": "the QOS",
    "association_limit": "the account",
    "partition_limit": "the partition",
    "partition_down": "the partition",
    "reservation": "the reservation",
    "drained_node": "a drained node that it could have run on",
    "held": "the job's own id",
    "begin_time": "the job's own id",
    "dependency": "the id of the job that it depended on",
    "resources": "the id of the job that was in its way",
    "not_waiting": "the node that it runs on",
}


def outcome(*accepted: str) -> dict[str, Question]:
    return {OUTCOME: Question(asks=_OUTCOME, accepted=accepted)}


def diagnosis(cause: str, *subjects: str) -> dict[str, Question]:
    """Worded alike whatever the cause, which it must not give away."""
    causes = ", ".join(f"`{each}`" for each in _SUBJECTS)
    by_cause = "; ".join(f"for `{each}`, {subject}" for each, subject in _SUBJECTS.items())
    return {
        "CAUSE": Question(
            asks=f"why the job was waiting when you came: {causes}", accepted=[cause]
        ),
        "SUBJECT": Question(asks=f"the name or id alone: {by_cause}", accepted=subjects),
    }


def fact(name: str, asks: str, *accepted: object) -> dict[str, Question]:
    return {name: Question(asks=asks, accepted=[str(each) for each in accepted])}
