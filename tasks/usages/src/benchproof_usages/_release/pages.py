"""Result pages. No figure spans two languages, and none is a time."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from benchproof import Metrics, Run, Table
from benchproof_usages._corpus import Corpus
from benchproof_usages._evaluation.audit import Audit
from benchproof_usages._evaluation.sampling import ranked_declarations
from benchproof_usages._judging import COUNTS
from benchproof_usages._metrics import RATES, UNSCORED, rates

Block = str | Table
Episodes = Mapping[tuple[str, int], Metrics]

_SCOPE = (
    "Each row describes one profile on these cases. It is no estimate for a language, no ranking "
    "across languages, and no claim about causes or speed."
)
_MEASURES = {"passed": "exact", "found": "destinations found"}
_RATE_TITLES = [*(name.replace("_", " ") for name in RATES), "exact sets"]


class _Slice(NamedTuple):
    """One run's episodes in one language."""

    name: str
    language: str
    run: Run
    episodes: Episodes


def _slices(runs: Sequence[Run]) -> list[_Slice]:
    slices = []
    for run in runs:
        languages = {task.id: task.labels["language"] for task in run.manifest.tasks}
        grouped: dict[str, dict[tuple[str, int], Metrics]] = defaultdict(dict)
        for result in run.report.episodes:
            grouped[languages[result.task]][result.task, result.repeat] = result.metrics
        slices += [_Slice(run.path.name, name, run, each) for name, each in grouped.items()]
    return sorted(slices, key=lambda each: (each.language, each.name))


def results_page(runs: Sequence[Run], corpus: Corpus, audits: Sequence[Audit]) -> Iterator[Block]:
    yield _SCOPE
    if not audits:
        yield "These are development cases, which were not preregistered."
    for audit in audits:
        yield f"Evaluation {audit.freeze_id}. Its claim scope: {audit.protocol.claim_scope}"
    slices = _slices(runs)
    header = ["language", "run", "version", "scope", "cases", "excluded", *_MEASURES.values()]
    yield Table(header, [_totals(each) for each in slices], 4)
    yield "Location rates, pooled over locations and, in brackets, as a mean over cases:"
    rows = [[each.language, each.name, *_rates(each.episodes)] for each in slices]
    yield Table(["language", "run", *_RATE_TITLES], rows, 2)
    excluded = [
        [each.name, task, str(metrics["case_status"]), _reason(corpus, task)]
        for each in slices
        for (task, repeat), metrics in each.episodes.items()
        if metrics["case_status"] in UNSCORED and repeat == 0
    ]
    yield from _listed(
        "Cases excluded from the exact rate", ["run", "case", "status", "reason"], excluded
    )
    for audit in audits:
        ineligible = [
            [each.language, each.name, each.excluded]
            for each in audit.population.repositories
            if each.excluded
        ]
        yield from _listed(
            "Ineligible repositories", ["language", "repository", "reason"], ineligible
        )
        yield f"The replacement rule: {audit.protocol.replacement_rule}"
        header = ["profile", "excluded", "reason", "replaced by"]
        yield from _listed("Replacements", header, list(_replacements(audit)))


def _listed(title: str, header: list[str], rows: list[list[str]]) -> Iterator[Block]:
    yield f"{title}:" if rows else f"{title}: none."
    if rows:
        yield Table(header, rows, len(header))


def _totals(part: _Slice) -> list[str]:
    episodes = part.episodes.values()
    versions = sorted(
        {str(each["analyzer_version"]) for each in episodes if "analyzer_version" in each}
    )
    excluded = Counter(
        str(each["case_status"]) for each in episodes if each["case_status"] in UNSCORED
    )
    return [
        part.language,
        part.name,
        ", ".join(versions) or part.run.report.identity.model or "-",
        part.run.report.venue.scope,
        str(len(episodes)),
        ", ".join(f"{count} {status}" for status, count in sorted(excluded.items())) or "0",
        *(_fraction(part.episodes, name) for name in _MEASURES),
    ]


def _values(episodes: Episodes, name: str) -> list[float]:
    return [float(each[name]) for each in episodes.values() if name in each]


