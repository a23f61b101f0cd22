"""The conditions of every installed workflow plugin."""

import difflib
import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from benchproof import PluginError, Registry, UsageError
from benchproof_whatworked import TruthTable
from benchproof_workflows._condition import Condition

_logger = logging.getLogger("benchproof")


def installed_conditions(registry: Registry) -> dict[str, Condition]:
    """Load every plugin. One that is broken, or an id that two claim, is named and left out."""
    conditions: dict[str, Condition] = {}
    owners: dict[str, list[str]] = {}
    for plugin in {each.name: each for each in registry.plugins("workflows")}.values():
        try:
            loaded = registry.load("workflows", plugin.name)
            if not isinstance(loaded, Sequence) or {type(each) for each in loaded} != {Condition}:
                raise PluginError(f"The {plugin} is not a list of Condition.")
        except PluginError as error:
            _logger.warning("%s", error)
            continue
        for condition in loaded:
            conditions[condition.id] = condition
            owners.setdefault(condition.id, []).append(str(plugin))
    for name, claimants in owners.items():
        if len(claimants) > 1:
            both = " and the ".join(claimants)
            _logger.warning("The condition %r is left out, as the %s both have it.", name, both)
            del conditions[name]
    return dict(sorted(conditions.items()))


def find_condition(
    name: str, conditions: Mapping[str, Condition], tables: Mapping[str, TruthTable]
) -> Condition:
    """Find an installed condition, or rebuild a varied one from the card in its table."""
    if name in conditions:
        return conditions[name]
    stand_ins = {each.stands_in_for: each for each in conditions.values() if each.stands_in_for}
    if name in stand_ins:
        raise UsageError(
            f"{name!r} cannot be computed, as its inputs were never published. "
            f"{stand_ins[name].id!r} stands in for it."
        )
    table = tables.get(name)
    if table is None:
        raise unknown(name, [*conditions, *tables])
    parent = conditions.get(table.parent or "") or stand_ins.get(table.parent or "")
    if parent is None or table.workflow is None:
        raise UsageError(f"No installed workflow computes {name!r}.")
    try:
        options = [option.name for option in table.workflow.options]
        return replace(parent, id=name, options=options, settings=table.workflow.settings)
    except ValueError as error:
        raise UsageError(f"The installed workflow no longer fits {error}") from error


def unknown(name: str, known: Collection[str]) -> UsageError:
    close = difflib.get_close_matches(name.lower(), known, n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    return UsageError(f"No condition is named {name!r}.{guess} See 'benchproof workflows list'.")
