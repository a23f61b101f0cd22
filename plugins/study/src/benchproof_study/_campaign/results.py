"""A study's runs as the analysis takes them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchproof import Factor, Space
from benchproof_study._campaign.ledger import Run
from benchproof_study._campaign.placeholders import uses
from benchproof_study._campaign.plan import NUMBER, SECONDS, Plan
from benchproof_study._reading.results import Results, Skipped
from benchproof_study._reading.roles import names_a_cost


def results_of(plan: Plan, runs: Sequence[Run]) -> Results:
    """Give the first outcome, with those others that some run has."""
    scored = [run for run in runs if run.status == "ok" and not plan.outside(run.settings)]
    configurations = plan.configurations(run.settings for run in scored)
    acting = [plan.acting(run.settings) for run in scored] if plan.ranges else []
    factors = list(plan.space.factors)
    for place, factor in enumerate(factors):
        if factor.name in plan.ranges:
            taken = [plan.find(factor.name, s.get(factor.name, factor.levels[0])) for s in acting]
            levels = sorted({*factor.levels, *filter(None, taken)}, key=float)
            indices = {level: index for index, level in enumerate(levels)}
            factors[place] = Factor(name=factor.name, levels=tuple(levels))
            configurations[:, place] = [indices[level or levels[0]] for level in taken]
    space = Space(factors=tuple(factors), rules=plan.space.rules)
    places = [f"run {run.number}" if run.number else "" for run in scored]
    places = [place or f"result {row} in hand" for row, place in enumerate(places, start=1)]

    def of(name: str) -> Results:
        values = [run.result(name, plan) for run in scored]
        kept = [row for row, value in enumerate(values) if value is not None]
        labels = [scored[row].seed or str(scored[row].replicate) for row in kept]
        # Where each run has a seed of its own, no two share one.
        seeds = {} if uses(plan, NUMBER) else {"seed": np.unique(labels, return_inverse=True)[1]}
        lacking = [place for place, value in zip(places, values, strict=True) if value is None]
        return Results(
            outcome=name,
            space=space,
            configurations=configurations[kept],
            values=np.array([values[row] for row in kept], dtype=float),
            ranges=plan.ranges,
            minimize=plan.outcomes[name],
            unit="s" if name == SECONDS else None,
            places=[places[row] for row in kept],
            seeds=seeds if kept else {},
            skipped=[Skipped(where=place, reason=f"it gave no {name}") for place in lacking],
            allowed=plan.allowed if plan.forbidden else None,
            designed=True,
        )

    first, *others = map(of, plan.outcomes)
    notes = [f"No run has given {other.outcome}." for other in others if not len(other.values)]
    if not (others or first.minimize) and names_a_cost(first.outcome):
        notes.append(
            f"Higher {first.outcome} is taken as better. If lower is, set minimize = true."
        )
    return replace(first, others=[other for other in others if len(other.values)], notes=notes)
