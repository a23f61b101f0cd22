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
_MOST_EDGES = 8192
_SMALL_GRID_CELLS = 256
_FEW_EDGES = 160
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


def target_edges(
    space: Space,
    generator: np.random.Generator,
    full_grid_cells: int = FULL_GRID_CELLS,
    sampled: int = _SAMPLED_EDGES,
) -> Configurations:
    """List the conditional effects that a design tries to pin down: all, or else a sample."""
    count = grid_size(space) * sum(levels - 1 for levels in space.shape) // 2
    if grid_size(space) <= full_grid_cells and count <= _MOST_EDGES:
        return edges(space)
    return sample_edges(space, sampled, generator)


def most_informative(
    with_targets: Values, among_measurements: Values, count: int, variances: Values | None = None
) -> list[int]:
    """Pick candidates in turn, each removing the most variance that the targets have left.

    The arguments are covariances, of shape (targets, candidates) and (candidates, candidates),
    the second with the noise on its diagonal. Given the targets' own `variances`, it lowers the sum
    of their standard deviations instead, which suits an absolute error.
    """
    picked: list[int] = []
    largest = max(np.abs(among_measurements).max(initial=0), 1e-200)
    floor = 1e-12 * largest
    for _ in range(min(count, len(among_measurements))):
        if picked:
            last, towards_last = among_measurements[picked[-1]], with_targets[:, picked[-1]]
            # The second never wins in a true covariance, but keeps round-off from snowballing.
            own = max(last[picked[-1]], np.square(last).max() / largest, floor)
            variances = None if variances is None else variances - towards_last**2 / own
            with_targets = with_targets - np.outer(towards_last, last / own)
            among_measurements = among_measurements - np.outer(last, last / own)
        removed = np.square(with_targets) / np.maximum(among_measurements.diagonal(), floor)
        if variances is not None:
            before = np.maximum(variances, 0)[:, None]
            removed = np.sqrt(before) - np.sqrt(np.maximum(before - removed, 0))
        gains = removed.sum(axis=0)
        gains[picked] = -np.inf
        picked.append(first_best(gains))
    return picked


def distinct_rows(rows: Configurations) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return where each distinct row first stands, in order, and which of those each row is."""
    # A row as one opaque value sorts many times faster than with `axis=0`.
    opaque = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, firsts, inverse = np.unique(opaque, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[inverse]


class EffectDesign:
    """Proposals that narrow the conditional effects, for any model that has a covariance.

    Up to 256 configurations it weighs all candidates and effects. Past that, a sample of each.

    Attributes:
        points: the representatives over which `choose` needs the model's covariance.
        offered: which of the points may be proposed.
    """

    def __init__(
        self,
        space: Space,
        seen: Configurations,
        count: int,
        candidates: Configurations | None,
        seed: int,
    ) -> None:
        generator = np.random.default_rng([seed, len(seen), 2])
        candidates = open_candidates(space, seen, candidates, count, generator, _SMALL_GRID_CELLS)
        pairs = target_edges(space, generator, _SMALL_GRID_CELLS, _FEW_EDGES)
        wanted = representatives(space, np.concatenate([candidates, pairs[:, 0], pairs[:, 1]]))
        firsts, places = distinct_rows(wanted)
        self.points = wanted[firsts]
        ends = [len(candidates), len(candidates) + len(pairs)]
        self.offered, self._off, self._on = np.split(places, ends)
        self._candidates, self._count = candidates, count

    def choose(
        self, covariance: Values, noise: Values | float, *, absolute: bool
    ) -> Configurations:
        """Lower the sum of the effects' variances, or with `absolute` of their deviations."""
        on, off, offered = self._on, self._off, self.offered
        variances = covariance[on, on] + covariance[off, off] - 2 * covariance[on, off]
        with_offered = covariance[:, offered]
        noises = np.diag(np.broadcast_to(noise, len(covariance))[offered])
        picked = most_informative(
            with_offered[on] - with_offered[off],
            with_offered[offered] + noises,
            self._count,
            variances if absolute else None,
        )
        return self._candidates[picked]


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
