"""What the page says of one run, whatever its family."""

from collections import Counter
from collections.abc import Iterator

from benchproof import Report, Run, Usage
from benchproof_html._panels import Bar, Bars, Panel, Table
from benchproof_html._spelling import ABSENT, counted, dollars, duration, spell

_BINS = 10
_MAX_GROUPS = 40
_LABELS_NAMED = 4
_CODE_OF = "code of "


def player(run: Run) -> str:
    identity = run.report.identity
    repeated = identity.model is None or identity.model in identity.adapter
    return identity.adapter if repeated else f"{identity.adapter} {identity.model}"


def settings(run: Run) -> dict[str, str]:
    manifest = run.manifest
    return manifest.settings() | {"repeats": str(manifest.repeats), "seed": str(manifest.seed)}


def citation(report: Report) -> str | None:
    if (score := report.score) is None:
        return None
    bounds = ""
    if score.low is not None:
        bounds = f" ({score.level:.0%} interval {score.low:.3f} to {score.high:.3f})"
    # Where a corpus lies on this machine means nothing to a reader.
    chosen = [
        f"{key} {value}" for key, value in report.manifest.settings().items() if "/" not in value
    ]
    parts = [
        f"{score.mean:.3f}{bounds} on {report.identity}",
        ", ".join(chosen),
        report.venue.scope,
    ]
    return "; ".join(filter(None, parts))


def tiles(report: Report) -> Iterator[tuple[str, str, str]]:
    """Yield a name, a value and a remark for each figure beside the score."""
    played = len(report.episodes)
    failed, scored = played - report.statuses["ok"], played - report.excluded
    planned = f"{counted(len(report.manifest.tasks), 'task')}"
    if report.manifest.repeats > 1:
        planned += f" \N{MULTIPLICATION SIGN} {report.manifest.repeats:,} repeats"
    yield "Episodes", f"{played:,}", f"{planned}, {f'{failed:,}' if failed else 'none'} failed"
    threshold = report.manifest.profile.pass_threshold
    yield "Passed", f"{report.passed:,}", f"of {scored:,}, at a score of {threshold:g} or more"
    seconds = report.timings.get("episodes", 0.0)
    yield "Time", duration(seconds), f"{duration(seconds / max(played, 1))} for each episode"
    if report.usage is None:
        yield "Cost", ABSENT, "no model usage was reported"
    else:
        yield "Cost", dollars(report.usage.cost), _tokens(report.usage)
    for who, usage in _helpers_usage(report).items():
        yield f"Cost of {who}", dollars(usage.cost), _tokens(usage)


def _helpers_usage(report: Report) -> dict[str, Usage]:
    judges = {"judges": report.judge_usage} if report.judge_usage else {}
    return {f"role {role}": usage for role, usage in report.role_usage.items()} | judges


def _tokens(usage: Usage) -> str:
    if usage.input_tokens is None and usage.output_tokens is None:
        return "tokens unknown"
    return f"{spell(usage.input_tokens)} tokens in, {spell(usage.output_tokens)} out"


def warnings(report: Report) -> Iterator[str]:
    """Yield what makes the score something other than it seems."""
    manifest = report.manifest
    if not report.completed:
        yield (
            f"Unfinished: {len(report.episodes):,} of {report.requested:,} episodes, so there is "
            "no score, and this page is not evidence. 'benchproof resume' finishes the run."
        )
    elif errors := report.statuses["infrastructure_error"]:
        fate = "graded by their metrics" if manifest.grade_failures else "counted as 0"
        yield f"{counted(errors, 'infrastructure error')}, {fate}: not the agent's fault."
    if retried := [result for result in report.episodes if result.retried_after]:
        kinds = Counter(kind for result in retried for kind in result.retried_after)
        causes = ", ".join(f"{kind} ({count:,})" for kind, count in kinds.most_common())
        yield f"Played again: {len(retried):,} of {report.requested:,} episodes, after {causes}."
    if unearned := report.unearned():
        yield f"The profile weights {', '.join(unearned)}, which no episode has, so it earns 0."
    if manifest.grade_failures and report.statuses["ok"] < len(report.episodes):
        yield "Failed episodes are scored by their metrics here, and not as 0."
    if manifest.replay_of:
        yield f"A replay of recorded calls ({manifest.replay_of[:12]}). The adapter did not play."


