"""One guess at the shape of a surface, and the prior of such guesses.

The warped outcome is a sum of what each factor does alone, a Matern process on all factors
together, and noise. The process has a variance of 1.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.special import gammaincinv

from benchproof_fitters._design import Values
from benchproof_fitters._ranges.features import Features, Layout

_LEAST_MARGIN = 2e-3
_LEAST_NOISE = 1e-5
_SMOOTHNESS = 1.5
_FREQUENCIES = 192
_TAIL_EMPHASIS = 3
_FEW_FACTORS = 5
_LOGARITHMS = (-30, 12)


class _Normal(NamedTuple):
    """The prior of a logarithm: its mean, and the deviations of the parts that add up to it."""

    mean: float
    common: float
    """Shared by all of its kind."""
    of_relevance: float = 0.0
    """Shared by a factor's steps and waves: what matters with others tends to matter alone."""
    own: float = 0.0
    """Of one step, or of one factor's waves."""


_STEPS = _Normal(mean=-0.3, common=0.5, of_relevance=1.2, own=0.5)
_WAVES = _Normal(mean=-2.0, common=1.0, of_relevance=1.5, own=1.5)
_NOISE = _Normal(mean=-4.5, common=2.0)
_MARGIN = _Normal(mean=-1.0, common=2.0)


class Parameters(NamedTuple):
    """The logarithms of a shape's parameters, or the gradient by them."""

    steps: Values
    waves: Values
    """The variances of their weights."""
    noise: Values
    margins: Values
    """How far the outcome's floor and ceiling lie beyond what was seen, in its spans."""


class Prior:
    """The parameters are a linear function of standard normal numbers."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        steps, waves = (
            np.eye(layout.factors)[owners] for owners in (layout.step_owners, layout.wave_owners)
        )
        sizes = [len(steps), len(waves), 1, 2]
        self._ends = np.cumsum(sizes)
        # With more factors, each is expected to do less.
        crowding = np.log(max(layout.factors / _FEW_FACTORS, 1))
        means = [_STEPS.mean - crowding / 2, _WAVES.mean - crowding, _NOISE.mean, _MARGIN.mean]
        self._means = np.repeat(means, sizes)
        relevance = np.vstack(
            [
                _STEPS.of_relevance * steps,
                _WAVES.of_relevance * waves,
                np.zeros((3, layout.factors)),
            ]
        )
        rest = block_diag(
            np.column_stack([np.full(len(steps), _STEPS.common), _STEPS.own * np.eye(len(steps))]),
            np.column_stack([np.full(len(waves), _WAVES.common), _WAVES.own * waves]),
            np.diag([_NOISE.common, _MARGIN.common, _MARGIN.common]),
        )
        self._loadings = np.hstack([relevance, rest])
        self.size = self._loadings.shape[1]

    def shape(self, latent: Values) -> "Shape":
        flat = (self._means + self._loadings @ latent).clip(*_LOGARITHMS)
        return Shape(self._layout, Parameters(*np.split(flat, self._ends[:-1])))

    def pull_back(self, gradient: Parameters) -> Values:
        return np.asarray(np.concatenate(gradient) @ self._loadings)


class Shape:
    def __init__(self, layout: Layout, parameters: Parameters) -> None:
        self._stretches = np.exp(parameters.steps)[:, None] * layout.axes
        self.wave_variances = np.exp(parameters.waves)
        self.noise = _LEAST_NOISE + float(np.exp(parameters.noise[0]))
        self._margins = _LEAST_MARGIN + np.exp(parameters.margins)

    def coordinates(self, features: Features) -> Values:
        return np.asarray(features.steps @ self._stretches.astype(features.steps.dtype))

    def warp(self, outcomes: Values) -> tuple[Values, Values]:
        """Spread out outcomes in [0, 1] that crowd a floor or a ceiling. Return the slopes too."""
        above, below = outcomes + self._margins[0], 1 - outcomes + self._margins[1]
        return np.log(above / below), 1 / above + 1 / below

    def unwarp(self, warped: Values) -> Values:
        floor, ceiling = self._margins.tolist()
        outcomes: Values = (1 + floor + ceiling) * (1 + np.tanh(warped / 2)) / 2 - floor
        return outcomes

    def frequencies(self, generator: np.random.Generator) -> tuple[Values, Values]:
        """Draw waves whose sum stands in for the Matern process: frequencies and strengths."""
        # Observations leave only the finest detail in doubt, so that is drawn more than its share.
        strata = (np.arange(_FREQUENCIES) + generator.random(_FREQUENCIES)) / _FREQUENCIES
        lengths = np.sqrt(2 * gammaincinv(_SMOOTHNESS, strata**_TAIL_EMPHASIS))
        directions = generator.standard_normal((self._stretches.shape[1], _FREQUENCIES))
        shares = strata ** (_TAIL_EMPHASIS - 1)
        return directions / lengths, np.sqrt(shares / shares.sum())

    def pull_back(
        self,
        features: Features,
        outcomes: Values,
        *,
        of_coordinates: Values,
        of_wave_variances: Values,
        of_noise: float,
        of_warped: Values,
        of_each_log_slope: float,
    ) -> Parameters:
        """Apply the chain rule."""
        pulls = 1 / np.stack([outcomes + self._margins[0], 1 - outcomes + self._margins[1]])
        of_margins = pulls @ of_warped * [1, -1]
        of_margins -= of_each_log_slope * (pulls**2 / pulls.sum(axis=0)).sum(axis=1)
        return Parameters(
            steps=(features.steps.T @ of_coordinates * self._stretches).sum(axis=1),
            waves=of_wave_variances * self.wave_variances,
            noise=np.array([of_noise * (self.noise - _LEAST_NOISE)]),
            margins=of_margins * (self._margins - _LEAST_MARGIN),
        )


def matern(left: Values, right: Values) -> tuple[Values, Values]:
    """Return the correlations of points, and -2 times their slope by the squared distance."""
    distances = left @ (-2 * right.T)
    distances += np.square(left).sum(axis=1)[:, None]
    distances += np.square(right).sum(axis=1)
    np.sqrt(np.abs(distances, out=distances), out=distances)
    decay = np.exp(-distances)
    distances += 1
    distances *= decay
    return distances, decay
