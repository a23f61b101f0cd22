"""The floor among fitters: every configuration gets the mean of the observations."""

from dataclasses import dataclass

import numpy as np

from benchproof import Fitter, Observations, Space, Surface
from benchproof_fitters._design import Configurations, Values, random_design


class MeanFill(Fitter):
    """Measures at random, and predicts no effect at all."""

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        return _Flat(space, seen.configurations.copy(), float(seen.values.mean()), seed)


@dataclass(frozen=True)
class _Flat(Surface):
    space: Space
    seen: Configurations
    mean: float
    seed: int

    def predict(self, configurations: Configurations) -> Values:
        return np.full(len(configurations), self.mean)

    def propose(self, count: int, candidates: Configurations | None = None) -> Configurations:
        return random_design(self.space, self.seen, candidates, count, self.seed)
