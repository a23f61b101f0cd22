"""`control:FITTER`: a fitter plays, through the same tools as a model would."""

from functools import partial
from typing import Any

import numpy as np
from pydantic import Field

from benchproof import (
    Adapter,
    InfrastructureError,
    Json,
    Record,
    Registry,
    Rule,
    Step,
    Task,
    UsageError,
)
from benchproof_surface import grid, representatives, unobserved
from benchproof_whatworked._diagnostic import REPORT_RULES
from benchproof_whatworked._fitting import Fitting, load_fitter, off_the_loop, seed_of_control
from benchproof_whatworked._masks import (
    all_masks,
    as_configurations,
    as_masks,
    space_of,
)
from benchproof_whatworked._play import OBSERVE, SUBMIT
from benchproof_whatworked._prices import CREDIT, Prices

MAX_FITS = 1000


class Control(Adapter):
    """Buys the mask that the fitter proposes, fits again, and at last submits its prediction."""

    cpu_bound = True
    harmless = True

    class Options(Record):
        batch: int = Field(
            default=1,
            ge=1,
            exclude_if=lambda batch: batch == 1,
            description="How many masks to buy after each fit.",
        )

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        if not argument:
            names = ", ".join(plugin.name for plugin in registry.plugins("fitters"))
            raise UsageError(f"Name the fitter that plays: control:FITTER. Installed: {names}.")
        self._fitter = load_fitter(registry, argument)

    def supports(self, family: str, task: Task) -> bool:
        return family == "whatworked"

    async def play(self, step: Step) -> None:
        facts = step.brief.data
        rules = tuple(Rule(**rule) for rule in facts["rules"] or ())
        space = space_of(tuple(facts.get("levels") or [2] * len(facts["options"])), rules)
        fitting = Fitting(self._fitter, space, seed_of_control(step.run_seed, step.repeat))
        if facts["diagnostic"]:
            await _call(step, REPORT_RULES, {"rules": facts["rules"] or []})
        observed = await self._spend_the_budget(step, fitting)
        table = (await off_the_loop(lambda: fitting.table(observed))).tolist()
        if "levels" not in facts:
            table = dict(zip(all_masks(space.shape), table, strict=True))
        await _call(step, SUBMIT, {"table": table})

    async def _spend_the_budget(self, step: Step, fitting: Fitting) -> dict[str, float]:
        facts, space, batch = step.brief.data, fitting.space, self.options.batch
        prices, credit = Prices(**facts.get("prices", {})), facts["budget"] * CREDIT
        observed: dict[str, float] = dict(facts["observations"])
        classes = representatives(space, grid(space))
        unseen = unobserved(space, classes, as_configurations(observed))
        if prices.of(unseen).sum() <= credit:
            return observed | await _buy(step, as_masks(unseen))
        if facts["budget"] > MAX_FITS * batch:
            raise UsageError(
                f"A control fits again after each purchase, and makes at most {MAX_FITS:,}. "
                "Start a run with a lower --budget, or with -o batch=N."
            )
        while credit >= prices.lowest:
            among = None
            if prices.factors:
                # It buys what is most useful, and minds a price only once it cannot pay it.
                among = unobserved(space, unseen, as_configurations(observed))
                if not len(among := among[prices.of(among) <= credit]):
                    break
            count = min(batch, credit // prices.lowest)
            masks = await off_the_loop(partial(fitting.next_masks, observed, count, among))
            affordable = prices.of(as_configurations(masks)).cumsum() <= credit
            masks = masks[: np.count_nonzero(affordable)]
            if not masks:
                raise InfrastructureError("fitter_error", "The fitter chose no candidate on offer.")
            observed |= await _buy(step, masks)
            credit -= prices.of_masks(masks)
        return observed


async def _buy(step: Step, masks: list[str]) -> dict[str, float]:
    return dict((await _call(step, OBSERVE, {"masks": masks}))["observations"])


async def _call(step: Step, tool: str, arguments: Json) -> Json:
    reply = await step.call(tool, arguments)
    if reply.status != "ok":
        raise InfrastructureError("fitter_error", f"The fitter's {tool} was refused: {reply.data}")
    return reply.data
