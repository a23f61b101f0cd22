"""What the HTML report shows of this family. Only that report imports this module."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from benchproof import Episode, Registry, Result, Run, UsageError
from benchproof_html import Cell, HeatMap, Panel, Panels, Source, Span, Table, for_episode, for_run
from benchproof_usages._documents import Symbol, TypeLookup, UsageLookup
from benchproof_usages._exchange import Location
from benchproof_usages._judging import COUNTS, Answered, Verdict, judge
from benchproof_usages._matching import Authored, Match
from benchproof_usages._metrics import RATES, rates, read_answers
from benchproof_usages._questions import Question, Subject
from benchproof_usages._stored import StoredCases

_FILES_SHOWN = 10
_MARKS_SHOWN = 200
_FAULTS_FIRST = ("bad", "warning", "good", "neutral")
_ASKED_FOR = {
    "references": "Usages",
    "declaration": "Declaration",
    "definition": "Definition",
    "profile_default": "Definition",
    "type_definition": "Type",
}


class _Mark(NamedTuple):
    at: Location
    label: str
    tone: Literal["neutral", "good", "warning", "bad"]


class UsagesPanels(Panels):
    def __init__(self, registry: Registry) -> None:
        super().__init__(registry)
        self._cases: dict[str, StoredCases] = {}

    def columns(self, run: Run, result: Result) -> dict[str, str]:
        return {"case": _status(result)}

    @for_run
    def languages(self, run: Run) -> Iterator[Panel]:
        language_of = {task.id: task.labels["language"] for task in run.manifest.tasks}
        statuses: defaultdict[str, Counter[str]] = defaultdict(Counter)
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for result in run.report.episodes:
            language = language_of[result.task]
            statuses[language][_status(result)] += 1
            counts[language].update({name: int(result.metrics.get(name, 0)) for name in COUNTS})
        if not (statuses and run.report.completed):
            return
        seen = [status for status, _ in sum(statuses.values(), Counter()).most_common()]
        yield HeatMap(
            title="Cases by language",
            caption="Each language has its own cases, so languages are not comparable.",
            cells=[
                Cell(
                    row=language,
                    column=status.replace("_", " "),
                    value=own[status],
                    where={"language": language, "case": status} if own[status] else None,
                )
                for language, own in statuses.items()
                for status in seen
            ],
            axis="episodes",
            wide=True,
        )
        pooled = sum("queries" in result.metrics for result in run.report.episodes)
        yield Table(
            title="Location rates",
            caption=f"Pooled over the references and usage lookups of {pooled:,} of "
            f"{len(run.report.episodes):,} episodes. Only those have locations that count.",
            header=("language", *(rate.replace("_", " ") for rate in RATES)),
            rows=[(name, *map(rates(each).get, RATES)) for name, each in counts.items()],
            where=[{"language": name, "queries!=": None} for name in counts],
            wide=True,
        )

    @for_episode
    def expected_against_returned(self, run: Run, episode: Episode) -> Iterator[Panel]:
        if not episode.trace.steps:
            return
        subject = self._subject(run, episode.task)
        answered = read_answers(subject, episode.trace)
        # Each question is a step, and an episode ends at its first failed one.
        asked, unasked = answered[: len(episode.trace.steps)], answered[len(episode.trace.steps) :]
        # The answers from a declaration and from its probe are judged as one.
        queries: list[Answered] = [[pair] for pair in asked if pair[0].lookup]
        queries += filter(None, [[pair for pair in asked if not pair[0].lookup]])
        verdicts = [_judge_alone(subject, query) for query in queries]
        rows = [
            (_title(query[0][0]), verdict.status.replace("_", " "))
            for query, verdict in zip(queries, verdicts, strict=True)
        ]
        rows += [(_title(question), "never asked") for question, _ in unasked]
        yield Table(
            title="Queries",
            header=("query", "status"),
            rows=rows,
            tones=["bad" if status in ("failed", "error") else "neutral" for _, status in rows],
            wide=True,
        )
        for query, verdict in zip(queries, verdicts, strict=True):
            if verdict.status not in ("unsupported", "error"):
                marks = list(_marks(subject, query, verdict))
                yield from _sources(subject, _title(query[0][0]), marks)

    def _subject(self, run: Run, task_id: str) -> Subject:
        if run.manifest.id not in self._cases:
            self._cases[run.manifest.id] = StoredCases(run)
        corpus = self._cases[run.manifest.id].corpus
        if task_id in corpus.cases:
            document = corpus.documents[corpus.cases[task_id][0]]
            archived = document.is_evaluation and not corpus.audit(document).is_foreign
            if document.source.kind == "git" and not archived:
                raise UsageError("Its source is a git repository, which a page does not fetch.")
        return self._cases[run.manifest.id].subject(task_id)


def _status(result: Result) -> str:
    return "cut_short" if result.failure else str(result.metrics.get("case_status"))


def _title(question: Question) -> str:
    second = ", from a second place" if question.probe else ""
    return f"{_ASKED_FOR[question.operation]} of {question.symbol.display_name}{second}"


def _judge_alone(subject: Subject, query: Answered) -> Verdict:
    """Judge one query as if it were the whole case, so that the marks are the scorer's own."""
    lookup = query[0][0].lookup
    alone = {
        "declaration": None if lookup else subject.case.declaration,
        "usage_lookups": (lookup,) if isinstance(lookup, UsageLookup) else (),
        "type_lookups": (lookup,) if isinstance(lookup, TypeLookup) else (),
        "not_planned": None,
        "expected_failure": None,
    }
    return judge(replace(subject, case=subject.case.model_copy(update=alone)), query)


