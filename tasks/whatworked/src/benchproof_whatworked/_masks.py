"""Masks: a digit for each option's level, with A leftmost. They are listed in ascending order."""

import itertools
import string
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from benchproof import Factor, Observations, Rule, Space

Values = NDArray[np.float64]
Shape = tuple[int, ...]
"""The number of levels of each option."""

_EXAMPLES = 3
_LONGEST_SHOWN = 40


def letters(options: int) -> str:
    return string.ascii_uppercase[:options]


def is_binary(shape: Shape) -> bool:
    return max(shape) == 2


@lru_cache(maxsize=64)
def all_masks(shape: Shape) -> tuple[str, ...]:
    return tuple(map("".join, itertools.product(*(string.digits[:levels] for levels in shape))))


def anchors(shape: Shape) -> tuple[str, str]:
    """Return the two free masks: every option at its first level, and at its last."""
    return "0" * len(shape), "".join(str(levels - 1) for levels in shape)


def as_masks(configurations: NDArray[np.intp]) -> list[str]:
    return ["".join(map(str, row)) for row in configurations.tolist()]


def as_configurations(masks: Iterable[str]) -> NDArray[np.intp]:
    return np.array([[int(level) for level in mask] for mask in masks], dtype=np.intp)


def as_observations(values: Mapping[str, float]) -> Observations:
    return Observations(as_configurations(values), np.array(list(values.values())))


def index_of(masks: Iterable[str], shape: Shape) -> NDArray[np.intp]:
    return np.asarray(np.ravel_multi_index(tuple(as_configurations(masks).T), shape))


@lru_cache(maxsize=1024)
def space_of(shape: Shape, rules: tuple[Rule, ...] = ()) -> Space:
    factors = [
        Factor(name=letter, levels=tuple(string.digits[:levels]))
        for letter, levels in zip(letters(len(shape)), shape, strict=True)
    ]
    return Space(factors=tuple(factors), rules=rules)


def illegal_masks(masks: Iterable[str], shape: Shape) -> str | None:
    """Say what is wrong with some masks, if anything is."""
    legal = _legal_masks(shape)
    illegal = [mask for mask in masks if mask not in legal]
    if not illegal:
        return None
    each = "each 0 or 1" if is_binary(shape) else f"each at most that of {anchors(shape)[1]!r}"
    return (
        f"{_some(illegal)}: a mask is {len(shape)} characters, {each}, "
        f"with option A first, such as {all_masks(shape)[1]!r}"
    )


def incomplete_table(masks: Collection[str], shape: Shape) -> str | None:
    """Say why these keys are not exactly all masks, if they are not."""
    if fault := illegal_masks(masks, shape):
        return fault
    if missing := [mask for mask in all_masks(shape) if mask not in masks]:
        count = len(all_masks(shape))
        return f"all {count} masks need a value, and these have none: {_some(missing)}"
    return None


@lru_cache(maxsize=64)
def _legal_masks(shape: Shape) -> frozenset[str]:
    return frozenset(all_masks(shape))


def _some(masks: Sequence[str]) -> str:
    # Never a part of a long one: it may be a key, which is redacted only when whole.
    shown = ", ".join(
        repr(mask) if len(mask) <= _LONGEST_SHOWN else f"one of {len(mask)} characters"
        for mask in masks[:_EXAMPLES]
    )
    return shown + (f" and {len(masks) - _EXAMPLES} more" if len(masks) > _EXAMPLES else "")
