"""Rows that sum up several runs, by their folds or by a mean, a deviation and a count."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from benchproof import UsageError
from benchproof_study._reading.columns import words_of
from benchproof_study._reading.outcomes import Outcome, read_outcome
from benchproof_study._reading.results import MAX_ROWS, Configurations, Values
from benchproof_tables import Sheet

BRACKETS = "brackets"
_MEANS = {"mean", "avg", "average"}
_DEVIATIONS = {"std", "stdev", "stddev", "sd", "dev", "deviation", "standard"}
_ERRORS = {"se", "sem", "stderr"}
_TALLIES = {"n", "num", "number", "of", "count"}
_REPEATED = {"seeds", "runs", "repeats", "reps", "replicates", "repetitions", "folds", "trials"}
_NUMBERED = re.compile(r"(split|fold|seed|run|rep|repeat|trial)[ _-]?\d+", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Runs:
    """An outcome's runs, of which a row may give several."""

    rows: Configurations
    """The index of each run's row among those that were asked for."""
    values: Values
    parts: Configurations | None = None
    """Which of a row's folds or seeds each run is."""


@dataclass
class Summary:
    """What a table says of the runs behind each row of one outcome."""

    outcome: Outcome
    used: dict[int, str] = field(default_factory=dict)
    """Why the columns that say it are no factors, by position."""
    parts: Values | None = None
    """The single results, with a column for each fold or seed."""
    part_name: str = "fold"
    deviations: Values | None = None
    counts: Values | None = None
    note: str | None = None

    def runs(self, rows: Configurations) -> Runs:
        means = self.outcome.values[rows]
        if self.parts is not None:
            indices, parts = np.nonzero(~np.isnan(self.parts[rows]))
            return Runs(indices, self.parts[rows][indices, parts], parts)
        if self.deviations is None or self.counts is None:
            return Runs(np.arange(len(rows)), means)
        deviations = np.abs(self.deviations[rows])
        is_known = ~np.isnan(deviations) & (self.counts[rows] > 1)
        counts = np.where(is_known, self.counts[rows], 1)
        if counts.sum() > MAX_ROWS:
            raise UsageError(f"The rows sum up more than the limit of {MAX_ROWS:,} runs.")
        # Any runs with this mean and deviation give the same intervals, so these are evenly spaced.
        indices = np.repeat(np.arange(len(rows)), counts.astype(np.intp))
        offsets = np.arange(len(indices)) - (np.cumsum(counts) - (counts + 1) / 2)[indices]
        spacing = np.where(is_known, deviations, 0) / np.sqrt(counts * (counts + 1) / 12)
        return Runs(indices, means[indices] + offsets * spacing[indices])


def find_summary(
    table: Sheet,
    outcome: Outcome,
    *,
    deviation: str | None,
    repeats: int | str | None,
    standard_errors: bool,
) -> Summary:
    summary = Summary(outcome)
    if deviation is None and _find_parts(table, summary):
        return summary
    source, is_error = _find_deviations(table, summary, deviation)
    if summary.deviations is None:
        if not np.isnan(outcome.asides).all():
            summary.note = (
                f"In {outcome.name}, what stands in brackets is ignored. If it is a standard "
                f"deviation, give --deviation {BRACKETS}."
            )
        return summary
    is_error = is_error or standard_errors
    counted = _find_counts(table, summary, repeats)
    if summary.counts is None:
        summary.note = (
            f"Intervals could come from {source}, but the table does not say how many runs a row "
            "sums up. Give --repeats N."
        )
    elif is_error:
        summary.deviations = summary.deviations * np.sqrt(summary.counts)
        summary.note = f"Each row is the mean of {counted}, with {source} as its standard error."
    else:
        summary.note = (
            f"Each row is the mean of {counted}, with {source} as their standard deviation. "
            "For a standard error, give --standard-errors."
        )
    return summary


