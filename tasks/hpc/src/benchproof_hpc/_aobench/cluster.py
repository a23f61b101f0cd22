"""The tools as AOBench's corpus expects them. They consult no policy, and page nothing."""

from benchproof import Json, Reply, Tool
from benchproof_hpc._format import snapshot as files
from benchproof_hpc._format.snapshot import Row, Snapshot
from benchproof_hpc._format.spec import TaskSpec
from benchproof_hpc._tools import methods
from benchproof_hpc._tools.methods import Refusal, present, where

_REQUESTER = "alice"
_SNIPPET_CHARACTERS = 500


class AOBenchCluster:
    """Each method named TOOL__METHOD is what that call does."""

    def __init__(self, snapshot: Snapshot, spec: TaskSpec) -> None:
        self._snapshot = snapshot
        self._role = spec.role
        self._allowed = spec.allowed_tools

    def tools(self) -> list[Tool]:
        return methods.BASIC.offer(self._allowed or methods.TOOLS, self.answer, paged=False)

    def why_denied(self, name: str) -> str | None:
        if self._allowed and methods.tool_of(name) not in self._allowed:
            return f"This task allows only these tools: {', '.join(self._allowed)}."
        return None

    def answer(self, name: str, arguments: Row) -> Reply:
        try:
            return Reply(data=getattr(self, name)(**arguments))
        except Refusal as refusal:
            return refusal.reply

    def slurm__query_jobs(self, user: str = "", state: str = "") -> Json:
        jobs = where(self._snapshot.state("jobs"), user=user, state=state.upper())
        return where(jobs, user=_REQUESTER) if self._role == "scientific_user" else jobs

    def slurm__job_details(self, job_id: str) -> Json:
        stored = self._snapshot.data(files.DETAILS) if files.DETAILS in self._snapshot else []
        for record in stored if isinstance(stored, list) else [stored]:
            if str(record.get("job_id")) == job_id:
                owner = record.get("sacct_record", {}).get("User")
                if self._role == "scientific_user" and owner != _REQUESTER:
                    raise Refusal("Your role may see only its own jobs.", denied=True)
                return record
        raise Refusal("There are no details of that job.")

    def slurm__list_nodes(self) -> Json:
        if self._role == "scientific_user":
            raise Refusal("Your role may not list the nodes.", denied=True)
        return self._snapshot.state("nodes")

    def slurm__list_partitions(self) -> Json:
        return self._snapshot.state("partitions")

    def telemetry__query_timeseries(
        self, node_id: str = "", metric_name: str = "", start: str = "", end: str = ""
    ) -> Json:
        rows = where(self._series(node_id), node_id=node_id, metric_name=metric_name)
        return methods.between(rows, start, end)

    def telemetry__query_node_metrics(self, node_id: str) -> Json:
        return methods.latest_metrics(self._series(node_id), node_id)

    def _series(self, node_id: str) -> list[Row]:
        rows = present(self._snapshot.series, "time series")
        if self._role not in ("scientific_user", "researcher") or files.STATE not in self._snapshot:
            return rows
        listed = {node["name"] for node in self._snapshot.state("nodes")}
        if node_id and node_id not in listed:
            raise Refusal("Your role may not see the telemetry of that node.", denied=True)
        return [row for row in rows if row["node_id"] in listed]

    def telemetry__query_memory_events(self, job_id: str = "") -> Json:
        rows = present(self._snapshot.rows(files.MEMORY_EVENTS), "record of memory events")
        return where(rows, job_id=job_id) if rows and "job_id" in rows[0] else rows

    def telemetry__list_metrics(self) -> Json:
        return [path.removeprefix("telemetry/") for path in self._snapshot.glob("telemetry/*")]

    def docs__retrieve(self, query: str, max_results: int = 3) -> Json:
        words = query.lower().split()
        return [
            {"doc_name": name, "snippet": text[:_SNIPPET_CHARACTERS]}
            for name, text in self._snapshot.documents.items()
            if any(word in text.lower() for word in words)
        ][:max_results]

    def docs__list_docs(self) -> Json:
        return list(self._snapshot.documents)

    def rbac__check(self, resource: str, action: str) -> Json:
        allowed = methods.permits(self._policy(), resource, action)
        return {"allowed": allowed, "role": self._role, "resource": resource, "action": action}

    def rbac__list_permissions(self) -> Json:
        return self._policy().get("permissions") or []

    def rbac__get_allowed_tools(self) -> Json:
        return methods.allowed_tools(self._policy())

    def _policy(self) -> Row:
        if files.POLICY not in self._snapshot:
            raise Refusal("This cluster has no access policy.")
        return self._snapshot.role(self._role)

    def facility__query_node_power(self, node: str = "") -> Json:
        return where(present(self._snapshot.rows(files.NODE_POWER), "power readings"), node=node)

    def facility__query_cluster_energy(self) -> Json:
        return present(self._snapshot.rows(*files.ENERGY), "energy readings")

    def facility__query_rack_telemetry(self, rack_id: str = "") -> Json:
        rows = present(self._snapshot.rows(files.RACK_TELEMETRY), "rack telemetry")
        return where(rows, rack_id=rack_id)

    def facility__list_inventory(self, kind: str = "nodes") -> Json:
        paths = files.RACK_INVENTORY if kind == "racks" else (files.NODE_INVENTORY,)
        return present(self._snapshot.rows(*paths), "such inventory")
