"""Each factor's share of the variance, alone and with others: Sobol's first and total indices."""

import math

import numpy as np

from benchproof_study._analysis.effects import Effects
from benchproof_study._analysis.findings import Importance
from benchproof_study._analysis.model import Model
from benchproof_study._analysis.slices import Slice, bounds
from benchproof_study._reading.results import Values

_RESOLUTION = 1000
_TINY = 1e-300
# Interactions are what a model knows least. This is set on the same problems as `Slice.widening`.
_FURTHER_WIDENING_OF_TOTALS = 1.4


def importance(model: Model, effects: Effects) -> tuple[Importance, ...]:
    """Leave out the factors with an effect that the runs cannot tell."""
    if not np.ptp(model.cells.means):
        return ()
    untold = {each.factor for each in effects.averages if each.mean is None}
    found, slices = [], effects.slices
    for number, factor in enumerate(model.space.factors):
        part = slices.along(number)
        if factor.name in untold or not part.weights.any():
            continue
        widenings = part.widening, part.widening * _FURTHER_WIDENING_OF_TOTALS
        (share, *alone), (total, *together) = (
            _about_the_measured(shares) if slices.all_run else _of_draws(shares, widening)
            for shares, widening in zip(_shares(part, slices.unexplained), widenings, strict=True)
        )
        known = not slices.all_run or model.trust.noise is not None
        ends = [*alone, *together] if known else [None] * 4
        intervals = dict(zip(("low", "high", "total_low", "total_high"), ends, strict=True))
        found.append(Importance(factor=factor.name, share=share, total=total, **intervals))
    return tuple(sorted(found, key=lambda each: -each.share))


def _shares(part: Slice, unexplained: Values | float) -> Values:
    """Return the share alone and the total share of each draw: shape (2, draws)."""
    sums = part.weights.sum(axis=(1, 2))
    weights = part.weights / sums[:, None, None].clip(_TINY)
    values = part.values - np.einsum("gdbs,gbs->gd", part.values, weights)[..., None, None]
    weighted = values * weights[:, None]
    variance = np.einsum("gdbs,gdbs->gd", weighted, values)
    # The variances of the means by stop, and by background.
    alone, of_the_others = (
        (weighted.sum(axis + 1) ** 2 / weights.sum(axis)[:, None].clip(_TINY)).sum(axis=2)
        for axis in (1, 2)
    )
    shares = np.stack([alone, variance - of_the_others]) / (variance + unexplained).clip(_TINY)
    return np.asarray(shares[:, sums > 0].reshape(2, -1).clip(0, 1))


def _of_draws(shares: Values, widening: float) -> tuple[float, float, float]:
    # As an angle, a share has much the same error whatever its size.
    angles = bounds(np.arcsin(np.sqrt(shares)), widening).clip(0, np.pi / 2)
    # Rounded outwards: no draw has a factor do exactly nothing, though many factors do.
    low, high = np.sin(angles) ** 2 * _RESOLUTION
    return float(np.median(shares)), math.floor(low) / _RESOLUTION, math.ceil(high) / _RESOLUTION


def _about_the_measured(shares: Values) -> tuple[float, float, float]:
    """Noise moves a measured share as more noise would, so allow for that either way."""
    share = float(shares[0])
    reach = np.abs(bounds(shares) - share).max()
    return share, max(0.0, share - reach), min(1.0, share + reach)
