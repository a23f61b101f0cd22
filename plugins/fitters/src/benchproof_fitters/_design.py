"""What every fitter needs in order to choose its next measurement."""

import numpy as np
from numpy.typing import NDArray

from benchproof import Space
from benchproof_surface import edges, grid, grid_size, representatives, sample, sample_edges
from benchproof_surface import unobserved as keep_unobserved

Configurations = NDArray[np.intp]
Values = NDArray[np.float64]

FULL_GRID_CELLS = 1024
"""Up to this size a design weighs every candidate and edge. Past it, a sample."""
LISTABLE_CELLS = 1 << 20
_SAMPLED_EDGES = 2048
_TIE = 1e-9


def first_best(scores: Values) -> int:
    """Return the first of the highest scores.

    A grid is symmetric, so exact ties are routine, and round-off must not decide them.
    """
    best = scores.max()
    return int(np.argmax(scores >= best - _TIE * abs(best)))


def open_candidates(
    space: Space,
    seen: Configurations,
    given: Configurations | None,
    count: int,
    generator: np.random.Generator,
    limit: int = FULL_GRID_CELLS,
) -> Configurations:
    """List what a design may choose from: one member of each class with no observation."""
    limit = max(limit, count)
    if given is not None:
        candidates = keep_unobserved(space, given, seen)
    else:
        candidates = seen[:0]
        if grid_size(space) > limit:
            drawn = representatives(space, sample(space, 2 * limit, generator))
            candidates = keep_unobserved(space, drawn, seen)
        if len(candidates) < count and grid_size(space) <= LISTABLE_CELLS:
            candidates = keep_unobserved(space, representatives(space, grid(space)), seen)
    if len(candidates) > limit:
        candidates = candidates[np.sort(generator.choice(len(candidates), limit, replace=False))]
    return candidates


def target_edges(space: Space, generator: np.random.Generator) -> Configurations:
    """List the conditional effects that a design tries to pin down."""
    count = grid_size(space) * sum(levels - 1 for levels in space.shape) // 2
    if grid_size(space) <= FULL_GRID_CELLS and count <= 4 * _SAMPLED_EDGES:
        return edges(space)
    return sample_edges(space, _SAMPLED_EDGES, generator)


def most_informative(
    with_targets: Values, among_candidates: Values, noise: float, count: int, floor: float
) -> list[int]:
    """Pick candidates in turn, each removing the most variance that the targets have left.

    The arguments are covariances, of shape (targets, candidates) and (candidates, candidates).
    """
    picked: list[int] = []
    for _ in range(min(count, len(among_candidates))):
        if picked:
            last = among_candidates[picked[-1]]
            share = last / max(last[picked[-1]] + noise, floor)
            with_targets = with_targets - np.outer(with_targets[:, picked[-1]], share)
            among_candidates = among_candidates - np.outer(last, share)
        variances = np.maximum(among_candidates.diagonal() + noise, floor)
        gains = np.square(with_targets).sum(axis=0) / variances
        gains[picked] = -np.inf
        picked.append(first_best(gains))
    return picked


def random_design(
    space: Space, seen: Configurations, given: Configurations | None, count: int, seed: int
) -> Configurations:
    """Take the next configurations in an order that depends on the seed alone."""
    generator = np.random.default_rng(seed)
    if given is not None:
        order = generator.permutation(given)
    elif grid_size(space) <= LISTABLE_CELLS:
        # As in the paper: the two anchors take no part in the shuffle.
        last = grid_size(space) - 1
        shuffled = [*generator.permutation(np.arange(1, last)), 0, last]
        order = representatives(space, grid(space)[shuffled])
    else:
        order = representatives(space, sample(space, 2 * (len(seen) + count), generator))
    return keep_unobserved(space, order, seen)[:count]