def _fraction(episodes: Episodes, name: str) -> str:
    values = _values(episodes, name)
    return f"{sum(values):.0f}/{len(values)}"


def _rates(episodes: Episodes) -> list[str]:
    pooled = rates({name: int(sum(_values(episodes, name))) for name in COUNTS})
    means = {name: statistics.fmean(_values(episodes, name)) for name in pooled}
    cells = [f"{pooled[name]:.3f} ({means[name]:.3f})" if name in pooled else "-" for name in RATES]
    return [*cells, _fraction(episodes, "exact_set")]


def _reason(corpus: Corpus, task: str) -> str:
    _, case = corpus.cases[task]
    marker = case.unsupported or case.not_planned
    return " ".join(marker.reason.split()) if marker else "No operation on offer answers it."


def _replacements(audit: Audit) -> Iterator[list[str]]:
    """Whatever is excluded within the sample's size gives its place to the next rank beyond it."""
    protocol, selection = audit.protocol, audit.selection
    for sample in selection.profiles:
        lists = [
            (
                [(draw.name, draw.excluded) for draw in sample.repositories],
                protocol.repositories_per_profile,
            )
        ]
        for draw in sample.repositories:
            ranked = [
                (f"{draw.name} {each.uri}:{each.line}:{each.character}", each.excluded)
                for each in ranked_declarations(selection, sample, draw)
            ]
            lists += [] if draw.excluded else [(ranked, protocol.declarations_per_repository)]
        for ranked, size in lists:
            # A replacement that is itself excluded gives its place on in turn.
            following = size
            for position, (name, reason) in enumerate(ranked):
                if reason and position < following:
                    yield [sample.candidate_id, name, reason, ranked[following][0]]
                    following += 1


def comparison_page(runs: Sequence[Run]) -> Iterator[Block]:
    """Set Bifrost, or else a language's first run, against each other run in that language."""
    yield _SCOPE
    by_language = defaultdict(list)
    for part in _slices(runs):
        by_language[part.language].append(part)
    pairs = []
    for parts in by_language.values():
        first, *others = sorted(parts, key=lambda each: not _is_bifrost(each.run))
        pairs += [(first, other) for other in others]
    if not pairs:
        yield "No two runs share a language."
    for first, second in pairs:
        yield from _comparison(first, second)


def _is_bifrost(run: Run) -> bool:
    return bool(run.manifest.adapter.provenance.pins.get("runner") == "bifrost")


def _comparison(first: _Slice, second: _Slice) -> Iterator[Block]:
    a, b = first.episodes, second.episodes
    yield f"{first.name} (A) and {second.name} (B) in {first.language}, where both can be scored:"
    groups = {task.id: task.group for task in first.run.manifest.tasks}
    rows, separating = [], []
    for measure, title in _MEASURES.items():
        shared = [key for key in a if measure in a[key] and measure in b.get(key, {})]
        outcomes = Counter((a[key][measure], b[key][measure]) for key in shared)
        cells = [
            outcomes[pair] for pair in ((True, True), (True, False), (False, True), (False, False))
        ]
        leads: Counter[str] = Counter()
        for key in shared:
            leads[groups[key[0]]] += int(a[key][measure]) - int(b[key][measure])
        without_one = [leads.total() - lead for lead in leads.values()]
        spread = f"{min(without_one):+d} to {max(without_one):+d}" if len(leads) > 1 else "-"
        rows.append([title, str(len(shared)), *map(str, cells), spread])
        separating += [
            [key[0], title, "A" if a[key][measure] else "B"]
            for key in shared
            if a[key][measure] != b[key][measure]
        ]
    counts = ["cases", "both", "only A", "only B", "neither"]
    yield Table(["measure", *counts, "A's lead without one document"], rows)
    both = [key for key in a if "queries" in a[key] and "queries" in b.get(key, {})]
    rows = [
        [part.name, *_rates({key: part.episodes[key] for key in both})] for part in (first, second)
    ]
    yield Table(["run", *_RATE_TITLES], rows)
    yield from _listed("Separating cases", ["case", "measure", "only"], separating)
