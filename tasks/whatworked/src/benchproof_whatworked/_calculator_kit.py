"""The helpers that the calculator's code starts with.

This file's text runs inside the sandbox, where no benchproof package is visible, so it has its
own copy of the two ridges. A test keeps them equal to the fitters.
"""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np


def _features(masks: Iterable[str], degree: int) -> Any:
    if degree not in (1, 2):
        raise ValueError("degree is 1 for main effects, or 2 for pairs too")
    signs = np.array([[2.0 * int(bit) - 1 for bit in mask] for mask in masks]).T
    pairs = [a * b for a, b in itertools.combinations(signs, 2)] if degree == 2 else []
    return np.column_stack([np.ones(signs.shape[1]), *signs, *pairs])


def _masks_like(observations: Mapping[str, float]) -> list[str]:
    return ["".join(bits) for bits in itertools.product("01", repeat=len(min(observations)))]


def _first_best(scores: Any) -> int:
    return int(np.argmax(scores >= np.max(scores) - 1e-9 * abs(np.max(scores))))


def _ridge(features: Any, values: Any, alpha: float, at: Any) -> Any:
    centre = features.mean(axis=0)
    left, singular, right = np.linalg.svd(features - centre, full_matrices=False)
    weights = right.T @ (singular / (singular**2 + alpha) * (left.T @ (values - values.mean())))
    return values.mean() + (at - centre) @ weights


def fit_ridge(observations: Mapping[str, float], degree: int = 2) -> dict[str, Any]:
    """Return the `table`, the chosen `alpha`, and its leave-one-out error by mask as `loo`."""
    features, values = _features(observations, degree), np.array(list(observations.values()))
    alphas, others = [10, 1, 0.1, 1e-3, 1e-5], ~np.eye(len(values), dtype=bool)

    def left_out_errors(alpha: float) -> list[float]:
        return [
            float(values[row] - _ridge(features[kept], values[kept], alpha, features[row]))
            for row, kept in enumerate(others)
        ]

    errors = [left_out_errors(alpha) for alpha in alphas]
    best, masks = _first_best(-np.square(errors).mean(axis=1)), _masks_like(observations)
    table = _ridge(features, values, alphas[best], _features(masks, degree)).clip(0, 1)
    return {
        "table": dict(zip(masks, table.tolist(), strict=True)) | dict(observations),
        "alpha": alphas[best],
        "loo": dict(zip(observations, errors[best], strict=True)),
    }


def ridge_design(observations: Mapping[str, float], count: int, degree: int = 2) -> list[str]:
    """Return the masks to observe next: in turn, where the ridge is least certain."""
    masks, chosen = _masks_like(observations), list(observations)
    offered = _features(masks, degree)
    penalties = np.diag([1e-8] + [0.01] * (offered.shape[1] - 1))
    for _ in range(min(count, len(masks) - len(chosen))):
        known = _features(chosen, degree)
        solved = np.linalg.solve(known.T @ known + penalties, offered.T).T
        leverage = np.where(np.isin(masks, chosen), -1, np.sum(offered * solved, axis=1))
        chosen.append(masks[_first_best(leverage)])
    return chosen[len(observations) :]
