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
        self._shape, self._data, waves = shape, data, data.features.waves
        self._coordinates = shape.coordinates(data.features)
        gram, self._decay = matern(self._coordinates, self._coordinates)
        gram += (waves * shape.wave_variances) @ waves.T
        gram.flat[:: len(gram) + 1] += shape.noise * data.noisiness
        root, failed = lapack.dpotrf(gram.T, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("The kernel is not positive definite.")
        volume = np.log(root.diagonal()).sum()
        lower = lapack.dpotri(root, lower=True, overwrite_c=True)[0]
        inverse = lower + lower.T
        inverse.flat[:: len(gram) + 1] /= 2

        self._warped, slopes = shape.warp(data.outcomes)
        precision = max(inverse.sum(), _TINY)
        self._towards_level = inverse.sum(axis=1) / precision
        self._projector = inverse
        self._projector -= np.outer(self._towards_level, self._towards_level * precision)
        self._weights = self._projector @ self._warped
        self._freedom = max(len(gram) - 1, 1)
        self._scale = max(self._weights @ self._warped, _TINY) / self._freedom
        # One slope of the warp for each degree of freedom, so that rescaling it changes nothing.
        of_scale = self._freedom * (np.log(slopes).mean() - np.log(self._scale) / 2)
        self.log_likelihood = float(of_scale - volume - np.log(precision) / 2)

    def gradient(self) -> Parameters:
        data, places, waves = self._data, self._coordinates, self._data.features.waves
        # Twice the gradient by the gram.
        pull = np.outer(self._weights, self._weights / self._scale)
        pull -= self._projector
        attraction = pull * self._decay
        return self._shape.pull_back(
            data.features,
            data.outcomes,
            of_coordinates=attraction @ places - attraction.sum(axis=1)[:, None] * places,
            of_wave_variances=(pull @ waves * waves).sum(axis=0) / 2,
            of_noise=pull.diagonal() @ data.noisiness / 2,
            of_warped=-self._weights / self._scale,
            of_each_log_slope=self._freedom / len(pull),
        )

    def draws(
        self, features: Features, count: int, generator: np.random.Generator
    ) -> tuple[Values, Values]:
        """Draw surfaces from the prior, and bend each to the observations.

        Return the expected outcomes and the deviations of one run, of the shape (count, points).
        """
        shape, known, precision = self._shape, self._data.features, features.steps.dtype
        frequencies, strengths = shape.frequencies(generator)
        # The scale is itself uncertain, by as much as its degrees of freedom say.
        chance = generator.chisquare(self._freedom, count // 2 + 1).repeat(2)[:count]
        scales = np.sqrt(self._scale * self._freedom / chance)

        def normal(variances: Values) -> Values:
            """Draw in opposite pairs, whose mean is exact."""
            half = generator.standard_normal((len(variances), count // 2 + 1, 1))
            pairs = (half * [1, -1]).reshape(len(variances), -1)[:, :count]
            return np.asarray(np.sqrt(variances)[:, None] * scales * pairs)

        of_cosines, of_sines = normal(strengths**2), normal(strengths**2)
        of_waves, noise = normal(shape.wave_variances), normal(shape.noise * self._data.noisiness)

        def rough(coordinates: Values) -> Values:
            # In single precision these are many times faster.
            phases = (coordinates @ frequencies.astype(coordinates.dtype)).astype(np.float32)
            cosines = np.cos(phases) @ of_cosines.astype(coordinates.dtype)
            return np.asarray(cosines + np.sin(phases) @ of_sines.astype(coordinates.dtype))

        misfit = self._warped[:, None] - rough(self._coordinates) - known.waves @ of_waves - noise
        weights, levels = self._projector @ misfit, self._towards_level @ misfit
        of_waves += shape.wave_variances[:, None] * (known.waves.T @ weights)

        weights, observed = weights.astype(precision), self._coordinates.astype(precision)
        coordinates = shape.coordinates(features)
        blocks = np.array_split(coordinates, len(coordinates) // _POINTS_AT_A_TIME + 1)
        joint = np.vstack([rough(block) + matern(block, observed)[0] @ weights for block in blocks])
        warped = levels + joint + features.waves @ of_waves.astype(precision)
        # The warp bends noise, which two points either side of the middle allow for.
        scatter = scales * np.sqrt(shape.noise)
        low, high = shape.unwarp(warped - scatter), shape.unwarp(warped + scatter)
        return (high + low).T / 2, (high - low).T / 2
