"""The task family."""

from collections.abc import Iterable, Iterator, Sequence

from benchproof import (
    Check,
    Environment,
    Metrics,
    Registry,
    Task,
    TaskFamily,
    Trace,
    UsageError,
)
from benchproof_usages._documents import Case, Document
from benchproof_usages._evaluation.audit import Audit
from benchproof_usages._exchange import Setup
from benchproof_usages._judging import Verdict, allowing_the_declaration, judge
from benchproof_usages._metrics import CATEGORICAL, METRICS, UNWEIGHABLE, metrics_of, read_answers
from benchproof_usages._mistakes import mistakes_in
from benchproof_usages._options import UsagesOptions
from benchproof_usages._questions import Subject, questions_of
from benchproof_usages._tools import agent_submit, analyzer_submit, reading_tools
from benchproof_usages._validation import check_corpus, range_faults

ANALYZER_ADAPTER = "lsp"


class Usages(TaskFamily):
    """Find a symbol's usages, declaration and type in source code."""

    Options = UsagesOptions
    options: UsagesOptions
    default_profile = "usages-exact"
    metrics = METRICS
    unweighable = UNWEIGHABLE
    categorical = CATEGORICAL

    def __init__(self, options: UsagesOptions, registry: Registry) -> None:
        super().__init__(options, registry)
        self.corpus = options.open_corpus()
        self._played_by_analyzer = False
        self._setups: dict[str | None, Setup] = {}

    def tasks(self) -> Iterable[Task]:
        return self.corpus.tasks()

    def prepare(self, tasks: Sequence[Task], adapter: str) -> Iterable[str]:
        self._played_by_analyzer = adapter == ANALYZER_ADAPTER
        for task in tasks:
            if fault := next(range_faults(self._subject(task)), None):
                raise UsageError(f"The case {task.id} does not fit its source. {fault}")
        documents = [self.corpus.documents[name] for name in sorted({t.group for t in tasks})]
        if not any(document.is_labelled for document in documents):
            self.variant = "unlabelled"
        elif self._unaudited(documents):
            self.variant = "not audited"
        return list(self._caveats(documents))

    def _caveats(self, documents: Sequence[Document]) -> Iterator[str]:
        if self.options.corpus is None:
            yield "These are model-labelled development cases, and no sample of real code."
        if len({document.language for document in documents}) > 1:
            yield "The score pools several languages, whose cases differ in difficulty."
        if any(document.semantic_packs for document in documents):
            yield "Semantic packs are not installed, so cases that need them are likely to fail."
        if not all(document.is_labelled for document in documents):
            yield (
                "Cases without labels have no right answer and are skipped, so they give no "
                "score. See where runs disagree with 'benchproof usages diff RUN RUN'."
            )
        for audit in self._unaudited(documents):
            yield (
                f"The evaluation {audit.freeze_id} is not audited by benchproof: its records are "
                "in another layout, so its selection and reviews are taken on trust."
            )
            if any(check.outcome == "failed" for check in audit.checks):
                yield f"Some hashes of {audit.freeze_id} do not hold: see 'benchproof validate'."

    def _unaudited(self, documents: Sequence[Document]) -> list[Audit]:
        audits = dict.fromkeys(self.corpus.audit(each) for each in documents if each.is_evaluation)
        return [audit for audit in audits if audit.is_foreign]

    def open(self, task: Task, seed: int) -> Environment:
        subject = self._subject(task)
        questions = [] if self._left_unasked(subject.case) else list(questions_of(subject.case))
        if self._played_by_analyzer:
            folder, setup = subject.workspace.root, self._setup(task)
            tools = [analyzer_submit(subject, questions)]
        else:
            # An agent's failure always counts, so it is not asked what must stay out of the rates.
            if subject.case.not_planned:
                questions = []
            questions = [question for question in questions if not question.needs_an_index]
            folder, setup = self.corpus.handout(subject.document), None
            tools = [*reading_tools(subject.workspace), agent_submit(subject.workspace)]
        briefs = [subject.brief(question, folder, setup) for question in questions]
        return Environment(briefs, tools, off_limits=self.corpus.truth)

    def measure(self, task: Task, trace: Trace) -> Metrics:
        subject = self._subject(task)
        if self._left_unasked(subject.case):
            return metrics_of(Verdict("unsupported", "unsupported"))
        answered = read_answers(subject, trace)
        verdict = judge(subject, answered)
        faulted = any(fault.kind == "unexpected" for fault in verdict.faults)
        lenient = judge(allowing_the_declaration(subject), answered) if faulted else verdict
        return metrics_of(verdict, answered, lenient)

    def mistakes(self, task: Task, trace: Trace) -> Iterable[str]:
        subject = self._subject(task)
        if self._left_unasked(subject.case):
            return ()
        return mistakes_in(subject, read_answers(subject, trace))

    def validate(self) -> Iterable[Check]:
        return check_corpus(self.corpus)

    def _subject(self, task: Task) -> Subject:
        name, case = self.corpus.cases[task.id]
        document = self.corpus.documents[name]
        return Subject(document, case, self.corpus.workspace(document))

    def _left_unasked(self, case: Case) -> bool:
        return case.unsupported is not None and not self.options.include_unsupported

    def _setup(self, task: Task) -> Setup:
        if task.session not in self._setups:
            queried = {
                question.symbol.location.path
                for case in self.corpus.documents[task.group].cases
                for question in questions_of(case)
                if not (self._left_unasked(case) or question.needs_an_index)
            }
            self._setups[task.session] = Setup(
                queried_files=tuple(sorted(queried)),
                query_timeout=self.options.query_timeout,
                work_dir=self.options.work_dir,
            )
        return self._setups[task.session]