def _required(subject: Subject, question: Question) -> Sequence[Symbol]:
    case, lookup = subject.case, question.lookup
    if isinstance(lookup, TypeLookup):
        return [lookup.expected_type]
    if lookup:
        return [lookup.expected_declaration]
    return [*case.expected_usages, *case.expected_unproven_usages]


def _marks(subject: Subject, query: Answered, verdict: Verdict) -> Iterator[_Mark]:
    question = query[0][0]
    yield _Mark(subject.locate(question.symbol), "asked here", "neutral")
    given = (at for _, answer in query for at in (*answer.locations, *answer.unproven))
    returned = list({at.key: at for at in given}.values())
    if not subject.document.is_labelled:
        yield from (_Mark(at, "returned", "neutral") for at in returned)
        return
    required = list(map(subject.locate, _required(subject, question)))
    expected = Authored(required)
    faults = {(fault.at.key, fault.kind) for fault in verdict.faults}
    for at in returned:
        if (at.key, "unexpected") in faults:
            yield _Mark(at, "returned, not expected", "bad")
        elif (quality := expected.best(at)) is Match.NONE and (at.key, "inexact") not in faults:
            yield _Mark(at, "returned, and allowed", "neutral")
        elif quality is not Match.EXACT:
            yield _Mark(at, "returned, with a loose range", "warning")
    probes = [subject.locate(asked.symbol) for asked, _ in query if asked.probe]
    for at in required:
        best = max(map(Authored([at]).best, [*returned, *probes]), default=Match.NONE)
        if (at.key, "missing") in faults:
            yield _Mark(at, "expected, not returned", "bad")
        elif best is Match.EXACT:
            yield _Mark(at, "expected and returned", "good")
        elif best:
            yield _Mark(at, "expected", "neutral")


def _sources(subject: Subject, title: str, marks: Sequence[_Mark]) -> Iterator[Panel]:
    by_file = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: _FAULTS_FIRST.index(mark.tone))[:_MARKS_SHOWN]:
        by_file[mark.at.path].append(mark)
    elsewhere = []
    for number, (path, in_file) in enumerate(by_file.items()):
        if number >= _FILES_SHOWN or path not in subject.workspace.files:
            elsewhere += [(path, mark.at.line, mark.label) for mark in in_file]
            continue
        spans = [
            Span(
                line=at.line,
                column=(at.column or 1) - 1,
                end_line=at.end_line,
                end_column=at.end_column and at.end_column - 1,
                label=label,
                tone=tone,
            )
            for at, label, tone in in_file
        ]
        text = subject.workspace.text(path)
        yield Source(title=f"{title}: {path}", text=text, spans=spans, context=1)
    if elsewhere or len(marks) > _MARKS_SHOWN:
        yield Table(
            title=f"{title}: elsewhere",
            caption=f"Of the query's {len(marks):,} marks, {min(len(marks), _MARKS_SHOWN):,} are "
            "shown here and above, faults first.",
            header=("file", "line", "is"),
            rows=elsewhere,
            wide=True,
        )
