"""Where each member puts a configuration: the coordinates on which its kernel is smooth.

A factor has a column for each level but one. Members differ in two ways.

- Levels may be ordered, or alike in groups. The first column rises with the level, give or take a
  shift for each, and the other columns may be faint.
- A shut gate keeps the inert factor's columns at one place, near its first level.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from benchproof_fitters._coding import owners
from benchproof_fitters._design import Configurations, Values
from benchproof_fitters._mixture.gates import Gate, Gates

_SHIFT = 0.6
_FAINTNESS_SPREAD = 1.5
_GREATEST_STRENGTH = 1.5


@dataclass(frozen=True)
class Layout:
    """What all members share."""

    shape: tuple[int, ...]
    hinted: frozenset[Gate]

    @property
    def latent_size(self) -> int:
        return sum(self.block_sizes)

    @cached_property
    def block_sizes(self) -> list[int]:
        graded = [self.shape[factor] for factor in self.graded]
        return [sum(graded), len(graded), len(self.gates)]

    @cached_property
    def graded(self) -> NDArray[np.intp]:
        """The factors with more than two levels."""
        return np.flatnonzero(np.array(self.shape) > 2)

    @cached_property
    def first_columns(self) -> NDArray[np.intp]:
        return np.searchsorted(owners(self.shape), np.arange(len(self.shape)))

    @cached_property
    def gates(self) -> Gates:
        return Gates(self.shape, self.hinted)

    def codes(self, points: Configurations) -> Values:
        """Return cosine contrasts of unit variance, which are -1 and +1 for two levels."""
        columns = owners(self.shape)
        frequency = np.arange(1, len(columns) + 1) - self.first_columns[columns]
        phase = (np.arange(max(self.shape))[:, None] + 0.5) / np.array(self.shape)[columns]
        by_level = -math.sqrt(2) * np.cos(np.pi * frequency * phase)
        codes: Values = by_level[points[:, columns], np.arange(len(columns))]
        return codes


def indicators_of(shape: tuple[int, ...], points: Configurations) -> Values:
    """Return a column for every level of every factor."""
    indicators = np.zeros((len(points), sum(shape)))
    np.put_along_axis(indicators, np.cumsum(shape) - shape + points, 1, axis=1)
    return indicators


class Inputs:
    """One placing for each row of standard normal numbers that ends in a 0 or 1 for each gate."""

    def __init__(self, layout: Layout, latent: Values) -> None:
        self._layout, self._owners = layout, owners(layout.shape)
        shifts, faintness, gates = np.split(latent, np.cumsum(layout.block_sizes[:-1]), axis=1)
        shape, count = np.array(layout.shape), len(latent)

        self._leading = layout.first_columns[layout.graded]
        factor_of_level = np.repeat(np.arange(len(shape)), shape)
        self._graded_levels = np.flatnonzero(shape[factor_of_level] > 2)
        self._shifted = layout.first_columns[factor_of_level[self._graded_levels]]
        self._shifts = np.zeros((count, shape.sum(), len(self._owners)))
        self._shifts[:, self._graded_levels, self._shifted] = _SHIFT * shifts
        self._strength = 1 / (1 + np.exp(-_FAINTNESS_SPREAD * faintness))
        by_factor = np.ones((count, len(shape)))
        by_factor[:, layout.graded] = _GREATEST_STRENGTH * self._strength
        self._scales = by_factor[:, self._owners]
        self._scales[:, self._leading] = 1

        # From here on, columns count from where a shut gate keeps them.
        self._off = np.isin(np.arange(len(self._owners)), layout.first_columns)
        self._shut = np.zeros((count, shape.sum(), len(shape)))
        self._shut[:, layout.gates.guards, layout.gates.inert] = gates

    def coordinates(self, codes: Values, indicators: Values) -> Values:
        """Return the shape (members, points, columns)."""
        return self._ungated(codes, indicators) * self._open(indicators) - self._off

    def pull_back(self, gradient: Values, codes: Values, indicators: Values) -> Values:
        """Apply the chain rule. For a gate, the slope is a rough guide to what shutting it does."""
        layout = self._layout
        of_columns = indicators.T @ (gradient * self._ungated(codes, indicators))
        of_factors = np.add.reduceat(of_columns, layout.first_columns, axis=2)
        gradient = gradient * self._open(indicators)
        of_scales = (gradient * codes).sum(axis=1) * self._scales
        of_scales[:, self._leading] = 0
        of_strength = np.add.reduceat(of_scales, layout.first_columns, axis=1)[:, layout.graded]
        blocks = [
            _SHIFT * (indicators.T @ gradient)[:, self._graded_levels, self._shifted],
            _FAINTNESS_SPREAD * (1 - self._strength) * of_strength,
            -of_factors[:, layout.gates.guards, layout.gates.inert],
        ]
        return np.concatenate(blocks, axis=1)

    def _ungated(self, codes: Values, indicators: Values) -> Values:
        scaled: Values = codes * self._scales[:, None] + self._off
        return scaled + indicators @ self._shifts if len(self._leading) else scaled

    def _open(self, indicators: Values) -> NDArray[np.bool_]:
        return np.asarray(indicators @ self._shut == 0)[..., self._owners]
