"""What the choice of runs leaves impossible to tell apart, whatever the outcomes."""

import numpy as np
from numpy.typing import NDArray

from benchproof import Space
from benchproof_study._analysis.regression import blocks, main_terms, term_factors
from benchproof_study._reading.results import Configurations
from benchproof_surface import inert

_ROUND_OFF = 1e-8
_EXPECTED_TO_MEET = 3.0
_IMBALANCE = 0.25


class Confounding:
    """An effect is confounded if the runs do not fix it even when effects simply add up."""

    def __init__(self, space: Space, points: Configurations) -> None:
        self._space, self._points = space, points
        self._acting = ~inert(space, points)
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

    def imbalanced(self, factor: int, at_level: list[NDArray[np.bool_]]) -> list[str]:
        """Name the factors that are set quite differently at two levels, the most so first."""
        distances = {}
        for number, other in enumerate(self._space.factors):
            columns = [self._points[rows & self._acting[:, number], number] for rows in at_level]
            if number != factor and all(map(len, columns)):
                before, after = (
                    np.bincount(column, minlength=len(other.levels)) / len(column)
                    for column in columns
                )
                distances[other.name] = np.abs(after - before).sum() / 2
        ranked = sorted(distances, key=lambda name: -distances[name])
        return [name for name in ranked if distances[name] >= _IMBALANCE]

    def never_met(self, factor: int, level: int) -> dict[str, str]:
        """Find levels of other factors that chance would have paired with a level, but did not."""
        found = {}
        for number, other in enumerate(self._space.factors):
            both_act = self._acting[:, factor] & self._acting[:, number]
            here, levels = self._points[both_act, factor] == level, self._points[both_act, number]
            if number == factor or not here.any():
                continue
            overall = np.bincount(levels, minlength=len(other.levels))
            together = np.bincount(levels[here], minlength=len(other.levels))
            missing = (together == 0) & (overall * here.mean() >= _EXPECTED_TO_MEET)
            if missing.any():
                found[other.name] = other.levels[int(missing.argmax())]
        return found
