"""The runs that would teach the most."""

import numpy as np

from benchproof import Surface
from benchproof_study._reading.results import Configurations, Results
from benchproof_surface import grid, grid_size, representatives, sample, unobserved

_LISTED = 1 << 14
_CANDIDATES = 256


def next_runs(
    results: Results, surface: Surface, count: int, seed: int, pending: Configurations | None = None
) -> Configurations:
    """Propose allowed configurations that are neither run nor pending."""
    space, seen = results.space, results.configurations
    pending = seen[:0] if pending is None else pending
    generator = np.random.default_rng([seed, len(seen), len(pending)])
    listed = grid_size(space) <= _LISTED
    points = grid(space) if listed else sample(space, _LISTED, generator)
    # A class is run as its representative, unless only another of its members is allowed.
    points = np.concatenate([representatives(space, points), points])
    if results.allowed is not None:
        points = points[results.allowed(points)]
    candidates = unobserved(space, points, np.concatenate([seen, pending]))
    waiting = unobserved(space, pending, seen)[-_CANDIDATES // 4 :]
    candidates = generator.permutation(candidates)[: max(_CANDIDATES - len(waiting), count)]
    if not len(candidates):
        return candidates
    # A batch that may hold the pending runs keeps its other members away from those that it does.
    batch = surface.propose(count + len(waiting), np.concatenate([waiting, candidates]))
    return unobserved(space, batch, waiting)[:count]
