"""Kernel regression with an unknown constant mean, which both ridge and the GP are."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from benchproof import Observations, UsageError
from benchproof_fitters._design import Configurations, Values

Kernel = Callable[[Configurations, Configurations], Values]

MAX_OBSERVATIONS = 2048
_ROWS_AT_A_TIME = 4096


class Kriging:
    """One kernel on some observations, solved once for every nugget.

    It works on contrasts of the observations, from which the constant has cancelled. Inverting
    the bordered matrix instead loses the digits on which ties between nuggets depend.
    """

    def __init__(self, kernel: Kernel, seen: Observations) -> None:
        count = len(seen.values)
        if count > MAX_OBSERVATIONS:
            raise UsageError(
                f"This fitter takes at most {MAX_OBSERVATIONS:,} observations, not {count:,}."
            )
        self._kernel = kernel
        self._points = seen.configurations.copy()
        self._first = seen.values[0]
        self._centred = seen.values - self._first
        gram = kernel(self._points, self._points)
        self._row_means = gram.mean(axis=1)
        contrasts = _contrasts(count)
        eigenvalues, vectors = np.linalg.eigh(contrasts.T @ gram @ contrasts)
        round_off = count * np.finfo(float).eps * gram.max()
        self._eigenvalues = np.where(eigenvalues > 100 * round_off, eigenvalues, 0.0)
        self._basis = contrasts @ vectors
        self._coordinates = self._basis.T @ self._centred

    def leave_one_out_loss(self, nugget: float) -> float:
        """Return the mean squared error of predicting each observation from the others."""
        if len(self._points) < 2:
            return 0.0
        precisions = np.square(self._basis) @ (1 / (self._eigenvalues + nugget))
        residuals = self._weights(nugget) / precisions
        return float(residuals @ residuals) / len(residuals)

    def mean(self, configurations: Configurations, nugget: float) -> Values:
        weights = self._weights(nugget)
        constant = self._first + self._centred.mean() - self._row_means @ weights
        means = np.full(len(configurations), constant)
        for start in range(0, len(means), _ROWS_AT_A_TIME):
            rows = slice(start, start + _ROWS_AT_A_TIME)
            means[rows] += self._kernel(configurations[rows], self._points) @ weights
        return means

    def covariance(self, left: Configurations, right: Configurations, nugget: float) -> Values:
        """Return the posterior covariance, for a kernel of unit amplitude."""
        left_mean, left_loadings = self._loadings(left, nugget)
        right_mean, right_loadings = self._loadings(right, nugget)
        of_the_mean = self._row_means.mean() + nugget / len(self._points)
        prior = self._kernel(left, right) - left_mean[:, None] - right_mean + of_the_mean
        posterior: Values = prior - left_loadings @ right_loadings.T
        return posterior

    def amplitude(self, nugget: float) -> float:
        """Estimate the factor by which the kernel's variances should be multiplied."""
        return float(self._centred @ self._weights(nugget)) / (len(self._points) - 1)

    def _weights(self, nugget: float) -> Values:
        weights: Values = self._basis @ (self._coordinates / (self._eigenvalues + nugget))
        return weights

    def _loadings(self, configurations: Configurations, nugget: float) -> tuple[Values, Values]:
        with_seen = self._kernel(configurations, self._points)
        loadings = (with_seen - self._row_means) @ self._basis / np.sqrt(self._eigenvalues + nugget)
        return with_seen.mean(axis=1), loadings


@lru_cache(maxsize=2)
def _contrasts(count: int) -> Values:
    """Return orthonormal columns that each sum to zero."""
    basis: Values = np.linalg.qr(np.ones((count, 1)), mode="complete").Q[:, 1:]
    return basis
