"""From a user's table to the runs that the analysis takes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from benchproof import UsageError
from benchproof_study._reading.columns import combine
from benchproof_study._reading.factors import Factors, Wishes
from benchproof_study._reading.logs import Which
from benchproof_study._reading.outcomes import Outcome, read_outcome
from benchproof_study._reading.packed import PACKED_NAMES, unpack
from benchproof_study._reading.results import MAX_OUTCOMES, MAX_ROWS, Configurations, Results
from benchproof_study._reading.roles import names_a_cost
from benchproof_study._reading.selection import Selection
from benchproof_study._reading.summaries import Summary, find_summary
from benchproof_study._reading.trackers import column_key
from benchproof_tables import Sheet, read_table

if TYPE_CHECKING:
    import pandas as pd

_DIRECTIONS = {"min": True, "max": False}
_SCALES = {"log": True, "linear": False}

Names = str | Sequence[str]


def read_results(
    source: "Path | pd.DataFrame",
    outcome: Names,
    *,
    factors: Sequence[str] | None = None,
    where: Names = (),
    sheet: str | None = None,
    minimize: bool = False,
    baseline: Names | Mapping[str, object] = (),
    steps: bool | None = None,
    rows: Which | None = None,
    log: Names = (),
    ranges: Names = (),
    levels: Names = (),
    deviation: str | None = None,
    repeats: int | str | None = None,
    standard_errors: bool = False,
) -> Results:
    """Read the runs in a table, or raise a UsageError that names the cause.

    The arguments are the flags of `study analyze`. Without `factors`, they are proposed.
    """
    asked = _several(outcome)
    if not 1 <= len(asked) <= MAX_OUTCOMES:
        raise UsageError(f"Name 1 to {MAX_OUTCOMES} outcomes, not {len(asked)}.")
    table = _open(source, asked[0], sheet)
    directions = dict(_with_ending(table, name, _DIRECTIONS) for name in asked)
    outcomes = [read_outcome(table, position) for position in directions]
    lower = [_is_lower_better(each, directions[each.position], minimize) for each in outcomes]
    logged = {table.position(name) for name in _several(log)}
    if strays := logged - directions.keys():
        name = table.names[min(strays)]
        raise UsageError(f"--log takes an outcome. For a factor, give --range {name}:log.")
    summaries = [
        find_summary(
            table,
            each,
            deviation=deviation if each is outcomes[0] else None,
            repeats=repeats,
            standard_errors=standard_errors,
        )
        for each in outcomes
    ]
    if (repeats or standard_errors) and all(each.deviations is None for each in summaries):
        raise UsageError(
            f"{table.source}: no deviation of {outcomes[0].name} was found. Name it with "
            "--deviation."
        )
    if isinstance(baseline, Mapping):
        baseline = [f"{name}={level}" for name, level in baseline.items()]
    wishes = Wishes(
        factors=[table.position(name) for name in _several(factors or ())],
        ranges=dict(_with_ending(table, name, _SCALES) for name in _several(ranges)),
        levels=[table.position(name) for name in _several(levels)],
        baseline=_several(baseline),
        steps=steps,
    )
    for position in directions.keys() & {*wishes.factors, *wishes.ranges, *wishes.levels}:
        raise UsageError(f"{table.names[position]} is the outcome, so it cannot be a factor.")

    selection = Selection(table, outcomes, wishes.levels)
    selection.choose(_several(where), rows, wishes.named, minimize=lower[0])
    known = {place: why for each in summaries for place, why in each.used.items()}
    found = Factors(selection, wishes, known)
    first, *others = (
        replace(
            _results(selection, found, summary, log=summary.outcome.position in logged),
            minimize=is_lower,
        )
        for summary, is_lower in zip(summaries, lower, strict=True)
    )
    notes = [
        *first.notes,
        *(note for other in others for note in other.notes),
        *(f"Left out {place}, which sums up the other rows." for place in table.totals),
        *(
            f"Higher {each.name} is taken as better. If lower is, give "
            + ("--minimize." if len(outcomes) == 1 else f"--outcome {each.name}:min.")
            for each, is_lower in zip(outcomes, lower, strict=True)
            if not is_lower and directions[each.position] is None and names_a_cost(each.name)
        ),
        *selection.notes,
        *found.notes,
    ]
    return replace(first, others=others, notes=tuple(notes), left_out=found.left_out)


def _several(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _open(source: "Path | pd.DataFrame", outcome: str, sheet: str | None) -> Sheet:
    def read(column: Names) -> Sheet:
        return read_table(source, column, sheet=sheet, key=column_key, max_rows=MAX_ROWS)

    try:
        table = read(outcome)
    except UsageError as error:
        name, _, ending = outcome.rpartition(":")
        if ending in _DIRECTIONS:
            return _open(source, name, sheet)
        # The outcome may be a key in a column of dictionaries.
        try:
            table = read(PACKED_NAMES)
        except UsageError:
            raise error from None
        if (unpacked := unpack(table)) is table:
            raise
        return unpacked
    return unpack(table)


def _with_ending(table: Sheet, text: str, endings: Mapping[str, bool]) -> tuple[int, bool | None]:
    """Find a column given as NAME or NAME:ENDING. A column of that very name comes first."""
    name, _, ending = text.rpartition(":")
    if name and ending in endings and column_key(text) not in map(column_key, table.names):
        return table.position(name), endings[ending]
    return table.position(text), None


def _is_lower_better(outcome: Outcome, said: bool | None, minimize: bool) -> bool:
    if said is not None:
        return said
    return minimize or outcome.unit == "s" or "\N{DOWNWARDS ARROW}" in outcome.name


def _results(selection: Selection, found: Factors, summary: Summary, *, log: bool) -> Results:
    outcome, design = summary.outcome, found.design
    kept, skipped = selection.rows_of(outcome)
    rows, configurations = selection.rows[kept], design.configurations[kept]
    notes = list(outcome.notes)
    if summary.deviations is not None and _has_replicates(configurations):
        # The deviation is then within a run, such as over its episodes.
        summary = Summary(outcome)
    notes += filter(None, [summary.note])
    if log:
        summary = _on_a_log_scale(selection.table, summary, rows)
    runs = summary.runs(rows)
    is_summarized = runs.parts is None and len(runs.rows) > len(rows)
    seeds = {name: combine(codes[kept][runs.rows]) for name, codes in found.seeds.items()}
    parts = None if runs.parts is None else combine(runs.parts)
    if parts is not None:
        seeds[summary.part_name] = parts
    places = [found.places[index] for index in kept.tolist()]
    return Results(
        outcome=outcome.name,
        space=design.space,
        configurations=configurations[runs.rows],
        values=runs.values,
        ranges=design.ranges,
        steps=tuple(design.steps),
        unit=outcome.unit,
        log=log,
        places=[places[index] for index in runs.rows.tolist()],
        summarized=is_summarized,
        seeds={} if is_summarized else seeds,
        folds=parts if summary.part_name == "fold" and _is_complete(runs.rows) else None,
        skipped=skipped,
        notes=notes,
        allowed=design.ties(),
    )


def _has_replicates(configurations: Configurations) -> bool:
    return bool(3 * (combine(*configurations.T).max() + 1) <= 2 * len(configurations))


def _is_complete(row_of_run: Configurations) -> bool:
    return bool(np.ptp(np.bincount(row_of_run)) == 0)


def _on_a_log_scale(table: Sheet, summary: Summary, rows: Configurations) -> Summary:
    outcome = summary.outcome
    lowest = outcome.values if summary.parts is None else np.fmin.reduce(summary.parts, axis=1)
    for row in rows[lowest[rows] <= 0].tolist():
        fault = f"{lowest[row]:g} has no logarithm. Drop --log, or give --where '{outcome.name}>0'."
        raise table.error(row, outcome.position, fault)
    # Rows that are not wanted may hold anything.
    with np.errstate(all="ignore"):
        return replace(
            summary,
            outcome=replace(outcome, values=np.log(outcome.values)),
            parts=None if summary.parts is None else np.log(summary.parts),
            deviations=None if summary.deviations is None else summary.deviations / outcome.values,
        )
