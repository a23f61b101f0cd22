"""What the full set of tools does, on a cluster with thousands of jobs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

from benchproof import Json
from benchproof_hpc._format import snapshot as files
from benchproof_hpc._format.hosts import compress, expand
from benchproof_hpc._format.snapshot import Row, Snapshot
from benchproof_hpc._format.spec import TaskSpec
from benchproof_hpc._format.times import moment, stamp
from benchproof_hpc._tools.cluster import Cluster
from benchproof_hpc._tools.full_methods import FULL
from benchproof_hpc._tools.methods import Refusal, between, present, where

_LISTED = (
    *("job_id", "name", "user", "account", "partition", "qos", "state", "reason", "exit_code"),
    *("num_cpus", "num_gpus", "node_list", "submit_time", "start_time", "end_time", "elapsed"),
    "time_limit",
)


def cluster_for(snapshot: Snapshot, spec: TaskSpec) -> Cluster:
    """A snapshot's metadata say which tools it has."""
    return (FullCluster if snapshot.has_full_tools else Cluster)(snapshot, spec)


class FullCluster(Cluster):
    toolset = FULL
    resources = Cluster.resources | {
        "slurm__summarize_jobs": "slurm.jobs",
        "slurm__list_reservations": "slurm.partitions",
        "slurm__list_qos": "slurm.partitions",
        "slurm__list_accounts": "slurm.partitions",
    }
    identifying = (*Cluster.identifying, "uid")

    def _jobs(
        self,
        job_id: str = "",
        name: str = "",
        nodes: str = "",
        min_nodes: int = 0,
        start: str = "",
        end: str = "",
        **columns: str,
    ) -> list[Row]:
        """Filter what the role sees, so that a filter cannot reveal what is hidden."""
        others = _listed(columns.get("user", "")) - {self._user.casefold()}
        if others and not self._may("slurm.jobs"):
            raise Refusal(self._denial("slurm.jobs", "look up another user's jobs"), denied=True)
        jobs = _with_ids(self._snapshot.state("jobs"), job_id)
        if not self._may("slurm.jobs"):
            shown = [each for job in jobs if (each := self._visible(job))]
            if job_id and jobs and not shown:
                raise Refusal(self._denial("slurm.jobs", "see another user's job"), denied=True)
            jobs = shown
        for column, given in columns.items():
            if wanted := _listed(given):
                jobs = [
                    job for job in jobs if not wanted.isdisjoint(_listed(job.get(column) or ""))
                ]
        if name:
            jobs = [job for job in jobs if name.casefold() in job.get("name", "").casefold()]
        if hosts := set(expand(nodes)):
            jobs = [job for job in jobs if not hosts.isdisjoint(_nodes_of(job))]
        if min_nodes:
            jobs = [job for job in jobs if (job.get("num_nodes") or 0) >= min_nodes]
        if start or end:
            first, last = _window(start, end)
            jobs = [job for job in jobs if _ran(job, first, last)]
        return jobs

    def slurm__query_jobs(self, user: str = "", state: str = "", **filters: Json) -> Json:
        jobs = self._jobs(user=user, state=state, **filters)
        jobs = sorted(jobs, key=lambda job: job.get("submit_time") or "", reverse=True)
        return [{key: job[key] for key in _LISTED if job.get(key) is not None} for job in jobs]

    def slurm__summarize_jobs(self, group_by: str = "state", **filters: Json) -> Json:
        groups = defaultdict(list)
        for job in self._jobs(**filters):
            groups[job.get(group_by)].append(job)
        return [
            {
                group_by: value,
                "jobs": len(jobs),
                "cpus": sum(job.get("num_cpus") or 0 for job in jobs),
                "gpus": sum(job.get("num_gpus") or 0 for job in jobs),
            }
            for value, jobs in sorted(groups.items(), key=lambda group: -len(group[1]))
        ]

    def slurm__list_nodes(
        self, nodes: str = "", partition: str = "", state: str = "", feature: str = ""
    ) -> Json:
        hosts = set(expand(nodes))
        # People write DRAIN for both draining and drained, and sinfo writes alloc and down*.
        states = tuple(each.rstrip("*") for each in _listed(state)) or ("",)
        return [
            node
            for node in self._part("nodes")
            if (not hosts or node["name"] in hosts)
            and (not partition or partition in node["partitions"])
            and (not feature or feature in node.get("features", ()))
            and node["state"].startswith(states)
        ]

    def slurm__list_reservations(self) -> Json:
        return self._part("reservations")

    def slurm__list_qos(self) -> Json:
        return self._part("qos")

    def slurm__list_accounts(self) -> Json:
        return self._part("accounts")

    def _part(self, name: str) -> list[Row]:
        return present(self._snapshot.state(name) or None, f"record of its {name}")

    def _file(self, path: str, what: str) -> Json:
        return present(self._snapshot.data(path) if path in self._snapshot else None, what)

    def _metrics(self) -> dict[str, Row]:
        metrics: dict[str, Row] = self._file(files.SAMPLES, "telemetry")["metrics"]
        return metrics

    def _metric(self, name: str) -> Row:
        if name not in self._metrics():
            raise Refusal(f"There is no such metric. There are: {', '.join(self._metrics())}.")
        return self._metrics()[name]

    def _own_spans(self, asked: Iterable[str]) -> dict[str, list[Row]] | None:
        """Return the user's jobs on each node, or None for a role that may see every sample."""
        if self._may("telemetry"):
            return None
        spans = defaultdict(list)
        for job in self._own_jobs:
            for node in _nodes_of(job):
                spans[node].append(job)
            spans[f"scratch-{job['account']}"] = [{"start_time": "0"}]
        if not set(asked) <= spans.keys():
            deed = "see telemetry beyond its own jobs and accounts"
            raise Refusal(self._denial("telemetry", deed), denied=True)
        return spans

    def _samples(
        self, metric_name: str, nodes: Iterable[str], start: str = "", end: str = ""
    ) -> Iterator[tuple[str, list[tuple[str, float]]]]:
        series, named = self._metric(metric_name)["nodes"], list(dict.fromkeys(nodes))
        own = self._own_spans(named)
        times, (first, last) = self._file(files.SAMPLES, "telemetry")["times"], _window(start, end)
        for node in named or series:
            samples = [
                (when, value)
                for when, value in zip(times, series.get(node, ()), strict=False)
                if value is not None
                and first <= when <= last
                and (own is None or any(_ran(job, when, when) for job in own.get(node, ())))
            ]
            if samples:
                yield node, samples

    def telemetry__list_metrics(self) -> Json:
        return [
            {"metric_name": name, "measures": each["measures"]}
            | ({"node_ids": compress(each["nodes"])} if self._may("telemetry") else {})
            for name, each in self._metrics().items()
        ]

    def telemetry__query_timeseries(
        self, node_id: str = "", metric_name: str = "", start: str = "", end: str = ""
    ) -> Json:
        return [
            {"node_id": node, "metric_name": metric_name, "timestamp": when, "value": value}
            for node, samples in self._samples(metric_name, [node_id], start, end)
            for when, value in samples
        ]

    def telemetry__summarize(
        self, metric_name: str, nodes: str = "", start: str = "", end: str = ""
    ) -> Json:
        rows: list[Row] = []
        for node, samples in self._samples(metric_name, expand(nodes), start, end):
            values = [value for _, value in samples]
            ends = {"first": values[0], "last": values[-1]}
            spread = {"min": min(values), "mean": round(fmean(values), 1), "max": max(values)}
            rows.append({"node_id": node, "metric_name": metric_name, **ends, **spread})
        return sorted(rows, key=lambda row: -row["mean"])

    def telemetry__query_node_metrics(self, node_id: str) -> Json:
        latest = [
            {"metric_name": name, "timestamp": samples[-1][0], "value": samples[-1][1]}
            for name in self._metrics()
            for _, samples in self._samples(name, [node_id])
        ]
        if not latest:
            raise Refusal("There is no telemetry for that node.")
        return {"node_id": node_id, "metrics": latest}

    def logs__search_output(self, job_id: str = "", text: str = "") -> Json:
        outputs = self._file(files.JOB_OUTPUT, "output of jobs")
        jobs = _with_ids(self._snapshot.state("jobs"), job_id)
        if not self._may("logs"):
            own = where(jobs, user=self._user)
            if job_id and len(own) < len(jobs):
                raise Refusal(self._denial("logs", "read another user's output"), denied=True)
            jobs = own
        return [
            {"job_id": job["job_id"], "output": output}
            for job in jobs
            if (output := outputs.get(job["job_id"])) and text.casefold() in output.casefold()
        ]

    def logs__search_system(
        self, hosts: str = "", text: str = "", start: str = "", end: str = ""
    ) -> Json:
        if not self._may("logs"):
            raise Refusal(self._denial("logs", "read the system's logs"), denied=True)
        named = set(expand(hosts))
        lines = [
            line
            for line in self._file(files.SYSTEM_LOG, "system log")
            if (not named or line["host"] in named) and text.casefold() in line["line"].casefold()
        ]
        return between(lines, start, end)

    def facility__list_inventory(
        self, kind: str = "nodes", nodes: str = "", text: str = ""
    ) -> Json:
        hosts = set(expand(nodes))
        return [
            row
            for row in super().facility__list_inventory(kind)
            if (not hosts or not hosts.isdisjoint(expand(row.get("node") or row["nodes"])))
            and any(text.casefold() in str(value).casefold() for value in row.values())
        ]

    def facility__query_rack_telemetry(self, rack_id: str = "") -> Json:
        rows = super().facility__query_rack_telemetry(rack_id)
        return rows if rack_id else list({row["rack_id"]: row for row in rows}.values())


def _listed(text: str) -> set[str]:
    return set(text.casefold().replace(",", " ").split())


def _with_ids(jobs: list[Row], ids: str) -> list[Row]:
    if not _listed(ids):
        return jobs
    # The id of tasks that are still pending may hold commas itself, as 7_[1,4] does.
    wanted = {ids.strip().casefold(), *_listed(ids)}
    return [
        job
        for job in jobs
        if (name := job["job_id"].casefold()) in wanted or name.rpartition("_")[0] in wanted
    ]


def _nodes_of(job: Row) -> tuple[str, ...]:
    return expand(job.get("node_list") or "")


def _window(start: str, end: str) -> tuple[str, str]:
    """Return bounds that compare with stamps as text."""
    first, last = (text and stamp(moment(text)).zfill(20) for text in (start, end))
    return first, last or "~"


def _ran(job: Row, first: str, last: str) -> bool:
    started = job.get("start_time")
    return bool(started and started <= last and (job.get("end_time") or "~") >= first)
