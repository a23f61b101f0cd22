"""Deciding which runs come next."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from benchproof import Observations, Registry
from benchproof_study._analysis.fitter import load_fitter
from benchproof_study._analysis.next_runs import next_runs
from benchproof_study._campaign.ledger import Run
from benchproof_study._campaign.plan import Plan, Settings
from benchproof_study._reading.results import Configurations, Results
from benchproof_surface import representatives, unobserved

_RESULTS_BEFORE_FITTING = 2


def results_of(plan: Plan, runs: Iterable[Run]) -> Results:
    scored = [run for run in runs if run.status == "ok"]
    return Results(
        outcome=plan.outcome,
        space=plan.space,
        configurations=plan.configurations(run.settings for run in scored),
        values=np.array([run.value for run in scored], dtype=float),
        allowed=plan.allowed if plan.forbidden else None,
        designed=True,
    )


class Chooser:
    """Keeps one fitter, which then only does the work of the new results."""

    def __init__(self, plan: Plan, registry: Registry) -> None:
        self._plan = plan
        self._fitter = load_fitter(registry, plan.fitter)

    def choose(self, runs: Sequence[Run], count: int) -> list[Run]:
        """Give up to `count` pending runs that repeat none of `runs`, within the budget."""
        plan = self._plan
        if plan.budget is not None:
            count = min(count, max(0, plan.budget - spent(runs)))
        chosen = list(itertools.islice(self._replicates_owed(runs), count))
        if wanted := -(-(count - len(chosen)) // plan.replicates):
            for configuration in self._new(runs, wanted):
                settings = plan.settings(configuration)
                chosen += [(settings, number) for number in range(1, plan.replicates + 1)]
        return [
            Run(settings=settings, replicate=number, source="suggested", status="pending")
            for settings, number in chosen[:count]
        ]

    def _replicates_owed(self, runs: Sequence[Run]) -> Iterator[tuple[Settings, int]]:
        plan, classes = self._plan, defaultdict(list)
        for key, run in zip(plan.classes(run.settings for run in runs), runs, strict=True):
            classes[key].append(run)
        for members in classes.values():
            ours = [run for run in members if run.source != "told" and run.status != "failed"]
            missing = plan.replicates - len(members)
            if ours and missing > 0 and plan.allowed(plan.configurations([ours[0].settings]))[0]:
                free = set(range(1, plan.replicates + 1)) - {run.replicate for run in members}
                yield from ((ours[0].settings, number) for number in sorted(free)[:missing])

    def _new(self, runs: Sequence[Run], count: int) -> Configurations:
        plan, results = self._plan, results_of(self._plan, runs)
        if len(results.values) < _RESULTS_BEFORE_FITTING:
            return _spread_out(plan, plan.configurations(run.settings for run in runs), count)
        pending = plan.configurations(run.settings for run in runs if run.status != "ok")
        seen = Observations(results.configurations, results.values)
        with threadpool_limits(1):
            surface = self._fitter.fit(plan.space, seen, seed=plan.seed)
            return next_runs(results, surface, count, plan.seed, pending)


def spent(runs: Iterable[Run]) -> int:
    """Count against the budget. Results that the study did not ask for are free."""
    return sum(run.source != "told" for run in runs)


def _spread_out(plan: Plan, taken: Configurations, count: int) -> Configurations:
    """Choose with no model: each one shares as few levels as it can with those before it."""
    candidates = unobserved(plan.space, plan.candidates, taken)
    classes = representatives(plan.space, candidates)

    def overlap(configuration: Configurations) -> Configurations:
        # Squared, it also balances the pairs of levels.
        shared: Configurations = (classes == configuration).sum(axis=1) ** 2
        return shared

    crowding = np.zeros(len(candidates))
    for configuration in representatives(plan.space, taken):
        crowding += overlap(configuration)
    picked = []
    for _ in range(min(count, len(candidates))):
        picked.append(int(crowding.argmin()))
        crowding += overlap(classes[picked[-1]])
        crowding[picked[-1]] = np.inf
    return candidates[picked]
