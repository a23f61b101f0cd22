"""The factors of a table: what the user said of them, and what is proposed for the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from benchproof import UsageError
from benchproof_study._reading.baselines import named_baselines
from benchproof_study._reading.columns import Column, count_combinations
from benchproof_study._reading.design import Design
from benchproof_study._reading.levels import level_key
from benchproof_study._reading.pairing import MAX_SEEDS
from benchproof_study._reading.proposal import advise, propose
from benchproof_study._reading.ranges import began_on_a_log_scale
from benchproof_study._reading.results import MAX_FACTORS, MAX_LEVELS
from benchproof_study._reading.roles import Reason, is_twin, names_runs, unvarying
from benchproof_study._reading.selection import Selection

_REASONS_SHOWN = 12
_LONGEST_NAME = 60
_TRIAL_NUMBERS = (["number"], ["trial"], ["trial", "index"], ["trial", "number"])


@dataclass(frozen=True)
class Wishes:
    """What the flags say of columns, by position."""

    factors: Sequence[int]
    ranges: Mapping[int, bool | None]
    """Whether each is on a log scale, or None to find out."""
    levels: Sequence[int]
    baseline: Sequence[str]
    steps: bool | None

    @property
    def named(self) -> list[int]:
        return list(dict.fromkeys([*self.factors, *self.ranges, *self.levels]))


class Factors:
    def __init__(self, selection: Selection, wishes: Wishes, known: Mapping[int, str]) -> None:
        """`known` says why some columns are no factors, by position."""
        self._source, self._wishes = selection.table.source, wishes
        self._columns = {column.position: column for column in selection.columns}
        self.notes: list[str] = []
        outcomes = [outcome.position for outcome in selection.outcomes]
        values = selection.outcomes[0].values[selection.rows]
        twins = {
            column.position: Reason.MEASUREMENT
            for column in selection.columns
            if any(is_twin(column, outcome.name) for outcome in selection.outcomes)
        }
        settled = {**twins, **selection.changing, **known}
        self._proposal = proposal = propose(
            selection.columns, selection.tracker, outcomes, values, settled
        )
        chosen = self._choose()
        scales = {
            column: self._scale(column)
            for column in chosen
            if column.position in wishes.ranges
            or (column.is_continuous and column.position not in wishes.levels)
        }
        listed = [column for column in chosen if column not in scales]
        self._check_limits(chosen, listed)
        labels = [c for c in selection.columns if c not in chosen and not c.is_numeric]
        firsts = named_baselines(wishes.baseline, listed, labels)
        self.design = Design(chosen, scales, firsts, wishes.steps)
        self.notes += self.design.notes
        self.notes += filter(None, map(self._note_spellings, listed))
        if not wishes.factors:
            unsaid = [c for c in proposal.factors if c.position not in wishes.named]
            self.notes += advise(proposal, chosen, unsaid, selection.tracker)
        self.left_out = {
            column.name: str(proposal.left_out.get(column, "it is not among the factors given"))
            for column in selection.columns
            if column not in chosen
        } | self.design.left_out
        self.seeds = {
            column.name: column.codes
            for column in proposal.with_reason(Reason.COUNTER)
            if column not in chosen and column.count <= MAX_SEEDS
        }
        self.places = list(map(selection.table.where, selection.rows.tolist()))
        if names := [column for column in labels if names_runs(column) and column.count > 1]:
            cells = max(names, key=lambda column: "name" in column.words).cells
            self.places = [
                f"{place} ({name[:_LONGEST_NAME]})" if name else place
                for place, name in zip(self.places, cells, strict=True)
            ]

    def _choose(self) -> list[Column]:
        wishes, proposed = self._wishes, self._proposal.factors
        named = [self._columns[place] for place in wishes.named if place in self._columns]
        chosen = [] if wishes.factors else [c for c in proposed if c not in named]
        for column in named:
            if reason := unvarying(column):
                self.notes.append(f"{column.name} is left out: {reason}.")
            else:
                chosen.append(column)
        if not chosen:
            raise self._no_factor(named)
        if not wishes.factors:
            # A column of names stood in for the settings only while none was known.
            if added := [column for column in chosen if column not in proposed]:
                chosen = [c for c in chosen if c in named or not _only_names(c, added)]
            return sorted(chosen, key=lambda column: column.position)
        apart = count_combinations(chosen)
        if pooled := [c.name for c in proposed if count_combinations([*chosen, c]) > apart]:
            self.notes.append(
                f"Runs that differ in {', '.join(pooled)} are pooled as replicates. To tell them "
                "apart, add to --factors, or select rows with --where."
            )
        return chosen

    def _scale(self, column: Column) -> bool | None:
        """Say whether a range is on a log scale, if the user or a tuner's first trials show it."""
        said = self._wishes.ranges.get(column.position)
        trials = [c for c in self._columns.values() if c.words in _TRIAL_NUMBERS and c.is_numeric]
        if said is not None or not trials or not column.is_continuous:
            return said
        return began_on_a_log_scale(column.numbers[trials[0].numbers.argsort(kind="stable")])

    def _note_spellings(self, column: Column) -> str | None:
        """Say which way 3.1 and 3.10 were read, where a column has both."""
        seen: dict[str, str] = {}
        for cell in sorted(set(column.cells), key=lambda cell: (len(cell), cell)):
            short = seen.setdefault(level_key(cell), cell)
            if cell != f"{short}0" or "." not in short or short.endswith("0"):
                continue
            if column.has_versions:
                return f"In {column.name}, {short} and {cell} are taken as two versions."
            if column.position not in self._wishes.levels:
                return (
                    f"In {column.name}, {short} and {cell} are taken as one number. To keep them "
                    f"apart, give --levels {column.name}."
                )
        return None

    def _no_factor(self, named: Sequence[Column]) -> UsageError:
        if named:
            names = ", ".join(column.name for column in named)
            return UsageError(f"{self._source}: nothing to compare, as no run differs in {names}.")
        varying = {c: why for c, why in self._proposal.left_out.items() if c.count > 1}
        if not varying:
            return UsageError(f"{self._source}: nothing to compare, as no other column varies.")
        reasons = [f"{column.name} ({why})" for column, why in varying.items()][:_REASONS_SHOWN]
        return UsageError(
            f"{self._source}: no column looks like a factor. Name them with --factors. "
            f"Left out: {'; '.join(reasons)}."
        )

    def _check_limits(self, factors: Sequence[Column], listed: Sequence[Column]) -> None:
        if len(factors) > MAX_FACTORS:
            raise UsageError(
                f"{self._source}: {len(factors):,} factors, more than the limit of {MAX_FACTORS}. "
                "Name fewer with --factors."
            )
        levels = sum(column.count for column in listed)
        if levels > MAX_LEVELS:
            largest = max(listed, key=lambda column: column.count)
            raise UsageError(
                f"{self._source}: the factors have {levels:,} levels, more than the limit of "
                f"{MAX_LEVELS}. {largest.name} has {largest.count:,}. Name fewer with --factors, "
                "or select rows with --where."
            )


def _only_names(column: Column, settings: Sequence[Column]) -> bool:
    is_fixed = names_runs(column) and any(setting.fixes(column) for setting in settings)
    return is_fixed or (column.is_unique and not column.is_numeric)
