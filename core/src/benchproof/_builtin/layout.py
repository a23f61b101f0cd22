"""What the text and Markdown reporters both say, as lines and tables of plain strings."""

from collections import Counter
from collections.abc import Iterator, Sequence

from benchproof import Report, Run, Score, Table, Usage

_MAX_ROWS = 40

Block = str | Table


def blocks(runs: Sequence[Run]) -> list[Block]:
    return list(_one_run(runs[0]) if len(runs) == 1 else _several_runs(runs))


def _one_run(run: Run) -> Iterator[Block]:
    report = run.report
    yield str(report.identity)
    if options := run.manifest.settings():
        yield "Options: " + ", ".join(f"{name} {value}" for name, value in options.items())
    if 1 < len(report.groups) <= _MAX_ROWS:
        rows = [[name, f"{mean:.3f}"] for name, mean in report.groups.items()]
        yield Table([report.manifest.profile.group_by[0], "score"], rows)
    if shown := report.manifest.profile.show if report.completed else ():
        yield Table(["metric", "value"], [[name, _metric(report, name)] for name in shown])
    if failures := _failures(report):
        yield Table(["failure", "for example", "episodes"], failures, first_number=2)
        yield f"For whole messages: 'benchproof report {run.path} --format html --out FILE'."
    if report.score:
        yield f"Score: {_score(report.score)}"
    if report.valid_only:
        yield f"Valid episodes only: {_score(report.valid_only)}"
    if report.first_attempts:
        yield f"First attempts only: {_score(report.first_attempts)}"
    yield f"Episodes: {_counts(report)}"
    if report.usage:
        yield f"Usage: {_usage(report.usage)}"
    if report.judge_usage:
        yield f"Judges: {_usage(report.judge_usage)}"
    for role, usage in report.role_usage.items():
        yield f"Role {role}: {_usage(usage)}"
    yield from _caveats(run)
    yield f"Platform: {_platform(report)}"
    yield f"Run: {run.path}"


def _several_runs(runs: Sequence[Run]) -> Iterator[Block]:
    settings = [
        {**run.report.identity.model_dump(exclude_none=True), **run.manifest.settings()}
        for run in runs
    ]
    names = list(dict.fromkeys(name for setting in settings for name in setting))
    differing = [name for name in names if len({str(each.get(name)) for each in settings}) > 1]
    yield ", ".join(f"{name} {settings[0][name]}" for name in names if name not in differing)
    labels = [[str(setting.get(name, "-")) for name in differing] for setting in settings]
    if len({tuple(label) for label in labels}) < len(runs):
        differing.insert(0, "run")
        labels = [[str(run.path), *label] for run, label in zip(runs, labels, strict=True)]
    shown = list(dict.fromkeys(name for run in runs for name in run.manifest.profile.show))
    rows = []
    for run, label in zip(runs, labels, strict=True):
        report, score = run.report, run.report.score
        rows.append(
            [
                *label,
                *(score.cells() if score else ["-", "-"]),
                *(_metric(report, name) for name in shown),
                f"{report.statuses['ok']}/{report.requested}",
            ]
        )
    yield Table([*differing, "score", "95% interval", *shown, "ok"], rows, len(differing))
    bases = dict.fromkeys(run.report.score.basis for run in runs if run.report.score)
    if bases:
        yield f"Intervals: {'; '.join(bases)}."
    if len({tuple(task.digest for task in run.manifest.tasks) for run in runs}) > 1:
        yield "Note: these runs cover different tasks, so their scores are not comparable."
    caveats = [list(_caveats(run)) for run in runs]
    shared = [caveat for caveat in caveats[0] if all(caveat in others for others in caveats)]
    yield from shared
    for run, own in zip(runs, caveats, strict=True):
        yield from (f"{run.path}: {caveat}" for caveat in own if caveat not in shared)


def _score(score: Score) -> str:
    if score.low is None:
        return f"{score.mean:.3f} ({score.basis})"
    return f"{score.mean:.3f}, {score.level:.0%} interval {score.cells()[1]} ({score.basis})"


def _metric(report: Report, name: str) -> str:
    summary = report.metrics.get(name)
    if summary is None:
        return "-"
    if summary.counts is None:
        return format(summary.mean, ".3g" if 0 < abs(summary.mean or 0) < 0.1 else ".3f")
    if summary.mean is not None:
        return f"{summary.counts.get('true', 0)}/{summary.episodes}"
    commonest = Counter(summary.counts).most_common(5)
    return ", ".join(f"{label} {count}" for label, count in commonest)


def _failures(report: Report) -> list[list[str]]:
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for result in report.episodes:
        if failure := result.failure:
            kind = f"{failure.status}: {failure.kind}"
            counts[kind] += 1
            if kind not in examples:
                examples[kind] = f"{result.task}: {failure.gist}"
    return [[kind, examples[kind], str(count)] for kind, count in counts.most_common(_MAX_ROWS)]


def _counts(report: Report) -> str:
    parts = [f"{count} {status}" for status, count in report.statuses.items() if count]
    if report.excluded:
        parts.append(f"{report.excluded} excluded by the profile")
    return f"{', '.join(parts) or 'none'}; {report.passed} passed"


def _platform(report: Report) -> str:
    venue, platform = report.venue, report.manifest.platform
    parts = [venue.scope, f"{platform.get('system')} {platform.get('machine')}"]
    parts += [f"isolated by {venue.isolation}"] if venue.isolation else []
    parts += [f"image {venue.image['tag']}"] if "tag" in venue.image else []
    return ", ".join(parts)


def _usage(usage: Usage) -> str:
    def tokens(count: int | None) -> str:
        return "unknown" if count is None else f"{count:,}"

    cost = "unknown" if usage.cost is None else f"${usage.cost:.4f}"
    served = f", served by {', '.join(usage.models)}" if usage.models else ""
    return (
        f"{tokens(usage.input_tokens)} tokens in, {tokens(usage.output_tokens)} out, "
        f"cost {cost}{served}"
    )


def _caveats(run: Run) -> Iterator[str]:
    report, manifest = run.report, run.manifest
    if not report.completed:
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
        advice += " A changed agent needs a new run." if advice and parent is None else ""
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
