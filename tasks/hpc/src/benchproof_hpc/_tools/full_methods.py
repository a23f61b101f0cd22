"""The tools of large clusters: the basic ones with filters, and limits, logs and summaries."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from benchproof_hpc._format.hosts import expand
from benchproof_hpc._tools.methods import METHODS, NEEDED, TIME, Method, Toolset, check_time


def _check_hosts(text: str | None) -> str | None:
    expand(text or "")
    return text


def _text(description: str) -> Any:
    return (str | None, Field(None, description=description))


def _time(description: str) -> Any:
    return (Annotated[str | None, AfterValidator(check_time)], Field(None, description=description))


_NODES = (
    Annotated[str | None, AfterValidator(_check_hosts)],
    Field(None, description="One node or several, such as c007 or c[001-004,009],g01."),
)
_WORDS = _text("Only those that contain this text, in any case. It is not a pattern.")
_JOB_FILTERS = {
    "job_id": _text("One id, or several with commas. An array's id gives all of its tasks."),
    "name": _text("Part of the job's name."),
    "user": _text("One name, or several with commas."),
    "account": _text("One name, or several with commas. Accounts below it are not included."),
    "partition": _text("One name, or several with commas."),
    "qos": _text("One name, or several with commas."),
    "state": _text("Such as RUNNING, or PENDING,FAILED,TIMEOUT,CANCELLED,NODE_FAIL,COMPLETED."),
    "nodes": _NODES,
    "min_nodes": (int | None, Field(None, ge=0, description="Only jobs of this many or more.")),
    "start": _time("Only jobs that ran at or after this time, such as 2026-02-10T14:00:00Z."),
    "end": _time("Only jobs that ran at or before this time."),
}
_GROUPS = Literal["state", "user", "account", "partition", "qos", "exit_code", "reason"]
_KEPT = (
    *("slurm__job_details", "slurm__list_partitions", "telemetry__query_node_metrics"),
    *("docs__retrieve", "docs__list_docs"),
    *("rbac__check", "rbac__list_permissions", "rbac__get_allowed_tools"),
)

FULL = Toolset(
    {
        "slurm__query_jobs": Method(
            "List the jobs that pass every filter, the last submitted first.", _JOB_FILTERS
        ),
        "slurm__summarize_jobs": Method(
            "Count the jobs that pass every filter, and add up their CPUs and GPUs, by group.",
            {"group_by": (_GROUPS, "state"), **_JOB_FILTERS},
        ),
        "slurm__list_nodes": Method(
            "List nodes as Slurm has them: state, reason, and configured CPUs, memory and GPUs.",
            {
                "nodes": _NODES,
                "partition": _text("Only the nodes of this partition."),
                "state": _text("Such as drained, or idle,mixed,allocated,draining,down."),
                "feature": _text("Only the nodes with this feature."),
            },
        ),
        "slurm__list_reservations": Method("List the reservations of nodes."),
        "slurm__list_qos": Method("List each quality of service (QOS) with its limits."),
        "slurm__list_accounts": Method("List the accounts, with their parents and limits."),
        "telemetry__list_metrics": Method("List the metrics, and what each one measures."),
        "telemetry__query_timeseries": Method(
            "List the samples of one metric on one node.",
            {"node_id": NEEDED, "metric_name": NEEDED, "start": TIME, "end": TIME},
        ),
        "telemetry__summarize": Method(
            "Give the first, last, lowest, mean and highest sample of a metric for each node, "
            "the highest mean first.",
            {"metric_name": NEEDED, "nodes": _NODES, "start": TIME, "end": TIME},
        ),
        "logs__search_output": Method(
            "List the last lines that jobs wrote to their standard output.",
            {"job_id": _JOB_FILTERS["job_id"], "text": _WORDS},
        ),
        "logs__search_system": Method(
            "List lines of the nodes' system logs, and of the controller's, whose host is "
            "slurmctld, the oldest first. Only for a role that may read all logs.",
            {"hosts": _NODES, "text": _WORDS, "start": TIME, "end": TIME},
        ),
        "facility__list_inventory": Method(
            "List nodes with their rack, switch, image and serial number, or racks with their "
            "nodes and power feeds.",
            {"kind": (Literal["nodes", "racks"], "nodes"), "nodes": _NODES, "text": _WORDS},
        ),
        "facility__query_rack_telemetry": Method(
            "List a rack's readings of air and power, or with no rack_id the latest of every rack.",
            {"rack_id": _text("Such as rack-03.")},
        ),
        **{name: METHODS[name] for name in _KEPT},
    }
)
