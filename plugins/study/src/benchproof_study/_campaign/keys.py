"""The types of what study.toml may say, which forgive how people type it."""

import math
from typing import Annotated, Any, Self, TypeAlias

import numpy as np
from pydantic import BeforeValidator, Field, StrictBool, StrictFloat, StrictInt, model_validator

from benchproof import Record
from benchproof_study._reading.quantities import parse_duration
from benchproof_study._reading.results import Range


def spell(level: object) -> str:
    """Give a level as the command receives it and as the journal keeps it."""
    return str(level).lower() if isinstance(level, bool) else str(level)


def rounded(number: float) -> float:
    """Keep only the digits that survive a spreadsheet, so that a told number finds its run."""
    return float(f"{number:.13g}") if number % 1 else number


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value


def _check_level(value: object) -> object:
    value = _plain(value)
    if not isinstance(value, bool | int | float | str | None):
        raise ValueError("a level is true, false, a number or text in quotes")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f'write this level as text: "{value}"')
    if isinstance(value, str) and not (value.strip() and value.isprintable()):
        raise ValueError("a level is one line of text, and not empty")
    return value


def _check_command(value: object) -> object:
    if isinstance(value, str):
        raise ValueError('no shell is used, so list the arguments: ["python", "train.py", "{lr}"]')
    return list(map(_as_text, value)) if isinstance(value, list) else value


def _check_budget(value: object) -> object:
    if isinstance(value, str) and not math.isnan(parse_duration(value)):
        raise ValueError(f'it counts runs. For a time, write budget_seconds = "{value}"')
    return value


def _as_seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    if math.isnan(seconds := parse_duration(value)):
        raise ValueError('give a number of seconds, or a time such as "1h 30m"')
    return seconds


def _as_text(value: object) -> object:
    return spell(value) if isinstance(value, bool | int | float) else value


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _as_factor(value: Any) -> object:
    return value if isinstance(value, dict) else {"levels": value}


def _check_end(value: object) -> object:
    value = _plain(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e15:
        raise ValueError("an end of a range is a number below 1e15, without quotes")
    return value


Level: TypeAlias = Annotated[bool | int | float | str | None, BeforeValidator(_check_level)]
OneOrMore: TypeAlias = Annotated[list[Level], BeforeValidator(_as_list), Field(min_length=1)]
Names: TypeAlias = Annotated[
    list[Annotated[str, Field(min_length=1)]], BeforeValidator(_as_list), Field(min_length=1)
]
Command: TypeAlias = Annotated[list[str], BeforeValidator(_check_command)]
Text: TypeAlias = Annotated[str, BeforeValidator(_as_text)]
Budget: TypeAlias = Annotated[StrictInt, BeforeValidator(_check_budget)]
Seconds: TypeAlias = Annotated[float, Field(gt=0, strict=True), BeforeValidator(_as_seconds)]
_End: TypeAlias = Annotated[StrictInt | StrictFloat, BeforeValidator(_check_end)]


class PlannedRule(Record):
    inert: str
    when: str
    equals: Level


class PlannedFactor(Record):
    """Levels or a range. A plain list stands for the levels."""

    levels: list[Level] | None = None
    low: _End | None = None
    high: _End | None = None
    log: StrictBool = False
    integer: StrictBool | None = None
    when: dict[str, OneOrMore] = {}
    """The factor exists only while each of these others has one of these levels."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.levels is not None:
            if self.model_fields_set - {"levels", "when"}:
                raise ValueError("give either levels or a range, not both")
        elif self.low is None or self.high is None:
            raise ValueError("give levels, or a range with both low and high")
        elif self.low >= self.high:
            raise ValueError("low must be below high")
        elif self.log and self.low <= 0:
            raise ValueError("on a log scale, low must be above 0")
        elif self.integer and (self.low % 1 or self.high % 1):
            raise ValueError("a range of integers needs whole numbers as its ends")
        return self

    @property
    def range(self) -> Range | None:
        if self.low is None or self.high is None:
            return None
        # Whoever writes 0 to 1 means the numbers between.
        is_whole = isinstance(self.high - self.low, int) and self.high - self.low > 1
        integer = is_whole if self.integer is None else self.integer
        return Range(rounded(self.low), rounded(self.high), self.log, integer)


DeclaredFactor: TypeAlias = Annotated[PlannedFactor, BeforeValidator(_as_factor)]
