"""Grading a predicted table against the true one."""

import itertools
from functools import cache

import numpy as np
from numpy.typing import NDArray

from benchproof import Metrics
from benchproof_surface import edges, positions, reversing_factors
from benchproof_whatworked._masks import Values, all_masks, binary_space

EQUAL = 1e-9
"""Utilities this close are equal. A recomputed table differs from its original by less."""
_ZERO = 1e-12
_NEAR_OPTIMUM = 0.02
_STRICT_SHARE_OF_RANGE = 0.1


def recovery(truth: Values, predicted: Values) -> float:
    """Return the share of the conditional effects that a table gets right, from 0 to 1.

    Both tables list utilities by the index of their masks.
    """
    error, size = np.abs(_effects(predicted - truth)).mean(), np.abs(_effects(truth)).mean()
    if size <= _ZERO:
        return float(error <= _ZERO)
    return float(max(0.0, 1 - error / size))


def reverses_sign(truth: Values, share_of_range: float = 0.0) -> bool:
    """Say whether some option helps in one background and hurts in another, by this much."""
    threshold = max(EQUAL, share_of_range * float(np.ptp(truth)))
    return bool(reversing_factors(binary_space(_options(truth)), truth, threshold))


def grade(truth: Values, predicted: Values) -> Metrics:
    errors = predicted - truth
    effect_errors = np.abs(_effects(errors))
    selected = select(predicted)
    regret = float(truth.max() - truth[selected])
    metrics: Metrics = {
        "recovery": recovery(truth, predicted),
        "effect_mae": float(effect_errors.mean()),
        "grid_mae": float(np.abs(errors).mean()),
        "selected": all_masks(_options(truth))[selected],
        "regret": regret,
        "exact": regret <= EQUAL,
        "near": regret <= _NEAR_OPTIMUM + _ZERO,
        "strict": bool(effect_errors.max() <= max(_ZERO, _STRICT_SHARE_OF_RANGE * np.ptp(truth))),
    }
    if _options(truth) > 1:
        metrics["interaction_mae"] = float(np.abs(_mean_interactions(errors)).mean())
    return metrics


def select(table: Values) -> int:
    """Return the index of the best mask. A tie goes to the fewest ones, then the lowest index."""
    tied: list[int] = np.flatnonzero(table >= table.max() - EQUAL).tolist()
    return min(tied, key=int.bit_count)


def _options(table: Values) -> int:
    return len(table).bit_length() - 1


def _effects(table: Values) -> Values:
    off, on = _edge_indices(_options(table))
    effects: Values = table[on] - table[off]
    return effects


def _mean_interactions(table: Values) -> Values:
    # Signed by both options, a table sums to a pair's second differences over all backgrounds.
    return _pair_signs(_options(table)) @ table / (len(table) / 4)


@cache
def _edge_indices(options: int) -> NDArray[np.intp]:
    space = binary_space(options)
    return positions(space, edges(space)).T.copy()


@cache
def _pair_signs(options: int) -> NDArray[np.int8]:
    bits = [np.arange(2**options) >> option & 1 for option in range(options)]
    return np.array([1 - 2 * (a ^ b) for a, b in itertools.combinations(bits, 2)], dtype=np.int8)
