"""Which columns are the factors, judged from how they go together."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from benchproof_study._reading.columns import MOST_PROPOSED_NUMBERS, Column, Reason, judge
from benchproof_study._reading.results import BLANK, MAX_FACTORS
from benchproof_study._reading.trackers import Tracker

_RUN_NAMES = {"name", "run", "experiment", "exp", "label", "title", "description", "display"}
_VARIANTS = frozenset(
    {"variant", "ablation", "method", "model", "technique", "condition", "treatment", "arm"}
)
_TALLIES = {"num", "n", "total"}
_PROCESSED = {"batches", "images", "samples", "examples", "tokens", "steps", "updates", "rows"}


@dataclass
class Proposal:
    """The columns that look like factors, and why the others do not."""

    factors: list[Column] = field(default_factory=list)
    left_out: dict[Column, str] = field(default_factory=dict)

    def leave_out(self, column: Column, reason: str) -> None:
        self.factors.remove(column)
        self.left_out[column] = reason

    def others(self, column: Column) -> list[Column]:
        return [other for other in self.factors if other is not column]


def propose(columns: Sequence[Column], tracker: Tracker) -> Proposal:
    proposal = Proposal()
    for column in columns:
        if reason := judge(column, tracker):
            proposal.left_out[column] = reason
        else:
            proposal.factors.append(column)
    # Comparing all pairs is slow, and far past the limit it could not help.
    if len(proposal.factors) <= 2 * MAX_FACTORS:
        for column in sorted(proposal.factors, key=lambda c: (not _is_run_name(c), -c.count)):
            is_declared = tracker.is_parameter(column.position)
            if redundancy := _redundancy(column, proposal.others(column), is_declared):
                proposal.leave_out(column, redundancy)
    if not proposal.factors:
        _take_the_only_thing_that_varies(proposal)
    return proposal


def advise(proposal: Proposal, factors: Sequence[Column]) -> list[str]:
    """Warn of columns whose absence from the factors changes what the analysis means."""
    notes, continuous = [], []
    for column, reason in proposal.left_out.items():
        if column in factors:
            continue
        if reason == Reason.CONTINUOUS:
            continuous.append(f"{column.name} ({column.count:,})")
        elif reason == Reason.PROGRESS and not column.is_scattered:
            last = f"{column.name}={column.values[-1]}"
            notes.append(
                f"The rows for all {column.count:,} values of {column.name} are pooled as if they "
                f"were replicates. Choose one, such as with --where {last}."
            )
        elif reason == Reason.VERSION:
            notes.append(f"{column.name} differs between runs, and is not taken as a factor.")
    if continuous:
        notes.append(
            f"Too many values to be levels: {', '.join(continuous)}. What they do is counted as "
            "noise. To study a continuous parameter, round it to a few values."
        )
    return notes


def _redundancy(column: Column, others: Sequence[Column], is_declared: bool) -> str | None:
    if not others:
        return None
    if column.is_numeric:
        return None if is_declared else _follows(column, others)
    is_unique = column.count == column.rows > 2
    if _is_run_name(column) or (is_unique and not column.has_word(_VARIANTS)):
        return Reason.IDENTIFIER if all(_fixes(column, other) for other in others) else None
    # A setting that is blank unless this column calls for it is a detail, not a part.
    parts = [
        other
        for other in others
        if other.count < column.count and BLANK not in other.levels.labels and _fixes(column, other)
    ]
    if len(parts) > 1 and _count_combinations(parts) == column.count:
        return f"it names combinations of {', '.join(part.name for part in parts)}"
    return None


def _is_run_name(column: Column) -> bool:
    return set(column.words) <= _RUN_NAMES


def _is_tally(column: Column) -> bool:
    words = column.words
    return len(words) == 2 and words[0] in _TALLIES and words[1] in _PROCESSED


def _follows(column: Column, others: Sequence[Column]) -> str | None:
    if _is_tally(column):
        for other in others:
            if not _is_tally(other) and other.count < other.rows and _fixes(other, column):
                return f"it is a count that follows from {other.name}"
    return None


def _fixes(column: Column, other: Column) -> bool:
    """Say whether each level of a column always comes with the same level of another."""
    partner = np.empty(column.count, dtype=np.intp)
    partner[column.levels.codes] = other.levels.codes
    return np.array_equal(partner[column.levels.codes], other.levels.codes)


def _count_combinations(columns: Sequence[Column]) -> int:
    joint = np.zeros(columns[0].rows, dtype=np.intp)
    for column in columns:
        joint = np.unique(joint * column.count + column.levels.codes, return_inverse=True)[1]
    return int(joint.max()) + 1


def _take_the_only_thing_that_varies(proposal: Proposal) -> None:
    """In a sweep of one setting, each run has a number or a version of its own."""
    doubtful = [
        column
        for column, reason in proposal.left_out.items()
        if reason in (Reason.SCATTERED, Reason.VERSION)
        and column.count <= MOST_PROPOSED_NUMBERS
        and not column.has_long_numbers
    ]
    if len(doubtful) == 1:
        proposal.factors = doubtful
        del proposal.left_out[doubtful[0]]
