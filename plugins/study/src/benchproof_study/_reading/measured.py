"""Which columns were measured and not set, judged from how they go with the others.

A setting is needed to tell runs apart, and a drawn setting does not depend on other settings.
Names count only where the values leave both readings open.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from benchproof_study._reading.columns import Column, combine, count_combinations
from benchproof_study._reading.ranges import is_evenly_spread
from benchproof_study._reading.results import Values
from benchproof_study._reading.roles import Reason, names_a_measure, names_a_setting, names_runs
from benchproof_study._reading.trackers import Tracker

_MOST_PRINTED_ROWS = 30
_ROWS_COMPARED = 2_000
_SHARE_EXPLAINED = 0.7
_RANK_CORRELATION = 0.9
_MOST_REPLICATES = 10


class Evidence:
    """What the columns that may be factors say about one another."""

    def __init__(
        self,
        candidates: Sequence[Column],
        seeds: Sequence[Column],
        results: Sequence[int],
        outcome: Values,
        tracker: Tracker,
    ) -> None:
        """`results` holds the positions of columns that are surely results."""
        self._candidates, self._outcome, self._tracker = candidates, outcome, tracker
        self._seeds = [column for column in seeds if not column.is_unique]
        self._rows = len(outcome)
        self._labels = [
            c for c in candidates if not c.is_numeric and (c.is_unique or names_runs(c))
        ]
        self._suspects = [c for c in candidates if self._is_suspect(c)]
        others = [c for c in candidates if c not in self._labels and c not in self._suspects]
        self._drawn = [column for column in others if column.is_continuous]
        self._listed = [column for column in others if not column.is_continuous]
        sure = [
            column.position
            for column in candidates
            if self.is_named(column) or not column.is_numeric
            if column not in self._labels or not tracker.is_present
        ]
        # Names that come last say nothing of where the settings stand.
        is_named_last = all(c.position > max(results) for c in self._labels)
        if is_named_last and sure == [column.position for column in self._labels]:
            sure = [c.position for c in candidates if c.position < min(results)] or sure
        # Results may stand on both sides of the settings, as a tracker's runtime and scores do.
        start, self._last_sure = min(sure, default=-1), max(sure, default=-1)
        self._first = min([place for place in results if place > start] or results)
        self._results_end = max((place for place in results if place < start), default=-1)
        self._results_start = self._first if 0 <= start < self._first else math.inf
        self._has_other_results = len(results) > 1

    def measured(self) -> Iterator[tuple[Column, Reason]]:
        for column in self._appended():
            self._listed.remove(column)
            yield column, Reason.AMONG_RESULTS
        for column in self._suspects:
            if not self._was_set(column):
                yield column, Reason.MEASUREMENT
        for column in self._measured_among_drawn():
            is_late = self._is_among_results(column)
            yield column, Reason.AMONG_RESULTS if is_late else Reason.SCATTERED

    def is_named(self, column: Column) -> bool:
        return self._tracker.is_parameter(column.position) or names_a_setting(column)

    def _is_suspect(self, column: Column) -> bool:
        if not column.is_numeric or self.is_named(column) or column.is_continuous:
            return False
        return self._tracker.names_parameters or names_a_measure(column) or not column.is_typed

    def _is_among_results(self, column: Column) -> bool:
        """Say whether a result stands between a column of many numbers and the settings."""
        if column.position < self._results_start:
            return column.position < self._results_end
        if self._tracker.is_page:
            return True
        # Where columns are in no useful order, more settings follow, and draws are even.
        is_drawn = self._tracker.is_present or is_evenly_spread(column.numbers)
        return column.position > self._last_sure or not is_drawn

    def _appended(self) -> list[Column]:
        """Find columns such as `converged`, after the results of a design that is whole."""
        after = [column for column in self._listed if column.position > self._first]
        before = [column for column in self._listed if column.position < self._first]
        labels = [column for column in self._labels if column.position < self._first]
        if self._is_planned(before):
            return [c for c in after if not self._tracker.is_parameter(c.position)]
        doubtful = [c for c in after if c.is_numeric and not self.is_named(c)]
        if self._tracker.is_page:
            has_settings = before or any(c.position < self._first for c in self._drawn)
            return [c for c in doubtful if has_settings and np.ptp(np.bincount(c.codes))]
        # Settings may stand after the outcome, and then they spell out what the labels name.
        is_spelled_out = 4 * count_combinations(after) >= 3 * count_combinations(labels)
        if before or self._drawn or is_spelled_out:
            return []
        return [column for column in doubtful if not column.is_balanced]

    def _is_planned(self, factors: Sequence[Column]) -> bool:
        """Say whether factors and seeds give each run a place of its own, and not by chance."""
        design = [*factors, *self._seeds]
        if not factors or count_combinations(design) < self._rows:
            return False
        is_repeated = 3 * count_combinations(factors) <= 2 * self._rows
        return is_repeated or 4 * self._rows >= 3 * math.prod(c.count for c in design)

    def _was_set(self, column: Column) -> bool:
        """Tell `memory` as a switch, or `cost` as 1, 10 and 100, from what their names suggest."""
        if not column.is_balanced:
            is_late = column.position > self._first and not self._is_before_settings(column)
            if is_late or self._tracker.names_parameters:
                return False
        if column.is_switch and column.position < self._first and not self._tracker.is_present:
            return True
        # Of two that go together, the earlier is the setting.
        earlier = [c for c in self._suspects if c.position < column.position and c.is_balanced]
        design = [*self._listed, *self._drawn, *earlier, *self._seeds]
        if count_combinations([*design, column]) > count_combinations(design):
            return True
        return self._is_crossed(column, [*self._listed, *earlier])

    def _is_before_settings(self, column: Column) -> bool:
        return any(other.position > column.position for other in self._listed)

    def _is_crossed(self, column: Column, others: Sequence[Column]) -> bool:
        """In a fraction of a grid no factor is needed, but each meets all levels of each other."""
        if not (others and column.is_balanced and column.is_typed):
            return False
        pairs = (count_combinations([column, other]) for other in others)
        return all(met == column.count * c.count for met, c in zip(pairs, others, strict=True))

    def _measured_among_drawn(self) -> list[Column]:
        doubtful = [c for c in self._drawn if not self._tracker.is_parameter(c.position)]
        is_planned = self._is_planned(self._listed)
        measured = [c for c in doubtful if (is_planned and c.is_scattered) or self._is_printed(c)]
        unnamed = [c for c in doubtful if c not in measured and not self.is_named(c)]
        if is_planned:
            return measured + unnamed
        if len(unnamed) == len(self._drawn) and self._has_equal_replicates():
            measured += [column for column in unnamed if column.is_scattered]
            unnamed = [column for column in unnamed if column not in measured]
        measured += [c for c in doubtful if c not in measured and self._is_among_results(c)]
        unnamed = [column for column in unnamed if column not in measured]
        if len(self._listed) + len(self._drawn) - len(measured) > 1:
            measured += filter(self._follows_the_outcome, unnamed)
        unnamed = [column for column in unnamed if column not in measured]
        return measured + self._explained(unnamed, measured)

    def _is_printed(self, column: Column) -> bool:
        """In a short table of methods, the numbers beside each method describe it."""
        if self._tracker.is_present or self._rows > _MOST_PRINTED_ROWS:
            return False
        return any(not (names_runs(label) and self.is_named(column)) for label in self._labels)

    def _has_equal_replicates(self) -> bool:
        if not self._listed or self._tracker.is_present:
            return False
        counts = np.bincount(combine(*(column.codes for column in self._listed)))
        return bool(1 < counts.min() == counts.max() <= _MOST_REPLICATES)

    def _follows_the_outcome(self, column: Column) -> bool:
        """Tell another score from the one setting that decides the outcome."""
        start, end = sorted([column.position, self._first])
        between = [c for c in [*self._listed, *self._drawn] if start < c.position < end]
        for other in [column, *between]:
            if abs(_ranks(other.numbers) @ _ranks(self._outcome)) < _RANK_CORRELATION:
                return False
        return self._has_other_results or not is_evenly_spread(column.numbers)

    def _explained(self, unnamed: Sequence[Column], gone: Sequence[Column]) -> list[Column]:
        """Take out one at a time the column that the others predict best, while they do."""
        kept = [c for c in [*self._drawn, *self._listed] if c not in gone]
        rows = slice(None, None, -(-self._rows // _ROWS_COMPARED))
        terms = {column: _terms(column, rows) for column in kept}
        explained: list[Column] = []
        while left := [column for column in unnamed if column in terms]:
            shares = {
                column: _share_explained(
                    terms[column], [terms[c] for c in terms if c is not column]
                )
                for column in left
            }
            # Two that predict each other tie, and then the less even one was measured.
            worst = max(left, key=lambda c: (round(shares[c], 6), not c.is_typed, c.position))
            if shares[worst] < _SHARE_EXPLAINED:
                break
            explained.append(worst)
            del terms[worst]
        return explained


def _ranks(numbers: Values) -> Values:
    """Centre the ranks and scale them to length 1. A missing number is in the middle."""
    present = np.sort(numbers[~np.isnan(numbers)])
    twice = np.searchsorted(present, numbers) + np.searchsorted(present, numbers, side="right")
    ranks = np.where(np.isnan(numbers), 0.0, twice - len(present))
    return ranks / (np.linalg.norm(ranks) or 1)


def _terms(column: Column, rows: slice) -> Values:
    if column.is_continuous:
        return _ranks(column.numbers[rows])[:, None]
    return np.equal.outer(column.codes[rows], np.arange(1, column.count)).astype(float)


def _share_explained(target: Values, others: Sequence[Values]) -> float:
    terms = np.hstack([np.ones_like(target), *others])
    spare = len(target) - terms.shape[1]
    if spare < terms.shape[1] + 4:
        return 0.0
    residuals = target - terms @ np.linalg.lstsq(terms, target)[0]
    return float(1 - np.square(residuals).sum() * (len(target) - 1) / spare)
