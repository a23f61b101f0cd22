"""Proposals from the pooled members, which need only the covariance of effects with candidates."""

import itertools

import numpy as np

from benchproof import Space
from benchproof_fitters._design import Configurations, Values, distinct_rows, most_informative
from benchproof_fitters._mixture.posterior import Points, Posterior, shares_in_a_design
from benchproof_surface import edges, grid_size, representatives, sample

CANDIDATES = 192
_EDGES = 128
_MOST_EDGES = 1024
_EFFECT = np.array([-1.0, 1.0])


def target_edges(space: Space, generator: np.random.Generator) -> Configurations:
    """List all effects, or else a sample in which every change of level has its fair share."""
    if grid_size(space) * sum(levels - 1 for levels in space.shape) <= 2 * _MOST_EDGES:
        return edges(space)
    changes = np.array(
        [
            (factor, *pair)
            for factor, levels in enumerate(space.shape)
            for pair in itertools.combinations(range(levels), 2)
        ]
    )
    shares = np.cumsum(1 / np.array(space.shape)[changes[:, 0]])
    marks = (np.arange(_EDGES) + generator.random()) / _EDGES * shares[-1]
    factor, low, high = changes[np.searchsorted(shares, marks)].T
    pairs = np.repeat(sample(space, _EDGES, generator)[:, None], 2, axis=1)
    pairs[np.arange(_EDGES), :, factor] = np.stack([low, high], axis=1)
    return pairs


def narrowing(
    posterior: Posterior,
    space: Space,
    pairs: Configurations,
    candidates: Configurations,
    count: int,
) -> list[int]:
    """Pick the candidates that most lower the sum of the standard deviations of these effects."""
    ends = representatives(space, pairs).reshape(-1, len(space.shape))
    firsts, places = distinct_rows(ends)
    places = places.reshape(-1, 2)
    targets = posterior.at(ends[firsts])
    offered = posterior.at(representatives(space, candidates))

    alone = _grouped(offered, np.arange(len(candidates))[:, None])
    variances, noise = posterior.within(alone)[..., 0, 0], posterior.noise(offered)
    off_centre = offered.medians - np.median(offered.medians, axis=0)
    shares = shares_in_a_design(variances + noise + off_centre**2)

    def pooled(by_member: Values) -> Values:
        return np.tensordot(shares, by_member, 1)

    departures = offered.medians - pooled(offered.medians)
    effects = targets.medians[:, places] @ _EFFECT
    effects -= pooled(effects)
    of_effects = pooled(posterior.within(_grouped(targets, places))) @ _EFFECT @ _EFFECT
    with_ends = pooled(posterior.across(targets, offered))
    with_effects = with_ends[places[:, 1]] - with_ends[places[:, 0]]
    if count > 1:
        among = pooled(posterior.across(offered, offered)) + (departures.T * shares) @ departures
    else:
        among = np.diag(pooled(variances + departures**2))
    return most_informative(
        with_effects + (effects.T * shares) @ departures,
        among + np.diag(pooled(noise)),
        count,
        of_effects + pooled(effects**2),
    )


def _grouped(points: Points, places: Configurations) -> Points:
    return Points(points.configurations[places], *(part[:, places] for part in points[1:]))
