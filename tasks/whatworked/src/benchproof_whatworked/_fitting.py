"""Turning observations into a table that can be submitted."""

import asyncio
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from benchproof import Fitter, InfrastructureError, Registry, Space
from benchproof_surface import grid, project, unobserved
from benchproof_whatworked._masks import all_masks, as_masks, as_observations

Outcome = TypeVar("Outcome")

# With the run's seed at 0, a control's repeat k gets the seed of the paper's random trial k.
FIRST_SEED = 20260907
_SEEDS_PER_RUN = 1_000_000
# Limits on threads, and some libraries' generators, belong to the whole process.
_one_at_a_time = threading.RLock()


def seed_of_control(run_seed: int, repeat: int) -> int:
    """Return a seed below 2**32, as scikit-learn takes no other."""
    return (FIRST_SEED + repeat + run_seed * _SEEDS_PER_RUN) % 2**32


async def off_the_loop(fitting: Callable[[], Outcome]) -> Outcome:
    """Fit in a thread, so that other episodes go on meanwhile."""
    try:
        return await asyncio.wrap_future(_fitting_thread(os.getpid()).submit(fitting))
    except Exception as error:
        if "thread" not in str(error):
            raise
    # The fitter uses something that is tied to the main thread, such as a signal.
    return fitting()


@cache
def _fitting_thread(process: int) -> ThreadPoolExecutor:
    """Keep one for each process, as a fork inherits no threads."""
    return ThreadPoolExecutor(1, "fitting")


def load_fitter(registry: Registry, name: str) -> Fitter:
    fitter: Fitter = registry.load("fitters", name, Fitter)()
    # It may have brought numerical libraries of its own.
    _thread_pools.cache_clear()
    return fitter


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def _one_thread() -> Iterator[None]:
    """Compute as a worker process does: sums split over threads differ in their last digits."""
    with _one_at_a_time, _thread_pools().limit(limits=1):
        yield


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
    return dict(zip(all_masks(space.shape), table.tolist(), strict=True))
