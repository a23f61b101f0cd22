"""Selling observations of one true table."""

from collections.abc import Iterator

from pydantic import Field, StrictStr

from benchproof import Record, Reply, Tool
from benchproof_whatworked._diagnostic import REPORT_RULES, ReportLevelRules, ReportRules
from benchproof_whatworked._masks import anchors, illegal_masks
from benchproof_whatworked._play import OBSERVE, refuse
from benchproof_whatworked._prices import CREDIT, in_credits
from benchproof_whatworked._rules import wrong_claim
from benchproof_whatworked._table import TruthTable
from benchproof_whatworked._terms import Terms


class Observe(Record):
    """Masks to measure."""

    masks: list[StrictStr] = Field(description="Each has a 0 or a 1 for each option, A first.")


class ObserveLevels(Observe):
    """Masks to measure."""

    masks: list[StrictStr] = Field(description="Each has a digit for each option's level, A first.")


class Laboratory:
    """The only holder of the truth in an episode. The other tools see what was `observed`."""

    def __init__(self, table: TruthTable, terms: Terms, *, diagnostic: bool) -> None:
        self.observed = {mask: table.truth[mask] for mask in anchors(table.shape)}
        self.shape = table.shape
        self.prices = terms.prices
        self.remaining = terms.budget * CREDIT
        self._truth = table.truth
        self._as_in_the_paper = terms.as_in_the_paper
        self._awaits_rules = diagnostic

    def tools(self) -> Iterator[Tool]:
        binary = self._as_in_the_paper
        if self._awaits_rules:
            reporting = "Say which options have no effect under which. Once, before measuring."
            report = ReportRules if binary else ReportLevelRules
            yield Tool(REPORT_RULES, reporting, report, self._report_rules)
        price = "its stated price" if self.prices.factors else "one credit"
        observing = (
            f"Measure the utility of masks. Each mask not seen before costs {price}. "
            "A request that has an illegal mask or costs too much is refused whole."
        )
        yield Tool(OBSERVE, observing, Observe if binary else ObserveLevels, self._observe)

    def _report_rules(self, request: ReportRules | ReportLevelRules) -> Reply:
        if not self._awaits_rules:
            return refuse("Your rules are already recorded, and cannot be changed.")
        if fault := wrong_claim(request.rules, self.shape):
            return refuse(f"Not recorded: {fault}. Report again.")
        self._awaits_rules = False
        return Reply(data={"recorded": len(request.rules)})

    def _observe(self, request: Observe) -> Reply:
        if self._awaits_rules:
            return refuse(f"Call {REPORT_RULES} first. Nothing was spent.")
        if fault := illegal_masks(request.masks, self.shape):
            return refuse(f"Illegal: {fault}. Nothing was spent.")
        cost = self.prices.of_masks(set(request.masks).difference(self.observed))
        if cost > self.remaining:
            can_buy = self.remaining >= self.prices.lowest
            return refuse(
                f"Over budget: the new masks cost {in_credits(cost)}, and your credit is "
                f"{in_credits(self.remaining)}. Nothing was spent. "
                + ("Ask for fewer." if can_buy else "Submit your prediction.")
            )
        values = {mask: self._truth[mask] for mask in request.masks}
        self.observed |= values
        self.remaining -= cost
        account = {"cost": in_credits(cost), "remaining": in_credits(self.remaining)}
        return Reply(data={"observations": values, **account})
