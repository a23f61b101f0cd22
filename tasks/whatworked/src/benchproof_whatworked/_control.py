"""`control:FITTER`: a fitter plays, through the same tools as a model would."""

from typing import Any

from benchproof import (
    Adapter,
    InfrastructureError,
    Json,
    Registry,
    Rule,
    Step,
    Task,
    UsageError,
)
from benchproof_surface import grid, representatives, unobserved
from benchproof_whatworked._diagnostic import REPORT_RULES
from benchproof_whatworked._episode import OBSERVE, SUBMIT
from benchproof_whatworked._fitting import (
    fitted_table,
    load_fitter,
    next_mask,
    off_the_loop,
    seed_of_control,
)
from benchproof_whatworked._masks import as_masks, as_observations, space_of

MAX_PURCHASES = 1000


class Control(Adapter):
    """Buys the mask that the fitter proposes, fits again, and at last submits its prediction."""

    cpu_bound = True
    harmless = True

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
        space = space_of((2,) * len(facts["options"]), rules)
        seed = seed_of_control(step.run_seed, step.repeat)
        observed: dict[str, float] = dict(facts["observations"])
        if facts["diagnostic"]:
            await _call(step, REPORT_RULES, {"rules": facts["rules"] or []})
        classes = representatives(space, grid(space))
        unseen = unobserved(space, classes, as_observations(observed).configurations)
        if facts["budget"] >= len(unseen):
            observed |= await _buy(step, as_masks(unseen))
        elif facts["budget"] > MAX_PURCHASES:
            raise UsageError(
                f"A control fits again after each purchase, and makes at most {MAX_PURCHASES:,}. "
                "Start a run with a lower --budget."
            )
        else:
            for _ in range(facts["budget"]):
                masks = await off_the_loop(lambda: next_mask(self._fitter, space, observed, seed))
                observed.update(await _buy(step, masks))
        table = await off_the_loop(lambda: fitted_table(self._fitter, space, observed, seed))
        await _call(step, SUBMIT, {"table": table})


async def _buy(step: Step, masks: list[str]) -> Json:
    return (await _call(step, OBSERVE, {"masks": masks}))["observations"]


async def _call(step: Step, tool: str, arguments: Json) -> Json:
    reply = await step.call(tool, arguments)
    if reply.status != "ok":
        raise InfrastructureError("fitter_error", f"The fitter's {tool} was refused: {reply.data}")
    return reply.data
