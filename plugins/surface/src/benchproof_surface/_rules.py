"""What follows from knowing that one factor is inert at some level of another."""

import numpy as np
from numpy.typing import NDArray

from benchproof import Observations, Space
from benchproof_surface._grid import Configurations, Values, edges, grid, positions


def representatives(space: Space, configurations: Configurations) -> Configurations:
    """Set every inert factor to its first level. Configurations lie along the last axis.

    Configurations that share a representative form a class, on which the outcome is constant.
    """
    reduced = configurations.copy()
    rules = _numbered_rules(space) if space.rules else []
    changed = bool(rules)
    while changed:
        changed = False
        # One factor at a time: two that switch each other off must not both be reset.
        for factor in sorted({guarded for guarded, _, _ in rules}):
            reset = _is_inert(factor, reduced, rules) & (reduced[..., factor] != 0)
            reduced[..., factor][reset] = 0
            changed |= bool(reset.any())
    return reduced


def inert(space: Space, configurations: Configurations) -> NDArray[np.bool_]:
    """Mark the settings that the rules leave without effect, in an array of the same shape."""
    marks, rules = np.zeros(configurations.shape, dtype=bool), _numbered_rules(space)
    for factor in {guarded for guarded, _, _ in rules}:
        marks[..., factor] = _is_inert(factor, configurations, rules)
    return marks


def _is_inert(
    factor: int, configurations: Configurations, rules: list[tuple[int, int, int]]
) -> NDArray[np.bool_]:
    """Follow chains: a guard that is itself inert might as well be at the guarding level."""
    shut = np.zeros(configurations.shape[:-1], dtype=bool)
    chain = [factor]
    for link in chain:
        for guarded, guard, level in rules:
            if guarded == link and guard != factor:
                shut |= configurations[..., guard] == level
                if guard not in chain:
                    chain.append(guard)
    return shut


def _numbered_rules(space: Space) -> list[tuple[int, int, int]]:
    number = {factor.name: index for index, factor in enumerate(space.factors)}
    return [
        (
            number[rule.inert],
            number[rule.when],
            space.factors[number[rule.when]].levels.index(rule.equals),
        )
        for rule in space.rules
    ]


def unobserved(space: Space, candidates: Configurations, seen: Configurations) -> Configurations:
    """Keep the first candidate of each class that has no observation, in their order."""
    classes = representatives(space, np.concatenate([seen, candidates]))
    # A row as one opaque value sorts many times faster than with `axis=0`.
    rows = np.ascontiguousarray(classes).view(f"V{classes.itemsize * classes.shape[1]}")
    _, first = np.unique(rows.ravel(), return_index=True)
    return candidates[np.sort(first[first >= len(seen)]) - len(seen)]


def project(space: Space, table: Values, seen: Observations) -> Values:
    """Make a table obey the rules and the observations.

    A class takes the mean of its observations, or else the mean of its values in the table.
    """
    classes = positions(space, representatives(space, grid(space)))
    observed = classes[positions(space, seen.configurations)]
    counts = np.bincount(observed, minlength=len(table))[classes]
    from_seen = np.bincount(observed, seen.values, len(table))[classes] / np.maximum(counts, 1)
    from_table = np.bincount(classes, table)[classes] / np.bincount(classes)[classes]
    return np.where(counts > 0, from_seen, from_table)


def violated_edges(space: Space, table: Values, tolerance: float) -> Configurations:
    """List the edges along an inert factor whose two values differ by more than the tolerance."""
    pairs = edges(space)
    classes = positions(space, representatives(space, pairs))
    values = table[positions(space, pairs)]
    differ = np.abs(values[:, 1] - values[:, 0]) > tolerance
    violated: Configurations = pairs[(classes[:, 0] == classes[:, 1]) & differ]
    return violated
