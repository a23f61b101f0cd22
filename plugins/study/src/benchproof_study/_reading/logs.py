"""Logs, in which a run has a row for each epoch or step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from benchproof_study._reading.columns import Column, combine, fixes
from benchproof_study._reading.results import Configurations, Values
from benchproof_study._reading.roles import Reason, judge, names_progress, names_runs
from benchproof_study._reading.trackers import Tracker

Which: TypeAlias = Literal["last", "best", "all"]

_ALSO_FOR_REPEATS = ("iteration", "iter", "round")
_CLEAR_TREND = 2.5
"""In standard errors of a correlation."""
_ROWS_OF_A_RUN = 2
_SHARE_STARTING_ALIKE = 0.8
_FULLNESS_KEPT = 0.95
_SHARE_DOUBLED_BY_REPEATS = 0.4
"""Of the epochs. With fewer, a run has logged an epoch twice, as after a final evaluation."""


@dataclass(frozen=True, eq=False)
class Log:
    progress: Column | None
    """None if only the order of the rows shows it."""
    runs: Configurations
    """The run of each row, from 0."""

    def pick(self, scores: Values | None = None) -> Configurations:
        """Return each run's row with the highest score, or else its last."""
        order = np.arange(len(self.runs)) if self.progress is None else self.progress.numbers
        keys = [order] if scores is None else [order, scores]
        ranked = np.lexsort([*(np.nan_to_num(key, nan=-np.inf) for key in keys), self.runs])
        return np.sort(ranked[np.cumsum(np.bincount(self.runs)) - 1])

    @property
    def has_doubles(self) -> bool:
        """Whether some run has two rows for one epoch."""
        if self.progress is None:
            return False
        return bool(combine(self.runs, self.progress.codes).max() + 1 < len(self.runs))

    def may_be_repeats(self, scores: Values) -> bool:
        """A benchmark's "iteration" counts repeats, and then the outcome does not follow it."""
        if self.progress is None or not self.progress.has_word(_ALSO_FOR_REPEATS):
            return False
        known = ~np.isnan(scores + self.progress.numbers)
        runs = combine(self.runs[known])
        moved, changed = (
            each[known] - (np.bincount(runs, each[known]) / np.bincount(runs))[runs]
            for each in (self.progress.numbers, scores)
        )
        lengths = np.linalg.norm(moved) * np.linalg.norm(changed)
        return bool(abs(moved @ changed) * np.sqrt(len(runs)) < _CLEAR_TREND * lengths)

    def changes(self, column: Column) -> bool:
        """Say whether a column changes within runs. A cell left empty is no change."""
        filled = np.array([bool(cell) for cell in column.cells])
        return bool(filled.any()) and not fixes(self.runs[filled], column.codes[filled])


def find_log(
    columns: Sequence[Column], tracker: Tracker, factors: Sequence[int], *, is_declared: bool
) -> Log | None:
    """Tell the runs of a log apart. Return None for a table that has a row for each run."""
    counters = [
        column
        for column in columns
        if names_progress(column) and column.position not in factors
        if is_declared or judge(column, tracker) in (Reason.PROGRESS, Reason.BOOKKEEPING)
    ]
    progress = max(counters, key=lambda column: column.count, default=None)
    if not is_declared and (progress is None or any(map(_gives_each_row_a_run, columns))):
        return None
    reasons = {c: judge(c, tracker) for c in columns if c not in counters and not c.is_unique}
    identifiers = [
        column
        for column, reason in reasons.items()
        if reason == Reason.COUNTER or (column.count > 1 and _is_run_id(column))
    ]
    candidates = [column for column, reason in reasons.items() if reason is None]
    sure = [c for c in reasons if c.position in factors or tracker.is_parameter(c.position)]
    rows = columns[0].rows
    runs = combine(np.zeros(rows, dtype=np.intp), *(c.codes for c in [*identifiers, *sure]))
    if progress is None:
        settings = [c for c in candidates if not (c.is_scattered or sure)]
        return Log(None, combine(runs, *(column.codes for column in settings)))
    runs = _split_at_restarts(_split_by_settings(runs, progress, candidates), progress)
    if is_declared:
        return Log(progress, runs)
    if rows < _ROWS_OF_A_RUN * (runs.max() + 1):
        return None
    return Log(progress, runs) if identifiers or _start_alike(runs, progress) else None


def _is_run_id(column: Column) -> bool:
    return bool(column.words) and names_runs(column) and "description" not in column.words


def _gives_each_row_a_run(column: Column) -> bool:
    """Then `epoch` is where a run ended, as in a tracker's summary."""
    return column.is_unique and _is_run_id(column) and column.has_word({"name", "run", "trial"})


def _split_by_settings(
    runs: Configurations, progress: Column, candidates: Sequence[Column]
) -> Configurations:
    """Use a column only if it parts rows of the same epoch, which a schedule does not."""
    for column in candidates:
        if not column.is_numeric and not progress.fixes(column):
            runs = combine(runs, column.codes)
    # A measurement parts rows too, but it takes more values to do so.
    for column in sorted(candidates, key=lambda column: (not column.is_typed, column.count)):
        places = combine(runs, progress.codes)
        if not (column.is_scattered or fixes(places, column.codes)):
            parted = combine(runs, column.codes)
            if _fullness(parted, progress) >= _FULLNESS_KEPT * _fullness(runs, progress):
                runs = parted
    return runs


def _fullness(runs: Configurations, progress: Column) -> float:
    """Give the share of epochs that runs have a row for, up to each one's last."""
    ranks = np.unique(progress.numbers, return_inverse=True)[1]
    ends = np.zeros(runs.max() + 1, dtype=np.intp)
    np.maximum.at(ends, runs, ranks + 1)
    return float((combine(runs, ranks).max() + 1) / ends.sum())


def _split_at_restarts(runs: Configurations, progress: Column) -> Configurations:
    """Repeats of a run that have no seed show only by their count starting again."""
    if combine(runs, progress.codes).max() + 1 == len(runs):
        return runs
    order = np.argsort(runs, kind="stable")
    steps = np.diff(progress.numbers[order])
    is_new = (np.diff(runs[order]) != 0) | (steps < 0)
    parted = np.empty_like(runs)
    parted[order] = np.concatenate([[0], np.cumsum(is_new)])
    if is_new.sum() > runs.max() or not (steps == 0).any():
        return parted
    places = combine(runs, progress.codes)
    if np.mean(np.bincount(places) > 1) < _SHARE_DOUBLED_BY_REPEATS:
        return parted
    # Sorted by epoch, the n-th row of each epoch is the n-th repeat.
    order = np.argsort(places, kind="stable")
    parted[order] = np.arange(len(runs)) - np.searchsorted(places[order], places[order])
    return combine(runs, parted)


def _start_alike(runs: Configurations, progress: Column) -> bool:
    starts = np.full(runs.max() + 1, np.inf)
    np.fmin.at(starts, runs, progress.numbers)
    return bool(np.mean(starts == starts.min()) >= _SHARE_STARTING_ALIKE)
