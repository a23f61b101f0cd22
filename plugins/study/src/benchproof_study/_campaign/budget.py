"""What a study has spent, in runs and in seconds. Results that it did not ask for are free."""

import math
from collections.abc import Sequence

from benchproof_study._campaign.ledger import Run
from benchproof_study._campaign.plan import MAX_BUDGET, Plan


def runs_spent(runs: Sequence[Run]) -> int:
    return sum(run.source != "told" for run in runs)


def seconds_spent(runs: Sequence[Run]) -> float:
    """Add up the runs' times. One whose time is not known yet counts as a usual one."""
    usual = _usual_seconds(runs)
    chosen = [run for run in runs if run.source != "told"]
    return math.fsum(usual if run.seconds is None else run.seconds for run in chosen)


def affordable(plan: Plan, runs: Sequence[Run]) -> int:
    """Count the runs that may still begin."""
    if plan.budget is None and plan.budget_seconds is None:
        return MAX_BUDGET
    count = (plan.budget or MAX_BUDGET) - runs_spent(runs)
    if plan.budget_seconds is not None and (usual := _usual_seconds(runs)):
        count = int(min(count, (plan.budget_seconds - seconds_spent(runs)) // usual))
    return max(0, count)


def why_spent(plan: Plan, runs: Sequence[Run]) -> str | None:
    if affordable(plan, runs):
        return None
    if runs_spent(runs) >= (plan.budget or MAX_BUDGET):
        return f"budget of {plan.budget or MAX_BUDGET} runs is spent"
    used = f"{seconds_spent(runs):.1f} are used, and a run takes {_usual_seconds(runs):.3g}"
    return f"budget of {plan.budget_seconds:g} seconds is spent ({used})"


def progress(plan: Plan, runs: Sequence[Run]) -> str:
    count = f"{runs_spent(runs)}/{plan.budget}" if plan.budget else str(runs_spent(runs))
    if plan.budget_seconds is None:
        return count
    return f"{count}, {seconds_spent(runs):.1f}/{plan.budget_seconds:g} s"


def _usual_seconds(runs: Sequence[Run]) -> float:
    """A failure may come at once, so it shows the usual time only while nothing has worked."""
    timed = [run for run in runs if run.seconds is not None]
    known = [run.seconds or 0.0 for run in [r for r in timed if r.status == "ok"] or timed]
    return math.fsum(known) / len(known) if known else 0.0
