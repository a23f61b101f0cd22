"""Checks on a corpus beyond those that reading it makes: completeness and range."""

from collections.abc import Iterator, Mapping

import numpy as np

from benchproof import Check, digest
from benchproof_surface import violated_edges
from benchproof_whatworked._masks import as_masks
from benchproof_whatworked._metrics import EQUAL
from benchproof_whatworked._table import TruthTable

_PAIRED_SUFFIX = "__d6"


def check_tables(tables: Mapping[str, TruthTable]) -> Iterator[Check]:
    for instance, table in tables.items():
        base = tables.get(instance.removesuffix(_PAIRED_SUFFIX))
        origin, card = table.origin, table.workflow
        faults = {"not constant": _constant(table)}
        if origin and origin.truth_sha256:
            faults["truth hash"] = _edited("truth", digest(table.truth), origin.truth_sha256)
        if origin and origin.workflow_sha256 and card:
            code = digest(card.code.encode())
            faults["workflow hash"] = _edited("code", code, origin.workflow_sha256)
        if table.rules:
            faults["rules hold"] = _broken_rule(table)
        if base is not None and base.options < table.options:
            faults["equals its slice"] = _differs_from_base(table, base)
        for name, fault in faults.items():
            yield Check(
                name=name, subject=instance, outcome="failed" if fault else "passed", detail=fault
            )


def _constant(table: TruthTable) -> str:
    return "no option has any effect" if np.ptp(table.values) <= EQUAL else ""


def _edited(part: str, actual: str, recorded: str) -> str:
    return "" if actual == recorded else f"the {part} has changed since the table was written"


def _broken_rule(table: TruthTable) -> str:
    violated = violated_edges(table.space, table.values, EQUAL)
    if not len(violated):
        return ""
    first, second = as_masks(violated[0])
    return (
        f"the rules make {first} and {second} equal, but they are {table.truth[first]!r} and "
        f"{table.truth[second]!r} ({len(violated)} such pairs)"
    )


def _differs_from_base(table: TruthTable, base: TruthTable) -> str:
    padding = "0" * (table.options - base.options)
    for mask, value in base.truth.items():
        if abs(table.truth[mask + padding] - value) > EQUAL:
            return (
                f"{mask + padding} is {table.truth[mask + padding]!r}, "
                f"but {mask} of {base.instance} is {value!r}"
            )
    return ""
