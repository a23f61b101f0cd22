"""The runs that would teach the most: new configurations, or repeats that are worth more."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from benchproof import Observations, Registry, Space, Surface
from benchproof_study._analysis.cells import Cells
from benchproof_study._analysis.findings import Setting
from benchproof_study._analysis.fitter import FOR_RANGES, load_fitter
from benchproof_study._analysis.ranges import configurations_of, setting_of, with_positions
from benchproof_study._reading.results import Configurations, Results, Values
from benchproof_surface import grid, grid_size, representatives, sample, unobserved

_LISTED = 1 << 14
_CANDIDATES = 256
_RESULTS_BEFORE_FITTING = 2
_RUNS_FOR_EACH_REPEAT = 10
_REPEATS_FOR_THE_NOISE = 4
_NEAR_ON_A_RANGE = 0.25


class Adviser:
    """Keeps one fitter, which then only does the work of the new results."""

    def __init__(self, registry: Registry, fitter: str, seed: int) -> None:
        self._registry, self._seed = registry, seed
        self._fitter = load_fitter(registry, fitter)

    def suggest(
        self,
        results: Results,
        count: int,
        pending: Sequence[Setting] = (),
        most_runs: int = 1,
        candidates: Configurations | None = None,
    ) -> list[Setting]:
        """Choose up to `count` runs, of which no configuration gets more than `most_runs`.

        `pending` are the runs that have no result. `candidates` are where to start from, if few
        configurations are allowed.
        """
        results = with_positions(results, pending)
        space, waiting = results.space, configurations_of(results.space, pending)
        if len(results.values) < _RESULTS_BEFORE_FITTING:
            offered = _open(results, waiting, self._seed, None if results.ranges else candidates)[0]
            taken = np.concatenate([results.configurations, waiting])
            new = _spread_out(space, offered, taken, count)
        else:
            if results.ranges and not self._fitter.takes_ranges:
                self._fitter = load_fitter(self._registry, FOR_RANGES)
            seen = Observations(results.configurations, results.values)
            with threadpool_limits(1):
                surface = self._fitter.fit(space, seen, seed=self._seed % 2**32)
                new = next_runs(results, surface, count, self._seed, waiting)
        if most_runs > 1 and len(results.values):
            new = _with_repeats(results, new, waiting, count, most_runs)
        return [setting_of(space, each) for each in new]


def next_runs(
    results: Results, surface: Surface, count: int, seed: int, pending: Configurations | None = None
) -> Configurations:
    """Propose allowed configurations that are neither run nor pending."""
    space, seen = results.space, results.configurations
    pending = seen[:0] if pending is None else pending
    candidates, generator = _open(results, pending, seed)
    waiting = unobserved(space, pending, seen)[-_CANDIDATES // 4 :]
    candidates = generator.permutation(candidates)[: max(_CANDIDATES - len(waiting), count)]
    if not len(candidates):
        return candidates
    # A batch that may hold the pending runs keeps its other members away from those that it does.
    batch = surface.propose(count + len(waiting), np.concatenate([waiting, candidates]))
    return unobserved(space, batch, waiting)[:count]


def _open(
    results: Results, pending: Configurations, seed: int, points: Configurations | None = None
) -> tuple[Configurations, np.random.Generator]:
    space, seen = results.space, results.configurations
    generator = np.random.default_rng([seed, len(seen), len(pending)])
    if points is None:
        listed = grid_size(space) <= _LISTED and not results.ranges
        points = grid(space) if listed else sample(space, _LISTED, generator)
        # A class is run as its representative, unless only another of its members is allowed.
        points = np.concatenate([representatives(space, points), points])
    if results.allowed is not None:
        points = points[results.allowed(points)]
    return unobserved(space, points, np.concatenate([seen, pending])), generator


def _spread_out(
    space: Space, candidates: Configurations, taken: Configurations, count: int
) -> Configurations:
    """Choose with no model: each one shares as few levels as it can with those before it."""

    def places(configurations: Configurations) -> Values:
        """Levels that are 1 or more apart have nothing in common."""
        columns = zip(space.factors, representatives(space, configurations).T, strict=True)
        return np.column_stack(
            [
                np.array(factor.positions)[levels] / _NEAR_ON_A_RANGE
                if factor.positions
                else levels
                for factor, levels in columns
            ]
        )

    offered = places(candidates)

    def overlap(place: Values) -> Values:
        # Squared, it also balances the pairs of levels.
        return np.asarray((1 - np.abs(offered - place)).clip(0).sum(axis=1) ** 2)

    crowding, picked = sum(map(overlap, places(taken)), np.zeros(len(offered))), []
    for _ in range(min(count, len(offered))):
        picked.append(int(crowding.argmin()))
        crowding += overlap(offered[picked[-1]])
        crowding[picked[-1]] = np.inf
    return candidates[picked]


def _with_repeats(
    results: Results, new: Configurations, pending: Configurations, count: int, most_runs: int
) -> Configurations:
    """Put repeats in the place of some new configurations, and after the last of them.

    A new configuration averages out noise as a repeat does, and shows a new background too. Only a
    repeat tells noise from structure, so a few are worth more.
    """
    cells = Cells(results)
    of_pending = cells.find(pending)
    counts = cells.counts + np.bincount(of_pending[of_pending >= 0], minlength=len(cells))
    due = (len(results.values) + len(pending) + count) // _RUNS_FOR_EACH_REPEAT
    owed = min(due, _REPEATS_FOR_THE_NOISE) - int(counts.sum() - len(cells))
    wanted = max(count - len(new), min(owed, count))
    usable = ~np.isin(np.arange(len(cells)), of_pending)
    # The first run of each class, since its representative may be forbidden.
    points = results.configurations[np.unique(cells.find(results.configurations), True)[1]]
    if results.allowed is not None:
        usable &= results.allowed(points)
    # The best first: it is the likeliest to have been lucky, and the one that will be used.
    ranked, repeats = np.argsort(cells.means if results.minimize else -cells.means), list[int]()
    while len(repeats) < wanted and len(ranked := ranked[(usable & (counts < most_runs))[ranked]]):
        repeats.append(ranked[counts[ranked].argmin()])
        counts[repeats[-1]] += 1
    return np.concatenate([points[repeats], new])[:count]
