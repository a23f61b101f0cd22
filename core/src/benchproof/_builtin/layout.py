"""What the text and Markdown reporters both say, as lines and tables of plain strings."""

from collections import Counter
from collections.abc import Iterator, Sequence

from benchproof import Report, Run, Score, Table, Usage
from benchproof._builtin.caveats import caveats_of, caveats_of_several
from benchproof._builtin.standings import spell_cost, standings

_MAX_ROWS = 40
_MISTAKES_SHOWN = 20
_MISTAKES_OF_ONE_EPISODE = 5
_MISTAKE_CHARACTERS = 200

Block = str | Table


def blocks(runs: Sequence[Run]) -> list[Block]:
    if len(runs) == 1:
        return list(_one_run(runs[0]))
    corpora = {
        (run.report.identity.family, str(run.manifest.options.get("corpus"))) for run in runs
    }
    return list(_one_benchmark(runs) if len(corpora) == 1 else _several_benchmarks(runs))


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
        yield f"For whole messages: 'benchproof report {run.path} --out FILE.html'."
    yield from _mistakes(run)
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
    yield from caveats_of(run)
    yield f"Platform: {_platform(report)}"
    yield f"Run: {run.path}"


def _one_benchmark(runs: Sequence[Run]) -> Iterator[Block]:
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
    costs = any(run.report.usage for run in runs)
    rows = []
    for run, label in zip(runs, labels, strict=True):
        report, score = run.report, run.report.score
        rows.append(
            [
                *label,
                *(score.cells() if score else ["-", "-"]),
                *(_metric(report, name) for name in shown),
                f"{report.statuses['ok']}/{report.requested}",
                *([spell_cost(run)] if costs else []),
            ]
        )
    header = [*differing, "score", "95% interval", *shown, "ok", *(["cost"] if costs else [])]
    yield Table(header, rows, len(differing))
    yield from _bases(runs)
    if len({tuple(task.digest for task in run.manifest.tasks) for run in runs}) > 1:
        yield "Note: these runs cover different tasks, so their scores are not comparable."
    yield from caveats_of_several(runs)


def _several_benchmarks(runs: Sequence[Run]) -> Iterator[Block]:
    table = standings(runs)
    header, rows = ["agent"], [[agent] for agent, _ in table.agents]
    for column, benchmark in enumerate(table.benchmarks):
        costs = table.has_cost(column)
        header += [benchmark, "cost"] if costs else [benchmark]
        for row, (_, played) in zip(rows, table.agents, strict=True):
            run = played[column]
            row += [_standing(run), spell_cost(run)] if costs else [_standing(run)]
    yield "Each score has its 95% interval in brackets. A cost is the agent's, for the whole run."
    yield Table(header, rows)
    yield from _bases(runs)
    yield from caveats_of_several(runs)


def _standing(run: Run | None) -> str:
    if run is None:
        return "-"
    if run.report.score is None:
        return "no score" if run.report.completed else "unfinished"
    mean, interval = run.report.score.cells()
    return mean if run.report.score.low is None else f"{mean} ({interval})"


def _bases(runs: Sequence[Run]) -> Iterator[str]:
    if bases := dict.fromkeys(run.report.score.basis for run in runs if run.report.score):
        yield f"Intervals: {'; '.join(bases)}."


def _mistakes(run: Run) -> Iterator[Block]:
    """List the first of them, and say how many that leaves out."""
    wrong = [result for result in run.report.episodes if result.mistakes and not result.passed]
    rows: list[list[str]] = []
    shown = 0
    while shown < len(wrong) and len(rows) < _MISTAKES_SHOWN:
        result, shown = wrong[shown], shown + 1
        name = result.task + (f", repeat {result.repeat}" if run.manifest.repeats > 1 else "")
        lines = [_cut(line) for line in result.mistakes[:_MISTAKES_OF_ONE_EPISODE]]
        lines += ["and more"] if len(result.mistakes) > len(lines) else []
        rows += [[name if number == 0 else "", line] for number, line in enumerate(lines)]
    if rows:
        yield Table(["did not pass", "why"], rows, first_number=2)
    if shown < len(wrong):
        command = f"benchproof report {run.path} --out FILE.csv"
        yield f"These are {shown} of {len(wrong):,} such episodes. For all of them: '{command}'."


def _cut(line: str) -> str:
    return line if len(line) <= _MISTAKE_CHARACTERS else line[:_MISTAKE_CHARACTERS] + "..."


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
