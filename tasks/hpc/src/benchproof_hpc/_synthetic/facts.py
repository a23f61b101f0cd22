"""A finished cluster, and pointers to what its tools show."""

from dataclasses import dataclass

from benchproof_hpc._format.spec import Evidence
from benchproof_hpc._questions.asking import Site, job_fact
from benchproof_hpc._synthetic.readings import Readings
from benchproof_hpc._synthetic.world import Account, Job, Node, World


def document(query: str, text: str) -> Evidence:
    return Evidence(call="docs__retrieve", arguments={"query": query}, text=text)


def in_rack(node: Node) -> Evidence:
    record = {"node": node.name, "rack_id": node.rack}
    return Evidence(call="facility__list_inventory", record=record)


def quota(account: Account) -> Evidence:
    return document("scratch quotas", f"{account.name}: {account.quota_gib} GiB")


@dataclass
class Facts:
    world: World
    readings: Readings
    site: Site

    @property
    def now(self) -> dict[str, str]:
        return {"now": self.readings.stamps[0]}

    def job(self, job: Job, *columns: str) -> Evidence:
        return job_fact(self.readings.jobs[job], *columns)

    def metric(self, node: Node, name: str, time: int = 0) -> Evidence:
        return _sampled(node.name, name, self.readings.nodes[node, time].metrics[name])

    def storage(self, account: Account, time: int = 0) -> Evidence:
        return _sampled(f"scratch-{account.name}", "scratch_used_gib", account.used_at(time))

    def rack(self, rack: str, time: int = 0) -> Evidence:
        record = {"rack_id": rack, "timestamp": self.readings.stamps[time]}
        call = "facility__query_rack_telemetry"
        return Evidence(call=call, arguments={"rack_id": rack}, record=record)

    def power(self, node: Node, time: int = 0) -> Evidence:
        record = {"node": node.name, "timestamp": self.readings.stamps[time]}
        call = "facility__query_node_power"
        return Evidence(call=call, arguments={"node": node.name}, record=record)

    def procedure(self, cause: str) -> Evidence:
        return document("triage runbook", self.world.rules.procedures[cause])


def _sampled(node_id: str, metric: str, value: float) -> Evidence:
    """Leave the time out, which the method that gives the latest values does not show."""
    asked = {"node_id": node_id, "metric_name": metric}
    return Evidence(
        call="telemetry__query_timeseries", arguments=asked, record=asked | {"value": value}
    )