def _find_parts(table: Sheet, summary: Summary) -> bool:
    """Find columns such as split0_test_score and split1_test_score whose mean is the outcome."""
    outcome, groups = summary.outcome, defaultdict(list)
    for position, name in enumerate(table.names):
        if position != outcome.position and _NUMBERED.search(name):
            groups[_NUMBERED.sub(r"\1", name.lower())].append(position)
    known = ~np.isnan(outcome.values)
    if not (groups and known.any()):
        return False
    least = np.inf
    for positions in (each for each in groups.values() if len(each) > 1):
        parts = np.column_stack([read_outcome(table, place).values for place in positions])
        if np.isnan(parts[known]).all(axis=1).any():
            continue
        gaps = np.abs(np.nanmean(parts[known], axis=1) - outcome.values[known])
        # The mean may be rounded, or weighted by the sizes of the folds.
        allowed = _rounding(table, outcome) + 0.1 * np.nanstd(parts[known], axis=1)
        if (gaps <= allowed).all() and gaps.sum() < least:
            least, summary.parts = gaps.sum(), parts
            first, last = table.names[positions[0]], table.names[positions[-1]]
            summary.part_name = "fold" if re.search("split|fold", first.lower()) else "seed"
            summary.used = dict.fromkeys(positions, f"it is one {summary.part_name}'s result")
            summary.note = (
                f"{outcome.name} is the mean of {first} to {last}, so each of those is a run, "
                f"paired by {summary.part_name}."
            )
    return summary.parts is not None


def _rounding(table: Sheet, outcome: Outcome) -> float:
    decimals = [re.search(r"[.,](\d+)", cell) for cell in table.cells(outcome.position)]
    most = max((len(match[1]) for match in decimals if match), default=0)
    return outcome.scale * 10.0 ** -min(most, 12)


def _find_deviations(table: Sheet, summary: Summary, named: str | None) -> tuple[str, bool]:
    """Say where the deviations are, and whether they are called standard errors."""
    outcome = summary.outcome
    if named == BRACKETS and not np.isnan(outcome.asides).all():
        summary.deviations = outcome.asides
        return "the number in brackets", False
    if named is None and not np.isnan(outcome.deviations).all():
        summary.deviations = outcome.deviations
        return "the number after ±", False
    position = _beside(table, outcome, _DEVIATIONS | _ERRORS)
    position = position if named is None else table.position(named)
    if position is None:
        return "", False
    column = read_outcome(table, position)
    if np.isnan(column.values).all():
        if named is None:
            return "", False
        raise UsageError(f"{table.source}: {column.name} has no numbers to be deviations.")
    # Beside 85%, a deviation of 2 is in points.
    is_in_points = column.scale == 1 and outcome.scale != 1
    summary.deviations = column.values * (outcome.scale if is_in_points else 1)
    summary.used[position] = f"it is the spread of {outcome.name}"
    return column.name, not _ERRORS.isdisjoint(words_of(column.name))


def _beside(table: Sheet, outcome: Outcome, marks: set[str]) -> int | None:
    """Find `acc_std` for `acc_mean` or `acc`, or else a bare `std` in the next column."""
    stem, bare = set(words_of(outcome.name)) - _MEANS, None
    for position, name in enumerate(table.names):
        words = set(words_of(name))
        if position != outcome.position and words & marks:
            if words - marks == stem:
                return position
            if words <= marks and position == outcome.position + 1:
                bare = position
    return bare


def _find_counts(table: Sheet, summary: Summary, repeats: int | str | None) -> str:
    """Say how many runs a row sums up, in words."""
    if repeats is not None and re.fullmatch(r"-?\d{1,9}", str(repeats)):
        if int(repeats) < 2:
            raise UsageError("--repeats is 2 or more, as one run has no deviation.")
        summary.counts = np.full(len(table), float(repeats))
        return f"{repeats} runs"
    position = _count_column(table, summary) if repeats is None else table.position(str(repeats))
    if position is None:
        return ""
    counts = table.numbers(position)
    wrong = np.flatnonzero((counts < 0) | (counts % 1 > 0)).tolist()
    if wrong or np.isnan(counts).all():
        if repeats is None:
            return ""
        raise table.error(min(wrong, default=0), position, "it is no count of runs.")
    summary.counts = counts
    summary.used[position] = "it counts the runs that a row sums up"
    return f"as many runs as {table.names[position]} says"


def _count_column(table: Sheet, summary: Summary) -> int | None:
    own = _beside(table, summary.outcome, _TALLIES | _REPEATED)
    for position, name in enumerate(table.names):
        words = set(words_of(name))
        if own is not None or not words or not words <= _TALLIES | _REPEATED:
            continue
        # A bare `n` before the results may be the size of the problem.
        is_constant = len(set(table.cells(position))) == 1
        is_late = position > summary.outcome.position
        if (
            words & _REPEATED
            or is_late
            or (is_constant and position == summary.outcome.position - 1)
        ):
            return position
    return own
