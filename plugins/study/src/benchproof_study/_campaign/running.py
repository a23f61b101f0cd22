"""Keeping runs going until the budget, the precision or the configurations are used up."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence

from benchproof import BenchproofError, Executor, UsageError, locked
from benchproof_study._campaign.budget import progress, why_spent
from benchproof_study._campaign.campaign import Campaign, failure_of
from benchproof_study._campaign.launching import launcher
from benchproof_study._campaign.ledger import Run
from benchproof_study._campaign.placeholders import uses
from benchproof_study._campaign.plan import NUMBER, describe

_FAILURES_AT_THE_START = 5
_FAILURES_IN_A_ROW = 10
_GROWTH_BETWEEN_CHECKS = 1.2
_SECONDS_BETWEEN_CHECKS = 120


def run_study(
    campaign: Campaign,
    jobs: int,
    retry: bool,
    say: Callable[[str], None],
    executor: Executor | None,
) -> None:
    plan, folder = campaign.plan, campaign.ledger.folder
    needed = {"command": plan.command, "budget": plan.budget or plan.budget_seconds}
    if missing := [key for key, value in needed.items() if not value]:
        raise UsageError(f"To run a study, give it a {' and a '.join(missing)}.")
    assert folder is not None
    # A lock of its own, so that results can be told while the command runs.
    with locked(folder / "runner"), launcher(plan, campaign.home, executor) as launch:
        runs = campaign.runs()
        if retry or not _has_worked(runs):
            campaign.release(lambda run: run.source == "command" and run.status == "failed")
        say(asyncio.run(_Runner(campaign, jobs, say, launch).finish()))


def _has_worked(runs: Sequence[Run]) -> bool:
    return any(run.source == "command" and run.status == "ok" for run in runs)


class _Runner:
    def __init__(
        self,
        campaign: Campaign,
        jobs: int,
        say: Callable[[str], None],
        launch: Callable[[Run], Awaitable[Run]],
    ) -> None:
        self._launch = launch
        self._campaign, self._plan, self._jobs, self._say = campaign, campaign.plan, jobs, say
        self._going: list[Run] = []
        self._failures: list[Run] = []
        """Since the last score."""
        # With fewer results than unknown averages, an interval is mostly the fitter's prior.
        self._next_check = sum(levels - 1 for levels in self._plan.space.shape) + 3
        self._checked_at = time.monotonic()
        self._checked = 0

    async def finish(self) -> str:
        """Do the runs, and say why there are no more."""
        tasks: set[asyncio.Task[None]] = set()
        ending = None
        try:
            while True:
                ending = ending or await self._precision_reached()
                if ending is None:
                    tasks |= {asyncio.create_task(self._do(run)) for run in await self._choose()}
                if not tasks:
                    break
                done, tasks = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                await asyncio.gather(*done)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        runs = self._campaign.runs()
        if self._failures and (self._is_broken(runs) or not _has_worked(runs)):
            raise self._breakdown(runs)
        if ending is not None:
            return ending
        if (spent := why_spent(self._plan, runs)) is None:
            return "No allowed configuration is left to run."
        waiting = sum(run.status == "pending" for run in runs)
        suggested = f", counting {waiting} suggested runs that are still pending" if waiting else ""
        return f"The {spent}{suggested}."

    async def _choose(self) -> list[Run]:
        runs = [*self._campaign.runs(), *self._going]
        # A run that is still going may yet succeed, and then the study goes on.
        free = 0 if self._is_broken(runs) else self._jobs - len(self._going)
        chosen = await asyncio.to_thread(self._campaign.chooser.choose, runs, free)
        if chosen and uses(self._plan, NUMBER):
            chosen = self._campaign.reserve(chosen)
        self._going += chosen
        return chosen

    async def _do(self, run: Run) -> None:
        ended = await self._launch(run)
        ledger = self._campaign.ledger
        with ledger.editing():
            [ended] = ledger.write([ended])
        self._going.remove(run)
        self._failures = [] if ended.status == "ok" else [*self._failures, ended]
        if ended.value is None:
            result = f"failed: {failure_of(ended)}"
        else:
            values = {name: ended.result(name, self._plan) for name in self._plan.outcomes}
            result = describe({n: "missing" if v is None else f"{v:g}" for n, v in values.items()})
        self._say(f"[{progress(self._plan, ledger.runs)}] {describe(ended.settings)} -> {result}")

    def _is_broken(self, runs: Sequence[Run]) -> bool:
        limit = _FAILURES_IN_A_ROW if _has_worked(runs) else _FAILURES_AT_THE_START
        return len(self._failures) >= limit

    def _breakdown(self, runs: Sequence[Run]) -> BenchproofError:
        last = self._failures[-1]
        flag = " with --retry-failed" if _has_worked(runs) else ""
        lines = [
            f"Stopped, as the last {len(self._failures)} runs failed. "
            f"Mend the cause, and run the study again{flag}.",
            f"Run {last.number} ({describe(last.settings)}): {last.error}",
            *(last.stderr or "").splitlines(),
        ]
        return BenchproofError("\n".join(lines))

    async def _precision_reached(self) -> str | None:
        runs, precision = self._campaign.runs(), self._plan.precision
        if precision is None or not self._check_is_due(sum(run.status == "ok" for run in runs)):
            return None
        analysis = await asyncio.to_thread(self._campaign.analyze, runs)
        for effect in analysis.effects:
            if effect.mean is None or effect.low is None or effect.high is None:
                return None
            if max(effect.high - effect.mean, effect.mean - effect.low) > precision:
                return None
        return f"Every average effect is known to within {precision:g}."

    def _check_is_due(self, scored: int) -> bool:
        """An analysis takes seconds, so fast runs share one."""
        slow = time.monotonic() - self._checked_at > _SECONDS_BETWEEN_CHECKS
        if scored < self._next_check and not (slow and 0 < self._checked < scored):
            return False
        self._checked, self._checked_at = scored, time.monotonic()
        self._next_check = math.ceil(scored * _GROWTH_BETWEEN_CHECKS)
        return True
