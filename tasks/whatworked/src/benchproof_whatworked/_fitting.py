"""Turning observations into a table that can be submitted."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from benchproof import Fitter, Registry, Space
from benchproof_surface import grid, project, unobserved
from benchproof_whatworked._masks import all_masks, as_masks, as_observations


def load_fitter(registry: Registry, name: str) -> Fitter:
    fitter: Fitter = registry.load("fitters", name, Fitter)()
    # It may have brought numerical libraries of its own.
    _thread_pools.cache_clear()
    return fitter


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _one_thread() -> AbstractContextManager[object]:
    """Compute as a worker process does: sums split over threads differ in their last digits."""
    limiter: AbstractContextManager[object] = _thread_pools().limit(limits=1)
    return limiter


def next_mask(fitter: Fitter, space: Space, observed: Mapping[str, float], seed: int) -> list[str]:
    with _one_thread():
        return as_masks(fitter.fit(space, as_observations(observed), seed=seed).propose(1))


def fitted_table(
    fitter: Fitter, space: Space, observed: Mapping[str, float], seed: int
) -> dict[str, float]:
    """Predict every mask, within [0, 1]. An observed class keeps its observed value."""
    cells, seen = grid(space), as_observations(observed)
    predicted = np.zeros(len(cells))
    # With every class observed nothing is left to predict, and it may be too much to fit to.
    if len(unobserved(space, cells, seen.configurations)):
        with _one_thread():
            predicted = np.clip(fitter.fit(space, seen, seed=seed).predict(cells), 0, 1)
    table = project(space, predicted, seen)
    return dict(zip(all_masks(len(space.factors)), table.tolist(), strict=True))
