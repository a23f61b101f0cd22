"""The helpers that the calculator's code starts with.

This file's text runs inside the sandbox, where no benchproof package is visible, so it has its
own copy of the two ridges. A test keeps them equal to the fitters.
"""

import itertools
import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

_LEVELS: list[int] = []
"""Of each option. The calculator fills it in."""


def _features(masks: Iterable[str], degree: int, shape: list[int]) -> Any:
    if degree not in (1, 2):
        raise ValueError("degree is 1 for main effects, or 2 for pairs too")
    levels = np.array([[int(digit) for digit in mask] for mask in masks]).T
    # Helmert contrasts of unit variance, which are -1 and +1 for two levels.
    columns = [
        (option, np.where(at == step, step, -1.0 * (at < step)) * np.sqrt(count / (step**2 + step)))
        for option, (at, count) in enumerate(zip(levels, shape, strict=True))
        for step in range(1, count)
    ]
    pairs = itertools.combinations(columns, 2) if degree == 2 else ()
    products = [a * b for (first, a), (second, b) in pairs if first != second]
    return np.column_stack([np.ones(levels.shape[1]), *(each for _, each in columns), *products])


def _shape_of(seen: Iterable[str]) -> list[int]:
    options = len(min(seen))
    return _LEVELS if len(_LEVELS) == options else [2] * options


def _masks_like(observations: Iterable[str]) -> list[str]:
    levels = ["0123456789"[:count] for count in _shape_of(observations)]
    return ["".join(digits) for digits in itertools.product(*levels)]


def _print_the_table(names: dict[str, Any]) -> None:
    """End submitted code, given what it has defined."""
    table, every_mask = names.get("table"), _masks_like(["0" * len(_LEVELS)])
    if callable(names.get("predict")):
        table = map(names["predict"], every_mask)
    elif isinstance(table, Mapping):
        table = [table[mask] for mask in every_mask]
    elif table is None:
        raise NameError("the code must define predict(mask), or set `table`")
    print("\n" + json.dumps([float(value) for value in table]))


def _first_best(scores: Any) -> int:
    return int(np.argmax(scores >= np.max(scores) - 1e-9 * abs(np.max(scores))))


def _ridge(features: Any, values: Any, alpha: float, at: Any) -> Any:
    centre = features.mean(axis=0)
    left, singular, right = np.linalg.svd(features - centre, full_matrices=False)
    weights = right.T @ (singular / (singular**2 + alpha) * (left.T @ (values - values.mean())))
    return values.mean() + (at - centre) @ weights


def fit_ridge(observations: Mapping[str, float], degree: int = 2) -> dict[str, Any]:
    """Return the `table`, the chosen `alpha`, and its leave-one-out error by mask as `loo`."""
    shape = _shape_of(observations)
    features, values = _features(observations, degree, shape), np.array(list(observations.values()))
    alphas, others = [10, 1, 0.1, 1e-3, 1e-5], ~np.eye(len(values), dtype=bool)

    def left_out_errors(alpha: float) -> list[float]:
        return [
            float(values[row] - _ridge(features[kept], values[kept], alpha, features[row]))
            for row, kept in enumerate(others)
        ]

    errors = [left_out_errors(alpha) for alpha in alphas]
    best, masks = _first_best(-np.square(errors).mean(axis=1)), _masks_like(observations)
    table = _ridge(features, values, alphas[best], _features(masks, degree, shape)).clip(0, 1)
    return {
        "table": dict(zip(masks, table.tolist(), strict=True)) | dict(observations),
        "alpha": alphas[best],
        "loo": dict(zip(observations, errors[best], strict=True)),
    }


def ridge_design(observations: Mapping[str, float], count: int, degree: int = 2) -> list[str]:
    """Return the masks to observe next: in turn, where the ridge is least certain."""
    masks, chosen = _masks_like(observations), list(observations)
    shape = _shape_of(observations)
    offered = _features(masks, degree, shape)
    penalties = np.diag([1e-8] + [0.01] * (offered.shape[1] - 1))
    for _ in range(min(count, len(masks) - len(chosen))):
        known = _features(chosen, degree, shape)
        solved = np.linalg.solve(known.T @ known + penalties, offered.T).T
        leverage = np.where(np.isin(masks, chosen), -1, np.sum(offered * solved, axis=1))
        chosen.append(masks[_first_best(leverage)])
    return chosen[len(observations) :]
