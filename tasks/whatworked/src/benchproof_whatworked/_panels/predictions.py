"""Stored episodes beside the truth: the table that each was graded on, and its effects."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

import benchproof
from benchproof import Episode, Fitter, Registry, Run, UsageError
from benchproof_surface import conditional_effects, project
from benchproof_whatworked._corpus import read_tables, shipped_tables, with_known_workflows
from benchproof_whatworked._episode import read_play
from benchproof_whatworked._fitting import load_fitter
from benchproof_whatworked._masks import Values, as_observations, letters, space_of
from benchproof_whatworked._metrics import EQUAL, recovery
from benchproof_whatworked._refitted import Refit, observed_in
from benchproof_whatworked._table import TruthTable

NOTABLE_SHARE = 0.05
"""Of a table's range. A smaller effect has no sign worth getting right."""
_SAME_RECOVERY = 1e-6


class OptionEffects(NamedTuple):
    """What switching one option on does, in each background."""

    position: int
    name: str
    true: Values
    predicted: Values


class Prediction(NamedTuple):
    table: TruthTable
    values: Values

    @property
    def notable(self) -> float:
        return max(EQUAL, NOTABLE_SHARE * float(np.ptp(self.table.values)))

    def effects(self) -> Iterator[OptionEffects]:
        table, space = self.table, space_of(self.table.shape)
        for index, letter in enumerate(letters(table.options)):
            name = f"{letter} {table.workflow.options[index].name}" if table.workflow else letter
            true, predicted = (
                conditional_effects(space, values, index).ravel()
                for values in (table.values, self.values)
            )
            yield OptionEffects(index, name, true, predicted)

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
        play = read_play(episode.trace)
        graded = episode.metrics.get("recovery")
        if graded is None or (play.submitted is None and not self._options.get("refit")):
            return None
        table, submitted = self._table(episode.task), play.submitted or {}
        trace, observed = episode.trace, observed_in(episode.trace, table)
        if self._options.get("refit"):
            refit = Refit(self._options["refit"], self._options["refit_rules"])
            # A run of format 1 kept no table.
            submitted = refit.kept_in(trace) or refit.derive(self._refitter, table, trace)["table"]
        values = np.array([observed.get(mask, submitted[mask]) for mask in table.truth], float)
        if self._options.get("project") and table.rules:
            values = project(table.space, values, as_observations(observed))
        if abs(recovery(table.values, values) - float(graded)) > _SAME_RECOVERY:
            raise UsageError(f"The table that {episode.task} was graded on cannot be rebuilt here.")
        return Prediction(table, values)

    def _table(self, task: str) -> TruthTable:
        if isinstance(self._tables, str):
            raise UsageError(self._tables)
        if task not in self._tables:
            raise UsageError(f"The corpus no longer holds the table of {task} that was played.")
        return self._tables[task]

    @cached_property
    def _refitter(self) -> Fitter:
        return load_fitter(self._registry, self._options["refit"])

    @cached_property
    def _tables(self) -> dict[str, TruthTable] | str:
        """The tables that are as they were played, or why there are none."""
        corpus = self._options.get("corpus")
        if self._split == "test" and not _unlocked():
            return "It gives away the test split's truth. Set BENCHPROOF_UNLOCK_TEST=1 to show it."
        try:
            present = benchproof.list_tasks(
                "whatworked", options={"corpus": corpus}, registry=self._registry
            )
            tables = with_known_workflows(read_tables(Path(corpus))) if corpus else shipped_tables()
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
