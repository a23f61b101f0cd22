"""The rows of a table that count as runs, and why the others do not."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from benchproof import UsageError
from benchproof_study._reading.columns import Column
from benchproof_study._reading.logs import Log, Which, find_log
from benchproof_study._reading.outcomes import Outcome, why_unusable
from benchproof_study._reading.results import Configurations, Skipped
from benchproof_study._reading.roles import Reason, judge
from benchproof_study._reading.rows import select_rows
from benchproof_study._reading.trackers import Tracker
from benchproof_tables import Sheet


class Selection:
    """The rows that have the first outcome, and the other columns in those rows."""

    def __init__(
        self, table: Sheet, outcomes: Sequence[Outcome], as_written: Collection[int]
    ) -> None:
        self.table, self.outcomes, self.tracker = table, outcomes, Tracker(table)
        self._as_written = as_written
        self.rows: Configurations = np.arange(len(table))
        self.columns: list[Column] = []
        self.notes: list[str] = []
        self.changing: dict[int, str] = {}
        """The reason for each column that changes within the runs of a log, by position."""
        self._skipped: dict[int, str] = {}

    def choose(
        self, where: Sequence[str], which: Which | None, factors: Sequence[int], *, minimize: bool
    ) -> None:
        if which not in (None, "last", "best", "all"):
            raise UsageError(f"rows is last, best or all, not {which!r}.")
        outcome, selected = self.outcomes[0], select_rows(self.table, where)
        cells, unfinished = self.table.cells(outcome.position), self.tracker.unfinished()
        self._skipped = {
            row: why_unusable(outcome.name, cells[row])
            for row in np.flatnonzero(selected & np.isnan(outcome.values)).tolist()
        } | {row: why for row, why in unfinished.items() if selected[row]}
        self._keep(np.flatnonzero(selected))
        if which == "all" or not self.columns:
            return
        # A run that ends in NaN, or in a blank, diverged: its last number must not stand for it.
        # But if many rows are blank, the outcome was merely not logged in them.
        rows = np.flatnonzero(selected)
        is_filled = np.array([bool(cell) for cell in cells])
        options = [rows, rows[is_filled[rows]]] if is_filled[rows].mean() > 0.75 else []
        for logged in options or [rows[is_filled[rows]]]:
            columns = self.columns if len(logged) == len(self.rows) else self._columns(logged)
            log = find_log(columns, self.tracker, factors, is_declared=which is not None)
            if log is None:
                return
            scores = -outcome.values[logged] if minimize else outcome.values[logged]
            if which is None and not self.tracker.is_present and log.may_be_repeats(scores):
                self.notes.append(
                    f"{outcome.name} shows no trend within runs, so their rows are taken as "
                    "repeats. If they are a log, give --rows last."
                )
                return
            picked = logged[log.pick(scores if which == "best" else None)]
            if is_filled[picked].mean() > 0.5:
                self._note_log(log, columns, which or "last")
                self._skipped = {at: self._skipped[at] for at in self._skipped.keys() & set(picked)}
                self._keep(picked)
                return

    def rows_of(self, outcome: Outcome) -> tuple[Configurations, tuple[Skipped, ...]]:
        """Give the indices among `rows` that have an outcome, and all the rows that lack it."""
        cells, is_missing = self.table.cells(outcome.position), np.isnan(outcome.values[self.rows])
        reasons = self._skipped | {
            row: why_unusable(outcome.name, cells[row]) for row in self.rows[is_missing].tolist()
        }
        if is_missing.all():
            raise self._nothing_usable(int(self.rows[0]), reasons)
        skipped = (
            Skipped(where=self.table.where(at), reason=reasons[at]) for at in sorted(reasons)
        )
        return np.flatnonzero(~is_missing), tuple(skipped)

    def _keep(self, rows: Configurations) -> None:
        self.rows = rows[~np.isin(rows, list(self._skipped))]
        if not len(self.rows):
            raise self._nothing_usable(int(rows[0]), self._skipped)
        self.columns = self._columns(self.rows)

    def _nothing_usable(self, row: int, reasons: dict[int, str]) -> UsageError:
        return UsageError(
            f"{self.table.source}: no run has a usable outcome. "
            f"At {self.table.where(row)}, {reasons[row]}."
        )

    def _columns(self, rows: Configurations) -> list[Column]:
        table, targets = self.table, [outcome.position for outcome in self.outcomes]
        # Beside outcomes such as 0.91, "64,32" is a list and not a number.
        has_points = table.decimal_mark(targets[0]) == "."
        repeats, wanted, columns = Counter(table.names), rows.tolist(), []
        for position, name in enumerate(table.names):
            cells = list(map(table.cells(position).__getitem__, wanted))
            if position in targets or not (name or any(cells)):
                continue
            mark = "." if has_points else table.decimal_mark(position)
            column = Column(name, position, cells, mark, as_written=position in self._as_written)
            if not name or repeats[name] > 1:
                column.name = f"{name} (column {position + 1})".strip()
            if series := re.fullmatch(r"(\D+)(\d)", name):
                later = (f"{series[1]}{int(series[2]) + step}" for step in (1, 2))
                column.is_in_a_series = all(each in repeats for each in later)
            columns.append(column)
        return columns

    def _note_log(self, log: Log, columns: Sequence[Column], which: str) -> None:
        for column in columns:
            if column is log.progress:
                self.changing[column.position] = Reason.PROGRESS
            elif judge(column, self.tracker) is None and log.changes(column):
                self.changing[column.position] = Reason.CHANGING
        runs, rows = log.runs.max() + 1, len(log.runs)
        note = (
            f"The {rows:,} rows are the logs of {runs:,} runs, and each run's {which} row is used"
        )
        if which == "best":
            note += ", which favours runs that are long or noisy."
        elif log.progress is None:
            note += "."
        else:
            name = log.progress.name
            doubles = f" Where a run has two rows for one {name}, the later counts."
            note += f", by {name}.{doubles if log.has_doubles else ''}"
            note += " Choose otherwise with --rows or --where."
        self.notes.append(note)
