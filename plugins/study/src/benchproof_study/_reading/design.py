"""From the chosen columns to a space: ranges, baselines, steps and settings that are inert."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from benchproof import Factor, Rule, Space, UsageError
from benchproof_study._reading import baselines
from benchproof_study._reading.columns import ABSENT, Column, fixes
from benchproof_study._reading.levels import Levels, find_levels
from benchproof_study._reading.proposal import follows_from
from benchproof_study._reading.ranges import as_levels, find_range
from benchproof_study._reading.results import Configurations, Range

_A_NUMBER = "a number"
_RULES_TOLD = 4


class Design:
    """The factors of a table, with each usable row's level of them."""

    def __init__(
        self,
        columns: Sequence[Column],
        scales: Mapping[Column, bool | None],
        firsts: Mapping[Column, int],
        steps: bool | None,
    ) -> None:
        """`scales` has the ranges: whether each is on a log scale, or None to find out."""
        self.ranges: dict[str, Range] = {}
        self.steps: list[str] = []
        self.left_out: dict[str, str] = {}
        self.notes: list[str] = []
        self._rules: list[Rule] = []
        self._conditions: list[str] = []
        self._inert: dict[str, NDArray[np.bool_]] = {}
        self.levels: dict[str, Levels] = {}
        listed = [column for column in columns if column not in scales]
        ladder = _ladder(listed) if steps else None
        for column in listed:
            is_stepped = column is ladder if steps is not None else None
            self.levels[column.name] = self._ordered(column, firsts.get(column), is_stepped)
        # A setting is blank more often than the one that it depends on, which so comes first.
        absences = {column: _absence(column, is_range=column in scales) for column in columns}
        for column in sorted(columns, key=lambda column: absences[column].sum()):
            if column in scales:
                self._add_range(column, absences[column], scales[column])
            elif absences[column].any():
                self._drop_absent_level(column.name, absences[column])
        names = [name for c in columns for name in (_kind_of(c.name), c.name)]
        self.levels = {name: self.levels[name] for name in names if name in self.levels}
        if self._conditions:
            told, more = self._conditions[:_RULES_TOLD], len(self._conditions) - _RULES_TOLD
            self.notes.append(
                f"{'; '.join(told)}{f'; and {more} more' if more > 0 else ''}. Where a setting "
                "is blank, it is taken to have no effect."
            )

    @property
    def space(self) -> Space:
        factors = (Factor(name=name, levels=each.labels) for name, each in self.levels.items())
        return Space(factors=tuple(factors), rules=tuple(self._rules))

    @property
    def configurations(self) -> Configurations:
        return np.column_stack([levels.codes for levels in self.levels.values()])

    def ties(self) -> "Ties | None":
        """Find the pairs of factors that go one to one, as no other pairing may exist.

        A switch is in no such pair, as it can always be thrown alone.
        """
        listed = [
            (place, levels.codes)
            for place, (name, levels) in enumerate(self.levels.items())
            if name not in self.ranges and name not in self._inert
            if np.bincount(levels.codes).min() > 1 and levels.labels != ("off", "on")
        ]
        pairs = [
            (one, other, dict(zip(first.tolist(), second.tolist(), strict=True)))
            for (one, first), (other, second) in itertools.combinations(listed, 2)
            if first.max() == second.max() and fixes(first, second)
        ]
        return Ties(pairs) if pairs else None

    def _ordered(self, column: Column, first: int | None, is_stepped: bool | None) -> Levels:
        levels, name = column.levels, column.name
        if not column.is_numeric or is_stepped:
            as_listed = baselines.in_order_of_rows(levels)
            is_likely = first is None and baselines.are_steps(as_listed.labels)
            if is_stepped or (is_stepped is None and is_likely):
                self.steps.append(name)
                self.notes.append(
                    f"Each row of {name} is taken to build on the row above, and is compared "
                    f"with it. To compare each with {as_listed.labels[0]}, give --no-steps."
                )
                return as_listed
            if is_stepped is None and first is None and baselines.has_additions(levels.labels):
                self.notes.append(f"If each row of {name} builds on the row above, give --steps.")
        if first is None:
            first = 0 if column.is_numeric else baselines.likely_baseline(levels.labels)
            if first:
                self.notes.append(
                    f"{levels.labels[first]} is taken as the baseline of {name}. "
                    "Choose another with --baseline."
                )
        return baselines.starting_from(levels, [first])

    def _add_range(self, column: Column, absent: NDArray[np.bool_], log: bool | None) -> None:
        name, numbers = column.name, column.numbers
        if len(np.unique(numbers[~absent])) < 2:
            raise UsageError(f"{name} cannot be a range, as it has fewer than two numbers.")
        if log and np.nanmin(numbers) <= 0:
            raise UsageError(f"{name} cannot be on a log scale, as it has {np.nanmin(numbers):g}.")
        words = [cell if gone else "" for cell, gone in zip(column.cells, absent, strict=True)]
        is_plain = len(set(itertools.compress(words, absent))) == 1
        if absent.any() and not (is_plain and self._make_inert(name, absent)):
            self._add_kind(name, absent, words)
        self.levels[name], self.ranges[name] = as_levels(numbers), find_range(numbers, log=log)

    def _add_kind(self, name: str, absent: NDArray[np.bool_], words: Sequence[str]) -> None:
        """Beside numbers, "None" or "auto" is a choice of its own."""
        kind = _kind_of(name)
        cells = [word if gone else _A_NUMBER for word, gone in zip(words, absent, strict=True)]
        levels = find_levels(cells, ".")
        self.levels[kind] = baselines.starting_from(levels, [levels.labels.index(_A_NUMBER)])
        others = self.levels[kind].labels[1:]
        self._rules += [Rule(inert=name, when=kind, equals=label) for label in others]
        self._inert[name] = absent
        self.notes.append(f"{name} is not always a number, so {kind} compares its other values.")

    def _drop_absent_level(self, name: str, absent: NDArray[np.bool_]) -> None:
        levels = self.levels[name]
        kept = np.unique(levels.codes[~absent])
        if len(kept) == 1:
            is_guard = any(rule.when == name for rule in self._rules)
            if not is_guard and (guard := self._find_guard(name, absent)):
                self.left_out[name] = follows_from(guard)
                del self.levels[name]
        elif len(kept) and self._make_inert(name, absent):
            codes = np.where(absent, 0, np.searchsorted(kept, levels.codes))
            self.levels[name] = Levels(tuple(levels.labels[level] for level in kept), codes)

    def _make_inert(self, name: str, absent: NDArray[np.bool_]) -> bool:
        if (guard := self._find_guard(name, absent)) is None:
            return False
        labels, codes = self.levels[guard].labels, self.levels[guard].codes
        acting = ~self._inert.get(guard, np.zeros_like(absent))
        idle = [labels[code] for code in np.unique(codes[absent & acting])]
        self._rules += [Rule(inert=name, when=guard, equals=label) for label in idle]
        self._inert[name] = absent
        self._conditions.append(f"{name} is blank exactly when {guard} is {' or '.join(idle)}")
        return True

    def _find_guard(self, name: str, absent: NDArray[np.bool_]) -> str | None:
        """Find the factor with the fewest levels that decides whether a setting is blank."""
        guards = []
        for guard, levels in self.levels.items():
            if guard == name or guard in self.ranges:
                continue
            idle = self._inert.get(guard, np.zeros_like(absent))
            rows = levels.codes[absent & ~idle]
            # Two settings that are blank together depend on a third, and not on each other.
            blanks = [label.lower() in ABSENT for label in levels.labels]
            if (idle & ~absent).any() or not len(rows) or np.take(blanks, rows).any():
                continue
            if not np.isin(levels.codes[~absent], rows).any():
                guards.append(guard)
        return min(guards, key=lambda guard: len(self.levels[guard].labels), default=None)


