"""Turning observations into a table that can be submitted."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from benchproof import Fitter, InfrastructureError, Registry, Space
from benchproof_surface import grid, project, unobserved
from benchproof_whatworked._masks import all_masks, as_masks, as_observations

# With the run's seed at 0, a control's repeat k gets the seed of the paper's random trial k.
FIRST_SEED = 20260907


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
        masks = as_masks(fitter.fit(space, as_observations(observed), seed=seed).propose(1))
    if len(masks) != 1 or masks[0] in observed:
        raise _fault(fitter, f"proposed {masks}, and not one mask that is unobserved")
    return masks


def _fault(fitter: Fitter, what: str) -> InfrastructureError:
    return InfrastructureError("fitter_error", f"The fitter {type(fitter).__name__} {what}.")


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
    if predicted.shape != (len(cells),) or np.isnan(predicted).any():
        raise _fault(fitter, "did not predict a number for every mask")
    table = project(space, predicted, seen)
    return dict(zip(all_masks(len(space.factors)), table.tolist(), strict=True))
