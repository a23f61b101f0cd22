"""Which rows of a table --where asks for."""

import math
import operator
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from benchproof import UsageError
from benchproof_study._reading.levels import find_key, find_levels, level_keys
from benchproof_study._reading.outcomes import read_outcome
from benchproof_study._reading.quantities import parse_duration
from benchproof_tables import Sheet, fold, parse_number

_VALUES_SHOWN = 20
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CONDITION = re.compile(r"(.*?)(!=|<=|>=|==|=|<|>)(.*)", re.DOTALL)
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*")


def select_rows(sheet: Sheet, where: Sequence[str]) -> NDArray[np.bool_]:
    """Mark the rows that meet every condition. Values that one column must equal are options."""
    selected = np.ones(len(sheet), dtype=bool)
    options: dict[int, list[str]] = {}
    for condition in where:
        position, relation, value = _parse(sheet, condition)
        if relation in _ORDERS:
            selected &= _compare(sheet, position, relation, value)
        elif relation == "!=":
            selected &= ~_has_any(sheet, position, [value])
        else:
            options.setdefault(position, []).append(value)
    for position, values in options.items():
        selected &= _has_any(sheet, position, values)
    if not selected.any():
        together = " together" if len(where) > 1 else ""
        raise UsageError(f"{sheet.source}: no row has {' and '.join(where)}{together}.")
    return selected


def _parse(sheet: Sheet, condition: str) -> tuple[int, str, str]:
    name, equals, value = condition.partition("=")
    # A name may itself hold a sign, as "IoU>0.5" does.
    if equals and name.strip() and fold(name) in map(fold, sheet.names) and value[:1] != "=":
        return sheet.position(name.strip()), "=", value.strip()
    match = _CONDITION.fullmatch(condition)
    if not match or not match[1].strip():
        raise UsageError(
            "--where takes COLUMN=VALUE, or one of != < <= > >= in place of =, "
            f"such as epoch=10 or 'loss<5', not {condition!r}."
        )
    return sheet.position(match[1].strip()), match[2], match[3].strip()


def _has_any(sheet: Sheet, position: int, values: Sequence[str]) -> NDArray[np.bool_]:
    cells, mark = sheet.cells(position), sheet.decimal_mark(position)
    keys, accepted = level_keys(set(cells), mark), set()
    for value in values:
        if (key := find_key(value, keys, mark)) is None:
            raise UsageError(
                f"{sheet.source}: no row has {sheet.names[position]}={value}. "
                f"Values: {listed(find_levels(cells, mark).labels)}."
            )
        accepted.add(key)
    return np.array([keys[cell] in accepted for cell in cells])


def _compare(sheet: Sheet, position: int, relation: str, value: str) -> NDArray[np.bool_]:
    holds, name = _ORDERS[relation], sheet.names[position]
    if _DATE.fullmatch(value):
        # Cut to the same length, a time on that day equals the day.
        cells = [cell.replace("T", " ")[: len(value)] for cell in sheet.cells(position)]
        date = value.replace("T", " ")
        return np.array([bool(_DATE.fullmatch(cell)) and holds(cell, date) for cell in cells])
    column = read_outcome(sheet, position)
    if np.isnan(column.values).all():
        raise UsageError(f"{sheet.source}: {name} has no numbers to compare. Use = or !=.")
    readings = [parse_number(value), parse_number(value, sheet.decimal_mark(position))]
    if column.unit:
        readings.append(parse_duration(value))
    for bound in readings:
        if not math.isnan(bound):
            return np.asarray(holds(column.values, bound))
    raise UsageError(f"--where compares {name} with a number, not with {value!r}.")


def listed(labels: Sequence[str]) -> str:
    if len(labels) <= _VALUES_SHOWN:
        return ", ".join(labels)
    half = _VALUES_SHOWN // 2
    return ", ".join([*labels[:half], f"{len(labels) - 2 * half:,} more", *labels[-half:]])
