"""The task family."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pydantic import Field

from benchproof import (
    Check,
    Environment,
    Metrics,
    Record,
    Registry,
    Task,
    TaskFamily,
    Trace,
    UsageError,
)
from benchproof_usages._corpus import SHIPPED, Corpus
from benchproof_usages._documents import Case
from benchproof_usages._exchange import Setup
from benchproof_usages._judging import Verdict, judge
from benchproof_usages._metrics import CATEGORICAL, METRICS, UNWEIGHABLE, metrics_of, read_answers
from benchproof_usages._questions import Subject, questions_of
from benchproof_usages._tools import agent_submit, analyzer_submit, reading_tools
from benchproof_usages._validation import check_corpus, range_faults

ANALYZER_ADAPTER = "lsp"


class UsagesOptions(Record):
    corpus: Path | None = Field(
        default=None,
        description="A UsageBench checkout, or a folder like one, in place of our cases.",
    )
    include_unsupported: bool = Field(
        default=False, description="Also ask the cases marked unsupported."
    )
    query_timeout: float | None = Field(
        default=None,
        gt=0,
        le=86_400,
        description="Seconds for a server's reply, in place of its profile's.",
    )
    work_dir: Path | None = Field(
        default=None,
        description="Where analyzers that are built from source are kept between runs.",
    )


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
        self.corpus = Corpus(options.corpus or SHIPPED)
        self._played_by_analyzer = False
        self._setups: dict[str | None, Setup] = {}

    def tasks(self) -> Iterable[Task]:
        return self.corpus.tasks()

    def prepare(self, tasks: Sequence[Task], adapter: str) -> Iterable[str]:
        self._played_by_analyzer = adapter == ANALYZER_ADAPTER
        for task in tasks:
            if fault := next(range_faults(self._subject(task)), None):
                raise UsageError(f"The case {task.id} does not fit its source. {fault}")
        return list(self._caveats(tasks))

    def _caveats(self, tasks: Sequence[Task]) -> Iterator[str]:
        if self.options.corpus is None:
            yield "These are model-labelled development cases, and no sample of real code."
        if len({task.labels["language"] for task in tasks}) > 1:
            yield "The score pools several languages, whose cases differ in difficulty."
        if any(self.corpus.documents[task.group].semantic_packs for task in tasks):
            yield "Semantic packs are not installed, so cases that need them are likely to fail."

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
        return metrics_of(judge(subject, answered), answered)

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
