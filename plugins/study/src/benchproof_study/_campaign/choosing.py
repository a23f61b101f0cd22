"""Deciding which runs come next."""

from collections import defaultdict
from collections.abc import Sequence

from benchproof import Registry
from benchproof_study._analysis.next_runs import Adviser
from benchproof_study._campaign.budget import affordable
from benchproof_study._campaign.ledger import Run
from benchproof_study._campaign.plan import Key, Plan, Settings
from benchproof_study._campaign.results import results_of


class Chooser:
    def __init__(self, plan: Plan, registry: Registry) -> None:
        self._plan, self._adviser = plan, Adviser(registry, plan.fitter, plan.seed)

    def choose(self, runs: Sequence[Run], count: int) -> list[Run]:
        """Give up to `count` pending runs within the budget: new ones, or repeats worth more."""
        plan = self._plan
        if not (count := min(count, affordable(plan, runs))):
            return []
        runs = [run for run in runs if not plan.outside(run.settings)]
        classes: defaultdict[Key, list[Run]] = defaultdict(list)
        for key, run in zip(plan.classes(run.settings for run in runs), runs, strict=True):
            classes[key].append(run)
        advised = self._adviser.suggest(
            results_of(plan, runs),
            count,
            [run.settings for run in runs if run.status != "ok"],
            most_runs=plan.replicates,
            candidates=None if plan.ranges else plan.candidates,
        )
        chosen = []
        for settings in map(self._spelled, advised):
            chosen.append(_add(classes[plan.classes([settings])[0]], settings))
        # With nothing new left, a repeat need not wait for the first result.
        repeatable = [members for members in classes.values() if self._may_repeat(members)]
        for runs_so_far in range(1, plan.replicates):
            for members in repeatable:
                if len(chosen) < count and len(members) == runs_so_far:
                    chosen.append(_add(members, members[0].settings))
        return chosen

    def _spelled(self, advised: Settings) -> Settings:
        plan = self._plan
        settings = plan.complete({name: plan.find(name, at) or at for name, at in advised.items()})
        if plan.allowed(plan.configurations([settings]))[0]:
            return settings
        # An inert factor's first level is forbidden here, so another must stand for it.
        idle, wanted = plan.idle(settings), plan.configurations([settings])[0]
        fixed = [name not in idle and name not in plan.ranges for name in plan.factors]
        for row in plan.candidates[(plan.candidates == wanted)[:, fixed].all(axis=1)][:1]:
            for (name, levels), index in zip(plan.spellings.items(), row, strict=True):
                if name in idle and name in settings:
                    settings[name] = levels[index]
        return settings

    def _may_repeat(self, members: Sequence[Run]) -> bool:
        is_allowed = self._plan.allowed(self._plan.configurations([members[0].settings]))[0]
        return bool(is_allowed) and all(run.status != "failed" for run in members)


def _add(members: list[Run], settings: Settings) -> Run:
    """Give a configuration one more run, with the lowest replicate's number that is free."""
    replicate = min(set(range(1, len(members) + 2)) - {run.replicate for run in members})
    members.append(
        Run(settings=settings, replicate=replicate, source="suggested", status="pending")
    )
    return members[-1]
