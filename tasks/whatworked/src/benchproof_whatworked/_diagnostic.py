"""The diagnostic: can an agent read, before measuring, which options are inert under which?"""

from benchproof import Metrics, Record, Trace
from benchproof_surface import violated_edges
from benchproof_whatworked._masks import space_of
from benchproof_whatworked._metrics import EQUAL
from benchproof_whatworked._rules import Claims, LevelClaims
from benchproof_whatworked._table import TruthTable

REPORT_RULES = "report_rules"


class ReportRules(Record):
    """Every rule that you believe holds exactly. The list may be empty."""

    rules: Claims


class ReportLevelRules(Record):
    """Every rule that you believe holds exactly. The list may be empty."""

    rules: LevelClaims


def grade_report(table: TruthTable, trace: Trace) -> Metrics:
    """Compare with the registered rules. One that is not registered may still hold by chance."""
    reports = [
        c.arguments for c in trace.calls if c.name == REPORT_RULES and c.reply.status == "ok"
    ]
    reported = {claim.as_rule() for each in reports for claim in ReportLevelRules(**each).rules}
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
