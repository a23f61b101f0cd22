"""The samples of nodes and racks. They follow from the jobs, and from what incidents override."""

import json
from collections.abc import Iterator, MutableSequence, Sequence
from random import Random

from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._hard.world import DAY, NODE_MEMORY_MB, SAMPLE_TIMES, Node, Override, World

INSTALLED_MEMORY_MB = 257_540
SILENT = "every metric"
"""Overriding it leaves a gap, as a node that is down does."""

MEASURES = {
    "cpu_busy_pct": "Share of all the node's cores that were computing.",
    "cpu_mhz": "Mean clock of the cores.",
    "cpu_temp_c": "Temperature of the hotter processor.",
    "power_w": "Power that the node draws.",
    "mem_total_mib": "Memory that the kernel sees.",
    "mem_used_mib": "Memory in use, with files in /dev/shm.",
    "shmem_mib": "Files in /dev/shm, which live in memory.",
    "tmp_used_pct": "Share of the local disk /tmp in use.",
    "io_wait_pct": "Share of the time that running work spent waiting for storage.",
    "procs_blocked": "Processes that cannot be killed, in state D for over five minutes.",
    "ib_symbol_errors": "Errors on the InfiniBand link, counted since the node was installed.",
    "scratch_write_mib_s": "Rate of writing to scratch.",
    "scratch_creates_per_min": "Files created on scratch each minute.",
    "gpus_detected": "GPUs that the driver sees.",
    "scratch_used_gib": "Space that an account uses on scratch.",
    "scratch_files": "Files that an account has on scratch.",
}
_STEP, _COUNT = SAMPLE_TIMES.step, len(SAMPLE_TIMES)
# A counter or a capacity does not jitter, and nor does a value that an answer rests on.
_JITTER = {"cpu_mhz": 20, "cpu_temp_c": 2, "power_w": 2, "io_wait_pct": 6, "cpu_busy_pct": 3}

_Series = dict[str, dict[str, MutableSequence[int | None]]]


def _between(start: int, end: int) -> range:
    """Return the places of the samples from one time to another, inclusive."""
    return range(max(0, -(-(start + DAY) // _STEP)), min(_COUNT, (end + DAY) // _STEP + 1))


class Telemetry:
    def __init__(self, world: World) -> None:
        self._world, self._random = world, Random(world.random.getrandbits(64))
        # Cutting slices from one stretch of noise is far quicker than drawing each sample.
        self._noise = self._random.choices(range(8), k=4096)
        self._series: _Series = {metric: {} for metric in MEASURES}
        busy, used = self._loads()
        for node in world.nodes.values():
            for metric, values in self._usual(node, busy[node.name], used[node.name]).items():
                self._series[metric][node.name] = list(values)
        for override in world.overrides:
            self._apply(override)
        for name in {each.node for each in world.overrides if each.metric == "shmem_mib"}:
            memory, files = self._series["mem_used_mib"][name], self._series["shmem_mib"][name]
            for place, (held, size) in enumerate(zip(memory, files, strict=True)):
                memory[place] = held and min(NODE_MEMORY_MB, held + (size or 0))

    def _loads(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        busy = {name: [0] * _COUNT for name in self._world.nodes}
        used = {name: [4000] * _COUNT for name in self._world.nodes}
        for job in self._world.jobs:
            if job.start is not None and (places := _between(job.start, job.end)):
                share = 92 * job.cpus // (64 * len(job.nodes))
                memory = int(0.9 * job.memory_mb * job.memory_share / len(job.nodes))
                for name in job.nodes:
                    load, held = busy[name], used[name]
                    for place in places:
                        load[place] += share
                        held[place] += memory
        return busy, used

    def _jitter(self) -> list[int]:
        first = self._random.getrandbits(11)
        return self._noise[first : first + _COUNT]

    def _usual(self, node: Node, busy: list[int], used: list[int]) -> dict[str, Sequence[int]]:
        random, noisy = self._random, list(zip(busy, self._jitter(), strict=True))
        errors = random.randrange(20_000) if random.random() < 0.1 else 0
        return {
            "cpu_busy_pct": [load and load + noise for load, noise in noisy],
            "cpu_mhz": [2880 + 5 * noise for noise in self._jitter()],
            "cpu_temp_c": [36 + load * 2 // 5 + noise for load, noise in noisy],
            "power_w": [160 + 150 * node.gpus + 4 * load + noise for load, noise in noisy],
            "mem_total_mib": [INSTALLED_MEMORY_MB] * _COUNT,
            "mem_used_mib": used,
            "shmem_mib": [random.randrange(20, 90)] * _COUNT,
            "tmp_used_pct": [random.randrange(2, 40)] * _COUNT,
            "io_wait_pct": [load and noise // 2 for load, noise in noisy],
            "procs_blocked": [0] * _COUNT,
            "ib_symbol_errors": [errors] * _COUNT,
            "scratch_write_mib_s": [load and noise // 3 for load, noise in noisy],
            "scratch_creates_per_min": [load and noise for load, noise in noisy],
            **({"gpus_detected": [node.gpus] * _COUNT} if node.gpus else {}),
        }

    def _apply(self, override: Override) -> None:
        node, metric, start, end, first, last = override
        if metric == SILENT:
            for series in self._series.values():
                for place in _between(start, end) if node in series else ():
                    series[node][place] = None
            return
        values = self._series[metric].setdefault(node, [0] * _COUNT)
        for place in _between(start, end):
            way = (SAMPLE_TIMES[place] - start) / max(1, end - start)
            jitter = self._random.randint(0, _JITTER.get(metric, 0))
            values[place] = round(first + way * (last - first)) + jitter

    def samples_file(self) -> bytes:
        metrics = {
            metric: {"measures": MEASURES[metric], "nodes": nodes}
            for metric, nodes in self._series.items()
        }
        stored = {"times": list(map(self._world.stamp, SAMPLE_TIMES)), "metrics": metrics}
        return json.dumps(stored, separators=(",", ":")).encode() + b"\n"

    def rack_rows(self) -> Iterator[Row]:
        """Yield a reading of each rack for each hour."""
        world, power = self._world, self._series["power_w"]
        for rack, nodes in world.racks.items():
            dead, since, until = world.dead_feeds.get(rack, (0, 1, 1))
            for place in range(0, _COUNT, 2):
                when = SAMPLE_TIMES[place]
                total = sum(power[node.name][place] or 0 for node in nodes) / 1000
                feeds = [total / 2] * 2
                if since <= when <= until:
                    feeds[dead], feeds[1 - dead] = 0, total
                warm = when >= world.warm_racks.get(rack, 1)
                yield {
                    "rack_id": rack,
                    "timestamp": world.stamp(when),
                    "inlet_temp_c": round((37 if warm else 20) + 3 * self._random.random(), 1),
                    "feed_a_kw": round(feeds[0], 2),
                    "feed_b_kw": round(feeds[1], 2),
                }
