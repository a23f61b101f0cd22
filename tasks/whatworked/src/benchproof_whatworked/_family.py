"""The task family."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, ValidationInfo, field_validator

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
    UsageError,
    digest,
)
from benchproof_surface import project, violated_edges
from benchproof_whatworked._brief import write_brief
from benchproof_whatworked._corpus import read_tables, shipped_tables, with_known_workflows
from benchproof_whatworked._episode import Laboratory, read_play
from benchproof_whatworked._fitting import load_fitter
from benchproof_whatworked._masks import anchors, as_observations
from benchproof_whatworked._metrics import EQUAL, grade, recovery
from benchproof_whatworked._suites import SUITES, suite_of
from benchproof_whatworked._table import TruthTable
from benchproof_whatworked._validation import check_tables

_PAPERS_FITTERS = ("ridge-main", "ridge-pair")


class WhatWorkedOptions(Record):
    corpus: Path | None = Field(None, description="A folder of tables, instead of the shipped one.")
    suite: Literal["four", "paired", "added"] | None = Field(
        None, description="Only this suite of the paper."
    )
    budget: int | None = Field(
        None,
        ge=0,
        validate_default=True,
        description="Masks that an agent may observe.  [default: the suite's; or else 8 for up "
        "to four options and 20 for more]",
    )
    rules: bool = Field(False, description="Say which options are inert under which.")
    view: Literal["full", "opaque"] = Field("full", description="Whether to show the workflow.")
    fitters: tuple[str, ...] = Field(
        _PAPERS_FITTERS,
        description="Fitters that an agent may submit by name, or 'none'.  "
        f"[default: {','.join(_PAPERS_FITTERS)}]",
    )

    @field_validator("fitters")
    @classmethod
    def _split_at_commas(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        names = {name.strip() for part in given for name in part.split(",")}
        return tuple(sorted(names - {"", "none"}))

    @field_validator("budget")
    @classmethod
    def _default_to_the_suites(cls, budget: int | None, info: ValidationInfo) -> int | None:
        suite = info.data.get("suite")
        return SUITES[suite].budget if budget is None and suite else budget


class WhatWorked(TaskFamily):
    """With a budget of experiments, predict the utility of every mask of a workflow's options."""

    Options = WhatWorkedOptions
    options: WhatWorkedOptions
    default_profile = "whatworked-recovery"
    metrics = (
        *("recovery", "effect_mae", "interaction_mae", "grid_mae", "strict"),
        *("selected", "regret", "exact", "near"),
        *("spent", "route", "violated_pairs", "projected_recovery"),
    )

    def __init__(self, options: WhatWorkedOptions, registry: Registry) -> None:
        super().__init__(options, registry)
        corpus = options.corpus
        tables = with_known_workflows(read_tables(corpus)) if corpus else shipped_tables()
        self._tables = {
            instance: table
            for instance, table in tables.items()
            if options.suite in (None, suite_of(table.parent or instance))
        }
        if not self._tables:
            raise UsageError(f"{corpus} holds no table of the suite {options.suite!r}.")
        self._fitters = {name: load_fitter(registry, name) for name in options.fitters}
        self._briefs: dict[str, Brief] = {}

    def tasks(self) -> Iterator[Task]:
        for instance, table in self._tables.items():
            content = table.model_dump(
                mode="json", include={"family", "truth", "rules", "workflow"}
            )
            suite = suite_of(table.parent or instance)
            yield Task(
                id=instance,
                group=table.family,
                digest=digest(content),
                split=table.split,
                labels={"options": str(table.options), "suite": suite or "none"},
            )

    def prepare(self, tasks: Sequence[Task], adapter: str) -> Iterator[str]:
        tables = [self._tables[task.id] for task in tasks]
        for table in tables:
            if self._budget(table) > _most_credits(table):
                raise UsageError(
                    f"The budget {self._budget(table)} is too large for {table.instance!r}, which "
                    f"has {_most_credits(table)} masks beside its two anchors. Lower --budget, "
                    "or select tasks with --suite or --task."
                )
        if suite := self.options.suite:
            present = {table.parent or table.instance for table in tables}
            if len(present) < len(SUITES[suite].members):
                yield (
                    f"This is {len(present)} of the {len(SUITES[suite].members)} conditions of "
                    f"the suite {suite}, so the score is not comparable with the paper's."
                )
        elif len({table.options for table in tables}) > 1:
            yield "Conditions of different sizes are averaged here. The paper keeps suites apart."
        bare = sum(table.workflow is None for table in tables)
        if bare and self.options.view == "full":
            yield f"{bare} of {len(tables)} tables have no known workflow, and get the opaque view."

    def open(self, task: Task, seed: int) -> Environment:
        table = self._tables[task.id]
        if task.id not in self._briefs:
            self._briefs[task.id] = write_brief(
                table,
                self._budget(table),
                list(self._fitters),
                full_view=self.options.view == "full",
                give_rules=self.options.rules,
            )
        laboratory = Laboratory(table, self._budget(table), self._fitters, seed)
        return Environment([self._briefs[task.id]], laboratory.tools())

    def measure(self, task: Task, trace: Trace) -> Metrics:
        table, play = self._tables[task.id], read_play(trace)
        metrics: Metrics = {"spent": len(play.purchased)}
        if play.submitted is None or play.route is None:
            metrics |= {"recovery": 0.0, "exact": False, "near": False, "strict": False}
            return metrics | ({"projected_recovery": 0.0} if table.rules else {})
        observed = {mask: table.truth[mask] for mask in (*anchors(table.options), *play.purchased)}
        submitted = play.submitted | observed
        predicted = np.array([submitted[mask] for mask in table.truth], dtype=float)
        metrics |= grade(table.values, predicted) | {"route": play.route}
        if table.rules:
            projected = project(table.space, predicted, as_observations(observed))
            metrics["projected_recovery"] = recovery(table.values, projected)
            metrics["violated_pairs"] = len(violated_edges(table.space, predicted, EQUAL))
        return metrics

    def validate(self) -> Iterable[Check]:
        return check_tables(self._tables)

    def _budget(self, table: TruthTable) -> int:
        if self.options.budget is not None:
            return self.options.budget
        return min(8, _most_credits(table)) if table.options <= 4 else 20


def _most_credits(table: TruthTable) -> int:
    return len(table.truth) - 2
