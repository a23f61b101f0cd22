"""The members of the mixture, as a smooth function of standard normal numbers.

A member's kernel is a sum of components. On factors of two levels, coded -1 and +1, each has

    log k(x, z) = size - roughness . (x != z) + tilt . (code(x) + code(z))

A factor with little roughness is nearly inert in that component. A tilt makes the component vary
mostly at some of a factor's levels, which is how one option switches others on and off.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from benchproof_fitters._coding import owners
from benchproof_fitters._design import Values

# The middle and the half-width of the logarithms that the solver's precision allows.
_ROUGHNESS_RANGE = (-6.0, 11.0)
_NUGGET_RANGE = (-7.0, 10.0)
_WARP_RANGE = (0.0, 7.0)
_NOISE_SHARE_SPREAD = 3.0


@dataclass(frozen=True)
class Prior:
    """Means and standard deviations, on the log scale unless they are tilts.

    The values come from benchmarks/choose_prior.py.
    """

    components: int = 3
    roughness: float = -1.28
    roughness_by_component: float = 2.17
    roughness_by_factor: float = 0.87
    roughness_by_both: float = 2.3
    tilt: float = 1.01
    tilt_power: float = 0.76
    """How closely a factor's tilt follows its roughness, so that an inert one tilts nothing."""
    minor_size: float = -1.67
    """Of the second component. Each later one is half as far down again."""
    minor_size_spread: float = 1.5
    nugget: float = -7.84
    nugget_spread: float = 3.0
    warp_spread: float = 1.86


class Gradient(NamedTuple):
    """Of the log likelihood, with respect to the attributes of `Members` of the same names."""

    coefficients: Values
    nugget: Values
    noise_share: Values
    warp: Values


def latent_size(prior: Prior, shape: tuple[int, ...]) -> int:
    return sum(_block_sizes(prior, shape))


def _block_sizes(prior: Prior, shape: tuple[int, ...]) -> list[int]:
    count, factors = prior.components, len(shape)
    return [count, factors, count * factors, count * len(owners(shape)), count, 1, 1, 1]


class Members:
    """One member for each row of standard normal numbers.

    Attributes:
        coefficients: by member and component, minus the roughnesses, the tilts, and the size.
        nugget: the variance that no two configurations share.
        noise_share: how much of the nugget is measurement noise, which replicates reveal.
        warp: the process models log(1 + warp * t) / warp, for an outcome t between 0 and 1. That
            stretches the bottom if it is positive, and the top if it is negative.
    """

    def __init__(self, prior: Prior, shape: tuple[int, ...], latent: Values) -> None:
        self._prior = prior
        self._owners = owners(shape)
        ends = np.cumsum(_block_sizes(prior, shape)).tolist()
        blocks = [latent[:, start:end] for start, end in zip([0, *ends], ends, strict=False)]
        by_component, by_factor, by_both, tilts, sizes, nugget, share, warp = blocks
        per_component = (len(latent), prior.components, -1)

        log_roughness, self._roughness_slope = squash(
            prior.roughness
            + prior.roughness_by_component * by_component[:, :, None]
            + prior.roughness_by_factor * by_factor[:, None]
            + prior.roughness_by_both * by_both.reshape(per_component),
            *_ROUGHNESS_RANGE,
        )
        self._roughness = np.exp(log_roughness)
        self._activity = self._roughness / (1 + self._roughness)
        per_column = prior.tilt / np.sqrt(np.array(shape) - 1)
        self._tilt_scale = (per_column * self._activity**prior.tilt_power)[..., self._owners]
        self._tilts = self._tilt_scale * tilts.reshape(per_component)

        # Sized by its effects and not its variance, of which a smooth component's is mostly level.
        rank = np.arange(prior.components)
        self._size_spread = prior.minor_size_spread * (rank > 0)
        size = prior.minor_size * np.minimum(rank, (1 + rank) / 2) + self._size_spread * sizes
        size -= np.log(self._activity.mean(axis=2)) + np.log(np.cosh(2 * self._tilts)).sum(axis=2)
        self.coefficients = np.concatenate([-self._roughness, self._tilts, size[..., None]], axis=2)

        log_nugget, self._nugget_slope = squash(
            prior.nugget + prior.nugget_spread * nugget[:, 0], *_NUGGET_RANGE
        )
        self.nugget = np.exp(log_nugget)
        self.noise_share = 1 / (1 + np.exp(-_NOISE_SHARE_SPREAD * share[:, 0]))
        log_warp, self._warp_slope = squash(prior.warp_spread * warp[:, 0], *_WARP_RANGE)
        self.warp = np.expm1(np.where(np.abs(log_warp) < 1e-9, 1e-9, log_warp))

    def pull_back(self, gradient: Gradient) -> Values:
        """Apply the chain rule, from these attributes to the standard normal numbers."""
        prior, activity, factors = self._prior, self._activity, self._activity.shape[2]
        of_size = gradient.coefficients[..., -1:]
        of_tilts = gradient.coefficients[..., factors:-1] - 2 * of_size * np.tanh(2 * self._tilts)
        starts = np.searchsorted(self._owners, np.arange(factors))
        of_log_activity = prior.tilt_power * np.add.reduceat(of_tilts * self._tilts, starts, axis=2)
        of_log_activity -= of_size * activity / activity.sum(axis=2, keepdims=True)
        of_log_roughness = self._roughness_slope * (
            (1 - activity) * of_log_activity
            - self._roughness * gradient.coefficients[..., :factors]
        )
        share_slope = _NOISE_SHARE_SPREAD * self.noise_share * (1 - self.noise_share)
        blocks = [
            prior.roughness_by_component * of_log_roughness.sum(axis=2),
            prior.roughness_by_factor * of_log_roughness.sum(axis=1),
            prior.roughness_by_both * of_log_roughness,
            self._tilt_scale * of_tilts,
            self._size_spread * of_size[..., 0],
            prior.nugget_spread * self._nugget_slope * self.nugget * gradient.nugget,
            share_slope * gradient.noise_share,
            prior.warp_spread * self._warp_slope * (1 + self.warp) * gradient.warp,
        ]
        return np.concatenate([block.reshape(len(block), -1) for block in blocks], axis=1)


def squash(values: Values, middle: float, half_width: float) -> tuple[Values, Values]:
    """Keep values smoothly within a range. Also return the derivative."""
    bent = np.tanh((values - middle) / half_width)
    return middle + half_width * bent, 1 - bent * bent
