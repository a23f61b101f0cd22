"""A third party's fitter: least squares with a term for each level of each factor."""

import numpy as np
from numpy.typing import NDArray

from benchproof import Fitter, Observations, Space, Surface, UsageError
from benchproof_surface import grid, grid_size, representatives, unobserved

Rows = NDArray[np.intp]
Values = NDArray[np.float64]
MAX_CONFIGURATIONS = 65_536
PENALTY = 0.01


class Additive(Fitter):
    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        if grid_size(space) > MAX_CONFIGURATIONS:
            raise UsageError(f"'additive' takes at most {MAX_CONFIGURATIONS:,} configurations.")
        return AdditiveSurface(space, seen)


class AdditiveSurface(Surface):
    def __init__(self, space: Space, seen: Observations) -> None:
        self.space, self.known, self.mean = space, seen.configurations.copy(), seen.values.mean()
        terms = self.terms(self.known)
        self.covariance = np.linalg.inv(terms.T @ terms + PENALTY * np.eye(terms.shape[1]))
        self.weights = self.covariance @ terms.T @ (seen.values - self.mean)

    def terms(self, configurations: Rows) -> Values:
        # Configurations that the rules make equal share a representative.
        columns = representatives(self.space, configurations).T
        sizes = self.space.shape
        return np.hstack(
            [np.eye(size)[levels] for size, levels in zip(sizes, columns, strict=True)]
        )

    def predict(self, configurations: Rows) -> Values:
        return np.asarray(self.mean + self.terms(configurations) @ self.weights)

    def propose(self, count: int, candidates: Rows | None = None) -> Rows:
        pool = grid(self.space) if candidates is None else candidates
        left = unobserved(self.space, pool, self.known)
        terms = self.terms(left)
        doubt = (terms @ self.covariance * terms).sum(axis=1)
        # Rounded, so that a tie is settled by order and not by the processor's last digit.
        return left[np.argsort(-doubt.round(6), kind="stable")[:count]]
