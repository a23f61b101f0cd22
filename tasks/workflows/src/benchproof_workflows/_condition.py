"""A workflow on a source, and computing its table."""

import inspect
import itertools
import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from benchproof import Json, Record, Rule, UsageError, explain
from benchproof_whatworked import MAX_OPTIONS, Card, OptionCard
from benchproof_workflows._source import Source
from benchproof_workflows._workflow import Option, Switches, Workflow, forget


@dataclass(frozen=True)
class Condition:
    """What gives one table."""

    id: str
    workflow: type[Workflow]
    source: Source
    options: int | Sequence[str] | None = None
    """How many of the workflow's options vary, or their names in letter order. None is all."""
    settings: Mapping[str, Json] = field(default_factory=dict)
    """Those that differ from the workflow's defaults."""
    stands_in_for: str | None = None
    """A published condition that cannot be replayed, and whose variations come from this one."""

    def __post_init__(self) -> None:
        # The id names a file.
        if not re.fullmatch(r"\w[\w.-]*", self.id):
            raise ValueError(f"the id {self.id!r} may hold only letters, digits, '_', '.' and '-'")
        known = [option.name for option in self.workflow.options]
        names = varying_names(self)
        too_many = isinstance(self.options, int) and self.options != len(names)
        if too_many or len(set(names).intersection(known)) < len(names):
            raise ValueError(f"{self.id}: the workflow's options are {', '.join(known)}")
        if not 1 <= len(names) <= MAX_OPTIONS:
            raise ValueError(f"{self.id}: a table has from 1 to {MAX_OPTIONS} options")
        for option in self.workflow.options:
            if not {option.needs, option.overridden_by} <= {None, *known} - {option.name}:
                raise ValueError(f"{self.id}: the rule of {option.name!r} names no other option")
        try:
            full_settings(self)
        except ValueError as error:
            raise ValueError(f"{self.id}: wrong settings: {explain(error)}") from error


def varying_names(condition: Condition) -> list[str]:
    if condition.options is None or isinstance(condition.options, int):
        return [option.name for option in condition.workflow.options[: condition.options]]
    return list(condition.options)


def full_settings(condition: Condition) -> Record:
    return condition.workflow.Settings.model_validate(condition.settings)


def _varying(condition: Condition) -> list[Option]:
    by_name = {option.name: option for option in condition.workflow.options}
    return [by_name[name] for name in varying_names(condition)]


def rules_of(condition: Condition) -> tuple[Rule, ...]:
    letter = dict(zip(varying_names(condition), string.ascii_uppercase, strict=False))
    return tuple(
        Rule(inert=letter[option.name], when=letter[guard], equals=level)
        for option in _varying(condition)
        for guard, level in ((option.needs, "0"), (option.overridden_by, "1"))
        if guard is not None and guard in letter
    )


def card_of(condition: Condition, summary: dict[str, Json]) -> Card:
    settings = full_settings(condition).model_dump(mode="json")
    return Card(
        source=condition.source.name,
        options=tuple(
            OptionCard(
                name=option.name,
                off=option.off.format_map(settings),
                on=option.on.format_map(settings),
            )
            for option in _varying(condition)
        ),
        utility=condition.workflow.utility.format_map(settings),
        settings=settings,
        summary=summary,
        code=inspect.getsource(inspect.getmodule(condition.workflow) or condition.workflow),
    )


def build(condition: Condition, data: Any) -> Workflow:
    return condition.workflow(data, full_settings(condition))


def run_every_mask(condition: Condition, workflow: Workflow, *, share: bool) -> dict[str, float]:
    """Run even masks that the rules make equal, so that the table can prove a rule wrong."""
    names = varying_names(condition)
    all_off = {option.name: False for option in workflow.options}
    truth = {}
    for bits in itertools.product("01", repeat=len(names)):
        if not share:
            forget(workflow)
        switched = {name: bit == "1" for name, bit in zip(names, bits, strict=True)}
        mask, utility = "".join(bits), float(workflow.run(Switches(**all_off | switched)))
        if not 0 <= utility <= 1:
            raise UsageError(f"{condition.id}: mask {mask} gave {utility}, which is not in [0, 1].")
        truth[mask] = utility
    return truth
