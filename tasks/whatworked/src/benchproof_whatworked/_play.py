"""The names of the tools, and reading back from a trace what an agent did with them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from benchproof import Reply, Trace
from benchproof_whatworked._formula import evaluate
from benchproof_whatworked._masks import Shape, Values, all_masks, anchors
from benchproof_whatworked._table import TruthTable

OBSERVE = "observe"
SUBMIT = "submit"


def refuse(reason: str) -> Reply:
    return Reply(status="error", data=reason)


class Submission(NamedTuple):
    values: Values
    route: str
    """`table`, `formula`, `code`, or the name of the fitter."""
    alone: tuple[Values, Values] | None = None
    """Where a formula was a fitter's prior: its own table, and the fitter's without it."""


def purchases(trace: Trace, free: Sequence[str]) -> dict[str, float]:
    """Return what was bought, in order."""
    return {
        mask: value
        for call in trace.calls
        if call.name == OBSERVE and call.reply.status == "ok"
        for mask, value in call.reply.data["observations"].items()
        if mask not in free
    }


def observed_in(trace: Trace, table: TruthTable) -> dict[str, float]:
    free = anchors(table.shape)
    return {mask: table.truth[mask] for mask in (*free, *purchases(trace, free))}


def submission_in(trace: Trace, shape: Shape) -> Submission | None:
    """Needs no fitter and runs no code: the trace holds the tables that those gave."""
    accepted = (call for call in trace.calls if call.name == SUBMIT and call.reply.status == "ok")
    if (call := next(accepted, None)) is None:
        return None
    given = {name: value for name, value in call.arguments.items() if value}
    # On the paper's terms the reply holds a fitter's table. A large one is too long to show.
    computed = trace.state or call.reply.data
    formula = evaluate(given["formula"], shape).clip(0, 1) if "formula" in given else None
    if "fitter" in given:
        alone = None if formula is None else (formula, as_values(computed["fitter_alone"], shape))
        return Submission(as_values(computed["table"], shape), given["fitter"], alone)
    if formula is not None:
        return Submission(formula, "formula")
    if "code" in given:
        return Submission(as_values(computed["table"], shape), "code")
    return Submission(as_values(given["table"], shape), "table")


def as_values(table: Mapping[str, float] | Sequence[float], shape: Shape) -> Values:
    listed = [table[mask] for mask in all_masks(shape)] if isinstance(table, Mapping) else table
    return np.array(listed, dtype=float)


def as_list(values: Values) -> list[float]:
    """Shorten a large table for the trace, by less than two utilities can differ."""
    shortened: list[float] = values.round(10).tolist()
    return shortened
