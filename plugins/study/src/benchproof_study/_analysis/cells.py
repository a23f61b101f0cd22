"""Runs pooled by configuration, whatever the order of the rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchproof import Observations
from benchproof_study._reading.pairing import find_pairing
from benchproof_study._reading.results import Configurations, Results, Values
from benchproof_surface import representatives


def keys(configurations: Configurations) -> NDArray[Any]:
    """Return each configuration as one value that sorts and compares."""
    narrow = np.ascontiguousarray(configurations, dtype=">u2")
    return narrow.view(f"V{2 * narrow.shape[-1]}")[..., 0]


class Cells:
    """One entry for each class of configurations that was run, in sorted order."""

    def __init__(self, results: Results) -> None:
        self._space = results.space
        classes, values = representatives(results.space, results.configurations), results.values
        self.pairing, self.by_fold = None, None
        """How far each cell's outcome in each fold lies from its mean: (cells, folds)."""
        cell_of_run = np.unique(keys(classes), return_inverse=True)[1]
        if results.folds is not None:
            self.by_fold = _by_fold(cell_of_run, results.folds, values)
        if results.seeds:
            self.pairing = find_pairing(cell_of_run, values, results.seeds)
        if self.pairing:
            values = values - self.pairing.shifts[self.pairing.seed_of_run]
        by_value = np.argsort(values)
        classes, self._values = classes[by_value], values[by_value]
        self._keys, firsts, self._cell_of_run, self.counts = np.unique(
            keys(classes), return_index=True, return_inverse=True, return_counts=True
        )
        self.points = classes[firsts]
        # From each cell's least value, so that equal replicates have exactly no spread.
        offsets = self._values - self._values[firsts][self._cell_of_run]
        shifts = np.bincount(self._cell_of_run, offsets) / self.counts
        self.means = self._values[firsts] + shifts
        self.spare_runs = len(self._values) - len(firsts)
        self.spare_runs -= len(self.pairing.shifts) - 1 if self.pairing else 0
        scatter = np.square(offsets - shifts[self._cell_of_run]).sum()
        self.noise = float(np.sqrt(scatter / self.spare_runs)) if self.spare_runs else None

    def __len__(self) -> int:
        return len(self.means)

    def find(self, configurations: Configurations) -> NDArray[np.intp]:
        """Return the cell of each configuration, or -1 if it was not run."""
        wanted = keys(representatives(self._space, configurations))
        places = np.searchsorted(self._keys, wanted).clip(max=len(self) - 1)
        return np.where(self._keys[places] == wanted, places, -1)

    def observations(self, cells: NDArray[np.intp]) -> Observations:
        """Return every run of these cells, in the cells' order."""
        rank = np.full(len(self), -1)
        rank[cells] = np.arange(len(cells))
        runs = np.argsort(rank[self._cell_of_run], kind="stable")
        runs = runs[len(runs) - self.counts[cells].sum() :]
        return Observations(self.points[self._cell_of_run[runs]], self._values[runs])


def _by_fold(cells: Configurations, folds: Configurations, values: Values) -> Values | None:
    """Return None unless every cell was scored equally often in each of several folds."""
    sums, counts = np.zeros((2, cells.max() + 1, folds.max() + 1))
    np.add.at(sums, (cells, folds), values)
    np.add.at(counts, (cells, folds), 1)
    if counts.shape[1] < 2 or np.ptp(counts, axis=1).any():
        return None
    means: Values = sums / counts
    return np.asarray(means - means.mean(axis=1, keepdims=True))
