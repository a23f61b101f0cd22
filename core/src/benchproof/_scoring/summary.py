"""From episodes' results to a report."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from benchproof._contracts.manifest import Manifest, Report
from benchproof._contracts.records import Episode, Result, Usage, compact
from benchproof._scoring.levels import Levels

Key = tuple[str, int]


def total(usages: Iterable[Usage | None]) -> Usage | None:
    known = [usage for usage in usages if usage is not None]
    return sum(known[1:], known[0]) if known else None


class Tally:
    """What a report needs of a journal, without its traces. The last attempt counts."""

    def __init__(self) -> None:
        self.results: dict[Key, Result] = {}
        self._usage: Usage | None = None
        self._costs: list[float] = []
        self._judge_usages: dict[Key, Usage] = {}
        self.timings: defaultdict[str, float] = defaultdict(float)

    @property
    def usage(self) -> Usage | None:
        if self._usage is None or self._usage.cost is None:
            return self._usage
        # A plain sum would depend on the order of the episodes in its last digit.
        return self._usage.model_copy(update={"cost": math.fsum(self._costs)})

    @property
    def judge_usage(self) -> Usage | None:
        return total(usage for _, usage in sorted(self._judge_usages.items()))

    def in_order(self) -> tuple[Result, ...]:
        return tuple(self.results[key] for key in sorted(self.results))

    def add(self, episode: Episode) -> None:
        key = (episode.task, episode.repeat)
        self.results[key] = compact(episode)
        if episode.usage is not None:
            self._usage = episode.usage + self._usage
            self._costs.append(episode.usage.cost or 0.0)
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
    results = tally.in_order()
    counted = [result for result in results if manifest.profile.counts(result)]
    # Averages over whichever episodes happen to be done would be mistaken for a score.
    averaged = counted if completed else []
    valid = [result for result in averaged if result.status == "ok"]
    levels = Levels(manifest)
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
