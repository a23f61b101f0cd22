"""Confidence intervals for the mean of scores between 0 and 1.

Plain Python, because importing SciPy would cost more than most runs do.
"""

import math
import random
import statistics
from collections.abc import Sequence

from benchproof._contracts.manifest import IntervalMethod

LEVEL = 0.95
_TAIL = (1 - LEVEL) / 2
_RESAMPLES = 2000
_NO_SPREAD = 1e-12
TELLING_SPREAD = 0.02
"""The standard deviation from which scores are taken to show how much they vary."""


def interval(
    values: Sequence[float], method: IntervalMethod, *, abrupt: bool = False
) -> tuple[float, float, str]:
    """Return the bounds for the mean of two or more independent values, and the method's name.

    `abrupt` gives what the first release did, whose reports must still verify.
    """
    if method == "bootstrap":
        return *_percentile_bootstrap(values), "percentile bootstrap"
    count, mean = len(values), statistics.fmean(values)
    variance = math.fsum((value - mean) ** 2 for value in values) / (count - 1)
    margin = t_quantile(1 - _TAIL, count - 1) * math.sqrt(variance / count)
    low, high = max(0.0, mean - margin), min(1.0, mean + margin)
    if method == "t":
        return low, high, "Student's t"
    # Equal values show no spread, yet this share of the population could be anywhere.
    unseen = 1 - _TAIL ** (1 / count)
    if margin <= _NO_SPREAD:
        return mean * (1 - unseen), mean + (1 - mean) * unseen, "binomial bound for equal values"
    # Scores pile up near 0 and 1, where t is too short on the side of the long tail. The same
    # interval on the logit scale leans that way, so take whichever reaches further.
    logit = math.log(mean / (1 - mean))
    logit_margin = margin / (mean * (1 - mean))
    skewed = _logistic(logit - logit_margin), _logistic(logit + logit_margin)
    if abrupt or variance >= TELLING_SPREAD**2:
        return min(low, skewed[0]), max(high, skewed[1]), "Student's t widened for skew"
    # Nearly equal values say little more than equal ones, so pass gradually from that bound.
    trust = math.sqrt(variance) / TELLING_SPREAD
    return (
        min(low, trust * min(low, skewed[0]) + (1 - trust) * mean * (1 - unseen)),
        max(high, trust * max(high, skewed[1]) + (1 - trust) * (mean + (1 - mean) * unseen)),
        "Student's t widened for nearly equal values",
    )


def _logistic(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def _percentile_bootstrap(values: Sequence[float]) -> tuple[float, float]:
    generator = random.Random(0)
    ordered = sorted(values)
    means = [
        statistics.fmean(generator.choices(ordered, k=len(ordered))) for _ in range(_RESAMPLES)
    ]
    cuts = statistics.quantiles(means, n=round(1 / _TAIL), method="inclusive")
    return cuts[0], cuts[-1]


def t_quantile(probability: float, freedom: int) -> float:
    """Return a quantile, at or above the median, of Student's t distribution."""
    log_scale = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)
    peak = math.exp(log_scale) / math.sqrt(freedom * math.pi)
    # The normal quantile is too small and the curve is concave, so Newton's steps only go up.
    quantile = statistics.NormalDist().inv_cdf(probability)
    while True:
        density = peak * (1 + quantile**2 / freedom) ** (-(freedom + 1) / 2)
        step: float = (probability - _t_cumulative(quantile, freedom)) / density
        quantile += step
        if step <= 1e-10 * quantile:
            return quantile


def _t_cumulative(value: float, freedom: int) -> float:
    """Sum the finite series in the cosine that whole degrees of freedom allow."""
    angle = math.atan(value / math.sqrt(freedom))
    cosine = math.cos(angle)
    odd = freedom % 2
    series, term = 0.0, cosine if odd else 1.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    central = math.sin(angle) * series
    if odd:
        central = (angle + central) * 2 / math.pi
    return (1 + central) / 2
