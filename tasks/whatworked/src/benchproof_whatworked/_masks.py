"""Masks: a character for each binary option, with A leftmost. A mask's index is its value."""

import string
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from benchproof import Factor, Observations, Rule, Space

Values = NDArray[np.float64]

_EXAMPLES = 3
_LONGEST_SHOWN = 40


def letters(options: int) -> str:
    return string.ascii_uppercase[:options]


@cache
def all_masks(options: int) -> tuple[str, ...]:
    return tuple(format(index, f"0{options}b") for index in range(2**options))


def anchors(options: int) -> tuple[str, str]:
    return "0" * options, "1" * options


def as_masks(configurations: NDArray[np.intp]) -> list[str]:
    return ["".join(map(str, row)) for row in configurations.tolist()]


def as_observations(values: Mapping[str, float]) -> Observations:
    configurations = np.array([[int(bit) for bit in mask] for mask in values], dtype=np.intp)
    return Observations(configurations, np.array(list(values.values())))


@lru_cache(maxsize=1024)
def binary_space(options: int, rules: tuple[Rule, ...] = ()) -> Space:
    return Space(factors=tuple(Factor(name=letter) for letter in letters(options)), rules=rules)


def illegal_masks(masks: Iterable[str], options: int) -> str | None:
    """Say what is wrong with some masks, if anything is."""
    illegal = [mask for mask in masks if len(mask) != options or mask.strip("01")]
    if not illegal:
        return None
    example = all_masks(options)[1]
    return (
        f"{_some(illegal)}: a mask is {options} characters, each 0 or 1, "
        f"with option A first, such as {example!r}"
    )


def incomplete_table(masks: Collection[str], options: int) -> str | None:
    """Say why these keys are not exactly all masks, if they are not."""
    if fault := illegal_masks(masks, options):
        return fault
    if missing := [mask for mask in all_masks(options) if mask not in masks]:
        return f"all {2**options} masks need a value, and these have none: {_some(missing)}"
    return None


def _some(masks: Sequence[str]) -> str:
    # Never a part of a long one: it may be a key, which is redacted only when whole.
    shown = ", ".join(
        repr(mask) if len(mask) <= _LONGEST_SHOWN else f"one of {len(mask)} characters"
        for mask in masks[:_EXAMPLES]
    )
    return shown + (f" and {len(masks) - _EXAMPLES} more" if len(masks) > _EXAMPLES else "")
