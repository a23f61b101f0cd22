"""Reading results that were obtained elsewhere, in the terms of a plan."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from benchproof import UsageError
from benchproof_study._campaign.ledger import MAX_RUNS
from benchproof_study._campaign.plan import NUMBER, REPLICATE, SECONDS, Plan, Settings
from benchproof_study._campaign.planning import hint, refusal
from benchproof_study._reading.levels import level_key
from benchproof_study._reading.outcomes import read_outcome, why_unusable
from benchproof_study._reading.results import Skipped
from benchproof_study._reading.roles import names_a_seed
from benchproof_study._reading.trackers import Tracker, column_key
from benchproof_tables import Sheet, read_table

_FAILURE = re.compile(
    r"fail(ed|ure)?|error|crash(ed)?|killed|timeout|oom|diverged|nan|[-+]?inf(inity)?",
    re.IGNORECASE,
)
_NOTHING = re.compile(r"|-|#?n/?a|none|null", re.IGNORECASE)
_UNTIMED = f"For the budget to count a run's own time, tell its {SECONDS} too."


@dataclass(frozen=True)
class Row:
    """One result. With a number, it need not repeat the settings."""

    where: str
    number: int | None
    settings: Settings
    value: float | None
    error: str | None
    seed: str | None
    others: dict[str, float]
    seconds: float | None


@dataclass(frozen=True)
class Rows:
    source: str
    rows: list[Row] = field(default_factory=list)
    left_out: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def from_file(plan: Plan, path: Path, sheet: str | None = None, *, numbered: bool = True) -> Rows:
    """An empty outcome is a run that has not been done yet."""
    return _read(plan, _table(plan, path, sheet), numbered=numbered, empty_fails=False)


def from_frame(plan: Plan, frame: pd.DataFrame) -> Rows:
    """An empty outcome, which is NaN, is a run that failed."""
    if frame.empty:
        return Rows("the data frame")
    return _read(plan, _table(plan, frame), numbered=True, empty_fails=True)


def from_words(plan: Plan, words: Sequence[str]) -> Rows:
    known, cells, mistakes = [*plan.factors, *plan.outcomes, NUMBER, REPLICATE, SECONDS], {}, []
    for word in words:
        name, equals, cell = word.partition("=")
        if not equals:
            mistakes.append(f"{word!r} is not NAME=VALUE")
        elif name not in known:
            mistakes.append(f"{name!r} is neither a factor nor the outcome{hint(name, known)}")
        elif name in cells:
            mistakes.append(f"{name} is given twice")
        cells[name] = cell
    if _NOTHING.fullmatch(cells.get(plan.score, "").strip()):
        mistakes.append(f"give {plan.score}=NUMBER, or {plan.score}=failed")
    if mistakes:
        raise refusal("Nothing was recorded:", mistakes)
    frame = pd.DataFrame([{NUMBER: ""} | cells])
    table = replace(_table(plan, frame), source="the arguments")
    return _read(plan, table, numbered=True, empty_fails=False)


def _table(plan: Plan, source: Path | pd.DataFrame, sheet: str | None = None) -> Sheet:
    return read_table(source, plan.score, sheet=sheet, key=column_key, max_rows=MAX_RUNS)


def _read(plan: Plan, table: Sheet, *, numbered: bool, empty_fails: bool) -> Rows:
    target = table.position(plan.score)
    outcome = read_outcome(table, target)
    values, read = outcome.values, Rows(table.source, notes=outcome.notes)
    read.left_out.extend(Skipped(where=at, reason="it sums up the others") for at in table.totals)
    columns = _Columns(plan, table, numbered=numbered)
    unfinished, mistakes = Tracker(table).unfinished(), []
    for row, cell in enumerate(table.cells(target)):
        where, empty = table.where(row), _NOTHING.fullmatch(cell)
        if row in unfinished or (empty and not empty_fails):
            reason = unfinished.get(row) or why_unusable(plan.score, cell)
            read.left_out.append(Skipped(where=where, reason=reason))
            continue
        try:
            number, settings = columns.read(row)
            others = columns.others(row)
        except ValueError as error:
            mistakes.append(f"{where}: {error}")
            continue
        if number is None and (fault := plan.outside(settings)):
            # Results in hand may come from a wider range, but a told one is more likely a typo.
            if numbered:
                mistakes.append(f"{where}: {fault}")
            else:
                read.left_out.append(Skipped(where=where, reason=fault))
            continue
        if not math.isnan(values[row]):
            value, failure = float(values[row]), None
        elif empty or _FAILURE.fullmatch(cell):
            value, failure = None, why_unusable(plan.score, cell)
        else:
            mistakes.append(f"{where}: {why_unusable(plan.score, cell)} or the word failed")
            continue
        seconds = others.pop(SECONDS, None)
        if seconds is None and number and value is not None and plan.budget_seconds:
            read.notes[:] = dict.fromkeys([*read.notes, _UNTIMED])
        read.rows.append(
            Row(where, number, settings, value, failure, columns.seed(row), others, seconds)
        )
    if mistakes:
        raise refusal(f"Nothing was taken from {table.source}:", mistakes)
    return read


class _Columns:
    """The columns that say which run a row is."""

    def __init__(self, plan: Plan, table: Sheet, *, numbered: bool) -> None:
        self._plan = plan
        present = set(map(column_key, table.names))
        numbered = numbered and column_key(NUMBER) in present
        self._numbers = table.cells(table.position(NUMBER)) if numbered else [""] * len(table)
        positions = {
            name: table.position(name)
            for name in plan.factors
            if column_key(name) in present or not (numbered or plan.factors[name].when)
        }
        if len({*positions.values(), table.position(plan.score)}) <= len(positions):
            raise UsageError(f"{table.source}: give each factor a column with its exact name.")
        self._cells = {name: table.cells(place) for name, place in positions.items()}
        self._marks = {name: table.decimal_mark(place) for name, place in positions.items()}
        self._others = {
            name: (table.cells(place), read_outcome(table, place).values)
            for name in [*plan.other_scores, SECONDS]
            if column_key(name) in present
            for place in [table.position(name)]
        }
        self._seeds = [
            table.cells(place)
            for place, name in sorted(enumerate(table.names), key=lambda each: column_key(each[1]))
            if names_a_seed(name) and place not in positions.values()
        ]

    def others(self, row: int) -> dict[str, float]:
        """Give those further outcomes that a row has, and its time."""
        found = {}
        for name, (cells, values) in self._others.items():
            if name == SECONDS and values[row] < 0:
                raise ValueError(f"{SECONDS} is below 0")
            if not math.isnan(values[row]):
                found[name] = float(values[row])
            elif not (_NOTHING.fullmatch(cells[row]) or _FAILURE.fullmatch(cells[row])):
                raise ValueError(why_unusable(name, cells[row]))
        return found

    def seed(self, row: int) -> str | None:
        return " ".join(level_key(cells[row]) for cells in self._seeds if cells[row]) or None

    def read(self, row: int) -> tuple[int | None, Settings]:
        levels = {name: self._level(name, cells[row]) for name, cells in self._cells.items()}
        settings = {name: level for name, level in levels.items() if level is not None}
        if not (number := self._numbers[row]):
            return None, self._completed(settings)
        if not (match := re.fullmatch(r"(\d{1,9})([.,]0+)?", number)):
            raise ValueError(f"{NUMBER} is {number[:40]!r}, not the number of a run")
        return int(match[1]), settings

    def _level(self, name: str, cell: str) -> str | None:
        # Our CSV puts an apostrophe before what a spreadsheet would take for a formula, and a
        # data frame cannot tell None from an empty cell.
        for spelling in (cell, cell.removeprefix("'")) if cell else ("None",):
            if (level := self._plan.find(name, spelling, self._marks[name])) is not None:
                return level
        if _NOTHING.fullmatch(cell):
            return None
        if span := self._plan.ranges.get(name):
            raise ValueError(f"{name} is {cell[:40]!r}, not a {'whole ' * span.integer}number")
        known = ", ".join(self._plan.spellings[name])
        raise ValueError(f"{name} has no level {cell[:40]!r}, only {known}")

    def _completed(self, settings: Settings) -> Settings:
        """A factor may be left empty where it is inert."""
        plan = self._plan
        if missing := [
            n for n in plan.factors if n not in settings and n not in plan.idle(settings)
        ]:
            raise ValueError(f"{missing[0]} is not given, and no rule makes it inert here")
        return plan.complete(settings)
