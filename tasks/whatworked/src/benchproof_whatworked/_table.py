"""The file format of one condition: its true table, and what is known of its workflow."""

from collections import Counter
from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import ConfigDict, Field, field_validator, model_validator

from benchproof import Json, Record, Rule, Space
from benchproof_whatworked._masks import Values, all_masks, binary_space, incomplete_table
from benchproof_whatworked._metrics import select

FORMAT_VERSION = 1
MAX_OPTIONS = 16

Utility = Annotated[float, Field(ge=0, le=1, strict=True, allow_inf_nan=False)]


class OptionCard(Record):
    """What one option means."""

    name: str
    off: str
    on: str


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

    format: int = FORMAT_VERSION
    instance: str = Field(min_length=1)
    family: str = Field(min_length=1)
    split: Literal["dev", "test"] = "dev"
    parent: str | None = None
    """The condition that this one varies, whose suite it joins."""
    truth: dict[str, Utility] = Field(min_length=1)
    rules: tuple[Rule, ...] | None = None
    """By letter. None if they are unknown."""
    workflow: Card | None = None
    origin: Origin | None = None

    @model_validator(mode="before")
    @classmethod
    def _refuse_newer_formats(cls, fields: Json) -> Json:
        version = fields.get("format") if isinstance(fields, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ValueError(
                f"the table has format version {version}, and this benchproof reads up to "
                f"{FORMAT_VERSION}. Upgrade benchproof to open it"
            )
        return fields

    @field_validator("truth")
    @classmethod
    def _check_masks(cls, truth: dict[str, float]) -> dict[str, float]:
        [(options, _)] = Counter(map(len, truth)).most_common(1)
        if not 1 <= options <= MAX_OPTIONS:
            raise ValueError(f"a table has from 1 to {MAX_OPTIONS} options, not {options}")
        if fault := incomplete_table(truth, options):
            raise ValueError(fault)
        return {mask: truth[mask] for mask in all_masks(options)}

    @field_validator("rules", mode="before")
    @classmethod
    def _accept_numbers_as_levels(cls, rules: Json) -> Json:
        if not isinstance(rules, list):
            return rules
        return [
            {**rule, "equals": str(int(rule["equals"]))}
            if isinstance(rule, dict) and rule.get("equals") in (0, 1)
            else rule
            for rule in rules
        ]

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        binary_space(self.options, self.rules or ())
        if self.workflow and len(self.workflow.options) != self.options:
            raise ValueError(
                f"the workflow describes {len(self.workflow.options)} options, "
                f"and the masks have {self.options}"
            )
        return self

    @property
    def options(self) -> int:
        """The number of options."""
        return len(next(iter(self.truth)))

    @property
    def space(self) -> Space:
        """The options as factors named by their letters, with the rules."""
        return binary_space(self.options, self.rules or ())

    @property
    def best(self) -> str:
        """The best mask."""
        return all_masks(self.options)[select(self.values)]

    @cached_property
    def values(self) -> Values:
        """The utilities, by the index of their masks."""
        return np.array(list(self.truth.values()))
