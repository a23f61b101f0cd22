"""From a user's table to the runs that the analysis takes."""

import itertools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from benchproof import Factor, Space, UsageError
from benchproof_study._reading.columns import Column, Reason, unvarying
from benchproof_study._reading.pairing import MAX_SEEDS
from benchproof_study._reading.proposal import Proposal, advise, propose
from benchproof_study._reading.results import (
    MAX_FACTORS,
    MAX_LEVELS,
    MAX_ROWS,
    Results,
    Skipped,
    Values,
)
from benchproof_study._reading.rows import parse_conditions, read_outcome, select_rows, why_unusable
from benchproof_study._reading.trackers import Tracker, column_key
from benchproof_tables import Sheet, read_table

if TYPE_CHECKING:
    import pandas as pd

_REASONS_SHOWN = 12


def read_results(
    source: "Path | pd.DataFrame",
    outcome: str,
    *,
    factors: Sequence[str] | None = None,
    where: Sequence[str] = (),
    sheet: str | None = None,
) -> Results:
    """Read the runs in a table, or raise a UsageError that names the cause.

    Without `factors`, propose them. `where` selects rows by texts of the form COLUMN=VALUE.
    """
    conditions = parse_conditions(where)
    table = read_table(source, outcome, sheet=sheet, key=column_key, max_rows=MAX_ROWS)
    target = table.position(outcome)
    named = [table.position(name) for name in factors or ()]
    if target in named:
        raise UsageError(f"{table.names[target]} is the outcome, so it cannot be a factor.")

    tracker = Tracker(table)
    values, notes = read_outcome(table, target)
    notes += [f"Left out {place}, which sums up the other rows." for place in table.totals]
    usable, skipped = _usable_rows(table, target, values, select_rows(table, conditions), tracker)

    columns = _columns(table, target, usable)
    proposal = propose(list(columns.values()), tracker)
    chosen = proposal.factors
    if named:
        chosen, remarks = _choose([columns[place] for place in dict.fromkeys(named)], proposal)
        notes += remarks
    left_out = {
        column.name: str(proposal.left_out.get(column, "it is not among the factors given"))
        for column in columns.values()
        if column not in chosen
    }
    if not chosen:
        raise _no_factor(table, proposal, [columns[place] for place in named])
    _check_limits(table, chosen)
    return Results(
        outcome=table.names[target],
        space=Space(factors=tuple(Factor(name=c.name, levels=c.levels.labels) for c in chosen)),
        configurations=np.column_stack([column.levels.codes for column in chosen]),
        values=values[usable],
        seeds={
            column.name: column.levels.codes
            for column, reason in proposal.left_out.items()
            if reason == Reason.COUNTER and column not in chosen and column.count <= MAX_SEEDS
        },
        skipped=skipped,
        left_out=left_out,
        notes=(*notes, *advise(proposal, chosen)),
    )


def _usable_rows(
    table: Sheet, target: int, values: Values, selected: NDArray[np.bool_], tracker: Tracker
) -> tuple[NDArray[np.bool_], tuple[Skipped, ...]]:
    name, cells, unfinished = table.names[target], table.cells(target), tracker.unfinished()
    usable = selected & ~np.isnan(values)
    usable[list(unfinished)] = False
    skipped = tuple(
        Skipped(
            where=table.where(row), reason=unfinished.get(row) or why_unusable(name, cells[row])
        )
        for row in np.flatnonzero(selected & ~usable).tolist()
    )
    if not usable.any():
        first = skipped[0]
        raise UsageError(
            f"{table.source}: no run has a usable outcome. At {first.where}, {first.reason}."
        )
    return usable, skipped


def _columns(table: Sheet, target: int, usable: NDArray[np.bool_]) -> dict[int, Column]:
    # Beside outcomes such as 0.91, "64,32" is a list and not a number.
    has_points = table.decimal_mark(target) == "."
    repeats, keep = Counter(table.names), usable.tolist()
    columns = {}
    for position, name in enumerate(table.names):
        cells = list(itertools.compress(table.cells(position), keep))
        if position == target or not (name or any(cells)):
            continue
        mark = "." if has_points else table.decimal_mark(position)
        columns[position] = Column(name, position, cells, mark)
        if not name or repeats[name] > 1:
            columns[position].name = f"{name} (column {position + 1})".strip()
    return columns


def _choose(named: Sequence[Column], proposal: Proposal) -> tuple[list[Column], list[str]]:
    chosen, notes = [], []
    for column in named:
        if reason := unvarying(column):
            notes.append(f"{column.name} is left out: {reason}.")
        elif column.is_continuous:
            raise UsageError(
                f"{column.name} has {column.count:,} values in {column.rows:,} runs, too many to "
                "be levels. To study a continuous parameter, round it to a few values."
            )
        else:
            chosen.append(column)
    if pooled := [column.name for column in proposal.factors if column not in named]:
        notes.append(
            f"Runs that differ in {', '.join(pooled)} are pooled as replicates. To tell them "
            "apart, add to --factors, or select rows with --where."
        )
    return chosen, notes


def _no_factor(table: Sheet, proposal: Proposal, named: Sequence[Column]) -> UsageError:
    if named:
        names = ", ".join(column.name for column in named)
        return UsageError(f"{table.source}: nothing to compare, as no run differs in {names}.")
    varying = {column: why for column, why in proposal.left_out.items() if column.count > 1}
    if not varying:
        return UsageError(f"{table.source}: nothing to compare, as no other column varies.")
    continuous = [column.name for column, why in varying.items() if why == Reason.CONTINUOUS]
    if continuous:
        return UsageError(
            f"{table.source}: too many values to be levels in {', '.join(continuous)}. "
            "To study a continuous parameter, round it to a few values."
        )
    reasons = [f"{column.name} ({why})" for column, why in varying.items()][:_REASONS_SHOWN]
    return UsageError(
        f"{table.source}: no column looks like a factor. Name them with --factors. "
        f"Left out: {'; '.join(reasons)}."
    )


def _check_limits(table: Sheet, factors: Sequence[Column]) -> None:
    if len(factors) > MAX_FACTORS:
        raise UsageError(
            f"{table.source}: {len(factors):,} factors, more than the limit of {MAX_FACTORS}. "
            "Name fewer with --factors."
        )
    levels = sum(column.count for column in factors)
    if levels > MAX_LEVELS:
        largest = max(factors, key=lambda column: column.count)
        raise UsageError(
            f"{table.source}: the factors have {levels:,} levels, more than the limit of "
            f"{MAX_LEVELS}. {largest.name} has {largest.count:,}. Name fewer with --factors, or "
            "select rows with --where."
        )