class Ties:
    """Allows only the pairs of levels that occur together."""

    def __init__(self, pairs: Sequence[tuple[int, int, Mapping[int, int]]]) -> None:
        self._pairs = [
            (one, other, np.array([partners[level] for level in sorted(partners)]))
            for one, other, partners in pairs
        ]

    def __call__(self, configurations: Configurations) -> NDArray[np.bool_]:
        allowed = np.ones(configurations.shape[:-1], dtype=bool)
        for one, other, partners in self._pairs:
            allowed &= partners[configurations[..., one]] == configurations[..., other]
        return allowed


def _kind_of(name: str) -> str:
    return f"{name} (kind)"


def _absence(column: Column, *, is_range: bool) -> NDArray[np.bool_]:
    if is_range:
        return np.isnan(column.numbers)
    is_absent = [label.lower() in ABSENT for label in column.levels.labels]
    return np.array(is_absent)[column.codes]


def _ladder(columns: Sequence[Column]) -> Column:
    """Find the factor that --steps means."""
    marked = [c for c in columns if any("+" in label for label in c.levels.labels)]
    texts = [column for column in columns if not column.is_numeric and column.count > 2]
    for found in (marked, texts, columns):
        if len(found) == 1:
            return found[0]
    raise UsageError("--steps needs one factor whose rows are the steps. Name it with --factors.")
