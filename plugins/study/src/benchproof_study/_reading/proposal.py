"""Which columns are the factors, judged from how they go together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from benchproof_study._reading.baselines import names_a_baseline
from benchproof_study._reading.columns import FEW_NUMBERS, Column, count_combinations
from benchproof_study._reading.measured import Evidence
from benchproof_study._reading.results import MAX_FACTORS, Values
from benchproof_study._reading.roles import Reason, judge, names_a_setting, names_runs
from benchproof_study._reading.trackers import Tracker

_VARIANTS = frozenset(
    {"variant", "ablation", "method", "model", "technique", "condition", "treatment", "arm"}
)
_TALLIES = {"num", "n", "total"}
_PROCESSED = {"batches", "images", "samples", "examples", "tokens", "steps", "updates", "rows"}
_NAMES_SHOWN = 8
_FEWEST_OF_A_RANGE = 3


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

    def with_reason(self, *reasons: Reason) -> list[Column]:
        return [column for column, reason in self.left_out.items() if reason in reasons]


def follows_from(name: str) -> str:
    return f"it follows from {name}, whose effects include its own"


def propose(
    columns: Sequence[Column],
    tracker: Tracker,
    outcomes: Sequence[int],
    values: Values,
    known: Mapping[int, str],
) -> Proposal:
    """`outcomes` gives their positions, and `known` the reasons that are settled, by position."""
    proposal = Proposal()
    for column in columns:
        if reason := known.get(column.position) or judge(column, tracker):
            proposal.left_out[column] = reason
        else:
            proposal.factors.append(column)
    # Comparing all pairs is slow, and far past the limit it could not help.
    if len(proposal.factors) > 2 * MAX_FACTORS:
        for column in [c for c in proposal.factors if c.is_continuous]:
            if not (tracker.is_parameter(column.position) or names_a_setting(column)):
                proposal.leave_out(column, Reason.SCATTERED)
    if len(proposal.factors) <= 2 * MAX_FACTORS:
        results = [c.position for c in proposal.with_reason(Reason.MEASUREMENT) if c.is_scattered]
        seeds = proposal.with_reason(Reason.COUNTER)
        evidence = Evidence(list(proposal.factors), seeds, [*outcomes, *results], values, tracker)
        for column, reason in evidence.measured():
            proposal.leave_out(column, reason)
        _leave_out_redundant(proposal, tracker, outcomes[0])
    if not proposal.factors:
        _take_the_only_thing_that_varies(proposal)
    return proposal


def advise(
    proposal: Proposal, factors: Sequence[Column], proposed: Sequence[Column], tracker: Tracker
) -> list[str]:
    """Name the columns that could be read another way, and the flag that does so."""
    notes = []
    for column in proposal.with_reason(Reason.VERSION):
        if column not in factors:
            notes.append(f"{column.name} differs between runs, and is not taken as a factor.")
    scattered = proposal.with_reason(Reason.SCATTERED)
    scattered += filter(names_a_setting, proposal.with_reason(Reason.AMONG_RESULTS))
    # In a short table of methods, the numbers beside each describe it, and need no note.
    has_methods = any(column.is_unique and not column.is_numeric for column in factors)
    fewest = FEW_NUMBERS if has_methods else _FEWEST_OF_A_RANGE
    if doubtful := [c for c in scattered if c.count > fewest and c not in factors]:
        notes.append(
            f"Taken as measurements, not as settings: {_names(doubtful)}. If you set one, give "
            f"it with --range, such as --range {doubtful[0].name!r}."
        )
    drawn = [column for column in proposed if column.is_continuous]
    if guessed := [
        c for c in drawn if not (tracker.is_parameter(c.position) or names_a_setting(c))
    ]:
        notes.append(
            f"Taken as settings, not as measurements: {_names(guessed)}. If one was measured, "
            "name the others with --factors."
        )
    return notes


def _names(columns: Sequence[Column]) -> str:
    names = [column.name for column in columns[:_NAMES_SHOWN]]
    more = len(columns) - len(names)
    return ", ".join(names) + (f" and {more:,} more" if more else "")


def _leave_out_redundant(proposal: Proposal, tracker: Tracker, outcome: int) -> None:
    """Of a label and the columns that spell it out, keep whichever lets effects be told apart."""
    texts = [column for column in proposal.factors if not column.is_numeric]
    # Of two labels for the same runs, the one that names the baseline stays.
    texts.sort(key=lambda c: (not names_runs(c), -c.count, names_a_baseline(c.levels.labels)))
    for column in texts:
        if reason := _as_a_label(column, proposal.others(column), tracker):
            proposal.leave_out(column, reason)

    def likeness_to_a_setting(column: Column) -> tuple[int, ...]:
        is_declared, is_text = tracker.is_parameter(column.position), not column.is_numeric
        # Settings come before the results, except in Ax's tables, where the last is surest.
        place = column.position < outcome, abs(column.position - outcome)
        return is_declared, is_text, column.is_typed, names_a_setting(column), *place

    # The least like a setting goes first, as each of two may follow from the other.
    for column in sorted(proposal.factors, key=likeness_to_a_setting):
        leaders = [c for c in proposal.others(column) if _follows(column, c, tracker, outcome)]
        if leaders:
            leader = max(leaders, key=likeness_to_a_setting)
            proposal.leave_out(column, follows_from(leader.name))


def _as_a_label(column: Column, others: Sequence[Column], tracker: Tracker) -> str | None:
    if not others:
        return None
    is_unique = column.is_unique and (tracker.is_present or not column.has_word(_VARIANTS))
    if is_unique and not tracker.is_present:
        # Only other columns that tell the runs apart can take its place.
        repeating = [other for other in others if not other.is_unique]
        is_unique = 2 * count_combinations(repeating) > column.rows
    has_ranges = any(other.is_continuous for other in others)
    if names_runs(column) or is_unique or (has_ranges and column.is_scattered):
        is_whole = column.is_scattered or all(map(column.fixes, others))
        return Reason.IDENTIFIER if is_whole else None
    # A setting that is blank unless this column calls for it is a detail, not a part.
    parts = [
        other
        for other in others
        if other.count < column.count and not other.has_absences and column.fixes(other)
    ]
    if len(parts) < 2 or count_combinations(parts) < column.count:
        return None
    # Numbers that merely describe a model or a data set are too many to be told apart.
    needed = 1 + sum(part.count - 1 for part in parts)
    choices = sum(part.is_switch or not part.is_numeric for part in parts)
    if needed <= column.count or choices > 1:
        return f"it names combinations of {', '.join(part.name for part in parts)}"
    return None


def _is_tally(column: Column) -> bool:
    words = column.words
    return len(words) == 2 and words[0] in _TALLIES and words[1] in _PROCESSED


def _follows(column: Column, leader: Column, tracker: Tracker, outcome: int) -> bool:
    """Two settings that merely changed together both stay, and are reported as confounded."""
    if leader.count < column.count or leader.has_absences or not leader.fixes(column):
        return False
    if not leader.is_numeric and not leader.is_switch:
        if leader.count > 2 or (column.is_numeric and not _is_chosen(column, tracker)):
            return True
        # A tracker's tags come last, and often repeat a setting.
        return tracker.is_present and leader.position < outcome < column.position
    if not column.is_numeric or leader.is_scattered or _is_tally(leader):
        return False
    if tracker.is_parameter(column.position):
        return leader.count == column.count > 2
    return _is_tally(column) or not column.is_typed or leader.count == column.count > 2


def _is_chosen(column: Column, tracker: Tracker) -> bool:
    is_named = tracker.is_parameter(column.position) or names_a_setting(column)
    return column.is_switch or (is_named and column.is_typed)


def _take_the_only_thing_that_varies(proposal: Proposal) -> None:
    """In a sweep of one setting, each run has a number or a version of its own."""
    doubtful = proposal.with_reason(Reason.SCATTERED, Reason.VERSION)
    doubtful = [column for column in doubtful if column.is_typed] or doubtful
    if len(doubtful) == 1:
        proposal.factors = doubtful
        del proposal.left_out[doubtful[0]]
