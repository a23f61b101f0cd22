"""The task family."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from benchproof import (
    Brief,
    Check,
    Environment,
    Json,
    Metrics,
    Registry,
    Task,
    TaskFamily,
    Trace,
    UsageError,
    digest,
)
from benchproof_sandbox import Sandbox, why_unavailable
from benchproof_whatworked._brief import write_brief
from benchproof_whatworked._calculator import Calculator
from benchproof_whatworked._corpus import read_tables, shipped_tables, with_known_workflows
from benchproof_whatworked._diagnostic import grade_report
from benchproof_whatworked._episode import ExperimentTools, read_play
from benchproof_whatworked._fitting import load_fitter
from benchproof_whatworked._metrics import EQUAL
from benchproof_whatworked._options import WhatWorkedOptions
from benchproof_whatworked._refitted import Refit, observed_in
from benchproof_whatworked._submission import grade_submission
from benchproof_whatworked._suites import SUITES, suite_of
from benchproof_whatworked._table import TruthTable
from benchproof_whatworked._validation import check_tables


class WhatWorked(TaskFamily):
    """With a budget of experiments, predict the utility of every mask of a workflow's options."""

    Options = WhatWorkedOptions
    options: WhatWorkedOptions
    default_profile = "whatworked-recovery"
    metrics = (
        *("recovery", "effect_mae", "interaction_mae", "grid_mae", "strict"),
        *("selected", "regret", "exact", "near"),
        *("spent", "route", "violated_pairs", "projected_recovery", "delivered_recovery"),
        *("rules_reported", "rules_found", "rules_missed", "rules_false", "rules_correct"),
    )
    unweighable = (
        *("effect_mae", "interaction_mae", "spent", "violated_pairs"),
        *("rules_reported", "rules_found", "rules_missed", "rules_false"),
    )
    categorical = {"selected": (), "route": ()}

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
        self._refitter = None if options.refit is None else load_fitter(registry, options.refit)
        self._refit = Refit(options.refit or "", options.refit_rules)
        changes = {
            f"refitted by {options.refit}": options.refit,
            "with the rules": options.refit and options.refit_rules,
            "projected": options.project,
        }
        self.variant = " ".join(change for change, made in changes.items() if made) or None
        if options.calculator == "unsandboxed":
            self.hazard = "run an agent's Python without a sandbox"
        self._sandbox = Sandbox(hidden=[corpus] if corpus else [])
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
        if covered := sum(self._budget(table) == _most_credits(table) for table in tables):
            yield f"The budget buys every mask of {covered} of {len(tables)} tables."
        if constant := sum(bool(np.ptp(table.values) <= EQUAL) for table in tables):
            yield f"{constant} of {len(tables)} tables are constant, so a flat guess scores 1."
        if adapter != "control":
            yield from self._caveats_for_agents(tables)

    def _caveats_for_agents(self, tables: Sequence[TruthTable]) -> Iterator[str]:
        if self.options.calculator == "unsandboxed":
            yield "The calculator ran without a sandbox, so the truth was within reach."
        elif self.options.calculator == "off":
            cause = f": {why_unavailable()}" if why_unavailable() else ""
            yield f"The agent has no calculator, unlike in the paper{cause}."
        elif why_unavailable():
            yield f"The first use of the calculator will stop the run: {why_unavailable()}."
        bare = sum(table.workflow is None for table in tables)
        if bare and self.options.view == "full":
            yield f"{bare} of {len(tables)} tables have no known workflow, and get the opaque view."

    def open(self, task: Task, seed: int) -> Environment:
        table = self._tables[task.id]
        if task.id not in self._briefs:
            self._briefs[task.id] = write_brief(
                table,
                self._budget(table),
                self.options,
            )
        experiments = ExperimentTools(
            table, self._budget(table), self._fitters, seed, diagnostic=self.options.diagnostic
        )
        tools = list(experiments.tools())
        if self.options.calculator != "off":
            sandboxed = self.options.calculator != "unsandboxed"
            tools.append(
                Calculator(experiments.observed, self._sandbox if sandboxed else None).tool()
            )
        return Environment([self._briefs[task.id]], tools, off_limits=self._sandbox.hidden)

    def derived_data(self, task: Task, trace: Trace) -> Json:
        if self._refitter is None:
            return None
        return self._refit.derive(self._refitter, self._tables[task.id], trace)

    def measure(self, task: Task, trace: Trace) -> Metrics:
        table, play = self._tables[task.id], read_play(trace)
        metrics: Metrics = {"spent": len(play.purchased)}
        if self.options.diagnostic:
            metrics |= grade_report(table, trace)
        observed, submitted, route = observed_in(trace, table), play.submitted, play.route
        if self._refitter or self.options.project:
            delivered = grade_submission(table, observed, submitted, repair=False)
            metrics["delivered_recovery"] = delivered["recovery"]
        if self._refitter:
            submitted = self._refit.kept_in(trace) or self.derived_data(task, trace)["table"]
            route = self.options.refit
        metrics |= grade_submission(table, observed, submitted, repair=self.options.project)
        return metrics | ({"route": route} if route else {})

    def validate(self) -> Iterable[Check]:
        return check_tables(self._tables)

    def _budget(self, table: TruthTable) -> int:
        if self.options.budget is not None:
            return self.options.budget
        return min(8, _most_credits(table)) if table.options <= 4 else 20


def _most_credits(table: TruthTable) -> int:
    return len(table.truth) - 2
