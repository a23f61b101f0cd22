"""How a run holds up over repeats, and the scorecard that sets this beside cost and time."""

import logging
import math
import os
import statistics
from collections import defaultdict
from collections.abc import Sequence

from benchproof._base.errors import UsageError
from benchproof._base.record import Record
from benchproof._contracts.manifest import Identity
from benchproof._contracts.records import Result
from benchproof._evidence.compare import caveats
from benchproof._store.folder import PathLike
from benchproof._store.run import Run, finished_run, one_or_more


class Spread(Record):
    """The scores of one task's repeats."""

    task: str
    repeats: int
    passes: int
    mean: float
    deviation: float
    least: float
    greatest: float


class Chances(Record):
    """Unbiased estimates for k fresh tries, averaged over the tasks with at least k repeats."""

    k: int
    all_pass: float
    """pass^k."""
    any_pass: float
    """pass@k."""
    tasks: int


class Robustness(Record):
    identity: Identity
    pass_threshold: float
    chances: tuple[Chances, ...]
    tasks: tuple[Spread, ...]
    """The least steady first."""


class Scorecard(Record):
    """Five axes from 0 to 1, higher being better. None is an axis that the run lacks."""

    run: str
    identity: Identity
    dollars: float | None
    seconds: float
    """With `dollars`, the mean of an episode."""
    cost: float | None
    latency: float | None
    """With `cost`: 1 for the best of the runs that are compared, and 0 for the worst."""
    efficacy: float | None
    assurance: float | None
    reliability: float | None
    clear: float | None = None
    """The mean of the axes that all the runs have."""


AXES = ("cost", "latency", "efficacy", "assurance", "reliability")


def robustness(run: Run | str | os.PathLike[str]) -> Robustness:
    """Estimate pass^k and pass@k from a run's repeats, and show the spread of each task."""
    run = finished_run(run)
    spreads = _spreads(run)
    most = max((spread.repeats for spread in spreads), default=0)
    tries = sorted(
        {*range(1, min(most, 8) + 1), *(2**n for n in range(most.bit_length())), most} - {0}
    )
    return Robustness(
        identity=run.report.identity,
        pass_threshold=run.manifest.profile.pass_threshold,
        chances=tuple(chances(spreads, k) for k in tries),
        tasks=sorted(spreads, key=lambda spread: -spread.deviation),
    )


def chances(spreads: Sequence[Spread], k: int) -> Chances:
    def share_of_draws(chosen: int, repeats: int) -> float:
        return math.comb(chosen, k) / math.comb(repeats, k)

    enough = [spread for spread in spreads if spread.repeats >= k]
    all_pass = [share_of_draws(each.passes, each.repeats) for each in enough]
    all_fail = [share_of_draws(each.repeats - each.passes, each.repeats) for each in enough]
    return Chances(
        k=k,
        all_pass=statistics.fmean(all_pass),
        any_pass=1 - statistics.fmean(all_fail),
        tasks=len(enough),
    )


def _spreads(run: Run) -> list[Spread]:
    by_task: defaultdict[str, list[Result]] = defaultdict(list)
    for result in filter(run.manifest.profile.counts, run.report.episodes):
        by_task[result.task].append(result)
    return [
        Spread(
            task=task,
            repeats=len(results),
            passes=sum(result.passed for result in results),
            mean=statistics.fmean(scores),
            deviation=statistics.pstdev(scores),
            least=min(scores),
            greatest=max(scores),
        )
        for task, results in by_task.items()
        for scores in [[result.score for result in results]]
    ]


def clear(runs: Sequence[Run | PathLike] | Run | PathLike, *, k: int = 1) -> list[Scorecard]:
    """Score runs on cost, latency, efficacy, assurance and reliability, which is pass^k."""
    if k < 1 or not runs:
        raise UsageError("A scorecard needs a run, and a k of 1 or more.")
    opened = [finished_run(run) for run in one_or_more(runs)]
    for other in opened[1:]:
        _warn_if_unlike(opened[0], other)
    reports = [run.report for run in opened]
    dollars = [
        None if not each.usage or each.usage.cost is None else each.usage.cost / each.requested
        for each in reports
    ]
    seconds = [each.timings.get("episodes", 0) / each.requested for each in reports]
    cards = []
    for run, its_dollars, its_seconds in zip(opened, dollars, seconds, strict=True):
        spreads = _spreads(run)
        repeated = any(spread.repeats >= k for spread in spreads)
        card = Scorecard(
            run=str(run.path),
            identity=run.report.identity,
            dollars=its_dollars,
            seconds=its_seconds,
            cost=_standing(its_dollars, dollars),
            latency=_standing(its_seconds, seconds),
            efficacy=_efficacy(run),
            assurance=_mean_of(run, run.manifest.profile.scorecard.get("assurance")),
            reliability=chances(spreads, k).all_pass if repeated else None,
        )
        cards.append(card)
    shared = [axis for axis in AXES if all(getattr(card, axis) is not None for card in cards)]
    return [
        card.model_copy(update={"clear": statistics.fmean(getattr(card, axis) for axis in shared)})
        for card in cards
    ]


def _warn_if_unlike(a: Run, b: Run) -> None:
    details = [caveat.detail for caveat in caveats(a, b) if caveat.about != "model"]
    if [task.id for task in a.manifest.tasks] != [task.id for task in b.manifest.tasks]:
        details.insert(0, "They cover different tasks.")
    if details:
        warning = f"{a.path} (A) and {b.path} (B) may not be comparable. {' '.join(details)}"
        logging.getLogger("benchproof").warning("%s", warning)


def _standing(value: float | None, values: Sequence[float | None]) -> float | None:
    if value is None:
        return None
    known = [each for each in values if each is not None]
    return 1 - (value - min(known)) / ((max(known) - min(known)) or 1)


def _efficacy(run: Run) -> float | None:
    if metric := run.manifest.profile.scorecard.get("efficacy"):
        return _mean_of(run, metric)
    return run.report.score.mean if run.report.score else None


def _mean_of(run: Run, metric: str | None) -> float | None:
    summary = run.report.metrics.get(metric or "")
    return summary.mean if summary else None
