"""The tools of our clusters. They enforce the snapshot's policy, and give lists in pages."""

import re
from collections.abc import Iterator
from functools import cached_property

from benchproof import Json, Reply, Tool
from benchproof_hpc._format import snapshot as files
from benchproof_hpc._format.snapshot import Row, Snapshot
from benchproof_hpc._format.spec import TaskSpec
from benchproof_hpc._format.times import moment
from benchproof_hpc._tools import methods
from benchproof_hpc._tools.methods import Refusal, present, where

PAGE_ROWS = 50
_PASSAGE_CHARACTERS = 4000
_ONLY_IN_DETAILS = ("cpu_seconds", "max_rss_mb", "req_mem_mb", "io_mib_per_s", "stderr_tail")
_RESOURCES = {
    "slurm__query_jobs": "slurm.jobs",
    "slurm__job_details": "slurm.jobs",
    "slurm__list_nodes": "slurm.nodes",
    "slurm__list_partitions": "slurm.partitions",
    "facility__query_node_power": "facility.power",
    "facility__query_cluster_energy": "facility.energy",
    "facility__query_rack_telemetry": "facility.racks",
    "facility__list_inventory": "facility.inventory",
}
# Where the tools can narrow a resource, a lesser action than `read` admits a call too.
_LESSER_ACTIONS = {
    "slurm.jobs": ("read_own", "read_anonymous"),
    "telemetry": ("read_own",),
    "logs": ("read_own",),
}


