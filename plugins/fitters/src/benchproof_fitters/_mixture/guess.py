"""Someone's guess at the surface, as regressors whose weights the members learn.

The first is the guess itself. Each factor has another, the part of the guess that depends on that
factor, so that a guess of the right form helps even if its coefficients are wrong.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchproof import Space, UsageError
from benchproof_fitters._design import Configurations, Values
from benchproof_fitters._mixture.prior import squash
from benchproof_surface import representatives, sample

_PROBES = 512
_MOST_DEVIATIONS = 30.0
_ROUND_OFF = 1e-12
# Means and standard deviations of the logarithms of the weights' variances.
_WHOLE, _WHOLE_SPREAD = 2.0, 3.0
_PARTS, _PARTS_SPREAD, _PART_SPREAD = -1.0, 2.5, 1.0
_VARIANCE_RANGE = (0.0, 16.0)


@dataclass(frozen=True)
class Guess:
    space: Space
    function: Callable[[Configurations], Values]

    @property
    def latent_size(self) -> int:
        return 2 + len(self.space.factors)

    def regressors(self, points: Configurations) -> Values:
        """Return a row for each point, in standard deviations of the guess."""
        whole = self._standardised(points)
        columns = [whole]
        for factor, levels in enumerate(self.space.shape):
            others = np.repeat(points[None], levels - 1, axis=0)
            others[..., factor] = (points[:, factor] + np.arange(1, levels)[:, None]) % levels
            rest = self._standardised(others.reshape(-1, points.shape[1]))
            columns.append(whole - (whole + rest.reshape(levels - 1, -1).sum(axis=0)) / levels)
        return np.stack(columns, axis=1)

    def _standardised(self, points: Configurations) -> Values:
        size, middle, spread = self._units
        with np.errstate(over="ignore"):
            deviations = (self._evaluate(points) / size - middle) / spread
        return deviations.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)

    @cached_property
    def _units(self) -> tuple[float, float, float]:
        values = self._evaluate(sample(self.space, _PROBES, np.random.default_rng(0)))
        # Divided first, as the square of a large guess would overflow.
        size = float(np.abs(values).max()) or 1.0
        spread = float((values / size).std())
        return size, float((values / size).mean()), spread if spread > _ROUND_OFF else 1.0

    def _evaluate(self, points: Configurations) -> Values:
        values = np.asarray(self.function(representatives(self.space, points)), dtype=float)
        if values.shape != (len(points),) or not np.isfinite(values).all():
            raise UsageError("A guess must give one finite number for each configuration.")
        return values


class Trust:
    """The variances of the regressors' weights, for each row of standard normal numbers."""

    def __init__(self, latent: Values) -> None:
        whole = _WHOLE + _WHOLE_SPREAD * latent[:, :1]
        parts = _PARTS + _PARTS_SPREAD * latent[:, 1:2] + _PART_SPREAD * latent[:, 2:]
        logarithms, self._slope = squash(np.hstack([whole, parts]), *_VARIANCE_RANGE)
        self.variances = np.exp(logarithms)

    def pull_back(self, of_variances: Values) -> Values:
        whole, parts = np.split(of_variances * self.variances * self._slope, [1], axis=1)
        of_all_parts = _PARTS_SPREAD * parts.sum(axis=1, keepdims=True)
        return np.hstack([_WHOLE_SPREAD * whole, of_all_parts, _PART_SPREAD * parts])
