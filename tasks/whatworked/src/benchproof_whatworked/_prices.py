"""What a mask costs to observe, in hundredths of a credit so that sums are exact."""

import math
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import Self

import numpy as np
from numpy.typing import NDArray

from benchproof import Record
from benchproof_whatworked._masks import as_configurations, letters

CREDIT = 100


class Prices(Record):
    """A mask costs `base` credits times its levels' factors. By default every mask costs one."""

    base: float = 1
    factors: dict[str, tuple[float, ...]] = {}
    """By letter, one for each level."""

    @classmethod
    def averaging_a_credit(cls, factors: Mapping[str, Sequence[float]]) -> Self:
        base = 1 / math.prod(map(fmean, factors.values()))
        return cls(base=float(f"{base:.3g}"), factors=dict(sorted(factors.items())))

    def of(self, configurations: NDArray[np.intp]) -> NDArray[np.int64]:
        prices = np.full(len(configurations), self.base * CREDIT, dtype=float)
        for letter, levels in zip(letters(configurations.shape[1]), configurations.T, strict=True):
            if letter in self.factors:
                prices *= np.take(self.factors[letter], levels)
        return prices.round().clip(min=1).astype(np.int64)

    def of_masks(self, masks: Collection[str]) -> int:
        if not self.factors or not masks:
            return len(masks) * self.lowest
        return int(self.of(as_configurations(masks)).sum())

    @property
    def lowest(self) -> int:
        return max(1, round(CREDIT * self.base * math.prod(map(min, self.factors.values()))))


def in_credits(hundredths: int) -> float:
    """Give a whole number as one, as in every reply where each mask costs a credit."""
    return hundredths / CREDIT if hundredths % CREDIT else hundredths // CREDIT
