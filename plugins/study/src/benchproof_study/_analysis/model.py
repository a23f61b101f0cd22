"""Outcomes as measured where they were, and as predicted elsewhere, with honest error bars."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from benchproof import Registry, Surface
from benchproof_study._analysis.cells import Cells, keys
from benchproof_study._analysis.findings import LEVEL, Estimate, Trust
from benchproof_study._analysis.fitter import FOR_RANGES, load_fitter
from benchproof_study._analysis.ranges import Halves
from benchproof_study._analysis.regression import Regression, main_terms
from benchproof_study._reading.results import Configurations, Results, Values

MAX_FITTED_CELLS = 1500
MAX_CELLS_WITH_RANGES = 1000
_FOLDS = 5
_ALL_FOLDS_UP_TO = 48
_FEWEST_TO_VALIDATE = 4
_TERMS_IN_AN_INTERVAL = 96


class Model:
    def __init__(
        self, results: Results, registry: Registry, fitter: str, seed: int, *, deterministic: bool
    ) -> None:
        self.space, self.cells = results.space, Cells(results)
        self.halves, self.ranged = Halves(self.space), bool(results.ranges)
        self._registry, self._seed = registry, seed
        self._order = np.random.default_rng(seed).permutation(len(self.cells))
        self._fitter = load_fitter(registry, fitter)
        self.approximate = not self.ranged and len(self.cells) > MAX_FITTED_CELLS
        if self.approximate:
            self._fitter = Regression(self.space)
            fitter = self._fitter.name
        elif self.ranged:
            self._order = self._order[:MAX_CELLS_WITH_RANGES]
            if not self._fitter.takes_ranges:
                self._fitter, fitter = load_fitter(registry, FOR_RANGES), FOR_RANGES
        self._predicted: dict[bytes, float] = {}
        self.trust = self._assess(fitter, deterministic)

    @cached_property
    def surface(self) -> Surface:
        return self._fit(self._order)

    def draws(self, groups: Configurations, count: int) -> tuple[Values, Values]:
        drawn = self.surface.draws(groups, count) or self._stand_in.draws(groups, count)
        assert drawn is not None
        return drawn

    @cached_property
    def _stand_in(self) -> Surface:
        seen = self.cells.observations(self._order[:MAX_CELLS_WITH_RANGES])
        return load_fitter(self._registry, FOR_RANGES).fit(self.space, seen, seed=self._seed)

    def values(self, configurations: Configurations) -> Values:
        cells = self.cells.find(configurations)
        values, unseen = self.cells.means[cells], configurations[cells < 0]
        wanted = keys(unseen).tolist()
        new = {key: row for row, key in enumerate(wanted) if key not in self._predicted}
        if new:
            predicted = self.surface.predict(unseen[list(new.values())])
            self._predicted.update(zip(new, predicted.tolist(), strict=True))
        values[cells < 0] = [self._predicted[key] for key in wanted]
        return np.asarray(values)

    def estimate(
        self,
        groups: Configurations,
        weights: Values,
        *,
        sampling: Callable[[Configurations, Values], float] | None = None,
        level: float = LEVEL,
    ) -> Estimate:
        """Average a weighted sum of outcomes over groups, of shape (groups, terms, factors).

        Its error has three parts: noise in what was run, the model's doubt about what was not, and
        the standard error that `sampling` gives for the chance of which groups were drawn.
        """
        sums, cells = self.values(groups) @ weights, self.cells.find(groups)
        mean, tail = float(sums.mean()), (1 + level) / 2
        margins = [
            self._noise_margin(cells, weights / len(groups), tail)
            if self.cells.by_fold is None
            else self.fold_margin(groups, weights, level),
            self._model_margin(groups, cells < 0, weights, level),
            ndtri(tail) * sampling(groups, sums) if sampling else 0.0,
        ]
        margin, measured = math.hypot(*margins), bool((cells >= 0).all())
        if math.isnan(margin):
            return Estimate(mean=mean, measured=measured)
        return Estimate(mean=mean, low=mean - margin, high=mean + margin, measured=measured)

    def fold_margin(self, groups: Configurations, weights: Values, level: float) -> float:
        """Work the average out in each fold, and return the margin of the paired t interval."""
        if (by_fold := self.cells.by_fold) is None:
            return 0.0
        cells, folds = self.cells.find(groups), by_fold.shape[1]
        shares, run = np.broadcast_to(weights / len(groups), cells.shape), cells >= 0
        totals = shares[run] @ by_fold[cells[run]]
        if not run.all():
            totals += shares[~run] @ self._terms(groups[~run]) @ self._slopes_by_fold
        return float(stdtrit(folds - 1, (1 + level) / 2) * totals.std(ddof=1) / math.sqrt(folds))

    @cached_property
    def _slopes_by_fold(self) -> Values:
        """How the folds differ where nothing was run: by a sum of what each factor does."""
        assert self.cells.by_fold is not None
        return np.asarray(np.linalg.lstsq(self._terms(self.cells.points), self.cells.by_fold)[0])

    def _terms(self, configurations: Configurations) -> Values:
        return main_terms(self.halves.space, self.halves.of(configurations))

    def _noise_margin(self, cells: NDArray[np.intp], weights: Values, tail: float) -> float:
        if self.trust.noise is None:
            return math.nan
        run = cells >= 0
        by_cell = np.bincount(
            cells[run], np.broadcast_to(weights, cells.shape)[run], len(self.cells)
        )
        freedom = self.cells.spare_runs or max(1, self.trust.held_out - 1)
        deviation = self.trust.noise * math.sqrt(np.square(by_cell) @ (1 / self.cells.counts))
        if pairing := self.cells.pairing:
            total = weights.sum() * len(cells)
            of_seeds = pairing.variance(by_cell.astype(float), total, self.trust.noise)
            deviation = math.hypot(deviation, math.sqrt(of_seeds))
        return float(stdtrit(freedom, tail) * deviation)

    def _model_margin(
        self, groups: Configurations, unseen: NDArray[np.bool_], weights: Values, level: float
    ) -> float:
        doubtful = np.flatnonzero(unseen.any(axis=1))
        if not len(doubtful):
            return 0.0
        # An average over fewer groups is less certain, so the sample errs on the wide side.
        room = _TERMS_IN_AN_INTERVAL * (40 if self.approximate else 1) // len(weights)
        kept = np.random.default_rng(self._seed).permutation(doubtful)[:room]
        share = len(doubtful) / len(groups) / len(kept)
        terms = np.broadcast_to(weights * share, unseen.shape)[kept][unseen[kept]]
        bounds = self.surface.interval(groups[kept][unseen[kept]][None], terms, level)
        return math.nan if bounds is None else float(bounds[1][0] - bounds[0][0]) / 2

    def _fit(self, cells: NDArray[np.intp]) -> Surface:
        # A fitter built on scikit-learn takes no larger seed.
        return self._fitter.fit(self.space, self.cells.observations(cells), seed=self._seed % 2**32)

    def _assess(self, name: str, deterministic: bool) -> Trust:
        errors, errors_of_guessing = [], []
        # With one factor, a level that is held out leaves nothing to predict it from.
        if len(self.cells) >= _FEWEST_TO_VALIDATE and (len(self.space.factors) > 1 or self.ranged):
            folds = np.array_split(self._order, min(_FOLDS, len(self.cells)))
            # The last fold comes last, so that the full fit can go on from its fit.
            for fold in folds if len(self.cells) <= _ALL_FOLDS_UP_TO else folds[-1:]:
                rest = self._order[~np.isin(self._order, fold)]
                actual = self.cells.means[fold]
                errors += list(self._fit(rest).predict(self.cells.points[fold]) - actual)
                errors_of_guessing += list(self.cells.means[rest].mean() - actual)
        error = _root_mean_square(errors)
        facts = {
            "model": name,
            "held_out": len(errors),
            "error": error,
            "error_of_guessing": _root_mean_square(errors_of_guessing),
        }
        if self.cells.noise is not None:
            noise = {"noise": self.cells.noise, "noise_from": "replicates"}
        elif deterministic:
            noise = {"noise": 0.0, "noise_from": "declared deterministic"}
        else:
            # Noise cannot be told from fine structure, but no model predicts better than the noise.
            noise = {"noise": error, "noise_from": None if error is None else "cross-validation"}
        return Trust.model_validate(facts | noise)


def _root_mean_square(errors: list[float]) -> float | None:
    return math.hypot(*errors) / math.sqrt(len(errors)) if errors else None
