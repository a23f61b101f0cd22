"""Stored episodes beside the truth: the table that each was graded on, and its effects."""

import itertools
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

import benchproof
from benchproof import Episode, Fitter, Registry, Run, UsageError
from benchproof_surface import conditional_effects
from benchproof_whatworked._corpus import tables_of
from benchproof_whatworked._fitting import load_fitter
from benchproof_whatworked._grading import as_graded
from benchproof_whatworked._masks import Values, letters, space_of
from benchproof_whatworked._metrics import EQUAL, recovery
from benchproof_whatworked._play import observed_in, submission_in
from benchproof_whatworked._refitted import Refit
from benchproof_whatworked._suites import LARGE
from benchproof_whatworked._table import TruthTable

NOTABLE_SHARE = 0.05
"""Of a table's range. A smaller effect has no sign worth getting right."""
_SAME_RECOVERY = 1e-6


class OptionEffects(NamedTuple):
    """What moving one option between two of its levels does, in each background."""

    position: int
    option: str
    name: str
    """The option, and if it has more than two levels, which two."""
    true: Values
    predicted: Values


class Prediction(NamedTuple):
    table: TruthTable
    values: Values
    where: dict[str, str | int]
    """Its episode."""

    @property
    def notable(self) -> float:
        return max(EQUAL, NOTABLE_SHARE * float(np.ptp(self.table.values)))

    @property
    def effect_count(self) -> int:
        return sum(len(self.values) * (levels - 1) // 2 for levels in self.table.shape)

    def effects(self) -> Iterator[OptionEffects]:
        table, space = self.table, space_of(self.table.shape)
        for index, letter in enumerate(letters(table.options)):
            name = f"{letter} {table.workflow.options[index].name}" if table.workflow else letter
            for low, high in itertools.combinations(range(table.shape[index]), 2):
                true, predicted = (
                    conditional_effects(space, values, index, low, high).ravel()
                    for values in (table.values, self.values)
                )
                change = f", {low} to {high}" if table.shape[index] > 2 else ""
                yield OptionEffects(index, name, name + change, true, predicted)

    def reverses(self, effects: Values) -> bool:
        return bool(effects.min() < -self.notable and effects.max() > self.notable)


class Predictions:
    """Rebuilds the graded tables of one run, from the corpus that it names."""

    def __init__(self, run: Run, registry: Registry) -> None:
        self._split = run.report.identity.split
        self._played = {task.id: task.digest for task in run.manifest.tasks}
        self._options = run.manifest.options
        self._registry = registry

    def of(self, episode: Episode) -> Prediction | None:
        """Return None if nothing was submitted or graded."""
        graded, trace = episode.metrics.get("recovery"), episode.trace
        if graded is None or "route" not in episode.metrics:
            return None
        table = self._table(episode.task)
        if self._options.get("refit"):
            refit = Refit(self._options["refit"], self._options["refit_rules"])
            if (submitted := refit.kept_in(trace, table.shape)) is None:
                submitted = refit.fit(self._first_refitter, table, trace)
        elif submission := submission_in(trace, table.shape):
            submitted = submission.values
        else:
            return None
        repair = bool(self._options.get("project"))
        values = as_graded(table, observed_in(trace, table), submitted, repair=repair)
        if abs(recovery(table.values, values, table.shape) - float(graded)) > _SAME_RECOVERY:
            raise UsageError(f"The table that {episode.task} was graded on cannot be rebuilt here.")
        return Prediction(table, values, {"task": episode.task, "repeat": episode.repeat})

    def _table(self, task: str) -> TruthTable:
        if isinstance(self._tables, str):
            raise UsageError(self._tables)
        if task not in self._tables:
            raise UsageError(f"The corpus no longer holds the table of {task} that was played.")
        return self._tables[task]

    @cached_property
    def _first_refitter(self) -> Fitter:
        """A run that kept no table is older than any second revision of its fitter."""
        newest = load_fitter(self._registry, self._options["refit"])
        earlier = vars(type(newest)).get("earlier")
        return earlier[0]() if earlier else newest

    @cached_property
    def _tables(self) -> dict[str, TruthTable] | str:
        """The tables that are as they were played, or why there are none."""
        corpus, suite = self._options.get("corpus"), self._options.get("suite")
        if self._split == "test" and not _unlocked():
            return "It gives away the test split's truth. Set BENCHPROOF_UNLOCK_TEST=1 to show it."
        try:
            present = benchproof.list_tasks(
                "whatworked", options={"corpus": corpus, "suite": suite}, registry=self._registry
            )
            tables = tables_of(corpus and Path(corpus), large=suite == LARGE)
        except UsageError as error:
            return f"It needs the true tables. {error}"
        return {
            task.id: tables[task.id] for task in present if task.digest == self._played.get(task.id)
        }


def _unlocked() -> bool:
    try:
        benchproof.require_unlocked()
    except UsageError:
        return False
    return True
