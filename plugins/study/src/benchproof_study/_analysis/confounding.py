"""What the choice of runs leaves impossible to tell apart, whatever the outcomes."""

from dataclasses import replace

import numpy as np

from benchproof import Factor, Rule, Space
from benchproof_study._analysis.regression import blocks, main_terms, term_factors
from benchproof_study._reading.results import BLANK, Configurations, Results

_ROUND_OFF = 1e-8
_EXPECTED_TO_MEET = 3.0
_IMBALANCE = 0.25


class Confounding:
    """An effect is confounded if the runs do not fix it even when effects simply add up."""

    def __init__(self, space: Space, points: Configurations) -> None:
        self._space, self._points = space, points
        self.needed = 1 + len(term_factors(space))
        """The fewest configurations that can separate all factors."""
        gram = np.zeros((self.needed, self.needed))
        for rows in blocks(len(points), self.needed):
            terms = main_terms(space, points[rows])
            gram += terms.T @ terms
        sizes, directions = np.linalg.eigh(gram)
        self._unknown = directions[:, sizes < 1e-12 * sizes.max()]

    def partners(self, factor: int, pairs: Configurations) -> list[str] | None:
        """Name the factors that a change is confounded with, or return None if it is not."""
        terms = main_terms(self._space, pairs[:1000])
        unknown = self._unknown @ (self._unknown.T @ (terms[:, 1] - terms[:, 0]).mean(axis=0))
        if np.abs(unknown).max() < _ROUND_OFF:
            return None
        shares = np.bincount(term_factors(self._space), np.abs(unknown[1:])).round(6)
        ranked = np.argsort(-shares, kind="stable")
        return [
            self._space.factors[each].name for each in ranked if shares[each] and each != factor
        ]

    def imbalanced(self, factor: int, level: int) -> list[str]:
        """Name the factors that are set quite differently at the two levels, the most so first."""
        distances = {}
        for number, other in enumerate(self._space.factors):
            before, after = (
                np.bincount(column, minlength=len(other.levels)) / len(column)
                for column in (
                    self._points[self._points[:, factor] == n, number] for n in (0, level)
                )
            )
            if number != factor:
                distances[other.name] = np.abs(after - before).sum() / 2
        ranked = sorted(distances, key=lambda name: -distances[name])
        return [name for name in ranked if distances[name] >= _IMBALANCE]

    def never_met(self, factor: int, level: int) -> dict[str, str]:
        """Find levels of other factors that chance would have paired with a level, but did not."""
        found, here = {}, self._points[:, factor] == level
        ruled = {name for rule in self._space.rules for name in (rule.inert, rule.when)}
        for number, other in enumerate(self._space.factors):
            overall = np.bincount(self._points[:, number], minlength=len(other.levels))
            together = np.bincount(self._points[here, number], minlength=len(other.levels))
            missing = (together == 0) & (overall * here.mean() >= _EXPECTED_TO_MEET)
            by_rule = {other.name, self._space.factors[factor].name} <= ruled
            if number != factor and missing.any() and not by_rule:
                found[other.name] = other.levels[int(missing.argmax())]
        return found


def with_blanks_as_rules(results: Results) -> Results:
    """Take a setting that is blank exactly at some levels of another factor as inert there."""
    factors, rules, notes = list(results.space.factors), list(results.space.rules), []
    configurations = results.configurations
    for number, factor in enumerate(results.space.factors):
        if factor.levels[-1] != BLANK or len(factor.levels) < 3:
            continue
        blank = configurations[:, number] == len(factor.levels) - 1
        for guard, column in zip(results.space.factors, results.configurations.T, strict=True):
            absent = np.unique(column[blank])
            if BLANK not in guard.levels and not np.isin(column[~blank], absent).any():
                levels = [guard.levels[level] for level in absent]
                rules += [Rule(inert=factor.name, when=guard.name, equals=each) for each in levels]
                factors[number] = Factor(name=factor.name, levels=factor.levels[:-1])
                configurations = configurations.copy()
                configurations[blank, number] = 0
                notes.append(
                    f"{factor.name} is blank exactly when {guard.name} is {' or '.join(levels)}, "
                    f"so it is taken to have no effect there. The effect of {guard.name} includes "
                    f"that of having any {factor.name}."
                )
                break
    space = Space(factors=tuple(factors), rules=tuple(rules))
    return replace(
        results, space=space, configurations=configurations, notes=[*results.notes, *notes]
    )
