"""Factors whose values are drawn from a range."""

import numpy as np

from benchproof_study._reading.levels import Levels
from benchproof_study._reading.results import Range, Values

MOST_NUMBERS = 60_000
_RATIO_FOR_A_LOG = 8
_RANDOM_TRIALS = 10
_UNEVENNESS_OF_DRAWS = 0.75
"""Times the root of their number. Uniform draws seldom exceed it."""


def spell_number(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def as_levels(numbers: Values) -> Levels:
    """Make a level of each number, in rising order. A row without one is at the first."""
    numbers = np.where(np.isnan(numbers), np.nanmin(numbers), numbers)
    distinct, codes = np.unique(numbers, return_inverse=True)
    # Past that many, neighbours are too close for any curve to tell them apart.
    stride = -(-len(distinct) // MOST_NUMBERS)
    return Levels(tuple(map(spell_number, distinct[::stride].tolist())), codes // stride)


def find_range(numbers: Values, *, log: bool | None = None) -> Range:
    """Unless told, take the scale on which the numbers are spread more evenly."""
    distinct = np.unique(numbers[~np.isnan(numbers)])
    low, high = float(distinct[0]), float(distinct[-1])
    if log is None:
        is_wide = low > 0 and high >= _RATIO_FOR_A_LOG * low
        log = is_wide and _unevenness(np.log(distinct)) < _unevenness(distinct)
    return Range(low, high, log, integer=bool((distinct % 1 == 0).all()))


def is_evenly_spread(numbers: Values) -> bool:
    """Say whether numbers could be uniform draws, on a linear or a log scale."""
    distinct = np.unique(numbers[~np.isnan(numbers)])
    spread = _unevenness(np.log(distinct) if find_range(distinct).log else distinct)
    return bool(spread * np.sqrt(len(distinct)) <= _UNEVENNESS_OF_DRAWS)


def began_on_a_log_scale(numbers: Values) -> bool | None:
    """Judge a sweep's numbers, in the order of its trials, by the first. None if that is close.

    A tuner draws those at random, and only later crowds around the best.
    """
    numbers = numbers[~np.isnan(numbers)]
    low, high, first = numbers.min(), numbers.max(), numbers[:_RANDOM_TRIALS]
    if low <= 0 or high < _RATIO_FOR_A_LOG * low:
        return None
    log_odds = np.log((high - low) / (first * np.log(high / low))).sum()
    # A share between 0 and 1 is seldom on a log scale, so that takes more evidence.
    needed = 3 if 0.3 < high <= 1 and log_odds > 0 else 1
    return bool(log_odds > 0) if abs(log_odds) > needed else None


def _unevenness(rising: Values) -> float:
    """Give the mean distance from evenly spaced numbers, as a share of the whole width."""
    positions = (rising - rising[0]) / (rising[-1] - rising[0])
    return float(np.abs(positions - np.linspace(0, 1, len(rising))).mean())
