"""Someone's guess at the surface, as regressors whose weights the members learn.

The first is the guess itself. The others are its largest terms, so that a guess of the right form
helps even if its coefficients are wrong. A term is a product of conditions such as `C == 2`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchproof import Space, UsageError
from benchproof_fitters._design import Configurations, Values, first_best
from benchproof_fitters._mixture.inputs import indicators_of
from benchproof_fitters._mixture.prior import squash
from benchproof_surface import representatives, sample

_PROBES = 1024
_MOST_TERMS = 40
_NEGLIGIBLE = 0.01
"""In standard deviations of the guess."""
_MOST_DEVIATIONS = 30.0
_ROUND_OFF = 1e-12
# Means and standard deviations of the logarithms of the weights' variances. The terms' are
# relative to the whole's, so a member that distrusts the guess distrusts its terms.
_WHOLE, _WHOLE_SPREAD = 0.0, 4.0
_TERMS, _TERMS_SPREAD, _TERM_SPREAD = -1.5, 1.5, 0.7
_VARIANCE_RANGE = (0.0, 16.0)

_Term = frozenset[int]
"""Its conditions, by their places in a list of all levels."""


@dataclass(frozen=True)
class Guess:
    space: Space
    function: Callable[[Configurations], Values]

    @property
    def latent_size(self) -> int:
        return 2 + len(self._terms[0])

    def regressors(self, points: Configurations) -> Values:
        """Return a row for each point, in standard deviations of the guess."""
        terms, coefficients = self._terms
        holding = _holding(terms, indicators_of(self.space.shape, points))
        return np.column_stack([self._standardised(points), holding * coefficients])

    @cached_property
    def _probes(self) -> Configurations:
        return representatives(self.space, sample(self.space, _PROBES, np.random.default_rng(0)))

    @cached_property
    def _terms(self) -> tuple[list[_Term], Values]:
        indicators = indicators_of(self.space.shape, self._probes)
        return _largest_terms(indicators, self._standardised(self._probes))

    def _standardised(self, points: Configurations) -> Values:
        size, middle, spread = self._units
        with np.errstate(over="ignore"):
            deviations = (self._evaluate(points) / size - middle) / spread
        return deviations.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)

    @cached_property
    def _units(self) -> tuple[float, float, float]:
        values = self._evaluate(self._probes)
        # Divided first, as the square of a large guess would overflow.
        size = float(np.abs(values).max()) or 1.0
        spread = float((values / size).std())
        return size, float((values / size).mean()), spread if spread > _ROUND_OFF else 1.0

    def _evaluate(self, points: Configurations) -> Values:
        values = np.asarray(self.function(points.copy()), dtype=float)
        if values.shape != (len(points),) or not np.isfinite(values).all():
            raise UsageError("A guess must give one finite number for each configuration.")
        return values


def _holding(terms: list[_Term], indicators: Values) -> Values:
    """Return 1 where a point meets all the conditions of a term: shape (points, terms)."""
    conditions = np.zeros((indicators.shape[1], len(terms)))
    for column, term in enumerate(terms):
        conditions[list(term), column] = 1
    return np.asarray(indicators @ conditions == conditions.sum(axis=0), dtype=float)


def _largest_terms(indicators: Values, values: Values) -> tuple[list[_Term], Values]:
    """Add the term that is most like what is left of the values, and fit all again."""
    terms: list[_Term] = [frozenset()]
    singles = [frozenset([level]) for level in range(indicators.shape[1])]
    left = values - values.mean()
    coefficients: Values = np.zeros(1)
    while left.std() > _NEGLIGIBLE and len(terms) <= _MOST_TERMS:
        # A new term is one of these with one more condition.
        shorter = [term - {level} for term in terms for level in sorted(term)]
        parents = list(dict.fromkeys([*terms, *shorter, *singles]))
        holding = _holding(parents, indicators)
        counts = holding.T @ indicators
        gains = ((holding.T * left) @ indicators) ** 2 / (counts * (1 - counts / len(left)) + 1)
        parent, level = divmod(first_best(gains.ravel()), len(singles))
        terms.append(parents[parent] | {level})
        holding = _holding(terms, indicators)
        coefficients = np.linalg.lstsq(holding.T @ holding, values @ holding)[0].astype(float)
        left = values - holding @ coefficients
    kept = [row for row in range(1, len(terms)) if abs(coefficients[row]) > _NEGLIGIBLE]
    return [terms[row] for row in kept], coefficients[kept]


class Trust:
    """The variances of the regressors' weights, for each row of standard normal numbers."""

    def __init__(self, latent: Values) -> None:
        whole = _WHOLE + _WHOLE_SPREAD * latent[:, :1]
        terms = whole + _TERMS + _TERMS_SPREAD * latent[:, 1:2] + _TERM_SPREAD * latent[:, 2:]
        logarithms, self._slope = squash(np.hstack([whole, terms]), *_VARIANCE_RANGE)
        self.variances = np.exp(logarithms)

    def pull_back(self, of_variances: Values) -> Values:
        whole, terms = np.split(of_variances * self.variances * self._slope, [1], axis=1)
        all_terms = terms.sum(axis=1, keepdims=True)
        blocks = (
            _WHOLE_SPREAD * (whole + all_terms),
            _TERMS_SPREAD * all_terms,
            _TERM_SPREAD * terms,
        )
        return np.hstack(blocks)
