"""What a reader must know before trusting a run's score."""

from collections import Counter
from collections.abc import Iterator, Sequence

from benchproof import Run


def caveats_of_several(runs: Sequence[Run]) -> Iterator[str]:
    """Say once what holds for all, and the rest under each run's path."""
    caveats = [list(caveats_of(run)) for run in runs]
    shared = [caveat for caveat in caveats[0] if all(caveat in others for others in caveats)]
    yield from shared
    for run, own in zip(runs, caveats, strict=True):
        yield from (f"{run.path}: {caveat}" for caveat in own if caveat not in shared)


def caveats_of(run: Run) -> Iterator[str]:
    report, manifest = run.report, run.manifest
    if manifest.subset_of:
        yield f"A subset: {len(manifest.tasks):,} of the split's {manifest.subset_of:,} tasks."
    if not report.completed and run.running:
        yield f"Still running: {len(report.episodes)} of {report.requested} episodes are done."
    elif not report.completed:
        yield (
            f"Unfinished: {len(report.episodes)} of {report.requested} episodes, so there is no "
            f"score. Go on with 'benchproof resume {run.path}'."
        )
    elif errors := report.statuses["infrastructure_error"]:
        # A derived run can judge and measure again, but only its parent can play again.
        parent = manifest.parent
        retry = run if parent is None or any(map(manifest.can_retry, report.episodes)) else parent
        fate = "remain" if manifest.grade_failures else "count as 0"
        final = manifest.replay_of or report.venue.isolation
        advice = "" if final else f" Retry them with 'benchproof resume {retry.path}'."
        if advice and parent is None:
            advice += " A changed agent needs a new run."
            if any(each.failure and not each.failure.in_play for each in report.episodes):
                advice += " After mending the family's code, add '--out NEW'."
        yield f"{errors} infrastructure errors {fate}.{advice}"
    if retried := [result for result in report.episodes if result.retried_after]:
        kinds = Counter(kind for result in retried for kind in result.retried_after)
        causes = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
        yield f"{len(retried)} of {report.requested} episodes were played again, after {causes}."
    if unearned := report.unearned():
        yield (
            f"No episode has {', '.join(unearned)}, which the profile weights, so that weight "
            f"earns nothing.{'' if manifest.judges else ' Does it need --judge?'}"
        )
    if manifest.grade_failures and report.statuses["ok"] < len(report.episodes):
        yield "Failed episodes are scored by their metrics here, and not as 0."
    if report.test_split_runs is not None:
        times = "once" if report.test_split_runs == 1 else f"{report.test_split_runs} times"
        yield f"This test split has been run {times} on this machine."
    if manifest.replay_of:
        yield f"A replay of recorded calls ({manifest.replay_of[:12]}). The adapter did not play."
    if manifest.parent:
        yield f"Derived from {manifest.parent.path} ({manifest.parent.journal_digest[:12]})."
    for note in (*manifest.notes, *manifest.profile.notes):
        yield f"Note: {note}"
