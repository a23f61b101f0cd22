"""From episodes' results to a report."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from benchproof._levels import Levels
from benchproof._manifest import Manifest, Report
from benchproof._records import Episode, Result, Usage

Key = tuple[str, int]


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
