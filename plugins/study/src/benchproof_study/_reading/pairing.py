"""Seeds or folds that configurations share, and that shift all their runs alike."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import fdtrc

from benchproof_study._reading.results import Values

MAX_SEEDS = 200
_SIGNIFICANCE = 0.01
_FEWEST_SPARE_RUNS = 2
_ROUND_OFF = 1e-9

Codes = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Pairing:
    """The least-squares fit of outcome = cell + seed, in which the seeds' shifts sum to 0."""

    name: str
    seed_of_run: Codes
    shifts: Values
    chance: float
    """Of shifts this large, if seeds did nothing."""
    _shares: sparse.csr_array
    """Of each cell's runs, by seed."""
    _covariance: Values
    """Of the shifts, in units of the noise's variance."""

    def variance(self, by_cell: Values, total_weight: float, noise: float) -> float:
        """Return what seeds add to the variance of a weighted sum of cells.

        The shifts are estimates, which matters where cells have different seeds. And unless the
        weights cancel, as in a difference, other seeds would have given another sum.
        """
        exposure = self._shares.T @ by_cell
        of_other_seeds = total_weight**2 * self.shifts.var(ddof=1) / len(self.shifts)
        return float(noise**2 * max(0, exposure @ self._covariance @ exposure) + of_other_seeds)


def find_pairing(cell_of_run: Codes, values: Values, seeds: Mapping[str, Codes]) -> Pairing | None:
    """Return the column whose shifts are clearest, if any has clear ones."""
    fits = (_fit(name, cell_of_run, values, codes) for name, codes in sorted(seeds.items()))
    clear = [fit for fit in fits if fit is not None and fit.chance < _SIGNIFICANCE]
    return min(clear, key=lambda fit: fit.chance, default=None)


def _fit(name: str, cells: Codes, values: Values, seed_of_run: Codes) -> Pairing | None:
    runs_of_cell, runs_of_seed = np.bincount(cells), np.bincount(seed_of_run)
    freedom = len(runs_of_seed) - 1
    # A run that is made again with its seed, to the same result, says nothing of the noise.
    different = len(np.unique(np.column_stack([cells, seed_of_run, values]), axis=0))
    spare_runs = different - len(runs_of_cell) - freedom
    if not 0 < freedom < MAX_SEEDS or spare_runs < _FEWEST_SPARE_RUNS:
        return None
    # So that no sum depends on the order of the rows.
    order = np.lexsort((seed_of_run, values, cells))
    cells, values, seeds = cells[order], values[order], seed_of_run[order]
    counts = sparse.csr_array((np.ones(len(values)), (cells, seeds)))
    shares = sparse.csr_array(sparse.diags_array(1 / runs_of_cell) @ counts)
    information = np.diag(runs_of_seed) - (counts.T @ shares).toarray()
    if np.linalg.matrix_rank(information, tol=_ROUND_OFF * len(values)) < freedom:
        return None  # Some seeds share no configuration with the rest.
    covariance = np.linalg.pinv(information, rcond=_ROUND_OFF, hermitian=True).astype(float)
    deviations = values - (np.bincount(cells, values) / runs_of_cell)[cells]
    totals = np.bincount(seeds, deviations)
    shifts = covariance @ totals
    explained, scatter = shifts @ totals, deviations @ deviations
    if np.abs(deviations).max() <= _ROUND_OFF * np.abs(values).max():
        return None
    unexplained = max(scatter - explained, _ROUND_OFF * scatter)
    ratio = explained / freedom / (unexplained / spare_runs)
    chance = float(fdtrc(freedom, spare_runs, ratio))
    return Pairing(name, seed_of_run, shifts, chance, shares, covariance)
