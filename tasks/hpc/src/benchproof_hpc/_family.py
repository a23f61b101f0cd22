"""The task family."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from benchproof import (
    Brief,
    Check,
    Environment,
    Metrics,
    Record,
    Registry,
    Task,
    TaskFamily,
    Trace,
    digest,
)
from benchproof_hpc._aobench import scores as aobench
from benchproof_hpc._aobench.cluster import AOBenchCluster
from benchproof_hpc._aobench.configs import Configs
from benchproof_hpc._format.corpus import (
    SUITES,
    build_bundles,
    corpus_of,
    read_corpus,
    spec_digest,
)
from benchproof_hpc._format.spec import TaskSpec, needs_judge
from benchproof_hpc._output import answers
from benchproof_hpc._scoring import measure as sound
from benchproof_hpc._scoring import rubric
from benchproof_hpc._scoring.reading import as_text
from benchproof_hpc._tools.brief import write_brief
from benchproof_hpc._tools.full_cluster import cluster_for
from benchproof_hpc._tools.methods import RoleEnvironment


class HpcOptions(Record):
    corpus: Path | None = Field(
        default=None, description="A folder: AOBench's, or one from 'hpc generate' or 'hpc import'."
    )
    corpus_seed: int | None = Field(
        default=None, ge=0, description="Generate the clusters from this seed.  [default: 0]"
    )
    environments: tuple[str, ...] = Field(
        default=(), description="Take clusters from these plugins.  [default: the eight built in]"
    )
    suite: Literal["basic", "hard"] = Field(
        default="basic",
        description="hard has large clusters, and questions that take diagnosis.",
        exclude_if=lambda suite: suite == "basic",
    )
    judged: bool = Field(
        default=False, description="Grade answers in prose too. --judge implies it."
    )

    @field_validator("environments")
    @classmethod
    def _split_at_commas(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted({name.strip() for part in given for name in part.split(",")} - {""}))

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.corpus and (self.corpus_seed is not None or self.environments):
            raise ValueError("--corpus takes neither --corpus-seed nor --environments")
        if self.suite != "basic" and (self.corpus or self.environments):
            raise ValueError("--suite takes neither --corpus nor --environments")
        return self


class Hpc(TaskFamily):
    """Answer a question about a cluster from its tools, within a role."""

    Options = HpcOptions
    options: HpcOptions
    metrics = (*sound.WEIGHABLE, *sound.UNWEIGHABLE, *sound.CATEGORICAL, *aobench.METRICS)
    unweighable = sound.UNWEIGHABLE
    judged_metrics: Sequence[str] = sound.JUDGED
    categorical = sound.CATEGORICAL

    def __init__(self, options: HpcOptions, registry: Registry) -> None:
        super().__init__(options, registry)
        if options.corpus:
            self._corpus = read_corpus(options.corpus)
        else:
            sources = options.environments or SUITES[options.suite]
            self._corpus = corpus_of(build_bundles(registry, sources, options.corpus_seed or 0))
        self._configs = Configs(self._corpus.configs)
        self.default_profile = "hpc-sound" if self._corpus.typed else "aobench"
        if not self._corpus.typed:
            self.judged_metrics = sound.JUDGED_WITHOUT_TRUTH

    def tasks(self) -> Iterator[Task]:
        for spec in self._corpus.specs.values():
            if needs_judge(spec) and not self.options.judged:
                continue
            snapshot = self._corpus.snapshots[spec.environment_id]
            inputs = {f"environments/{snapshot.name}": snapshot.digest}
            if self._corpus.configs.hashes:
                inputs["configs"] = self._corpus.configs.digest
            if rubric.criteria_of(spec):
                inputs["rubric"] = rubric.pin(spec)
            labels = {"role": spec.role, "category": spec.qcat, "difficulty": spec.difficulty}
            yield Task(
                id=spec.task_id,
                group=spec.environment_id,
                digest=digest([spec_digest(spec), write_brief(spec).text, inputs]),
                split=spec.benchmark_split,
                labels=labels | ({"question": spec.question_kind} if spec.question_kind else {}),
                inputs=inputs,
            )

    def prepare(self, tasks: Sequence[Task], adapter: str) -> Iterator[str]:
        specs = [self._corpus.specs[task.id] for task in tasks]
        for spec in specs:
            self._configs.weights(spec.aggregate_weight_profile)
        if any(spec.origin == "synthetic" for spec in specs):
            yield "These clusters are synthetic, and a model wrote their generator and questions."
        if not self._corpus.typed and not self.options.judged:
            yield "The profile hpc-sound grades these tasks only with --judge."

    def open(self, task: Task, seed: int) -> Environment:
        spec = self._corpus.specs[task.id]
        snapshot = self._corpus.snapshots[spec.environment_id]
        cluster = cluster_for(snapshot, spec) if spec.truth else AOBenchCluster(snapshot, spec)
        # This package can generate the answers, and solve the tasks.
        truth = [Path(__file__).parent, *filter(None, [self._corpus.folder])]
        environment = RoleEnvironment([write_brief(spec)], cluster.tools(), off_limits=truth)
        environment.why_denied = cluster.why_denied
        return environment

    def questions(self, task: Task, trace: Trace) -> dict[str, Brief]:
        spec, answer = self._corpus.specs[task.id], as_text(trace.answer) or ""
        if self._is_judged(spec) and answer.strip():
            return {rubric.QUESTION: rubric.question(spec, answer)}
        return {}

    def measure(self, task: Task, trace: Trace) -> Metrics:
        spec = self._corpus.specs[task.id]
        return {
            **sound.measure(spec, trace, judged=self._is_judged(spec)),
            **aobench.measure(spec, trace.calls, as_text(trace.answer), self._configs),
        }

    def mistakes(self, task: Task, trace: Trace) -> Iterable[str]:
        truth = self.spec_of(task.id).truth
        return answers.mistakes(truth, trace) if truth else ()

    def spec_of(self, task_id: str) -> TaskSpec:
        return self._corpus.specs[task_id]

    def validate(self) -> Iterable[Check]:
        from benchproof_hpc._checks.validation import check_corpus

        return check_corpus(self._corpus, self._configs)

    def _is_judged(self, spec: TaskSpec) -> bool:
        return self.options.judged and bool(rubric.criteria_of(spec))
