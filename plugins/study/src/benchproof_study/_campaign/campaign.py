"""A plan with its runs: what the commands and `Study` both work on."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from benchproof import Registry, UsageError
from benchproof_study._api import Analysis, analyze_results
from benchproof_study._campaign import telling
from benchproof_study._campaign.choosing import Chooser
from benchproof_study._campaign.ledger import Ledger, Run
from benchproof_study._campaign.plan import MAX_BUDGET, NUMBER, REPLICATE, SECONDS, Plan
from benchproof_study._campaign.planning import read_plan
from benchproof_study._campaign.results import results_of
from benchproof_study._campaign.rows import Rows, from_file
from benchproof_study._reading.results import Skipped


def failure_of(run: Run) -> str:
    last_lines = (run.stderr or "").splitlines()[-1:]
    return ": ".join([run.error or "failed", *(line[:200] for line in last_lines)])


class Campaign:
    def __init__(self, plan: Plan, registry: Registry, path: Path | None = None) -> None:
        self.home = (path.parent if path else Path()).absolute()
        if plan.fitter.endswith(".py"):
            plan = plan.model_copy(update={"fitter": str(self.home / plan.fitter)})
        self.plan, self._registry = plan, registry
        self.ledger = Ledger(plan, self.home / f"{path.stem}.runs" if path else None)
        self.ledger.refresh()
        # Read each time and never stored, so that a correction to the file takes effect.
        self._in_hand = Rows("")
        if plan.results is not None:
            self._in_hand = from_file(plan, self.home / plan.results, numbered=False)

    @classmethod
    def open(cls, path: Path, registry: Registry) -> Self:
        return cls(read_plan(path, registry), registry, path)

    @cached_property
    def chooser(self) -> Chooser:
        return Chooser(self.plan, self._registry)

    def files(self) -> list[Path]:
        """List the journal, the results in hand, and whatever the command may name."""
        plan = self.plan
        words = [plan.results, plan.fitter, *plan.command, *plan.environment.values()]
        # As in --data=FILE, or in a shell's script.
        named = [part for word in filter(None, words) for part in (word, *re.split(r"[=\s]", word))]
        return [self.home / name for name in named] + list(filter(None, [self.ledger.file]))

    def runs(self) -> list[Run]:
        """Give the results in hand and then the ledger's runs, as last read."""
        recorded = self.ledger.runs
        if not self._in_hand.rows:
            return recorded
        rows = telling.unknown(self.plan, self._in_hand.rows, recorded)
        return [*telling.by_settings(self.plan, rows, []), *recorded]

    def ask(self, count: int) -> list[Run]:
        if not 1 <= count <= MAX_BUDGET:
            raise UsageError(f"Ask for 1 to {MAX_BUDGET:,} runs at a time, not {count:,}.")
        chooser = self.chooser
        with self.ledger.editing():
            return self.ledger.write(chooser.choose(self.runs(), count))

    def reserve(self, runs: Sequence[Run]) -> list[Run]:
        """Number runs before they begin. Recorded as released, they leave nothing to clean up."""
        with self.ledger.editing():
            held = self.ledger.write(
                [run.model_copy(update={"status": "released"}) for run in runs]
            )
        return [run.model_copy(update={"status": "pending"}) for run in held]

    def tell(self, told: Rows, *, replace: bool, repeats: bool = False) -> list[Run]:
        """Record all that is new, or nothing. With `repeats`, an equal result is new too."""
        with self.ledger.editing():
            settled = telling.by_number(self.plan, told, self.ledger.get, replace=replace)
            named = {row.number for row in told.rows}
            others = [run for run in self.runs() if run.number == 0 or run.number not in named]
            rows = [row for row in told.rows if row.number is None]
            if not repeats:
                rows = telling.unknown(self.plan, rows, others)
            return self.ledger.write([*settled, *telling.by_settings(self.plan, rows, others)])

    def release(self, wanted: Callable[[Run], bool]) -> list[Run]:
        """Let runs stop counting, so that they may be chosen again."""
        with self.ledger.editing():
            runs = filter(wanted, self.ledger.runs)
            return self.ledger.write([r.model_copy(update={"status": "released"}) for r in runs])

    def release_pending(self, numbers: Sequence[int]) -> list[Run]:
        self.ledger.refresh()
        pending = {run.number for run in self.ledger.runs if run.status == "pending"}
        if others := sorted(set(numbers) - pending):
            raise UsageError(f"Not pending: run {', '.join(map(str, others))}.")
        wanted = set(numbers) or pending
        return self.release(lambda run: run.status == "pending" and run.number in wanted)

    def analyze(self, runs: Sequence[Run]) -> Analysis:
        plan, results = self.plan, results_of(self.plan, runs)
        if not len(results.values):
            raise UsageError("No run has a result yet. Run the study, or tell it some.")
        unusable = [
            *(
                Skipped(where=row.where, reason=row.error)
                for row in self._in_hand.rows
                if row.error
            ),
            *self._in_hand.left_out,
        ]
        skipped = [
            *(Skipped(where=f"{plan.results}, {at.where}", reason=at.reason) for at in unusable),
            *(
                Skipped(where=f"run {run.number}", reason=failure_of(run))
                for run in runs
                if run.status == "failed" and run.number
            ),
            *(
                Skipped(where=f"run {run.number}", reason=reason)
                for run in runs
                if run.status == "ok" and (reason := plan.outside(run.settings))
            ),
        ]
        return analyze_results(
            replace(results, skipped=skipped, notes=[*self._in_hand.notes, *results.notes]),
            deterministic=plan.deterministic,
            fitter=plan.fitter,
            seed=plan.seed,
            registry=self._registry,
        )

    def table(
        self, runs: Sequence[Run], *, finished: bool, for_people: bool = False
    ) -> dict[str, list[object]]:
        """Give runs as columns, with levels in their declared types.

        A program still gets a level for a factor that a rule makes inert, as it may need one.
        """
        plan = self.plan
        runs = sorted(runs, key=lambda run: run.number)
        columns: dict[str, list[object]] = {NUMBER: [run.number or None for run in runs]}
        shown = [plan.acting(run.settings) if for_people else run.settings for run in runs]
        for name in plan.factors:
            columns[name] = [plan.typed(name, row[name]) if name in row else None for row in shown]
        if plan.replicates > 1:
            columns[REPLICATE] = [run.replicate for run in runs]
        if finished:
            for name in plan.outcomes:
                columns[name] = [run.result(name, plan) for run in runs]
            columns["study_status"] = [run.status for run in runs]
            columns[SECONDS] = [run.seconds for run in runs]
            columns["study_error"] = [run.error and failure_of(run) for run in runs]
        return columns
