"""Which rows of a table are wanted, and the outcome of each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from benchproof import UsageError
from benchproof_study._reading.levels import SWITCHES, find_levels, level_key, level_keys
from benchproof_study._reading.results import Values
from benchproof_tables import Sheet

_VALUES_SHOWN = 20


def parse_conditions(where: Sequence[str]) -> list[tuple[str, str]]:
    conditions = []
    for condition in where:
        name, equals, value = condition.partition("=")
        if not equals or not name.strip():
            raise UsageError(f"--where takes COLUMN=VALUE, such as epoch=10, not {condition!r}.")
        conditions.append((name.strip(), value.strip()))
    return conditions


def select_rows(sheet: Sheet, conditions: Sequence[tuple[str, str]]) -> NDArray[np.bool_]:
    """Mark the rows that have, in each column named, one of the values given for it."""
    wanted: dict[int, list[str]] = {}
    for name, value in conditions:
        wanted.setdefault(sheet.position(name), []).append(value)
    selected = np.ones(len(sheet), dtype=bool)
    for position, values in wanted.items():
        cells, mark = sheet.cells(position), sheet.decimal_mark(position)
        keys = level_keys(set(cells), mark)
        present, accepted = set(keys.values()), set()
        for value in values:
            # A number may be typed with a point, or as the file has it.
            key = level_key(value) if level_key(value) in present else level_key(value, mark)
            if key not in present:
                raise UsageError(
                    f"{sheet.source}: no row has {sheet.names[position]}={value}. "
                    f"Values: {_listed(find_levels(cells, mark).labels)}."
                )
            accepted.add(key)
        selected &= np.array([keys[cell] in accepted for cell in cells])
    if not selected.any():
        together = " and ".join(f"{name}={value}" for name, value in conditions)
        raise UsageError(f"{sheet.source}: no row has {together} together.")
    return selected


def _listed(labels: Sequence[str]) -> str:
    if len(labels) <= _VALUES_SHOWN:
        return ", ".join(labels)
    half = _VALUES_SHOWN // 2
    return ", ".join([*labels[:half], f"{len(labels) - 2 * half:,} more", *labels[-half:]])


def read_outcome(sheet: Sheet, position: int) -> tuple[Values, list[str]]:
    """Return each row's outcome, or NaN, and notes on how the column was read."""
    name, cells, values = sheet.names[position], sheet.cells(position), sheet.numbers(position)
    is_number = ~np.isnan(values)
    switches = np.array([float(SWITCHES.get(cell.lower(), "nan")) for cell in cells])
    if not np.isnan(switches).all() and np.isin(values[is_number], (0, 1)).all():
        return np.where(is_number, values, switches), [f"In {name}, true is 1 and false is 0."]
    is_percentage = is_number & np.array([cell.endswith("%") for cell in cells])
    if not is_percentage.any():
        return values, []
    largest = max(1, 2 * np.abs(values[is_percentage]).max())
    for row in np.flatnonzero(~is_percentage & (np.abs(values) > largest)).tolist():
        raise sheet.error(
            row,
            position,
            f"{cells[row]!r} has no % sign, but others have. Give it to all or to none.",
        )
    return values, [f"Percentages in {name} are read as fractions: 85% is 0.85."]


def why_unusable(name: str, cell: str) -> str:
    return f"{name} is {cell[:40]!r}, not a number" if cell else f"{name} is blank"
