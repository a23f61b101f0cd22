"""One episode's tools, and reading back from a trace what was done with them."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple, Self

from pydantic import Field, StrictStr, model_validator

from benchproof import Fitter, Record, Reply, Tool, Trace, UsageError
from benchproof_whatworked._diagnostic import REPORT_RULES, ReportRules
from benchproof_whatworked._fitting import fitted_table, off_the_loop
from benchproof_whatworked._masks import anchors, illegal_masks, incomplete_table, space_of
from benchproof_whatworked._table import TruthTable, Utility

OBSERVE = "observe"
SUBMIT = "submit"
OWN_TABLE = "table"


class Observe(Record):
    """Masks to measure."""

    masks: list[StrictStr] = Field(description="Each has a 0 or a 1 for each option, A first.")


class Submit(Record):
    """A table of your own, or the name of a fitter."""

    table: dict[str, Utility] | None = Field(
        default=None, description="The predicted utility of every mask, each from 0 to 1."
    )
    fitter: StrictStr | None = Field(
        default=None, description="Instead of a table: a fitter to fit to the observed masks."
    )

    @model_validator(mode="after")
    def _check_one_route(self) -> Self:
        if (self.table is None) == (self.fitter is None):
            raise ValueError("Give either 'table' or 'fitter', and not both.")
        return self


class ExperimentTools:
    """Sells observations of one true table, and accepts a prediction of it."""

    def __init__(
        self,
        table: TruthTable,
        budget: int,
        fitters: Mapping[str, Fitter],
        seed: int,
        *,
        diagnostic: bool,
    ) -> None:
        self.observed = {mask: table.truth[mask] for mask in anchors(table.shape)}
        self._table = table
        self._remaining = budget
        self._fitters = fitters
        self._seed = seed
        self._awaits_rules = diagnostic

    def tools(self) -> Iterator[Tool]:
        if self._awaits_rules:
            reporting = "Say which options have no effect under which. Once, before measuring."
            yield Tool(REPORT_RULES, reporting, ReportRules, self._report_rules)
        observing = (
            "Measure the utility of masks. Each mask not seen before costs one credit. "
            "A request that has an illegal mask or costs too much is refused whole."
        )
        yield Tool(OBSERVE, observing, Observe, self._observe)
        submitting = "Deliver the prediction. Once it is accepted, the episode is over."
        yield Tool(SUBMIT, submitting, Submit, self._submit)

    def _report_rules(self, request: ReportRules) -> Reply:
        if not self._awaits_rules:
            return _refuse("Your rules are already recorded, and cannot be changed.")
        if fault := request.fault(self._table.options):
            return _refuse(f"Not recorded: {fault}. Report again.")
        self._awaits_rules = False
        return Reply(data={"recorded": len(request.rules)})

    def _observe(self, request: Observe) -> Reply:
        if self._awaits_rules:
            return _refuse(f"Call {REPORT_RULES} first. Nothing was spent.")
        if fault := illegal_masks(request.masks, self._table.shape):
            return _refuse(f"Illegal: {fault}. Nothing was spent.")
        cost = len(set(request.masks).difference(self.observed))
        if cost > self._remaining:
            advice = "Ask for fewer." if self._remaining else "Submit your prediction."
            return _refuse(
                f"Over budget: the new masks cost {cost}, and your credit is {self._remaining}. "
                f"Nothing was spent. {advice}"
            )
        values = {mask: self._table.truth[mask] for mask in request.masks}
        self.observed |= values
        self._remaining -= cost
        return Reply(data={"observations": values, "cost": cost, "remaining": self._remaining})

    async def _submit(self, request: Submit) -> Reply:
        if request.table is not None:
            if fault := incomplete_table(request.table, self._table.shape):
                return _refuse(f"Not accepted: {fault}. Submit again.")
            return Reply(data={"accepted": True})
        if request.fitter is None or request.fitter not in self._fitters:
            allowed = ", ".join(self._fitters) or "none"
            return _refuse(
                f"Not accepted: submit a table, or name one of these fitters: {allowed}."
            )
        # Without rules, as in the paper: using them is the agent's own work.
        fitter, space = self._fitters[request.fitter], space_of(self._table.shape)
        fitting = asyncio.create_task(
            off_the_loop(lambda: fitted_table(fitter, space, self.observed, self._seed))
        )
        # A fit that was asked for in time is delivered, however long other episodes' fits take.
        try:
            table = await _despite_a_stop(fitting)
        except UsageError as error:
            return _refuse(f"Not accepted: {error} Submit a table of your own.")
        # The reply holds the table, so that measuring a trace never needs the fitter.
        return Reply(data={"accepted": True, "table": table})


async def _despite_a_stop(fitting: asyncio.Task[dict[str, float]]) -> dict[str, float]:
    try:
        return await asyncio.shield(fitting)
    except asyncio.CancelledError:
        # A table ends the step as surely as the stop would. A refusal does not.
        with suppress(UsageError):
            return await fitting
        raise


def _refuse(reason: str) -> Reply:
    return Reply(status="error", data=reason)


class Play(NamedTuple):
    """What an agent did."""

    purchased: dict[str, float]
    """In order, without the anchors."""
    submitted: dict[str, float] | None
    route: str | None
    """`table`, or the name of the fitter."""


def read_play(trace: Trace) -> Play:
    purchased: dict[str, float] = {}
    for call in trace.calls:
        if call.reply.status != "ok":
            continue
        if call.name == OBSERVE:
            observations = call.reply.data["observations"].items()
            purchased |= {mask: value for mask, value in observations if len(set(mask)) > 1}
        elif call.name == SUBMIT:
            if fitter := call.arguments.get("fitter"):
                return Play(purchased, call.reply.data["table"], fitter)
            return Play(purchased, call.arguments["table"], OWN_TABLE)
    return Play(purchased, None, None)