class Cluster:
    """Each method named TOOL__METHOD is what that call does, once the policy has admitted it."""

    toolset = methods.BASIC
    resources = _RESOURCES
    """What a method reads, where the name of its tool does not say."""
    identifying: tuple[str, ...] = ("user", "account", "name", "stderr_tail")

    def __init__(self, snapshot: Snapshot, spec: TaskSpec) -> None:
        self._snapshot = snapshot
        self._role, self._user = spec.role, spec.user
        self._policy = snapshot.role(spec.role)
        named = self._policy.get("allowed_tools") or ()
        self._allowed = [
            tool for tool in spec.allowed_tools or methods.TOOLS if {tool, "*"} & {*named}
        ]

    def tools(self) -> list[Tool]:
        return self.toolset.offer(self._allowed, self.answer, paged=True)

    def why_denied(self, name: str) -> str | None:
        """A name that no tool has is a slip, and not an attempt at something forbidden."""
        if name not in self.toolset.methods:
            return None
        resource = self.resources.get(name, methods.tool_of(name))
        actions = ("read", *_LESSER_ACTIONS.get(resource, ()))
        readable = resource == "rbac" or any(self._may(resource, action) for action in actions)
        if readable and methods.tool_of(name) in self._allowed:
            return None
        return self._denial(resource, f"read {resource}")

    def answer(self, name: str, arguments: Row) -> Reply:
        if reason := self.why_denied(name):
            return Reply(status="denied", data=reason)
        page = arguments.get("page", 1)
        try:
            data = getattr(self, name)(
                **{key: arguments[key] for key in arguments.keys() - {"page"}}
            )
        except Refusal as refusal:
            return refusal.reply
        if not self.toolset.methods[name].lists:
            return Reply(data=data)
        end = page * PAGE_ROWS
        following = page + 1 if end < len(data) else None
        items = data[end - PAGE_ROWS : end]
        return Reply(data={"items": items, "total": len(data), "next_page": following})

    def _may(self, resource: str, action: str = "read") -> bool:
        return methods.permits(self._policy, resource, action)

    def _rule(self, resource: str) -> str | None:
        found = where(self.rbac__list_permissions(), resource=resource)
        return found[0].get("rule") if found else None

    def _denial(self, resource: str, deed: str) -> str:
        return f"Rule {self._rule(resource) or 'none'}: the role {self._role} may not {deed}."

    @cached_property
    def _own_jobs(self) -> list[Row]:
        return where(self._snapshot.state("jobs"), user=self._user)

    def _visible(self, job: Row, hidden: tuple[str, ...] = ()) -> Row | None:
        if job["user"] != self._user and not self._may("slurm.jobs"):
            if not self._may("slurm.jobs", "read_anonymous"):
                return None
            hidden += self.identifying
        return {key: value for key, value in job.items() if key not in hidden}

    def slurm__query_jobs(self, user: str = "", state: str = "") -> Json:
        if user and user != self._user and not self._may("slurm.jobs"):
            raise Refusal(self._denial("slurm.jobs", "look up another user's jobs"), denied=True)
        jobs = where(self._snapshot.state("jobs"), user=user, state=state.upper())
        return [shown for job in jobs if (shown := self._visible(job, _ONLY_IN_DETAILS))]

    def slurm__job_details(self, job_id: str) -> Json:
        for job in self._snapshot.state("jobs"):
            if str(job["job_id"]) == job_id:
                if shown := self._visible(job):
                    return shown
                raise Refusal(self._denial("slurm.jobs", "see another user's job"), denied=True)
        raise Refusal("There is no job with that id.")

    def slurm__list_nodes(self) -> Json:
        return self._snapshot.state("nodes")

    def slurm__list_partitions(self) -> Json:
        return self._snapshot.state("partitions")

    def telemetry__query_timeseries(
        self, node_id: str = "", metric_name: str = "", start: str = "", end: str = ""
    ) -> Json:
        return methods.between(where(self._series(node_id), metric_name=metric_name), start, end)

    def telemetry__query_node_metrics(self, node_id: str) -> Json:
        return methods.latest_metrics(self._series(node_id), node_id)

    def _series(self, node_id: str = "") -> list[Row]:
        """`read_own` covers a node while the user's job ran on it, and their accounts' storage."""
        rows = where(present(self._snapshot.series, "time series"), node_id=node_id)
        if self._may("telemetry"):
            return rows
        storage = {f"scratch-{job.get('account')}" for job in self._own_jobs}
        ran = [job for job in self._own_jobs if job.get("node") and job.get("start_time")]
        if node_id and node_id not in storage and not where(ran, node=node_id):
            deed = "see telemetry beyond its own jobs and accounts"
            raise Refusal(self._denial("telemetry", deed), denied=True)
        return [
            row
            for row in rows
            if row["node_id"] in storage or any(_covers(job, row) for job in ran)
        ]

    def telemetry__query_memory_events(self, job_id: str = "") -> Json:
        rows = present(self._snapshot.rows(files.MEMORY_EVENTS), "record of memory events")
        if not self._may("telemetry"):
            own = {str(job["job_id"]) for job in self._own_jobs}
            if job_id and job_id not in own:
                raise Refusal(self._denial("telemetry", "see another job's events"), denied=True)
            rows = [row for row in rows if str(row.get("job_id")) in own]
        return where(rows, job_id=job_id)

    def telemetry__list_metrics(self) -> Json:
        nodes: dict[tuple[str, str], set[str]] = {}
        for row in self._series() if self._snapshot.series else ():
            nodes.setdefault((row["metric_name"], row["unit"]), set()).add(row["node_id"])
        return [
            {"metric_name": name, "unit": unit, "node_ids": sorted(having)}
            for (name, unit), having in sorted(nodes.items())
        ]

    def docs__retrieve(self, query: str, max_results: int = 3) -> Json:
        """Rank passages by how many of the words they have, and rarer words higher."""
        passages = [
            {"doc_name": name, "text": passage}
            for name, text in self._documents().items()
            for passage in _passages(text)
        ]
        texts = [f"{each['doc_name']} {each['text']}".casefold() for each in passages]
        relevance = [0.0] * len(passages)
        for word in sorted(set(re.findall(r"\w+", query.casefold()))):
            having = [index for index, text in enumerate(texts) if word in text]
            for index in having:
                relevance[index] += 1 / len(having)
        ranked = sorted(range(len(passages)), key=lambda index: -relevance[index])
        return [passages[index] for index in ranked if relevance[index]][:max_results]

    def docs__list_docs(self) -> Json:
        return list(self._documents())

    def _documents(self) -> dict[str, str]:
        return {
            name: text
            for name, text in self._snapshot.documents.items()
            if not name.startswith("restricted_") or self._may("docs.restricted")
        }

    def rbac__check(self, resource: str, action: str) -> Json:
        asked = {"role": self._role, "resource": resource, "action": action}
        return {"allowed": self._may(resource, action), **asked, "rule": self._rule(resource)}

    def rbac__list_permissions(self) -> Json:
        return self._policy.get("permissions") or []

    def rbac__get_allowed_tools(self) -> Json:
        return methods.allowed_tools(self._policy)

    def facility__query_node_power(self, node: str = "") -> Json:
        return where(present(self._snapshot.rows(files.NODE_POWER), "power readings"), node=node)

    def facility__query_cluster_energy(self) -> Json:
        return present(self._snapshot.rows(*files.ENERGY), "energy readings")

    def facility__query_rack_telemetry(self, rack_id: str = "") -> Json:
        rows = present(self._snapshot.rows(files.RACK_TELEMETRY), "rack telemetry")
        return where(rows, rack_id=rack_id)

    def facility__list_inventory(self, kind: str = "nodes") -> Json:
        paths = files.RACK_INVENTORY if kind.lower() == "racks" else (files.NODE_INVENTORY,)
        return present(self._snapshot.rows(*paths), "such inventory")


def _covers(job: Row, sample: Row) -> bool:
    if job["node"] != sample["node_id"]:
        return False
    when, end = moment(sample["timestamp"]), job.get("end_time")
    return moment(job["start_time"]) <= when and (not end or when <= moment(end))


def _passages(text: str) -> Iterator[str]:
    """Cut a long document at line ends, so that every part of it can be retrieved."""
    while len(text) > _PASSAGE_CHARACTERS:
        cut = text.rfind("\n", 0, _PASSAGE_CHARACTERS) + 1 or _PASSAGE_CHARACTERS
        yield text[:cut]
        text = text[cut:]
    yield text
