"""One guess at the shape of a surface, and the prior of such guesses.

The warped outcome is a sum of what each factor does alone, a Matern process on all factors
together, and noise. The last two are scaled by an amplitude that varies over the space.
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
import os

T = dict(
    m=-0.3,
    g=0.5,
    f=1.2,
    c=0.5,
    am=-2.0,
    ag=1.0,
    af=1.5,
    al=1.5,
    t=0.35,
    nm=-4.5,
    ns=2.0,
    em=-1.0,
    es=2.0,
    wide=1.0,
    ev=1.0,
)
T.update(eval(os.environ.get("TUNE", "{}")))


class Parameters(NamedTuple):
    """Of a shape, or the gradient by them. All but the tilts are logarithms."""

    steps: Values
    waves: Values
    """The variances of their weights."""
    tilts: Values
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
        sizes = [len(steps), len(waves), len(layout.tilt_owners), 1, 2]
        self._ends = np.cumsum(sizes)
        # With more factors, each is expected to do less.
        crowding = np.log(max(layout.factors / 5, 1))
        self._means = np.repeat(
            [T["m"] - crowding / 2, T["am"] - crowding, 0, T["nm"], T["em"]], sizes
        )
        own = block_diag(
            np.column_stack([np.full(len(steps), T["g"]), T["c"] * np.eye(len(steps))]),
            np.column_stack([np.full(len(waves), T["ag"]), T["af"] * waves]),
            T["t"] * np.exp(-crowding / 2) * np.eye(sizes[2]),
            np.diag([T["ns"], T["es"], T["es"]]),
        )
        # A factor that matters together with others tends to matter alone too.
        relevance = np.zeros((len(own), layout.factors))
        relevance[: self._ends[1]] = np.vstack([T["f"] * steps, T["al"] * waves])
        self._loadings = np.hstack([relevance, own])
        self.size = self._loadings.shape[1]

    def shape(self, latent: Values) -> "Shape":
        flat, (a, b, c, d, _) = self._means + self._loadings @ latent, self._ends
        flat = flat.clip(-30, 12)
        return Shape(self._layout, Parameters(flat[:a], flat[a:b], flat[b:c], flat[c:d], flat[d:]))

    def pull_back(self, gradient: Parameters) -> Values:
        return np.concatenate(gradient) @ self._loadings


class Shape:
    def __init__(self, layout: Layout, parameters: Parameters) -> None:
        self._stretches = np.exp(parameters.steps)[:, None] * layout.axes
        self.wave_variances, self._tilts = np.exp(parameters.waves), parameters.tilts
        self.noise = _LEAST_NOISE + float(np.exp(parameters.noise[0]))
        self._margins = _LEAST_MARGIN + np.exp(parameters.margins)

    def coordinates(self, features: Features) -> Values:
        return features.steps @ self._stretches.astype(features.steps.dtype)

    def amplitudes(self, features: Features) -> Values:
        return np.exp(features.tilts @ self._tilts.astype(features.tilts.dtype))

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

    def gradient(
        self,
        features: Features,
        outcomes: Values,
        of_coordinates: Values,
        of_warped: Values,
        of_log_slopes: float,
    ) -> tuple[Values, Values]:
        """Apply the chain rule, and return the gradients of the steps and of the margins."""
        of_steps = (features.steps.T @ of_coordinates * self._stretches).sum(axis=1)
        pulls = 1 / np.stack([outcomes + self._margins[0], 1 - outcomes + self._margins[1]])
        of_margins = pulls @ of_warped * [1, -1]
        of_margins -= of_log_slopes * (pulls**2 / pulls.sum(axis=0)).sum(axis=1)
        return of_steps, of_margins * (self._margins - _LEAST_MARGIN)

    @property
    def free_noise(self) -> float:
        return self.noise - _LEAST_NOISE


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
