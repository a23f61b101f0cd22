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
from benchproof_whatworked._corpus import tables_of
from benchproof_whatworked._diagnostic import grade_report
from benchproof_whatworked._episode import open_episode
from benchproof_whatworked._fitting import load_fitter
from benchproof_whatworked._grading import grade_submission, recovery_of
from benchproof_whatworked._masks import anchors, is_binary
from benchproof_whatworked._metrics import EQUAL
from benchproof_whatworked._options import WhatWorkedOptions
from benchproof_whatworked._play import observed_in, purchases, submission_in
from benchproof_whatworked._prices import in_credits
from benchproof_whatworked._refitted import Refit
from benchproof_whatworked._suites import LARGE, members_of, suite_of
from benchproof_whatworked._table import TruthTable
from benchproof_whatworked._terms import Terms, is_large, masks_on_sale
from benchproof_whatworked._validation import check_tables

_SIDE_BY_SIDE = ("agent_alone", "fitter_alone", "together")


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
        *("balanced_recovery", *_SIDE_BY_SIDE),
    )
    unweighable = (
        *("effect_mae", "interaction_mae", "spent", "violated_pairs"),
        *("rules_reported", "rules_found", "rules_missed", "rules_false"),
    )
    categorical = {"selected": (), "route": ()}

    def __init__(self, options: WhatWorkedOptions, registry: Registry) -> None:
        super().__init__(options, registry)
        corpus = options.corpus
        tables = tables_of(corpus, large=options.suite == LARGE)
        self._tables = {name: it for name, it in tables.items() if _belongs(it, options.suite)}
        if not self._tables:
            raise UsageError(f"{corpus} holds no table of the suite {options.suite!r}.")
        self._terms = {name: Terms.of(table, options) for name, table in self._tables.items()}
        if options.suite == LARGE or options.assist:
            self.default_profile = "whatworked-large"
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
                mode="json", include={"family", "rules", "workflow", "costs"}
            )
            suite = suite_of(table.parent or instance)
            labels = {"options": str(table.options), "suite": suite or "none"}
            if not is_binary(table.shape):
                labels["last_levels"] = anchors(table.shape)[1]
            yield Task(
                id=instance,
                group=table.family,
                digest=digest(content | {"truth": table.truth}),
                split=table.split,
                labels=labels,
            )

    def prepare(self, tasks: Sequence[Task], adapter: str) -> Iterator[str]:
        tables = [self._tables[task.id] for task in tasks]
        for table in tables:
            if self.options.costs and not table.costs:
                raise UsageError(
                    f"--costs needs tables that state their costs, and {table.instance!r} does "
                    "not. Those of --suite large do."
                )
            if self._budget(table) > masks_on_sale(table):
                raise UsageError(
                    f"The budget {self._budget(table)} is too large for {table.instance!r}, which "
                    f"has {masks_on_sale(table)} masks beside its two anchors. Lower --budget, "
                    "or select tasks with --suite or --task."
                )
        if suite := self.options.suite:
            present = {table.parent or table.instance for table in tables}
            if 0 < (count := len(present & {*members_of(suite)})) < len(members_of(suite)):
                others = "that of the whole" if suite == LARGE else "the paper's"
                yield (
                    f"This is {count} of the {len(members_of(suite))} conditions of "
                    f"the suite {suite}, so the score is not comparable with {others}."
                )
        elif len({table.options for table in tables}) > 1:
            yield "Conditions of different sizes are averaged here. The paper keeps suites apart."
        if covered := sum(self._budget(table) == masks_on_sale(table) for table in tables):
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
        table, terms = self._tables[task.id], self._terms[task.id]
        if task.id not in self._briefs:
            self._briefs[task.id] = write_brief(table, terms, self.options)
        brief = self._briefs[task.id]
        return open_episode(brief, table, terms, self.options, self._fitters, self._sandbox, seed)

    def derived_data(self, task: Task, trace: Trace) -> Json:
        if self._refitter is None:
            return None
        return self._refit.to_keep(self._refit.fit(self._refitter, self._tables[task.id], trace))

    def measure(self, task: Task, trace: Trace) -> Metrics:
        table, terms = self._tables[task.id], self._terms[task.id]
        observed, submission = observed_in(trace, table), submission_in(trace, table.shape)
        values, route = (submission.values, submission.route) if submission else (None, None)
        bought = purchases(trace, anchors(table.shape))
        metrics: Metrics = {"spent": in_credits(terms.prices.of_masks(bought))}
        if self.options.diagnostic:
            metrics |= grade_report(table, trace)
        if submission and submission.alone:
            three = zip(_SIDE_BY_SIDE, (*submission.alone, submission.values), strict=True)
            metrics |= {name: recovery_of(table, observed, each) for name, each in three}
        if self._refitter or self.options.project:
            metrics["delivered_recovery"] = recovery_of(table, observed, values)
        if self._refitter:
            kept, route = self._refit.kept_in(trace, table.shape), self.options.refit
            values = self._refit.fit(self._refitter, table, trace) if kept is None else kept
        metrics |= grade_submission(
            table, observed, values, repair=self.options.project, balanced=not terms.as_in_the_paper
        )
        return metrics | ({"route": route} if route else {})

    def validate(self) -> Iterable[Check]:
        return check_tables(self._tables)

    def _budget(self, table: TruthTable) -> int:
        return self._terms[table.instance].budget


def _belongs(table: TruthTable, suite: str | None) -> bool:
    """A large table of a user's own can be played on the large suite's terms."""
    return suite in (None, suite_of(table.parent or table.instance)) or (
        suite == LARGE and is_large(table)
    )
