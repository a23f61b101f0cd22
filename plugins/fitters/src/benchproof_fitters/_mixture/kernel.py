"""The members' kernels, and the gradient of their likelihood.

On coordinates x and z, the logarithm of a component is

    size + tilt . (x + z) - weight . (x - z)^2

Multiplied out, that is a row for x times a row for z, so a whole matrix of it is one product.
A guess adds a linear kernel on its regressors.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from benchproof_fitters._coding import owners
from benchproof_fitters._design import Configurations, Values
from benchproof_fitters._mixture.cells import Cells
from benchproof_fitters._mixture.guess import Guess, Trust
from benchproof_fitters._mixture.inputs import Inputs, Layout, indicators_of
from benchproof_fitters._mixture.likelihood import Solution
from benchproof_fitters._mixture.prior import Members, Prior, latent_size

_VALUES_IN_CACHE = 1 << 16
# Products of smaller numbers are subnormal, and so many times slower.
_LEAST_LOGARITHM = -200.0


class Features(NamedTuple):
    """What all members need to know of some configurations, in a row for each."""

    codes: Values
    indicators: Values
    regressors: Values | None


@dataclass(frozen=True)
class Model:
    prior: Prior
    layout: Layout
    guess: Guess | None

    @property
    def shape(self) -> tuple[int, ...]:
        return self.layout.shape

    @cached_property
    def block_sizes(self) -> list[int]:
        of_guess = self.guess.latent_size if self.guess else 0
        return [latent_size(self.prior, self.shape), of_guess, self.layout.latent_size]

    def features(self, points: Configurations) -> Features:
        regressors = self.guess.regressors(points) if self.guess else None
        return Features(self.layout.codes(points), indicators_of(self.shape, points), regressors)


class ProductKernel:
    """One kernel for each row of standard normal numbers, which ends in the gates."""

    def __init__(self, model: Model, latent: Values) -> None:
        own, trust, inputs = np.split(latent, np.cumsum(model.block_sizes[:-1]), axis=1)
        self._model = model
        self.members = Members(model.prior, model.shape, own)
        self._inputs = Inputs(model.layout, inputs)
        self._trust = Trust(trust) if model.guess else None
        factors, coefficients = len(model.shape), self.members.coefficients
        # The codes of any two levels of a factor are this far apart, squared.
        self._distances = 2 * np.array(model.shape)
        self._weights = (-coefficients[..., :factors] / self._distances)[..., owners(model.shape)]
        self._tilts, self._sizes = coefficients[..., factors:-1], coefficients[..., -1:]

    def across(self, left: Configurations, right: Configurations) -> Values:
        first = self._model.features(left.reshape(-1, left.shape[-1]))
        second = self._model.features(right)
        rows, columns = self._rows(self.coordinates(first)), self._columns(self.coordinates(second))
        count, parts, length, _ = rows.shape
        kernel = np.empty((count, length, len(right)))
        tall = max(1, _VALUES_IN_CACHE // (parts * len(right)))
        wide = max(1, tall // length)
        for member in range(0, count, wide):
            for row in range(0, length, tall):
                members, some = slice(member, member + wide), slice(row, row + tall)
                components = _exp(rows[members, :, some] @ columns[members])
                components.sum(axis=1, out=kernel[members, some])
        self._add_guess(kernel, first.regressors, second.regressors)
        return kernel.reshape(count, *left.shape[:-1], len(right))

    def within(self, groups: Configurations) -> Values:
        features = self._model.features(groups.reshape(-1, groups.shape[-1]))
        coordinates, grouped = self.coordinates(features), (*groups.shape[:2], -1)
        rows, columns = self._rows(coordinates), self._columns(coordinates).mT
        rows, columns = (each.reshape(*each.shape[:2], *grouped) for each in (rows, columns))
        kernel: Values = _exp(rows @ columns.mT).sum(axis=1)
        if self._trust and features.regressors is not None:
            regressors = features.regressors.reshape(grouped)
            kernel += (regressors * self._trust.variances[:, None, None]) @ regressors.mT
        return kernel

    def coordinates(self, features: Features) -> Values:
        return self._inputs.coordinates(features.codes, features.indicators)

    def gram(self, features: Features, coordinates: Values) -> tuple[Values, Values]:
        """Return the kernel among some points, and its components."""
        components = _exp(self._rows(coordinates) @ self._columns(coordinates))
        kernel = components.sum(axis=1)
        self._add_guess(kernel, features.regressors, features.regressors)
        return kernel, components

    def pull_back(
        self, of_gram: Values, components: Values, features: Features, coordinates: Values
    ) -> tuple[Values, Values]:
        """Apply the chain rule from a gram, overwriting its components.

        Return the gradients of the members' coefficients, and of the numbers that follow theirs.
        """
        components *= of_gram[:, None]
        totals = components.sum(axis=3)
        towards_others = components @ coordinates[:, None]
        towards_others -= totals[..., None] * coordinates[:, None]
        of_weights = 2 * np.einsum("mcnd,mnd->mcd", towards_others, coordinates)
        starts = self._model.layout.first_columns
        of_coefficients = [
            -np.add.reduceat(of_weights, starts, axis=2) / self._distances,
            2 * totals @ coordinates,
            totals.sum(axis=2, keepdims=True),
        ]

        of_coordinates = 4 * np.einsum("mcnd,mcd->mnd", towards_others, self._weights)
        of_coordinates += 2 * totals.mT @ self._tilts
        rest = [self._inputs.pull_back(of_coordinates, features.codes, features.indicators)]
        if self._trust and (regressors := features.regressors) is not None:
            rest.insert(0, self._trust.pull_back((of_gram @ regressors * regressors).sum(axis=1)))
        return np.concatenate(of_coefficients, axis=2), np.hstack(rest)

    def _rows(self, coordinates: Values) -> Values:
        own = self._own_terms(coordinates)
        rows = np.empty((*own.shape, coordinates.shape[2] + 2))
        np.multiply(coordinates[:, None], 2 * self._weights[:, :, None], out=rows[..., :-2])
        rows[..., -2], rows[..., -1] = own, 1
        return rows

    def _columns(self, coordinates: Values) -> Values:
        own = self._own_terms(coordinates)
        columns = np.empty((*own.shape[:2], coordinates.shape[2] + 2, own.shape[2]))
        columns[:, :, :-2], columns[:, :, -2], columns[:, :, -1] = coordinates.mT[:, None], 1, own
        return columns

    def _own_terms(self, coordinates: Values) -> Values:
        """Return what one point of a pair adds to the logarithm: (members, components, points)."""
        squares = np.square(coordinates)
        own: Values = self._sizes / 2 + self._tilts @ coordinates.mT - self._weights @ squares.mT
        return own

    def _add_guess(self, kernel: Values, left: Values | None, right: Values | None) -> None:
        if self._trust and left is not None and right is not None:
            kernel += (left * self._trust.variances[:, None]) @ right.T


class ProductEvidence:
    def __init__(self, model: Model, cells: Cells) -> None:
        self._cells = cells
        self._model, self._features = model, model.features(cells.points)

    def log_likelihood(self, latent: Values) -> Values:
        kernel = ProductKernel(self._model, latent)
        gram, _ = kernel.gram(self._features, kernel.coordinates(self._features))
        return Solution(kernel.members, self._cells, gram.reshape(len(gram), -1)).log_likelihood()

    def gradient(self, latent: Values) -> Values:
        return self.solve(latent)[1]

    def solve(self, latent: Values) -> tuple[Solution, Values]:
        """Return the gradient too."""
        kernel = ProductKernel(self._model, latent)
        coordinates = kernel.coordinates(self._features)
        gram, components = kernel.gram(self._features, coordinates)
        solution = Solution(kernel.members, self._cells, gram.reshape(len(gram), -1))
        of_gram = solution.gram_gradient()
        of_coefficients, rest = kernel.pull_back(
            of_gram.reshape(gram.shape), components, self._features, coordinates
        )
        gradient = solution.gradient(of_gram, of_coefficients)
        return solution, np.hstack([kernel.members.pull_back(gradient), rest])


def _exp(logarithms: Values) -> Values:
    return np.exp(np.maximum(logarithms, _LEAST_LOGARITHM, out=logarithms), out=logarithms)
