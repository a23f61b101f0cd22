"""From the cells of an outcome's column to numbers."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from benchproof_study._reading.levels import SWITCHES
from benchproof_study._reading.quantities import (
    Printed,
    parse_duration,
    seconds_in,
    split_printed,
)
from benchproof_study._reading.results import Values
from benchproof_tables import Sheet, parse_number

_SHORT_CLOCK = re.compile(r"\d+:\d\d")


@dataclass
class Outcome:
    """A column's number in each row of the table, or NaN."""

    name: str
    position: int
    values: Values
    deviations: Values
    """What follows a ± sign."""
    asides: Values
    """The number in brackets."""
    unit: str | None = None
    scale: float = 1.0
    """What the numbers as written were multiplied by."""
    notes: list[str] = field(default_factory=list)


def read_outcome(sheet: Sheet, position: int) -> Outcome:
    name, cells, values = sheet.names[position], sheet.cells(position), sheet.numbers(position)
    missing = np.full(len(values), math.nan)
    outcome = Outcome(name, position, values, missing, missing.copy())
    others = np.flatnonzero(np.isnan(values)).tolist()
    switches = np.array([float(SWITCHES.get(cells[row].lower(), "nan")) for row in others])
    if not np.isnan(switches).all() and np.isin(values[~np.isnan(values)], (0, 1)).all():
        values[others] = switches
        outcome.notes.append(f"In {name}, true is 1 and false is 0.")
        return outcome
    printed = {row: parts for row in others if (parts := split_printed(cells[row]))}
    durations = {row: parse_duration(cells[row]) for row in others}
    durations = {row: seconds for row, seconds in durations.items() if not math.isnan(seconds)}
    timed = len(durations) + sum(_is_timed(printed[row]) for row in printed.keys() - durations)
    if 2 * timed > len(values) - len(others):
        _read_durations(sheet, outcome, durations, printed)
    else:
        _read_printed(sheet, outcome, printed)
        _check_percentages(sheet, outcome, printed)
    return outcome


def why_unusable(name: str, cell: str) -> str:
    return f"{name} is {cell[:40]!r}, not a number" if cell else f"{name} is blank"


def _is_timed(parts: Printed) -> bool:
    return not math.isnan(seconds_in(parts.unit or parts.deviation_unit))


def _read_durations(
    sheet: Sheet, outcome: Outcome, durations: dict[int, float], printed: dict[int, Printed]
) -> None:
    cells = sheet.cells(outcome.position)
    for row in np.flatnonzero(np.abs(outcome.values) > 0).tolist():
        fault = f"{cells[row]!r} has no unit of time, but others have. Give it to all or to none."
        raise sheet.error(row, outcome.position, fault)
    for row, parts in printed.items():
        unit = parts.unit or parts.deviation_unit
        outcome.values[row] = parse_duration(parts.number + unit)
        outcome.deviations[row] = parse_duration(parts.deviation + (parts.deviation_unit or unit))
    outcome.values[list(durations)] = list(durations.values())
    outcome.unit = "s"
    note = f"{outcome.name} is read in seconds."
    if short := next((cells[row] for row in durations if _SHORT_CLOCK.fullmatch(cells[row])), None):
        note += f" {short} is taken as minutes and seconds: for hours, write {short}:00."
    outcome.notes.append(note)


def _read_printed(sheet: Sheet, outcome: Outcome, printed: dict[int, Printed]) -> None:
    """Read "70.1 ± 0.3", "70.1 (61.0)", "70.1†" and "12 GB"."""
    units = {parts.unit for parts in printed.values() if parts.unit}
    # Among plain numbers, "3rd" or "10k" is a stray entry and not the column's unit.
    if not np.isnan(outcome.values).all():
        printed = {row: parts for row, parts in printed.items() if not parts.unit}
    elif len(units) > 1:
        row = max(row for row, parts in printed.items() if parts.unit)
        fault = f"its numbers are in {' and '.join(sorted(units))}. Use one unit."
        raise sheet.error(row, outcome.position, fault)
    if not printed:
        return
    mark = _decimal_mark(sheet, outcome.position, printed)
    for row, parts in printed.items():
        # In "85 ± 2%" and in "85% ± 2", both numbers are percentages.
        percent = "%" if "%" in parts.number + parts.deviation else ""
        outcome.values[row], outcome.deviations[row], outcome.asides[row] = (
            parse_number(text.strip(" %") + percent, mark) if text else math.nan
            for text in (parts.number, parts.deviation, parts.aside)
        )


def _decimal_mark(sheet: Sheet, position: int, printed: dict[int, Printed]) -> str | None:
    numbers = [text for parts in printed.values() for text in (parts.number, parts.deviation)]
    marks = [mark for mark in ".," if _all_parse(numbers, mark)]
    with_commas = [row for row, parts in printed.items() if "," in parts.number + parts.deviation]
    if len(marks) == 1:
        return marks[0]
    mark = sheet.decimal_mark(position)
    if mark is None and with_commas:
        fault = "its comma may mark decimals or thousands. Save numbers without grouping."
        raise sheet.error(with_commas[0], position, fault)
    return mark if with_commas else "."


def _all_parse(numbers: Sequence[str], mark: str) -> bool:
    return not any(math.isnan(parse_number(text, mark)) for text in numbers if text)


def _check_percentages(sheet: Sheet, outcome: Outcome, printed: dict[int, Printed]) -> None:
    cells, values = sheet.cells(outcome.position), outcome.values
    is_percentage = np.array([cell.endswith("%") for cell in cells])
    for row, parts in printed.items():
        is_percentage[row] = "%" in parts.number + parts.deviation
    is_percentage &= ~np.isnan(values)
    if not is_percentage.any():
        return
    largest = max(1, 2 * np.abs(values[is_percentage]).max())
    for row in np.flatnonzero(~is_percentage & (np.abs(values) > largest)).tolist():
        fault = f"{cells[row]!r} has no % sign, but others have. Give it to all or to none."
        raise sheet.error(row, outcome.position, fault)
    outcome.scale = 0.01
    outcome.notes.append(f"Percentages in {outcome.name} are read as fractions: 85% is 0.85.")
