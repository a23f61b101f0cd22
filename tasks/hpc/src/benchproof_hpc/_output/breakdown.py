"""A run's stored scores by role, by category and by kind of failure."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from benchproof import Json, Result, Run, Table, UsageError

_LABELS = ("role", "category")


def breakdown(run: Run) -> dict[str, Json]:
    if (family := run.report.identity.family) != "hpc":
        raise UsageError(f"{run.path} is a run of {family}, not of hpc.")
    by_task = task_scores(run)
    parts: dict[str, Json] = {}
    for label in _LABELS:
        scores = defaultdict(list)
        for task in run.manifest.tasks:
            if task.id in by_task:
                scores[task.labels[label]].append(by_task[task.id])
        parts[label] = {
            name: {"tasks": len(each), "score": fmean(each)}
            for name, each in sorted(scores.items())
        }
    return parts | {"failure_kind": failure_kinds(run)}


def task_scores(run: Run) -> dict[str, float]:
    profile, by_task = run.manifest.profile, defaultdict(list)
    for result in filter(profile.counts, run.report.episodes):
        by_task[result.task].append(result)
    return {task: profile.score_task(repeats) for task, repeats in by_task.items()}


def is_compatible(run: Run) -> bool:
    """Say whether a run is scored by AOBench's dimensions."""
    return all(metric.startswith("aobench.") for metric in run.manifest.profile.weights)


def failure_kinds(run: Run) -> dict[str, int]:
    kinds = Counter(filter(None, (why_not_passed(run, result) for result in run.report.episodes)))
    return dict(kinds.most_common())


def why_not_passed(run: Run, result: Result) -> str | None:
    """Return None for an episode that passed, or that the profile excludes."""
    metrics = result.metrics
    if result.passed or not run.manifest.profile.counts(result):
        return None
    if result.failure:
        return result.failure.kind
    if not is_compatible(run):
        kind = metrics.get("failure_kind", "not_graded")
        return "low_score" if kind == "none" else str(kind)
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
