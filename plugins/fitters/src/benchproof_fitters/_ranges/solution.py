"""One shape held against the observations, with the outcome's level and scale integrated out."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from benchproof_fitters._design import Values
from benchproof_fitters._ranges.features import Features
from benchproof_fitters._ranges.shape import Parameters, Shape, matern

_POINTS_AT_A_TIME = 256
_TINY = 1e-12


class Data(NamedTuple):
    """A row for each observed configuration."""

    features: Features
    outcomes: Values
    """Between 0 and 1."""
    noisiness: Values
    """The share of a single run's noise that the mean of its runs keeps."""


class Solution:
    def __init__(self, shape: Shape, data: Data) -> None:
        self._shape, self._data, features = shape, data, data.features
        self._coordinates = shape.coordinates(features)
        self._amplitudes = shape.amplitudes(features)
        self._matern, self._decay = matern(self._coordinates, self._coordinates)
        self._strengths = np.outer(self._amplitudes, self._amplitudes)
        self._matern *= self._strengths
        self._noise = shape.noise * self._amplitudes**2 * data.noisiness
        gram = self._matern + (features.waves * shape.wave_variances) @ features.waves.T
        gram.flat[:: len(gram) + 1] += self._noise
        root, failed = lapack.dpotrf(gram.T, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("The kernel is not positive definite.")
        volume = np.log(root.diagonal()).sum()
        lower = lapack.dpotri(root, lower=True, overwrite_c=True)[0]
        inverse = lower + lower.T
        inverse.flat[:: len(gram) + 1] /= 2

        self._warped, slopes = shape.warp(data.outcomes)
        self._towards_level = inverse.sum(axis=1)
        self._precision = max(self._towards_level.sum(), _TINY)
        self._projector = inverse
        self._projector -= np.outer(self._towards_level, self._towards_level / self._precision)
        self._weights = self._projector @ self._warped
        self._freedom = max(len(gram) - 1, 1)
        self._scale = max(self._weights @ self._warped, _TINY) / self._freedom
        # One slope of the warp for each degree of freedom, so that rescaling it changes nothing.
        self.log_likelihood = float(
            self._freedom * (np.log(slopes).mean() - np.log(self._scale) / 2)
            - volume
            - np.log(self._precision) / 2
        )

    def gradient(self) -> Parameters:
        shape, features = self._shape, self._data.features
        # Twice the gradient by the gram.
        pull = np.outer(self._weights, self._weights / self._scale)
        pull -= self._projector
        of_noise = pull.diagonal() * self._noise
        of_amplitudes = np.vecdot(pull, self._matern) + of_noise
        of_waves = np.vecdot(pull @ features.waves, features.waves, axis=0) * shape.wave_variances
        pull *= self._strengths
        pull *= self._decay
        of_coordinates = pull @ self._coordinates - pull.sum(axis=1)[:, None] * self._coordinates
        of_steps, of_margins = shape.gradient(
            features,
            self._data.outcomes,
            of_coordinates,
            -self._weights / self._scale,
            self._freedom / len(pull),
        )
        return Parameters(
            steps=of_steps,
            waves=of_waves / 2,
            tilts=of_amplitudes @ features.tilts,
            noise=np.array([of_noise.sum() / 2 * shape.free_noise / shape.noise]),
            margins=of_margins,
        )

    def draws(
        self, features: Features, count: int, generator: np.random.Generator
    ) -> tuple[Values, Values]:
        """Draw surfaces from the prior, and bend each to the observations.

        Return the expected outcomes and the deviations of one run, of the shape (count, points).
        """
        shape, known, precision = self._shape, self._data.features, features.steps.dtype
        # The scale is itself uncertain, by as much as its degrees of freedom say.
        scales = np.sqrt(self._scale * self._freedom / generator.chisquare(self._freedom, count))
        frequencies, strengths = shape.frequencies(generator)
        of_cosines, of_sines, of_waves, noise = (
            (deviations[:, None] * scales * generator.standard_normal((len(deviations), count)))
            for deviations in (strengths, strengths, shape.wave_variances**0.5, self._noise**0.5)
        )

        def rough(coordinates: Values) -> Values:
            kind = coordinates.dtype
            phases = coordinates @ frequencies.astype(kind)
            return np.cos(phases) @ of_cosines.astype(kind) + np.sin(phases) @ of_sines.astype(kind)

        drawn = self._amplitudes[:, None] * rough(self._coordinates) + known.waves @ of_waves
        misfit = self._warped[:, None] - drawn - noise
        weights = self._projector @ misfit
        levels = (self._towards_level @ misfit / self._precision).astype(precision)
        of_waves += shape.wave_variances[:, None] * (known.waves.T @ weights)
        weights = (self._amplitudes[:, None] * weights).astype(precision)

        coordinates, observed = shape.coordinates(features), self._coordinates.astype(precision)
        blocks = np.array_split(coordinates, len(coordinates) // _POINTS_AT_A_TIME + 1)
        joint = np.vstack([rough(block) + matern(block, observed)[0] @ weights for block in blocks])
        amplitudes = shape.amplitudes(features)[:, None]
        warped = levels + features.waves @ of_waves.astype(precision) + amplitudes * joint
        # The warp bends noise, which two points either side of the middle allow for.
        scatter = amplitudes * (scales * np.sqrt(shape.noise)).astype(precision)
        low, high = shape.unwarp(warped - scatter), shape.unwarp(warped + scatter)
        return (high + low).T / 2, (high - low).T / 2
