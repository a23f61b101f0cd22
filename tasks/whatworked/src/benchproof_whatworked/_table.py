"""The file format of one condition: its true table, and what is known of its workflow."""

import math
import string
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from benchproof import Json, Record, Rule, Space
from benchproof_whatworked._masks import (
    Shape,
    Values,
    all_masks,
    incomplete_table,
    letters,
    space_of,
)
from benchproof_whatworked._metrics import select

FORMAT_VERSION = 2
MAX_OPTIONS = 16
MAX_MASKS = 1 << 17

Utility = Annotated[float, Field(ge=0, le=1, strict=True, allow_inf_nan=False)]
_Levels = Annotated[int, Field(ge=2, le=len(string.digits))]
_Cost = Annotated[float, Field(ge=1e-3, le=1e3)]


def unless_set(default: Any) -> Any:
    """Declare a field that is left out at its default, so that older files and hashes hold."""
    return Field(default=default, exclude_if=lambda value: value == default)


class OptionCard(Record):
    """What one option means."""

    name: str
    off: str
    on: str
    further: tuple[str, ...] = unless_set(())
    """Its levels from 2 on."""


class Card(Record):
    """What the full view shows of a workflow. It holds no outcome and no raw data."""

    source: str
    options: tuple[OptionCard, ...]
    """In the order of their letters."""
    utility: str
    settings: dict[str, Json] = {}
    summary: dict[str, Json] = {}
    """Statistics of the data."""
    code: str = ""


class Origin(Record):
    """What produced a table. An agent never sees it."""

    credit: str = ""
    licence: str = ""
    replayable: bool = True
    truth_sha256: str | None = None
    workflow_sha256: str | None = None
    data_sha256: dict[str, str] = {}
    """By file."""
    libraries: dict[str, str] = {}


class TruthTable(Record):
    """The utility of every mask of one condition. Only three fields are required."""

    model_config = ConfigDict(extra="ignore")

    format: int = 1
    instance: str = Field(min_length=1)
    family: str = Field(min_length=1)
    split: Literal["dev", "test"] = "dev"
    parent: str | None = None
    """The condition that this one varies, whose suite it joins."""
    levels: tuple[_Levels, ...] | None = unless_set(None)
    """Of each option. With them, a file may give `truth` as a list in the order of the masks."""
    truth: dict[str, Utility] = Field(min_length=1)
    costs: dict[str, tuple[_Cost, ...]] | None = unless_set(None)
    """By letter, a factor for each level. A run's cost is in proportion to their product."""
    rules: tuple[Rule, ...] | None = None
    """By letter. None if they are unknown."""
    workflow: Card | None = None
    origin: Origin | None = None

    @model_validator(mode="before")
    @classmethod
    def _read_any_format(cls, fields: Json) -> Json:
        if not isinstance(fields, dict):
            return fields
        version = fields.get("format")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ValueError(
                f"the table has format version {version}, and this benchproof reads up to "
                f"{FORMAT_VERSION}. Upgrade benchproof to open it"
            )
        if version != 2:
            fields = {name: value for name, value in fields.items() if not _is_a_note(name, value)}
        truth, levels = fields.get("truth"), fields.get("levels")
        if isinstance(truth, list):
            fields = fields | {"truth": _by_mask(truth, levels)}
        elif isinstance(truth, dict) and levels is None and (levels := _levels_shown_by(truth)):
            fields = fields | {"levels": levels}
        return fields | {"format": 2} if levels or fields.get("costs") else fields

    @field_validator("truth")
    @classmethod
    def _check_masks(cls, truth: dict[str, float], info: ValidationInfo) -> dict[str, float]:
        shape = _checked(info.data.get("levels") or (2,) * _usual_length(truth))
        if fault := incomplete_table(truth, shape):
            raise ValueError(fault)
        return {mask: truth[mask] for mask in all_masks(shape)}

    @field_serializer("truth")
    def _shorten(self, truth: dict[str, float]) -> dict[str, float] | list[float]:
        return list(truth.values()) if self.levels else truth

    @field_validator("rules", mode="before")
    @classmethod
    def _accept_numbers_as_levels(cls, rules: Json) -> Json:
        if not isinstance(rules, list):
            return rules
        return [
            {**rule, "equals": str(int(rule["equals"]))}
            if isinstance(rule, dict) and rule.get("equals") in range(10)
            else rule
            for rule in rules
        ]

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        space_of(self.shape, self.rules or ())
        levels = dict(zip(letters(self.options), self.shape, strict=True))
        if self.workflow and len(self.workflow.options) != self.options:
            raise ValueError(
                f"the workflow describes {len(self.workflow.options)} options, "
                f"and the masks have {self.options}"
            )
        for letter, card in zip(
            levels, self.workflow.options if self.workflow else (), strict=False
        ):
            if 2 + len(card.further) != levels[letter]:
                raise ValueError(
                    f"the workflow must describe the {levels[letter]} levels of {letter}"
                )
        for letter, factors in (self.costs or {}).items():
            if len(factors) != levels.get(letter):
                raise ValueError(f"the costs of {letter!r} must be one for each level of an option")
        return self

    @property
    def options(self) -> int:
        """The number of options."""
        return len(next(iter(self.truth)))

    @property
    def shape(self) -> Shape:
        """The number of levels of each option."""
        return self.levels or (2,) * self.options

    @property
    def space(self) -> Space:
        """The options as factors named by their letters, with the rules."""
        return space_of(self.shape, self.rules or ())

    @property
    def best(self) -> str:
        """The best mask."""
        return all_masks(self.shape)[select(self.values, self.shape)]

    @cached_property
    def values(self) -> Values:
        """The utilities, by the index of their masks."""
        return np.array(list(self.truth.values()))


def _usual_length(masks: Collection[str]) -> int:
    [(length, _)] = Counter(map(len, masks)).most_common(1)
    return length


def _checked(shape: Shape) -> Shape:
    if not 1 <= len(shape) <= MAX_OPTIONS:
        raise ValueError(f"a table has from 1 to {MAX_OPTIONS} options, not {len(shape)}")
    if math.prod(shape) > MAX_MASKS:
        raise ValueError(f"a table has at most {MAX_MASKS:,} masks, not {math.prod(shape):,}")
    return shape


def _levels_shown_by(masks: Collection[Json]) -> Shape | None:
    """Return None for a binary table. One stray digit among its masks is a slip, not a level."""
    masks = [mask for mask in masks if isinstance(mask, str) and mask.isascii() and mask.isdigit()]
    if sum(max(mask) > "1" for mask in masks) * 4 < len(masks) or not masks:
        return None
    length = _usual_length(masks)
    columns = zip(*(mask for mask in masks if len(mask) == length), strict=True)
    return tuple(max(2, int(max(column)) + 1) for column in columns)


def _by_mask(utilities: list[Json], levels: Json) -> dict[str, Json]:
    try:
        shape = _checked(TypeAdapter(tuple[_Levels, ...]).validate_python(levels))
    except ValidationError:
        raise ValueError("a list in truth needs levels, from 2 to 10 for each option") from None
    if len(utilities) != math.prod(shape):
        raise ValueError(f"these levels make {math.prod(shape)} masks, not {len(utilities)}")
    return dict(zip(all_masks(shape), utilities, strict=True))


def _is_a_note(name: str, value: Json) -> bool:
    """Format 1 ignores keys that it does not know, so a file may use these two for its own ends."""
    if name == "levels":
        return not (isinstance(value, list | tuple) and all(type(each) is int for each in value))
    if name == "costs":
        return not (isinstance(value, dict) and value.keys() <= {*string.ascii_uppercase})
    return False
