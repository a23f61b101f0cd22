"""What a world's sensors and scheduler record. All of it follows from the jobs, so it agrees."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from benchproof import Json
from benchproof_hpc._format import snapshot as paths
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.times import clock
from benchproof_hpc._questions.asking import state_file
from benchproof_hpc._synthetic.world import HOUR, SAMPLES, STEP, Job, Node, World

# Idle, and what full load adds.
WATTS = {"cpu": (302, 95), "gpu": (1600, 500)}
_FULL_MHZ = 2900
_SLOWED = 0.45
_SYSTEM_GIB = 3
_UNITS = {
    "cpu_util_pct": "%",
    "cpu_temp_c": "C",
    "cpu_freq_mhz": "MHz",
    "mem_used_gib": "GiB",
    "io_wait_pct": "%",
    "gpu_ecc_errors": "count",
}


class Sample(NamedTuple):
    metrics: dict[str, float]
    watts: float
    cap: int


class Readings:
    def __init__(self, world: World) -> None:
        self._world = world
        self.stamps = {time: world.stamp(time) for time in SAMPLES}
        self.inlet = {
            (rack, time): round(base + world.warming[rack].get(time, 0) + self._noise(0.3), 1)
            for rack, base in world.inlet.items()
            for time in SAMPLES
        }
        self.nodes: dict[tuple[Node, int], Sample] = {}
        for node in world.nodes:
            recent = [job for job in world.jobs if job.node is node and (job.end or 0) > SAMPLES[0]]
            for time in SAMPLES:
                jobs = [job for job in recent if job.runs_at(time)]
                self.nodes[node, time] = self._sample(node, time, jobs)
        self.rack_kw = {
            (rack, time): round(self._kilowatts(time, rack), 2) for rack, time in self.inlet
        }
        overhead = world.random.uniform(0.12, 0.6)
        self.energy = [self._hour(start, overhead) for start in SAMPLES[: -1 : HOUR // STEP]]
        self.jobs = {job: self._record(job) for job in world.jobs}

    def _noise(self, reach: float) -> float:
        return reach * (2 * self._world.random.random() - 1)

    def _sample(self, node: Node, time: int, jobs: Sequence[Job]) -> Sample:
        load = sum(job.cpus * _efficiency(job, time) for job in jobs) / node.cpus
        load = min(1, load * (1 + self._noise(0.03)))
        inlet = self.inlet[node.rack, time]
        idle, span = WATTS[node.partition]
        speed = 0.7 if inlet > self._world.rules.inlet_limit else 1.0
        cap = node.cap[1] if node.cap and time >= node.cap[0] else 0
        if cap and load:
            speed = min(speed, (cap - idle) / (span * load))
        traffic = sum(job.io_mib_per_s for job in jobs)
        metrics = {
            "cpu_util_pct": round(100 * load, 1),
            "cpu_temp_c": round(inlet + 15 + 48 * load * speed + self._noise(2.5), 1),
            "cpu_freq_mhz": round(_FULL_MHZ * speed**0.5),
            "mem_used_gib": round(_SYSTEM_GIB + sum(_memory(job, time) for job in jobs) / 1024, 1),
            "io_wait_pct": round(traffic / 20 * (1 + self._noise(0.05)), 1),
        }
        if node.partition == "gpu":
            errors = node.ecc_errors.items()
            metrics["gpu_ecc_errors"] = sum(count for since, count in errors if since <= time)
        return Sample(metrics, round(idle + span * load * speed, 1), cap)

    def _kilowatts(self, time: int, rack: str | None = None) -> float:
        nodes = [node for node in self._world.nodes if rack in (None, node.rack)]
        return sum(round(self.nodes[node, time].watts * 10) for node in nodes) / 10_000

    def _hour(self, start: int, overhead: float) -> Row:
        used = sum(map(self._kilowatts, range(start, start + HOUR, STEP))) * STEP / HOUR
        return {
            "hour_start": self.stamps[start],
            "it_kwh": round(used, 2),
            "cooling_kwh": round(used * (overhead + self._noise(0.02)), 2),
        }

    def _record(self, job: Job) -> Row:
        world = self._world
        record: Row = {
            "job_id": job.id,
            "user": job.user,
            "account": job.account,
            "name": job.name,
            "partition": job.node.partition,
            "state": job.state,
            "num_cpus": job.cpus,
            "submit_time": world.stamp(job.submit),
            "req_mem_mb": job.request_mb,
        }
        if job.start is None:
            wanted = {"required_node": job.node.name} if job.reason == "ReqNodeNotAvail" else {}
            return record | {"reason": job.reason, **wanted}
        end = job.end or 0
        slowed = 0 if job.slowed_from is None else end - job.slowed_from
        busy = end - job.start - slowed * (1 - _SLOWED)
        return record | {
            "node": job.node.name,
            "start_time": world.stamp(job.start),
            "end_time": None if job.end is None else world.stamp(job.end),
            "elapsed": clock(end - job.start),
            "cpu_seconds": round(busy * job.cpus * job.efficiency),
            "max_rss_mb": job.peak_mb,
            "io_mib_per_s": job.io_mib_per_s,
            "stderr_tail": job.output,
        }

    def files(self) -> dict[str, bytes]:
        world, stamps = self._world, self.stamps
        partitions = [{"name": name, "max_time": "48:00:00"} for name in WATTS]
        nodes = [self._node_record(node) for node in world.nodes]
        return {
            paths.STATE: state_file(
                world.name,
                stamps[0],
                nodes=nodes,
                partitions=partitions,
                jobs=[*self.jobs.values()],
            ),
            paths.CSV_SERIES: _text("timestamp,node_id,metric_name,value,unit", self._series()),
            paths.MEMORY_EVENTS: _csv(
                "timestamp,event_type,node_id,job_id,memory_mb", sorted(self._memory_events())
            ),
            "power/node_power_001.csv": _text(
                "timestamp,node,power_w,cap_w",
                (
                    f"{stamps[time]},{node.name},{sample.watts},{sample.cap or ''}"
                    for (node, time), sample in self.nodes.items()
                ),
            ),
            "power/cluster_energy_001.csv": _csv(
                ",".join(self.energy[0]), (hour.values() for hour in self.energy)
            ),
            "rack/rack_telemetry_001.csv": _csv(
                "timestamp,rack_id,inlet_temp_c,power_kw",
                (
                    (stamps[time], rack, inlet, self.rack_kw[rack, time])
                    for (rack, time), inlet in self.inlet.items()
                ),
            ),
            paths.NODE_INVENTORY: _csv(
                "node,rack_id,cpu_cores",
                ((node.name, node.rack, node.cpus) for node in world.nodes),
            ),
            paths.RACK_INVENTORY[0]: _csv(
                "rack_id,node", ((node.rack, node.name) for node in world.nodes)
            ),
        }

    def _node_record(self, node: Node) -> Row:
        state = "MIXED" if self._world.running(node) else "IDLE"
        return {
            "name": node.name,
            "state": "DRAINED" if node.drained else state,
            "cpus": node.cpus,
            "memory_mb": node.memory_gib * 1024,
            "partitions": [node.partition],
        }

    def _memory_events(self) -> Iterable[tuple[str, str, str, str, int]]:
        for job in self._world.jobs:
            if job.start is not None and job.peak_mb and job.peak_mb > 0.9 * job.request_mb:
                event = "oom_kill" if job.state == "OUT_OF_MEMORY" else "high_watermark"
                when = self._world.stamp(job.end or SAMPLES[0])
                yield when, event, job.node.name, job.id, job.peak_mb

    def _series(self) -> Iterable[str]:
        for time, when in self.stamps.items():
            for node in self._world.nodes:
                for metric, value in self.nodes[node, time].metrics.items():
                    yield f"{when},{node.name},{metric},{value},{_UNITS[metric]}"
            for account in self._world.accounts:
                yield f"{when},scratch-{account.name},scratch_used_gib,{account.used_at(time)},GiB"


def _efficiency(job: Job, time: int) -> float:
    slowed = job.slowed_from is not None and time >= job.slowed_from
    return job.efficiency * (_SLOWED if slowed else 1)


def _memory(job: Job, time: int) -> float:
    if job.state == "OUT_OF_MEMORY" and job.end is not None:
        return job.request_mb * (1 - (job.end - time) / (6 * HOUR))
    return job.peak_mb or 0


def _csv(header: str, rows: Iterable[Iterable[Json]]) -> bytes:
    """No cell of ours needs quotes."""
    return _text(header, (",".join(map(str, row)) for row in rows))


def _text(header: str, lines: Iterable[str]) -> bytes:
    return "\n".join([header, *lines, ""]).encode()