def notes(report: Report) -> Iterator[str]:
    manifest = report.manifest
    if report.excluded:
        yield f"The profile leaves {counted(report.excluded, 'episode')} out of every average."
    if not report.repeatable:
        yield "An environment is not repeatable, so 'reproduce' can only score its record again."
    if report.test_split_runs is not None:
        yield f"This test split had been run {counted(report.test_split_runs, 'time')} there."
    if parent := manifest.parent:
        yield f"Derived from the run {parent.path.name} ({parent.journal_digest[:12]})."
    yield from (*manifest.notes, *manifest.profile.notes)


def score_panels(report: Report) -> Iterator[Panel]:
    if len(report.groups) > 1:
        yield _groups(report)
    if report.completed and len(report.episodes) - report.excluded > 1:
        yield _histogram(report)
    if report.statuses["ok"] < len(report.episodes):
        yield _failures(report)


def _groups(report: Report) -> Panel:
    level = report.manifest.profile.group_by[0]
    title, caption = f"Score by {level}", "Each counts equally in the score."
    ranked = sorted(report.groups.items(), key=lambda group: -group[1])
    if len(ranked) > _MAX_GROUPS:
        return Table(title=title, caption=caption, header=(level, "score"), rows=ranked)
    bars = [Bar(label=name, value=mean) for name, mean in ranked]
    return Bars(title=title, caption=caption, bars=bars, axis="score", limits=(0, 1))


def _histogram(report: Report) -> Bars:
    counts = Counter(
        int(round(result.score * _BINS, 9))
        for result in report.episodes
        if report.manifest.profile.counts(result)
    )
    return Bars(
        title="Episodes by score",
        caption="Each bar counts the scores from its label up to the next.",
        bars=[Bar(label=f"{index / _BINS:g}", value=counts[index]) for index in range(_BINS + 1)],
        axis="episodes",
        upright=True,
    )


def metric(report: Report, name: str) -> str:
    summary = report.metrics.get(name)
    if summary is None:
        return ABSENT
    if summary.counts is None:
        return spell(summary.mean)
    if summary.mean is not None:
        return f"{summary.counts.get('true', 0):,} of {summary.episodes:,}"
    commonest = Counter(summary.counts).most_common(_LABELS_NAMED)
    more = ", \N{HORIZONTAL ELLIPSIS}" if len(summary.counts) > _LABELS_NAMED else ""
    return ", ".join(f"{label} ({count:,})" for label, count in commonest) + more


def metric_panels(report: Report) -> list[Panel]:
    if not report.metrics:
        return []
    profile = report.manifest.profile
    names = dict.fromkeys([*profile.weights, *profile.show, *report.metrics])
    table = Table(
        title="Metrics",
        caption="Means are taken level by level, as the score is. Weights are the profile's.",
        header=("metric", "weight", "mean", "episodes", "counts"),
        rows=[
            (
                *(name, profile.weights.get(name), summary.mean, summary.episodes),
                metric(report, name) if summary.counts else "",
            )
            for name in names
            if (summary := report.metrics.get(name))
        ],
    )
    return [table]


def _failures(report: Report) -> Table:
    counts: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], str] = {}
    for result in report.episodes:
        if failure := result.failure:
            key = (failure.kind, failure.status.partition("_")[0])
            counts[key] += 1
            if key not in examples:
                examples[key] = f"{result.task}: {failure.gist}"
    return Table(
        title="Failures by kind",
        caption="Failed episodes stay in every average.",
        header=("kind", "fault", "episodes", "for example"),
        rows=[(*key, count, examples[key]) for key, count in counts.most_common()],
        wide=True,
    )


def provenance(run: Run) -> dict[str, dict[str, str]]:
    report, manifest = run.report, run.manifest
    place = {"scope": report.venue.scope, "isolation": report.venue.isolation or "none"}
    place |= {f"image {name}": value for name, value in report.venue.image.items()}
    spent = {f"time in {name}": duration(seconds) for name, seconds in report.timings.items()}
    for who, usage in {"agent": report.usage, **_helpers_usage(report)}.items():
        if usage:
            served = f", served by {', '.join(usage.models)}" if usage.models else ""
            spent[who] = f"{_tokens(usage)}, cost {dollars(usage.cost)}{served}"
    digests = {
        "run": manifest.id,
        "manifest": report.manifest_digest,
        "journal": report.journal_digest or "unfinished",
        "profile": manifest.profile_digest,
    }
    code = {name: value for name, value in manifest.platform.items() if name.startswith(_CODE_OF)}
    place |= {name: value for name, value in manifest.platform.items() if name not in code}
    return {
        "Settings": settings(run),
        "Where it ran": place,
        "Cost and time": spent,
        "Hashes": digests | code,
        "Plugins": manifest.plugins,
        "Libraries": manifest.libraries,
    }
