"""A column's cells in the usable rows, and what its values look like."""

import math
import re
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from benchproof_study._reading.levels import Levels, are_versions, find_levels
from benchproof_study._reading.results import BLANK, MAX_LEVELS, Configurations, Values
from benchproof_study._reading.trackers import bare_name
from benchproof_tables import parse_number

FEW_NUMBERS = 8
MOST_PROPOSED_NUMBERS = 20
ABSENT = frozenset({BLANK, "nan", "na", "n/a", "#n/a", "-", "--", "\N{EN DASH}", "\N{EM DASH}"})
"""Ways to say that a cell does not apply."""
_NO_VALUE = ABSENT | {"none", "null", "inf", "-inf", "?", "#div/0!", "#value!", "#ref!", "#num!"}
_SPELLINGS_SAMPLED = 4 * MAX_LEVELS


def words_of(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", bare_name(name))
    return re.findall(r"[^\W_]+", spaced.lower())


class Column:
    def __init__(
        self,
        name: str,
        position: int,
        cells: Sequence[str],
        mark: str | None,
        *,
        as_written: bool = False,
    ) -> None:
        self.name, self.position, self.cells, self.mark = name, position, cells, mark
        self.rows = len(cells)
        self.words = words_of(name)
        self.is_in_a_series = False
        """Whether its name counts on in other columns, as in f1, f2, f3."""
        spellings = list(dict.fromkeys(cells))
        # Too many for any levels, so a sample is enough to say what the column is.
        self._is_huge = len(spellings) > _SPELLINGS_SAMPLED
        sample = spellings[:: len(spellings) // MAX_LEVELS] if self._is_huge else cells
        self.levels: Levels = find_levels(sample, mark, as_written=as_written)
        self.count = len(spellings) if self._is_huge else len(self.levels.labels)
        self.values = [label for label in self.levels.labels if label.lower() not in _NO_VALUE]
        self.has_versions = not self._is_huge and are_versions(spellings)

    @cached_property
    def codes(self) -> Configurations:
        """A number for each row, equal where the level is."""
        if not self._is_huge:
            return self.levels.codes
        seen: dict[str, int] = {}
        return np.array([seen.setdefault(cell, len(seen)) for cell in self.cells], dtype=np.intp)

    @cached_property
    def numbers(self) -> Values:
        """Each row's number, or NaN."""
        by_cell = {cell: parse_number(cell, self.mark) for cell in set(self.cells)}
        return np.array([by_cell[cell] for cell in self.cells])

    @cached_property
    def _distinct(self) -> list[float]:
        return [number for number in map(parse_number, self.values) if not math.isnan(number)]

    @cached_property
    def _repeats(self) -> Configurations:
        """How many rows have each value."""
        counts = np.bincount(self.codes)
        if self._is_huge:
            return counts
        return counts[[label.lower() not in _NO_VALUE for label in self.levels.labels]]

    @property
    def is_switch(self) -> bool:
        return self.values == ["off", "on"]

    @property
    def is_numeric(self) -> bool:
        is_mostly = len(self._distinct) > 0.75 * len(self.values)
        return self.is_switch or (is_mostly and not self.has_versions)

    @property
    def has_absences(self) -> bool:
        return any(label.lower() in ABSENT for label in self.levels.labels)

    @property
    def is_unique(self) -> bool:
        return self.count == self.rows > 2

    @cached_property
    def is_typed(self) -> bool:
        """Whether most numbers are such as a person would choose."""
        return 3 * sum(map(_is_round, self._distinct)) >= 2 * len(self._distinct)

    @cached_property
    def is_scattered(self) -> bool:
        """Whether most runs have a value of their own."""
        count, rows = len(self._repeats), self._repeats.sum()
        if count <= 3:
            return count == self.rows and not self.is_typed
        if 2 * count <= rows:
            return False
        return count > FEW_NUMBERS or bool(2 * np.sum(self._repeats == 1) > rows)

    @property
    def is_balanced(self) -> bool:
        """Whether its values are repeated about equally, as when they were chosen."""
        counts = np.bincount(self.codes)
        return bool(counts.min() >= max(2, 0.7 * counts.max()))

    @cached_property
    def is_continuous(self) -> bool:
        """Whether its numbers were drawn or measured, and not picked from a short list."""
        count, repeats = len(self._repeats), self._repeats
        if not self.is_numeric or len(self._distinct) < 4:
            return False
        if count > MOST_PROPOSED_NUMBERS or (self.is_scattered and not self.is_typed):
            return True
        is_grid = repeats.min() >= 0.7 * repeats.max()
        has_default = 2 * repeats.max() > repeats.sum()
        return count > FEW_NUMBERS and not (is_grid or has_default)

    def has_word(self, words: Collection[str]) -> bool:
        return any(word in words for word in self.words)

    def looks_like(self, pattern: re.Pattern[str]) -> bool:
        matches = sum(len(value) < 80 and bool(pattern.fullmatch(value)) for value in self.values)
        return 2 * matches > len(self.values)

    def fixes(self, other: "Column") -> bool:
        """Say whether each of its levels always comes with the same level of another column."""
        return fixes(self.codes, other.codes)


def fixes(codes: Configurations, others: Configurations) -> bool:
    partner = np.empty(codes.max() + 1, dtype=np.intp)
    partner[codes] = others
    return np.array_equal(partner[codes], others)


def combine(*codes: Configurations) -> Configurations:
    """Number the combinations that occur, from 0."""
    joint = np.zeros(len(codes[0]), dtype=np.intp)
    for each in codes:
        joint = np.unique(joint * (each.max() + 1) + each, return_inverse=True)[1]
    return joint


def count_combinations(columns: Sequence[Column]) -> int:
    return int(combine(*(column.codes for column in columns)).max()) + 1 if columns else 1


def _is_round(number: float) -> bool:
    """Two digits, a half or a quarter of such, 0.999, or a size such as 256 or 768."""
    digits = f"{abs(number):.12e}".partition("e")[0].replace(".", "").rstrip("0")
    if len(digits) <= 2 or set(digits) == {"9"} or digits in ("125", "375", "625", "875", "175"):
        return True
    size = abs(number) if abs(number) >= 1 else 1 / abs(number)
    return size < 1 << 40 and size.is_integer() and int(size) // (int(size) & -int(size)) <= 7
