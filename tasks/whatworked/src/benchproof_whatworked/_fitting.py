"""Turning observations into a table that can be submitted."""

import asyncio
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from benchproof import Fitter, Hints, InfrastructureError, Registry, Space, Surface, UsageError
from benchproof_surface import grid, project, unobserved
from benchproof_whatworked._masks import Values, as_masks, as_observations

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


async def despite_a_stop(fitting: Callable[[], Outcome]) -> Outcome:
    """Deliver a fit that was asked for in time, however long other episodes' fits take."""
    task = asyncio.create_task(off_the_loop(fitting))
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        # A table ends the step as surely as the stop would. A refusal does not.
        with suppress(UsageError):
            return await task
        raise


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
def one_thread() -> Iterator[None]:
    """Compute as a worker process does: sums split over threads differ in their last digits."""
    with _one_at_a_time, _thread_pools().limit(limits=1):
        yield


class Fitting(NamedTuple):
    """A fitter, with all that it is told apart from the observations."""

    fitter: Fitter
    space: Space
    seed: int
    hints: Hints = Hints()

    def surface(self, observed: Mapping[str, float]) -> Surface:
        """Call it, and use the surface, inside `one_thread`."""
        seen = as_observations(observed)
        if self.hints == Hints():
            return self.fitter.fit(self.space, seen, seed=self.seed)
        return self.fitter.fit_with_hints(self.space, seen, self.hints, seed=self.seed)

    def next_masks(
        self, observed: Mapping[str, float], count: int, among: NDArray[np.intp] | None = None
    ) -> list[str]:
        with one_thread():
            surface = self.surface(observed)
            proposed = surface.propose(count) if among is None else surface.propose(count, among)
        masks = as_masks(proposed)
        if not 1 <= len(masks) <= count or len({*masks} - observed.keys()) < len(masks):
            wanted = "one mask that is" if count == 1 else f"up to {count} masks that are"
            raise self._fault(f"proposed {masks}, and not {wanted} unobserved")
        return masks

    def table(self, observed: Mapping[str, float], surface: Surface | None = None) -> Values:
        """Predict every mask, within [0, 1]. An observed class keeps its observed value."""
        cells, seen = grid(self.space), as_observations(observed)
        predicted = np.zeros(len(cells))
        # With every class observed nothing is left to predict, and it may be too much to fit to.
        if len(unobserved(self.space, cells, seen.configurations)):
            with one_thread():
                predicted = np.clip((surface or self.surface(observed)).predict(cells), 0, 1)
        if predicted.shape != (len(cells),) or np.isnan(predicted).any():
            raise self._fault("did not predict a number for every mask")
        return project(self.space, predicted, seen)

    def _fault(self, what: str) -> InfrastructureError:
        name = type(self.fitter).__name__
        return InfrastructureError("fitter_error", f"The fitter {name} {what}.")
