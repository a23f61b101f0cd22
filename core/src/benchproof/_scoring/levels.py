"""Averaging level by level, as a profile says."""

import json
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from benchproof._contracts.manifest import Manifest, Score, Summary
from benchproof._contracts.profile import task_score
from benchproof._contracts.records import Result, Task
from benchproof._scoring.stats import LEVEL, interval

Lineage = tuple[str, ...]


def group_of(task: Task, level: str) -> str | None:
    return task.group if level == "group" else task.labels.get(level)


class Levels:
    """Averages repeats within a task, then each of the profile's levels with equal weight."""

    def __init__(self, manifest: Manifest, *, abrupt: bool = False) -> None:
        self._abrupt = abrupt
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
        by_task = self.task_scores(results)
        mean = self._average(by_task, 0)[()]
        samples = self.by_level(by_task)
        if not self._profile.across_repeats:
            samples["repeat"] = [result.score for result in results]
        single: list[str] = []
        for unit, values in samples.items():
            if len(values) > 1:
                low, high, method = interval(values, self._method, abrupt=self._abrupt)
                basis = f"{method} over {len(values)} {plural(unit)}"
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

    def mean(self, results: Sequence[Result]) -> float:
        return self._average(self.task_scores(results), 0)[()]

    def by_level(self, by_task: Mapping[str, float]) -> dict[str, list[float]]:
        """Return the mean of each member of each level, from the outermost level to the tasks."""
        return {
            name: list(self._average(by_task, depth).values())
            for depth, name in enumerate(self._names, start=1)
        }

    def groups(self, results: Sequence[Result]) -> dict[str, float]:
        if not self._profile.group_by:
            return {}
        outermost = self._average(self.task_scores(results), 1)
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

    def task_scores(self, results: Sequence[Result]) -> dict[str, float]:
        by_task = defaultdict(list)
        for result in results:
            by_task[result.task].append(result)
        return {
            task: task_score(self._profile, repeats, abrupt=self._abrupt)
            for task, repeats in by_task.items()
        }

    def _average(self, by_task: Mapping[str, float], depth: int) -> dict[Lineage, float]:
        """Fold levels from the inside until `depth` of them are left."""
        means = {self._lineages[task]: value for task, value in by_task.items()}
        for _ in range(len(self._names) - depth):
            members = defaultdict(list)
            for lineage, value in means.items():
                members[lineage[:-1]].append(value)
            means = {lineage: statistics.fmean(values) for lineage, values in members.items()}
        return means


def plural(unit: str) -> str:
    return f"{unit}s" if unit in ("group", "task", "repeat") else f"values of {unit}"
