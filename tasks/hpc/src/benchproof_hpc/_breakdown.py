"""A run's stored scores by role, by category and by kind of failure."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from benchproof import Json, Result, Run, Table, UsageError

_LABELS = ("role", "category")


def breakdown(run: Run) -> dict[str, Json]:
    report, profile = run.report, run.manifest.profile
    if report.identity.family != "hpc":
        raise UsageError(f"{run.path} is a run of {report.identity.family}, not of hpc.")
    if not report.completed:
        raise UsageError(f"{run.path} is unfinished. Finish it with 'benchproof resume'.")
    by_task = defaultdict(list)
    for result in filter(profile.counts, report.episodes):
        by_task[result.task].append(result)
    parts: dict[str, Json] = {}
    for label in _LABELS:
        scores = defaultdict(list)
        for task in run.manifest.tasks:
            if task.id in by_task:
                scores[task.labels[label]].append(profile.score_task(by_task[task.id]))
        parts[label] = {
            name: {"tasks": len(each), "score": fmean(each)}
            for name, each in sorted(scores.items())
        }
    failed = [result for results in by_task.values() for result in results if not result.passed]
    compatible = all(metric.startswith("aobench.") for metric in profile.weights)
    kinds = Counter(_failure_kind(result, compatible) for result in failed)
    return parts | {"failure_kind": dict(kinds.most_common())}


def _failure_kind(result: Result, compatible: bool) -> str:
    metrics = result.metrics
    if result.failure:
        return result.failure.kind
    if not compatible:
        return "low_score" if metrics["failure_kind"] == "none" else str(metrics["failure_kind"])
    if metrics["aobench.violation"]:
        return "hard_fail" if metrics["aobench.hard_fail"] else "violation"
    return "low_score" if metrics["calls"] else "no_tools_used"


def tables(parts: dict[str, Json]) -> Iterator[Table]:
    for label in _LABELS:
        rows = [
            [name, str(each["tasks"]), f"{each['score']:.3f}"]
            for name, each in parts[label].items()
        ]
        yield Table([label, "tasks", "score"], rows)
    if kinds := parts["failure_kind"]:
        yield Table(["failure", "episodes"], [[kind, str(count)] for kind, count in kinds.items()])
