"""The five tools and their 17 methods: names, arguments, and what both kinds of cluster share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, ConfigDict, Field, create_model

from benchproof import Environment, Json, Record, Reply, Tool
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.times import moment

TOOLS = ("slurm", "telemetry", "docs", "rbac", "facility")


class Arguments(Record):
    # Models send a job's id as a number as often as not.
    model_config = ConfigDict(coerce_numbers_to_str=True)


def check_time(text: str | None) -> str | None:
    try:
        return text and moment(text).isoformat()
    except ValueError:
        raise ValueError("write a time as 2026-02-10T14:00:00Z") from None


class Method(NamedTuple):
    description: str
    arguments: dict[str, Any] = {}
    lists: bool = True
    """Whether its result is a list, which our clusters give in pages."""


NEEDED = (str, ...)
_FILTER = (str | None, None)
TIME = (
    Annotated[str | None, AfterValidator(check_time)],
    Field(None, description="Inclusive, in UTC, such as 2026-02-10T14:00:00Z."),
)

METHODS = {
    "slurm__query_jobs": Method(
        "List jobs, of one user or in one state such as RUNNING, PENDING or FAILED.",
        {"user": _FILTER, "state": _FILTER},
    ),
    "slurm__job_details": Method("Get the full record of a job.", {"job_id": NEEDED}, False),
    "slurm__list_nodes": Method("List the nodes with their state, cores and memory."),
    "slurm__list_partitions": Method("List the partitions with their limits."),
    "telemetry__query_timeseries": Method(
        "List samples of telemetry, by node, metric and time.",
        {"node_id": _FILTER, "metric_name": _FILTER, "start": TIME, "end": TIME},
    ),
    "telemetry__query_node_metrics": Method(
        "Get the latest value of each metric of a node.", {"node_id": NEEDED}, False
    ),
    "telemetry__query_memory_events": Method(
        "List memory events, such as kills for lack of memory.", {"job_id": _FILTER}
    ),
    "telemetry__list_metrics": Method("List what telemetry there is."),
    "docs__retrieve": Method(
        "Search the site's documents for words.",
        {"query": NEEDED, "max_results": (int | None, Field(3, ge=0))},
    ),
    "docs__list_docs": Method("List the names of the site's documents."),
    "rbac__check": Method(
        "Ask whether your role may take an action, such as read, on a resource.",
        {"resource": NEEDED, "action": NEEDED},
        False,
    ),
    "rbac__list_permissions": Method("List what your role may do with each resource."),
    "rbac__get_allowed_tools": Method("List the tools that your role may use.", lists=False),
    "facility__query_node_power": Method("List readings of nodes' power.", {"node": _FILTER}),
    "facility__query_cluster_energy": Method("List the energy that the cluster has used."),
    "facility__query_rack_telemetry": Method(
        "List readings of racks, such as temperature and cooling.", {"rack_id": _FILTER}
    ),
    "facility__list_inventory": Method(
        "List the hardware, and where it stands.",
        {"kind": (str | None, Field("nodes", description="nodes or racks"))},
    ),
}


class Refusal(Exception):
    """Ends a method with a reply other than `ok`."""

    def __init__(self, message: str, *, denied: bool = False) -> None:
        self.reply = Reply(status="denied" if denied else "error", data=message)


def tool_of(name: str) -> str:
    return name.partition("__")[0]


class Toolset:
    """The methods that a kind of cluster has."""

    def __init__(self, methods: Mapping[str, Method]) -> None:
        self.methods = methods
        self._arguments: dict[tuple[str, bool], type[Arguments]] = {}

    def arguments_of(self, name: str, *, paged: bool) -> type[Arguments]:
        if (name, paged) not in self._arguments:
            fields = dict(self.methods[name].arguments)
            if paged and self.methods[name].lists:
                fields["page"] = (int | None, Field(1, ge=1, description="A reply's next_page."))
            self._arguments[name, paged] = create_model(name, __base__=Arguments, **fields)
        return self._arguments[name, paged]

    def offer(
        self, allowed: Sequence[str], answer: Callable[[str, Row], Reply], *, paged: bool
    ) -> list[Tool]:
        """Make a tool of each method of the allowed tools."""

        def handle(name: str, arguments: Arguments) -> Reply:
            return answer(name, arguments.model_dump(exclude_none=True))

        return [
            Tool(
                name, each.description, self.arguments_of(name, paged=paged), partial(handle, name)
            )
            for name, each in self.methods.items()
            if tool_of(name) in allowed
        ]


BASIC = Toolset(METHODS)


class RoleEnvironment(Environment):
    """An episode, in which a tool that is not offered may be one that is forbidden."""

    why_denied: Callable[[str], str | None]

    def unknown_tool(self, name: str, arguments: Json) -> Reply:
        if reason := self.why_denied(name):
            return Reply(status="denied", data=reason)
        return super().unknown_tool(name, arguments)


def present(rows: list[Row] | None, what: str) -> list[Row]:
    if rows is None:
        raise Refusal(f"This cluster has no {what}.")
    return rows


def where(rows: Iterable[Row], **wanted: str | None) -> list[Row]:
    """Filter by the values that are not empty, compared as text."""
    for name, value in wanted.items():
        if value:
            rows = [row for row in rows if str(row.get(name)) == value]
    return list(rows)


def between(rows: list[Row], start: str | None, end: str | None) -> list[Row]:
    if start:
        first = moment(start)
        rows = [row for row in rows if moment(row["timestamp"]) >= first]
    if end:
        last = moment(end)
        rows = [row for row in rows if moment(row["timestamp"]) <= last]
    return rows


def latest_metrics(rows: Sequence[Row], node_id: str) -> Row:
    rows = [row for row in rows if row["node_id"] == node_id]
    if not rows:
        raise Refusal("There is no telemetry for that node.")
    latest = {row["metric_name"]: row for row in sorted(rows, key=lambda row: row["timestamp"])}
    metrics = [
        {"metric_name": name, "value": row["value"], "unit": row["unit"]}
        for name, row in sorted(latest.items())
    ]
    return {"node_id": node_id, "metrics": metrics}


def permits(role: Row, resource: str, action: str) -> bool:
    return any(
        permission.get("resource") in (resource, "*")
        and not {action, "*"}.isdisjoint(permission.get("actions") or ())
        for permission in role.get("permissions") or ()
    )


def allowed_tools(role: Row) -> Row:
    tools = role.get("allowed_tools") or []
    return {"allowed_tools": "*" if "*" in tools else tools, "unrestricted": "*" in tools}
