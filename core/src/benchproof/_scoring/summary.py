"""From episodes' results to a report."""

from collections import Counter

from benchproof._base.record import stamped
from benchproof._contracts.manifest import Manifest, Report
from benchproof._contracts.records import Result
from benchproof._scoring.levels import Levels
from benchproof._scoring.tally import AGENT, JUDGES, Tally, by_role


def summarise(
    manifest: Manifest,
    manifest_digest: str,
    tally: Tally,
    *,
    journal_digest: str | None = None,
    test_split_runs: int | None = None,
    abrupt: bool = False,
) -> Report:
    """Build a report. Without the digest of a finished journal, it is a partial one."""
    completed = journal_digest is not None
    results = tally.in_order()
    counted = [result for result in results if manifest.profile.counts(result)]
    # Averages over whichever episodes happen to be done would be mistaken for a score.
    averaged = counted if completed else []
    valid = [result for result in averaged if result.status == "ok"]
    levels = Levels(manifest, abrupt=abrupt)
    retried = any(result.retried_after for result in averaged)
    bill = tally.bill(with_unfinished=not completed)
    statuses = Counter(result.status for result in results)
    report = Report(
        completed=completed,
        identity=manifest.identity,
        score=levels.score(averaged),
        valid_only=levels.score(valid) if len(valid) < len(averaged) else None,
        first_attempts=levels.score(list(map(_at_first, averaged))) if retried else None,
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
        usage=bill.get(AGENT),
        judge_usage=bill.get(JUDGES),
        role_usage=by_role(bill),
        repeatable=not tally.unrepeatable,
        timings={name: round(seconds, 6) for name, seconds in sorted(tally.timings.items())},
        test_split_runs=test_split_runs,
        episodes=results,
        manifest=manifest,
        manifest_digest=manifest_digest,
        journal_digest=journal_digest,
    )
    return stamped(report)


def _at_first(result: Result) -> Result:
    failed = {"score": 0.0, "passed": False}
    return result.model_copy(update=failed) if result.retried_after else result
