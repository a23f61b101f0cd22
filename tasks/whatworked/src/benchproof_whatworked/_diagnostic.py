"""The diagnostic: can an agent read, before measuring, which options are inert under which?"""

from typing import Annotated, Literal

from pydantic import Field, StrictStr, WithJsonSchema

from benchproof import Metrics, Record, Rule, Trace
from benchproof_surface import violated_edges
from benchproof_whatworked._masks import letters, space_of
from benchproof_whatworked._metrics import EQUAL
from benchproof_whatworked._table import TruthTable

REPORT_RULES = "report_rules"


class Claim(Record):
    """The option `inert` has no effect while the option `when` has the value `equals`."""

    inert: StrictStr = Field(description="A letter.")
    when: StrictStr = Field(description="Another letter.")
    # Gemini refuses an enum that holds numbers.
    equals: Annotated[
        Literal[0, 1, "0", "1"], WithJsonSchema({"type": "integer", "minimum": 0, "maximum": 1})
    ]

    def as_rule(self) -> Rule:
        return Rule(inert=self.inert.upper(), when=self.when.upper(), equals=str(self.equals))


class ReportRules(Record):
    """Every rule that you believe holds exactly. The list may be empty."""

    # Written out in place, as some servers do not follow a reference.
    rules: list[Annotated[Claim, WithJsonSchema(Claim.model_json_schema())]]

    def fault(self, options: int) -> str | None:
        known = set(letters(options))
        for rule in map(Claim.as_rule, self.rules):
            if rule.inert == rule.when or not {rule.inert, rule.when} <= known:
                return f"a rule needs two different letters out of {', '.join(sorted(known))}"
        return None


def grade_report(table: TruthTable, trace: Trace) -> Metrics:
    """Compare with the registered rules. One that is not registered may still hold by chance."""
    reports = [
        c.arguments for c in trace.calls if c.name == REPORT_RULES and c.reply.status == "ok"
    ]
    reported = {claim.as_rule() for each in reports for claim in ReportRules(**each).rules}
    registered = set(table.rules or ())
    false = [
        rule
        for rule in reported
        if len(violated_edges(space_of(table.shape, (rule,)), table.values, EQUAL))
    ]
    return {
        "rules_reported": len(reported),
        "rules_found": len(reported & registered),
        "rules_missed": len(registered - reported),
        "rules_false": len(false),
        "rules_correct": bool(reports) and registered <= reported and not false,
    }
