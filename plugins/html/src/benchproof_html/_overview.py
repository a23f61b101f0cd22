"""The panels that every run has, whatever its family."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from benchproof import Report, Run
from benchproof_html._ledger import EXCLUDED, Ledger
from benchproof_html._links import column_name
from benchproof_html._panels import Bar, Bars, Panel, Table, Where
from benchproof_html._spelling import ABSENT, counted, dollars, duration, rounded, spell
from benchproof_html._summary import at_least, helpers_usage, tokens

_EDGES = [tenths / 10 for tenths in range(11)]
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


def score_panels(ledger: Ledger) -> Iterator[Panel]:
    if len(ledger.report.groups) > 1:
        yield _groups(ledger)
    if len(ledger.counted) > 1:
        yield _histogram(ledger)
    if ledger.cut_short:
        yield _failures(ledger)


def _counted_only(ledger: Ledger) -> Where:
    return {"result!=": EXCLUDED} if ledger.outcomes[EXCLUDED] else {}


def _groups(ledger: Ledger) -> Panel:
    level = ledger.run.manifest.profile.group_by[0]
    column = level if level == "group" else column_name(level, "labels")
    title, caption = f"Score by {level}", "Each counts equally in the score."
    ranked = sorted(ledger.report.groups.items(), key=lambda group: -group[1])
    where = [{column: name, **_counted_only(ledger)} for name, _ in ranked]
    if len(ranked) > _MAX_GROUPS:
        header = (level, "score")
        return Table(title=title, caption=caption, header=header, rows=ranked, where=where)
    bars = [
        Bar(label=name, value=mean, where=own)
        for (name, mean), own in zip(ranked, where, strict=True)
    ]
    return Bars(title=title, caption=caption, bars=bars, axis="score", limits=(0, 1))


def _histogram(ledger: Ledger) -> Bars:
    # Rounded as the table's rows are, so that a bar's link finds what the bar counts.
    counts = Counter(bisect_right(_EDGES, rounded(each.score)) - 1 for each in ledger.counted)
    caption = "Each bar counts the scores from its label up to the next."
    if not ledger.report.completed:
        caption += f" Only the {len(ledger.results):,} episodes that are done are here."
    if excluded := ledger.outcomes[EXCLUDED]:
        caption += f" It leaves out {counted(excluded, 'episode')} that the profile excludes."
    bars = []
    for index, edge in enumerate(_EDGES):
        scores = {"score>=": edge, "score<": _EDGES[index + 1]} if edge < 1 else {"score>=": 1}
        where = {**scores, **_counted_only(ledger)} if counts[index] else None
        bars.append(Bar(label=f"{edge:g}", value=counts[index], where=where))
    title = "Episodes by score"
    return Bars(title=title, caption=caption, bars=bars, axis="episodes", upright=True)


def metric(report: Report, name: str) -> str:
    summary = report.metrics.get(name)
    if summary is None:
        return ABSENT
    if summary.counts is None:
        return spell(summary.mean)
    if summary.mean is not None:
        return f"{summary.counts.get('true', 0):,} of {summary.episodes:,}"
    commonest = Counter(summary.counts).most_common(_LABELS_NAMED)
    more = len(summary.counts) - len(commonest)
    named = ", ".join(f"{label} ({count:,})" for label, count in commonest)
    return f"{named}, and {more:,} more" if more else named


def metric_panels(ledger: Ledger) -> list[Panel]:
    report, profile = ledger.report, ledger.run.manifest.profile
    names = dict.fromkeys([*profile.weights, *profile.show, *report.metrics])
    summaries = {name: report.metrics[name] for name in names if name in report.metrics}
    table = Table(
        title="Metrics",
        caption=f"Each is over those of the {len(ledger.counted):,} scored episodes that have it. "
        "Means are taken level by level, as the score is. Weights are the profile's.",
        header=("metric", "weight", "mean", "episodes", "counts"),
        rows=[
            (
                *(name, profile.weights.get(name), summary.mean, summary.episodes),
                metric(report, name) if summary.counts else "",
            )
            for name, summary in summaries.items()
        ],
        where=[
            {f"{column_name(name, 'metrics')}!=": None, **_counted_only(ledger)}
            for name in summaries
        ],
    )
    return [table] if summaries else []


def _failures(ledger: Ledger) -> Table:
    counts: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], str] = {}
    for result in ledger.results:
        if failure := result.failure:
            key = (failure.kind, ledger.outcome(result))
            counts[key] += 1
            if key not in examples:
                examples[key] = f"{result.task}: {failure.gist}"
    return Table(
        title="Why episodes were cut short",
        caption="They stay in the score.",
        header=("failure", "result", "episodes", "for example"),
        rows=[(*key, count, examples[key]) for key, count in counts.most_common()],
        where=[{"failure": kind, "result": result} for (kind, result), _ in counts.most_common()],
        wide=True,
    )


def provenance(ledger: Ledger) -> dict[str, dict[str, str]]:
    report, manifest = ledger.report, ledger.run.manifest
    place = {"scope": report.venue.scope, "isolation": report.venue.isolation or "none"}
    place |= {f"image {name}": value for name, value in report.venue.image.items()}
    spent = {f"time in {name}": duration(seconds) for name, seconds in report.timings.items()}
    for who, usage in {"agent": report.usage, **helpers_usage(report)}.items():
        if usage:
            cost = at_least(ledger.cost) if who == "agent" else dollars(usage.cost)
            served = f", served by {', '.join(usage.models)}" if usage.models else ""
            spent[who] = f"{tokens(usage)}, cost {cost}{served}"
    digests = {
        "run": manifest.id,
        "manifest": report.manifest_digest,
        "journal": report.journal_digest or "unfinished",
        "profile": manifest.profile_digest,
    }
    code = {name: value for name, value in manifest.platform.items() if name.startswith(_CODE_OF)}
    place |= {name: value for name, value in manifest.platform.items() if name not in code}
    return {
        "Settings": settings(ledger.run),
        "Where it ran": place,
        "Cost and time" if report.completed else "Cost and time so far": spent,
        "Hashes": digests | code,
        "Plugins": manifest.plugins,
        "Libraries": manifest.libraries,
    }
