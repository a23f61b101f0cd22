"""The terms on which one table is played."""

from typing import NamedTuple, Self

from benchproof_whatworked._masks import is_binary
from benchproof_whatworked._options import WhatWorkedOptions
from benchproof_whatworked._prices import Prices
from benchproof_whatworked._suites import LARGE, RUNS_FOR_AN_OPTION
from benchproof_whatworked._table import TruthTable

_MOST_OPTIONS_IN_THE_PAPER = 6


class Terms(NamedTuple):
    budget: int
    prices: Prices
    as_in_the_paper: bool
    """If so, the brief and the tools are the paper's, and the answer is a table or a fitter."""
    shows_a_fit: bool
    """Whether a fitter that has no prior replies with its table, as stored runs on such tables
    have it. The large suite's replies would be too long."""

    @classmethod
    def of(cls, table: TruthTable, options: WhatWorkedOptions) -> Self:
        priced = options.costs and table.costs
        plain = not (options.assist or options.costs) and is_binary(table.shape)
        return cls(
            _usual_budget(table, options) if options.budget is None else options.budget,
            Prices.averaging_a_credit(priced) if priced else Prices(),
            as_in_the_paper=plain and not is_large(table),
            shows_a_fit=plain and options.suite != LARGE,
        )


def is_large(table: TruthTable) -> bool:
    return table.options > _MOST_OPTIONS_IN_THE_PAPER or not is_binary(table.shape)


def masks_on_sale(table: TruthTable) -> int:
    return len(table.truth) - 2


def _usual_budget(table: TruthTable, options: WhatWorkedOptions) -> int:
    if options.suite == LARGE or not is_binary(table.shape):
        return min(RUNS_FOR_AN_OPTION * table.options, masks_on_sale(table))
    return min(8, masks_on_sale(table)) if table.options <= 4 else 20
