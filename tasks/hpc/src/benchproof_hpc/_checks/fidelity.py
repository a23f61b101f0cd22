"""Whether a snapshot looks like a real cluster, by AOBench's bounds. Too little data is a skip."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import fmean, median, pstdev

from benchproof import Json
from benchproof_hpc._format.snapshot import POLICY, Row, Snapshot
from benchproof_hpc._format.times import moment, seconds


class TooLittle(Exception):
    """The check does not apply. The argument says what it needs."""


def _outside(what: str, value: float, low: float, high: float) -> Iterator[str]:
    if not low - 1e-9 <= value <= high + 1e-9:
        yield f"{what} is {value:.4g}, outside {low:g} to {high:g}"


def _number(value: Json) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return seconds(str(value)) or 0


def _duration(snapshot: Snapshot) -> Iterator[str]:
    lengths = (_number(job.get("elapsed")) for job in snapshot.state("jobs"))
    logs = [math.log(length) for length in lengths if length > 0]
    if len(logs) < 8:
        raise TooLittle("8 jobs with a run time")
    yield from _outside("the mean of ln(seconds)", fmean(logs), 6.3, 9.3)
    yield from _outside("the deviation of ln(seconds)", pstdev(logs), 1.4, 2.4)


def _size(snapshot: Snapshot) -> Iterator[str]:
    sizes = (_number(job.get("num_cpus")) for job in snapshot.state("jobs"))
    logs = [math.log(size) for size in sizes if size >= 1]
    if len(logs) < 10:
        raise TooLittle("10 jobs with a number of cores")
    exponent = 1 + 1 / fmean(logs) if any(logs) else math.inf
    yield from _outside("the exponent of job sizes", exponent, 1.4, 2)


def _states(snapshot: Snapshot) -> Iterator[str]:
    states = [job.get("state") for job in snapshot.state("jobs")]
    if len(states) < 10:
        raise TooLittle("10 jobs")
    yield from _outside("the share COMPLETED", states.count("COMPLETED") / len(states), 0.68, 0.88)
    yield from _outside("the share FAILED", states.count("FAILED") / len(states), 0, 0.19)


def _cell(row: Row, *names: str) -> Json:
    return next((row[name] for name in names if row.get(name) is not None), None)


def _power(snapshot: Snapshot) -> Iterator[str]:
    samples = defaultdict(list)
    for path in (*snapshot.glob("power/*.csv"), *snapshot.glob("telemetry/*.csv")):
        for row in snapshot.rows(path) or ():
            node = _cell(row, "node", "node_id", "hostname")
            watts = _cell(row, "power_w", "watts", "power")
            if node is not None and watts is not None:
                samples[str(node)].append(_number(watts))
    means = {node: fmean(watts) for node, watts in samples.items() if len(watts) >= 12}
    if len(means) < 4:
        raise TooLittle("4 nodes with 12 samples of power")
    for node, mean in means.items():
        bounds = (1572, 2128) if "gpu" in node.lower() else (297, 402)
        yield from _outside(f"the mean power of {node}", mean, *bounds)


def _cadence(snapshot: Snapshot) -> Iterator[str]:
    applied = False
    for path in snapshot.glob("telemetry/*.csv"):
        stamps = [row["timestamp"] for row in snapshot.rows(path) or () if row.get("timestamp")]
        if len(stamps) < 10 or not any(word in path for word in ("power", "state", "energy")):
            continue
        applied = True
        # Several nodes share each time.
        times = sorted({moment(str(text)) for text in set(stamps)})
        gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(times)]
        bounds = (48, 72) if "power" in path else (240, 360)
        yield from _outside(f"the median gap in {path}", median(gaps or [0]), *bounds)
    if not applied:
        raise TooLittle("a telemetry CSV of power, state or energy with 10 times")


def _roles(snapshot: Snapshot) -> Iterator[str]:
    if POLICY not in snapshot:
        raise TooLittle("a policy")
    if len(snapshot.data(POLICY).get("roles") or ()) < 2:
        yield "the policy has fewer than two roles"


def _descriptions(data: Json) -> Iterator[Json]:
    if isinstance(data, dict) and "description" in data:
        yield data["description"]
    for item in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _descriptions(item)


def _catalogue(snapshot: Snapshot) -> Iterator[str]:
    paths = [path for path in ("docs/tool_catalog.yaml", "tools/catalog.yaml") if path in snapshot]
    if not paths:
        raise TooLittle("a catalogue of tools")
    for path in paths:
        if not all(str(text or "").strip() for text in _descriptions(snapshot.data(path))):
            yield f"{path} has a blank description"


# Each yields what is wrong.
CHECKS: dict[str, Callable[[Snapshot], Iterator[str]]] = {
    "F1 duration": _duration,
    "F2 size": _size,
    "F3 states": _states,
    "F4 power": _power,
    "F5 cadence": _cadence,
    "F6 roles": _roles,
    "F7 catalogue": _catalogue,
}
