"""A workflow on a source, and computing its table."""

import inspect
import itertools
import math
import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from benchproof import Json, Record, Rule, UsageError, explain
from benchproof_whatworked import MAX_OPTIONS, Card, OptionCard
from benchproof_workflows._source import Source
from benchproof_workflows._workflow import Option, Switches, Workflow, forget

_LARGE_DECIMALS = 6
# A table would refuse more too, but only once they had all been run.
_MAX_MASKS = 1 << 17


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
    large: bool = False
    """Computed only on request, and to six decimals. Its variations are screened for structure,
    and against the table of another `noise_seed`, if the workflow has that setting."""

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
            if option.levels > len(string.digits) or isinstance(option.further, str):
                raise ValueError(
                    f"{self.id}: {option.name!r} takes a tuple of up to 8 further levels"
                )
            if option.costs and (len(option.costs) != option.levels or min(option.costs) <= 0):
                raise ValueError(f"{self.id}: {option.name!r} needs a positive cost for each level")
        if math.prod(shape_of(self)) > _MAX_MASKS:
            raise ValueError(f"{self.id}: a table has at most {_MAX_MASKS:,} masks")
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


def shape_of(condition: Condition) -> tuple[int, ...]:
    return tuple(option.levels for option in _varying(condition))


def costs_of(condition: Condition) -> dict[str, tuple[float, ...]]:
    lettered = zip(string.ascii_uppercase, _varying(condition), strict=False)
    return {letter: option.costs for letter, option in lettered if option.costs}


def rules_of(condition: Condition) -> tuple[Rule, ...]:
    letter = dict(zip(varying_names(condition), string.ascii_uppercase, strict=False))
    levels = {option.name: string.digits[: option.levels] for option in _varying(condition)}
    return tuple(
        Rule(inert=letter[option.name], when=letter[guard], equals=level)
        for option in _varying(condition)
        for guard, which in ((option.needs, slice(1)), (option.overridden_by, slice(1, None)))
        if guard is not None and guard in letter
        for level in levels[guard][which]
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
                further=tuple(level.format_map(settings) for level in option.further),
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
    truth = {}
    for digits in itertools.product(*(string.digits[:levels] for levels in shape_of(condition))):
        if not share:
            forget(workflow)
        mask = "".join(digits)
        truth[mask] = run_mask(condition, workflow, mask)
    return truth


def run_mask(condition: Condition, workflow: Workflow, mask: str) -> float:
    chosen = dict(zip(varying_names(condition), map(int, mask), strict=True))
    switches = {
        option.name: (int if option.further else bool)(chosen.get(option.name, 0))
        for option in workflow.options
    }
    utility = float(workflow.run(Switches(**switches)))
    if not 0 <= utility <= 1:
        raise UsageError(f"{condition.id}: mask {mask} gave {utility}, which is not in [0, 1].")
    return round(utility, _LARGE_DECIMALS) if condition.large else utility
