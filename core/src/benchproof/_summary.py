"""From episodes' results to a report."""

import json
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from benchproof._manifest import Manifest, Report, Score, Summary
from benchproof._records import Episode, Result, Task, Usage
from benchproof._stats import LEVEL, interval

Key = tuple[str, int]
Lineage = tuple[str, ...]


def total(usages: Iterable[Usage | None]) -> Usage | None:
    known = [usage for usage in usages if usage is not None]
    return sum(known[1:], known[0]) if known else None


class Tally:
    """What a report needs of a journal, without its traces. The last attempt counts."""

    def __init__(self) -> None:
        self.results: dict[Key, Result] = {}
        self._usages: dict[tuple[Key, int], Usage] = {}
        self._judge_usages: dict[Key, Usage] = {}
        self.timings: defaultdict[str, float] = defaultdict(float)

    @property
    def usage(self) -> Usage | None:
        # In a fixed order, as a sum of costs depends on it in its last digit.
        return total(usage for _, usage in sorted(self._usages.items()))

    @property
    def judge_usage(self) -> Usage | None:
        return total(usage for _, usage in sorted(self._judge_usages.items()))

    def add(self, episode: Episode) -> None:
        key = (episode.task, episode.repeat)
        self.results[key] = Result(**{name: getattr(episode, name) for name in Result.model_fields})
        if episode.usage is not None:
            self._usages[key, episode.attempt] = episode.usage
        if judging := total(verdict.step.usage for verdict in episode.trace.verdicts):
            self._judge_usages[key] = judging
        self.timings["episodes"] += episode.seconds
        for step in episode.trace.steps:
            for name, seconds in step.timings.items():
                self.timings[name] += seconds


def summarise(
    manifest: Manifest,
    manifest_digest: str,
    tally: Tally,
    *,
    journal_digest: str | None = None,
    test_split_runs: int | None = None,
) -> Report:
    """Build a report. Without the digest of a finished journal, it is a partial one."""
    completed = journal_digest is not None
    results = tuple(result for _, result in sorted(tally.results.items()))
    counted = [result for result in results if manifest.profile.counts(result)]
    # Averages over whichever episodes happen to be done would be mistaken for a score.
    averaged = counted if completed else []
    valid = [result for result in averaged if result.status == "ok"]
    levels = _Levels(manifest)
    statuses = Counter(result.status for result in results)
    return Report(
        completed=completed,
        identity=manifest.identity,
        score=levels.score(averaged),
        valid_only=levels.score(valid) if len(valid) < len(averaged) else None,
        requested=len(manifest.tasks) * manifest.repeats,
        statuses={
            "ok": statuses["ok"],
            "agent_failure": statuses["agent_failure"],
            "infrastructure_error": statuses["infrastructure_error"],
        },
        excluded=len(results) - len(counted),
        passed=sum(result.passed for result in counted),
        groups=levels.groups(averaged),
        metrics=levels.metrics(averaged),
        usage=tally.usage,
        judge_usage=tally.judge_usage,
        timings={name: round(seconds, 6) for name, seconds in sorted(tally.timings.items())},
        test_split_runs=test_split_runs,
        episodes=results,
        manifest=manifest,
        manifest_digest=manifest_digest,
        journal_digest=journal_digest,
    )


def group_of(task: Task, level: str) -> str | None:
    return task.group if level == "group" else task.labels.get(level)


class _Levels:
    """Averages repeats within a task, then each of the profile's levels with equal weight."""

    def __init__(self, manifest: Manifest) -> None:
        self._profile = manifest.profile
        self._method = manifest.interval
        self._names = (*manifest.profile.group_by, "task")
        self._lineages = {
            task.id: (*(group_of(task, level) or "" for level in self._names[:-1]), task.id)
            for task in manifest.tasks
        }

    def score(self, results: Sequence[Result]) -> Score | None:
        if not results:
            return None
        by_task = self._task_scores(results)
        mean = self._average(by_task, 0)[()]
        samples = {
            name: list(self._average(by_task, depth).values())
            for depth, name in enumerate(self._names, start=1)
        }
        if not self._profile.across_repeats:
            samples["repeat"] = [result.score for result in results]
        single: list[str] = []
        for unit, values in samples.items():
            if len(values) > 1:
                low, high, method = interval(values, self._method)
                basis = f"{method} over {len(values)} {_plural(unit)}"
                if single:
                    basis += f", as there is only one {single[-1]}"
                return Score(
                    mean=mean,
                    low=low,
                    high=high,
                    level=LEVEL,
                    method=method,
                    unit=unit,
                    units=len(values),
                    basis=basis,
                )
            single.append(unit)
        basis = "no interval from a single " + ("episode" if len(results) == 1 else "task")
        return Score(
            mean=mean,
            low=None,
            high=None,
            level=LEVEL,
            method=None,
            unit=None,
            units=1,
            basis=basis,
        )

    def groups(self, results: Sequence[Result]) -> dict[str, float]:
        if not self._profile.group_by:
            return {}
        outermost = self._average(self._task_scores(results), 1)
        return {name: mean for (name,), mean in sorted(outermost.items())}

    def metrics(self, results: Sequence[Result]) -> dict[str, Summary]:
        names = sorted({name for result in results for name in result.metrics})
        return {name: self._summary(name, results) for name in names}

    def _summary(self, name: str, results: Sequence[Result]) -> Summary:
        numbers = defaultdict(list)
        labels: Counter[str] = Counter()
        having = [result for result in results if name in result.metrics]
        for result in having:
            value = result.metrics[name]
            if isinstance(value, str):
                labels[value] += 1
                continue
            numbers[result.task].append(value)
            if isinstance(value, bool):
                labels[json.dumps(value)] += 1
        by_task = {task: statistics.fmean(values) for task, values in numbers.items()}
        return Summary(
            episodes=len(having),
            mean=self._average(by_task, 0).get(()),
            counts=dict(sorted(labels.items())) or None,
        )

    def _task_scores(self, results: Sequence[Result]) -> dict[str, float]:
        by_task = defaultdict(list)
        for result in results:
            by_task[result.task].append(result)
        return {task: self._profile.score_task(repeats) for task, repeats in by_task.items()}

    def _average(self, by_task: Mapping[str, float], depth: int) -> dict[Lineage, float]:
        """Fold levels from the inside until `depth` of them are left."""
        means = {self._lineages[task]: value for task, value in by_task.items()}
        for _ in range(len(self._names) - depth):
            members = defaultdict(list)
            for lineage, value in means.items():
                members[lineage[:-1]].append(value)
            means = {lineage: statistics.fmean(values) for lineage, values in members.items()}
        return means


def _plural(unit: str) -> str:
    return f"{unit}s" if unit in ("group", "task", "repeat") else f"values of {unit}"
