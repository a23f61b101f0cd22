"""What the HTML report shows of this family. Only that report imports this module."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from benchproof import Episode, Registry, Run, UsageError, require_unlocked
from benchproof_html import Panel, Panels, Source, Span, Table, for_episode, for_run
from benchproof_usages._corpus import SHIPPED, Corpus
from benchproof_usages._documents import Symbol, TypeLookup
from benchproof_usages._exchange import Answer, Location
from benchproof_usages._judging import COUNTS
from benchproof_usages._matching import Authored, Match, is_binding
from benchproof_usages._metrics import RATES, rates, read_answers
from benchproof_usages._questions import Question, Subject

_FILES_SHOWN = 10
_MARKS_SHOWN = 200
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
        self._corpora: dict[str | None, tuple[Corpus, dict[str, str]]] = {}
        self._pinned: dict[str, dict[str, str]] = {}

    @for_run
    def languages(self, run: Run) -> Iterator[Panel]:
        language_of = {task.id: task.labels["language"] for task in run.manifest.tasks}
        statuses: defaultdict[str, Counter[str]] = defaultdict(Counter)
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for result in run.report.episodes:
            language, metrics = language_of[result.task], result.metrics
            statuses[language][str(metrics.get("case_status", "error"))] += 1
            counts[language].update({name: int(metrics.get(name, 0)) for name in COUNTS})
        if not (statuses and run.report.completed):
            return
        seen = [status for status, _ in sum(statuses.values(), Counter()).most_common()]
        yield Table(
            title="Cases by language",
            caption="Each language has its own cases, so rows are not comparable.",
            header=("language", *(status.replace("_", " ") for status in seen)),
            rows=[(name, *(each[status] for status in seen)) for name, each in statuses.items()],
            wide=True,
        )
        yield Table(
            title="Location rates",
            caption="Pooled over the locations of references and usage lookups.",
            header=("language", *(rate.replace("_", " ") for rate in RATES)),
            rows=[(name, *map(rates(each).get, RATES)) for name, each in counts.items()],
            wide=True,
        )

    @for_episode
    def expected_against_returned(self, run: Run, episode: Episode) -> Iterator[Panel]:
        if not episode.trace.steps:
            return
        subject = self._subject(run, episode.task)
        answered = read_answers(subject, episode.trace)
        # The answers from a declaration and from its probe are judged as one.
        queries = [[pair] for pair in answered if pair[0].lookup]
        queries += filter(None, [[pair for pair in answered if not pair[0].lookup]])
        for query in queries:
            if any(answer.status != "unsupported" for _, answer in query):
                question = query[0][0]
                title = f"{_ASKED_FOR[question.operation]} of {question.symbol.display_name}"
                yield from _sources(subject, title, list(_marks(subject, query)))

    def _subject(self, run: Run, task_id: str) -> Subject:
        if run.report.identity.split == "test":
            require_unlocked()
        folder = run.manifest.options["corpus"]
        if folder not in self._corpora:
            corpus = Corpus(Path(folder) if folder else SHIPPED)
            self._corpora[folder] = corpus, {task.id: task.digest for task in corpus.tasks()}
        if run.manifest.id not in self._pinned:
            self._pinned[run.manifest.id] = {task.id: task.digest for task in run.manifest.tasks}
        corpus, digests = self._corpora[folder]
        if digests.get(task_id) != self._pinned[run.manifest.id][task_id]:
            raise UsageError("The corpus no longer holds this case as it was played.")
        name, case = corpus.cases[task_id]
        document = corpus.documents[name]
        if document.source.kind == "git" and not document.is_evaluation:
            raise UsageError("Its source is a git repository, which a report does not fetch.")
        return Subject(document, case, corpus.workspace(document))


def _labelled(subject: Subject, question: Question) -> tuple[Sequence[Symbol], Sequence[Symbol]]:
    """Return what a query must return, and what else it may."""
    case, lookup = subject.case, question.lookup
    if isinstance(lookup, TypeLookup):
        return [lookup.expected_type], []
    if lookup:
        return [lookup.expected_declaration], lookup.allowed_extra_targets
    return [*case.expected_usages, *case.expected_unproven_usages], case.allowed_extra_usages


def _marks(subject: Subject, query: Sequence[tuple[Question, Answer]]) -> Iterator[_Mark]:
    question, document = query[0][0], subject.document
    required, allowed = (list(map(subject.locate, each)) for each in _labelled(subject, question))
    returned = [at for _, answer in query for at in (*answer.locations, *answer.unproven)]
    probes = [subject.locate(asked.symbol) for asked, _ in query if asked.probe]
    expected, excused = Authored(required), Authored(allowed)
    forgives = question.lookup is None and document.reference_policy == "bindings_optional"
    yield _Mark(subject.locate(question.symbol), "asked here", "neutral")
    for at in required:
        one = Authored([at])
        best = max(map(one.best, [*returned, *probes]), default=Match.NONE)
        if best is Match.EXACT:
            yield _Mark(at, "expected and returned", "good")
        elif best:
            yield _Mark(at, "expected, and returned with a loose range", "warning")
        else:
            yield _Mark(at, "expected, not returned", "bad")
    for at in returned:
        if expected.best(at):
            continue
        if excused.best(at) or (forgives and is_binding(subject.workspace, document.language, at)):
            yield _Mark(at, "returned, and allowed", "neutral")
        else:
            yield _Mark(at, "returned, not expected", "bad")


def _sources(subject: Subject, title: str, marks: Sequence[_Mark]) -> Iterator[Panel]:
    by_file = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: mark.tone != "bad")[:_MARKS_SHOWN]:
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
            caption=f"At most {_MARKS_SHOWN} of a query's locations are shown, faults first.",
            header=("file", "line", "is"),
            rows=elsewhere,
            wide=True,
        )
