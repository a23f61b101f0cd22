"""Where each member puts a configuration: the coordinates on which its kernel is smooth.

A factor has a column for each level but one. Members differ in two ways.

- Levels may be ordered, or alike in groups. The first column rises with the level, give or take a
  shift for each, and the other columns may be faint.
- A gate is a rule that holds by degrees: at one level of one factor, it shrinks the columns of
  another to nothing. Any rule may hold, and one that was hinted at probably does.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from benchproof_fitters._coding import owners
from benchproof_fitters._design import Configurations, Values

Gate = tuple[int, int, int]
"""The inert factor, the factor that guards it, and the level at which it does."""

_MOST_GATES = 1024
_SHIFT = 0.6
_FAINTNESS_SPREAD = 1.5
_GATE_SLOPE = 8.0
_GATE_SOFTNESS = 0.25
_THRESHOLD_OF_A_HINT = -0.8
_THRESHOLD = 2.0
"""What a gate's standard normal number must pass, on six factors of two levels."""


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
        return [sum(graded), len(graded), len(self.gates[0])]

    @cached_property
    def graded(self) -> NDArray[np.intp]:
        """The factors with more than two levels."""
        return np.flatnonzero(np.array(self.shape) > 2)

    @cached_property
    def first_columns(self) -> NDArray[np.intp]:
        return np.searchsorted(owners(self.shape), np.arange(len(self.shape)))

    @cached_property
    def first_levels(self) -> NDArray[np.intp]:
        """Where each factor starts in a list of all levels."""
        return self.first_columns + np.arange(len(self.shape))

    @cached_property
    def gates(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Values]:
        """Each gate's guarding level, its inert factor, and its threshold."""
        factors = range(len(self.shape))
        count = sum(self.shape) * (len(self.shape) - 1)
        gates = sorted(self.hinted)
        if count <= _MOST_GATES:
            gates = [
                (inert, guard, level)
                for inert in factors
                for guard in factors
                for level in range(self.shape[guard] * (guard != inert))
            ]
        # More gates are less likely each.
        unhinted = _THRESHOLD + 0.3 * math.log(max(count / 60, 1))
        thresholds = [_THRESHOLD_OF_A_HINT if gate in self.hinted else unhinted for gate in gates]
        inert, guard, level = np.array(gates, dtype=np.intp).reshape(-1, 3).T
        return self.first_levels[guard] + level, inert, np.array(thresholds)

    def codes(self, points: Configurations) -> Values:
        """Return cosine contrasts of unit variance, which are -1 and +1 for two levels."""
        columns = owners(self.shape)
        frequency = np.arange(1, len(columns) + 1) - self.first_columns[columns]
        phase = (np.arange(max(self.shape))[:, None] + 0.5) / np.array(self.shape)[columns]
        by_level = -math.sqrt(2) * np.cos(np.pi * frequency * phase)
        codes: Values = by_level[points[:, columns], np.arange(len(columns))]
        return codes

    def indicators(self, points: Configurations) -> Values:
        """Return a column for every level of every factor."""
        indicators = np.zeros((len(points), sum(self.shape)))
        np.put_along_axis(indicators, self.first_levels + points, 1, axis=1)
        return indicators


class Inputs:
    """One way to place configurations for each row of standard normal numbers."""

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
        by_factor[:, layout.graded] = 1.5 * self._strength
        self._scales = by_factor[:, self._owners]
        self._scales[:, self._leading] = 1

        guards, inert, thresholds = layout.gates
        excess = np.maximum(gates - thresholds, 0)
        rounded = np.hypot(excess, _GATE_SOFTNESS)
        self._closure_slope = _GATE_SLOPE * excess / rounded
        self._closures = np.zeros((count, shape.sum(), len(shape)))
        self._closures[:, guards, inert] = _GATE_SLOPE * (rounded - _GATE_SOFTNESS)

    def coordinates(self, codes: Values, indicators: Values) -> Values:
        """Return the shape (members, points, columns)."""
        coordinates: Values = codes * self._scales[:, None]
        if len(self._leading):
            coordinates += indicators @ self._shifts
        coordinates *= self._openness(indicators)
        return coordinates

    def pull_back(self, gradient: Values, coordinates: Values, indicators: Values) -> Values:
        """Apply the chain rule, from coordinates to the standard normal numbers."""
        layout = self._layout
        guards, inert, _ = layout.gates
        of_logarithms = indicators.T @ (gradient * coordinates)
        of_openness = np.add.reduceat(of_logarithms, layout.first_columns, axis=2)
        of_gates = -self._closure_slope * of_openness[:, guards, inert]
        if not len(self._leading):
            return np.asarray(of_gates)
        of_shifts = indicators.T @ (gradient * self._openness(indicators))
        # Every point has one level of the first factor.
        of_scales = of_logarithms[:, : layout.shape[0]].sum(axis=1)
        of_scales[:, self._leading] = 0
        of_strength = np.add.reduceat(of_scales, layout.first_columns, axis=1)[:, layout.graded]
        blocks = [
            _SHIFT * of_shifts[:, self._graded_levels, self._shifted],
            _FAINTNESS_SPREAD * (1 - self._strength) * of_strength,
            of_gates,
        ]
        return np.concatenate(blocks, axis=1)

    def _openness(self, indicators: Values) -> Values:
        openness: Values = np.exp(-indicators @ self._closures)
        return openness[..., self._owners] if len(self._leading) else openness
