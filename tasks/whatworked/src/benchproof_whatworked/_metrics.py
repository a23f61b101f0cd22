"""Grading a predicted table against the true one."""

import itertools
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from benchproof import Metrics
from benchproof_surface import reversing_factors
from benchproof_whatworked._masks import Shape, Values, all_masks, is_binary, space_of

EQUAL = 1e-9
"""Utilities this close are equal. A recomputed table differs from its original by less."""
_ZERO = 1e-12
_NEAR_OPTIMUM = 0.02
_STRICT_SHARE_OF_RANGE = 0.1


def recovery(truth: Values, predicted: Values, shape: Shape | None = None) -> float:
    """Return the share of the conditional effects that a table gets right, from 0 to 1.

    Both tables list utilities in the order of their masks. `shape` gives each option's number of
    levels, which is 2 by default.
    """
    shape = shape or _binary_shape(truth)
    return _recovered(_effects(truth, shape), _effects(predicted - truth, shape))


def balanced_recovery(truth: Values, predicted: Values, shape: Shape) -> float:
    """Return the mean of each option's own recovery, over those that have any effect."""
    ends = np.cumsum([len(truth) * (levels - 1) // 2 for levels in shape])[:-1]
    effects = np.split(_effects(truth, shape), ends)
    errors = np.split(_effects(predicted - truth, shape), ends)
    each = [
        _recovered(*pair)
        for pair in zip(effects, errors, strict=True)
        if abs(pair[0]).max() > EQUAL
    ]
    return float(np.mean(each)) if each else recovery(truth, predicted, shape)


def _recovered(effects: Values, errors: Values) -> float:
    error, size = np.abs(errors).mean(), np.abs(effects).mean()
    if size <= _ZERO:
        return float(error <= _ZERO)
    return float(max(0.0, 1 - error / size))


def reverses_sign(truth: Values, share_of_range: float = 0.0, shape: Shape | None = None) -> bool:
    """Say whether some option helps in one background and hurts in another, by this much."""
    threshold = max(EQUAL, share_of_range * float(np.ptp(truth)))
    return bool(reversing_factors(space_of(shape or _binary_shape(truth)), truth, threshold))


def grade(truth: Values, predicted: Values, shape: Shape) -> Metrics:
    errors = predicted - truth
    effect_errors = np.abs(_effects(errors, shape))
    selected = select(predicted, shape)
    regret = float(truth.max() - truth[selected])
    metrics: Metrics = {
        "recovery": recovery(truth, predicted, shape),
        "effect_mae": float(effect_errors.mean()),
        "grid_mae": float(np.abs(errors).mean()),
        "selected": all_masks(shape)[selected],
        "regret": regret,
        "exact": regret <= EQUAL,
        "near": regret <= _NEAR_OPTIMUM + _ZERO,
        "strict": bool(effect_errors.max() <= max(_ZERO, _STRICT_SHARE_OF_RANGE * np.ptp(truth))),
    }
    if len(shape) > 1:
        metrics["interaction_mae"] = float(np.abs(_mean_interactions(errors, shape)).mean())
    return metrics


def select(table: Values, shape: Shape) -> int:
    """Return the index of the best mask. A tie goes to the most zeros, then the lowest index."""
    tied: list[int] = np.flatnonzero(table >= table.max() - EQUAL).tolist()
    masks = all_masks(shape)
    return max(tied, key=lambda index: masks[index].count("0"))


def _binary_shape(table: Values) -> Shape:
    options = len(table).bit_length() - 1
    if len(table) != 2**options:
        raise ValueError(f"a table of {len(table)} masks has levels, so give its shape")
    return (2,) * options


def _effects(table: Values, shape: Shape) -> Values:
    """List the changes between any two levels of each option in turn, in every background."""
    low, high = _edge_indices(shape)
    effects: Values = table[high] - table[low]
    return effects


def _mean_interactions(table: Values, shape: Shape) -> Values:
    if is_binary(shape):
        # Signed by both options, a table sums to a pair's second differences over all backgrounds.
        return _pair_signs(len(shape)) @ table / (len(table) / 4)
    cube, interactions = table.reshape(shape), []
    for pair in itertools.combinations(range(len(shape)), 2):
        means = cube.mean(axis=tuple({*range(len(shape))} - {*pair}))
        interactions.append(_changes(_changes(means).T).ravel())
    return np.concatenate(interactions)


def _changes(rows: Values) -> Values:
    low, high = np.triu_indices(len(rows), 1)
    changes: Values = rows[high] - rows[low]
    return changes


@lru_cache(maxsize=32)
def _edge_indices(shape: Shape) -> NDArray[np.intp]:
    cube = np.arange(np.prod(shape)).reshape(shape)
    ends = [
        np.stack([cube.take(low, option).ravel(), cube.take(high, option).ravel()])
        for option, levels in enumerate(shape)
        for low, high in itertools.combinations(range(levels), 2)
    ]
    return np.concatenate(ends, axis=1)


@cache
def _pair_signs(options: int) -> NDArray[np.int8]:
    bits = [np.arange(2**options) >> option & 1 for option in range(options)]
    return np.array([1 - 2 * (a ^ b) for a, b in itertools.combinations(bits, 2)], dtype=np.int8)
