"""What a study is to find out, and the arrays that its factors become."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, StrictBool, StrictInt

from benchproof import Factor, Record, Rule, Space
from benchproof_study._reading.levels import level_key
from benchproof_study._reading.results import Configurations
from benchproof_surface import grid, grid_size, representatives, sample

MAX_BUDGET = 2_000
RESERVED_PREFIX = "study_"
NUMBER = "study_run"
REPLICATE = "study_replicate"
_CANDIDATES = 16_384

Settings: TypeAlias = dict[str, str]
"""The spelling of each factor's level."""


def _check_level(value: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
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


def _as_text(value: object) -> object:
    return spell(value) if isinstance(value, bool | int | float) else value


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Level: TypeAlias = Annotated[bool | int | float | str | None, BeforeValidator(_check_level)]
_OneOrMore: TypeAlias = Annotated[list[Level], BeforeValidator(_as_list), Field(min_length=1)]


def spell(level: object) -> str:
    """Give a level as the command receives it and as the journal keeps it."""
    return str(level).lower() if isinstance(level, bool) else str(level)


def describe(settings: Settings) -> str:
    return " ".join(f"{name}={level}" for name, level in settings.items())


class PlannedRule(Record):
    inert: str
    when: str
    equals: Level


class Plan(Record):
    """The keys of study.toml. Only `planning` builds one, as it checks the names against others."""

    outcome: str = Field(min_length=1)
    factors: dict[str, list[Level]] = Field(min_length=1)
    minimize: StrictBool = False
    deterministic: StrictBool = False
    rules: list[PlannedRule] = []
    forbidden: list[Annotated[dict[str, _OneOrMore], Field(min_length=1)]] = []
    budget: StrictInt | None = Field(default=None, ge=1, le=MAX_BUDGET)
    precision: float | None = Field(default=None, gt=0, strict=True)
    replicates: StrictInt = Field(default=1, ge=1, le=100)
    seed: StrictInt = Field(default=0, ge=0, lt=1 << 32)
    fitter: str = "mixture"
    results: str | None = None
    command: Annotated[list[str], BeforeValidator(_check_command)] = []
    environment: dict[str, Annotated[str, BeforeValidator(_as_text)]] = {}
    timeout: float | None = Field(default=None, gt=0, strict=True)

    @cached_property
    def spellings(self) -> dict[str, tuple[str, ...]]:
        return {name: tuple(map(spell, levels)) for name, levels in self.factors.items()}

    @cached_property
    def _by_key(self) -> dict[str, dict[str, str]]:
        return {
            name: {level_key(level): level for level in levels}
            for name, levels in self.spellings.items()
        }

    def find(self, factor: str, level: object, decimal_mark: str | None = ".") -> str | None:
        """Give the declared spelling of a level, however else it was written."""
        text = spell(level)
        if text in self.spellings[factor]:
            return text
        return self._by_key[factor].get(level_key(text, decimal_mark))

    @cached_property
    def space(self) -> Space:
        return Space(
            factors=tuple(Factor(name=name, levels=each) for name, each in self.spellings.items()),
            rules=tuple(
                Rule(inert=rule.inert, when=rule.when, equals=found)
                for rule in self.rules
                if (found := self.find(rule.when, rule.equals)) is not None
            ),
        )

    def configurations(self, settings: Iterable[Mapping[str, str]]) -> Configurations:
        rows = [
            [levels.index(each[name]) for name, levels in self.spellings.items()]
            for each in settings
        ]
        return np.array(rows, dtype=np.intp).reshape(len(rows), len(self.factors))

    def classes(self, settings: Iterable[Mapping[str, str]]) -> list[tuple[int, ...]]:
        """Give keys that are equal for the settings that the rules make equal."""
        return list(map(tuple, representatives(self.space, self.configurations(settings)).tolist()))

    def settings(self, configuration: Iterable[int]) -> Settings:
        pairs = zip(self.spellings.items(), configuration, strict=True)
        return {name: levels[index] for (name, levels), index in pairs}

    def allowed(self, configurations: Configurations) -> NDArray[np.bool_]:
        allowed = np.ones(configurations.shape[:-1], dtype=bool)
        for combination in self.forbidden:
            matches = np.ones_like(allowed)
            for name, levels in combination.items():
                named = {self.find(name, level) for level in levels}
                is_named = np.array([level in named for level in self.spellings[name]])
                matches &= is_named[configurations[..., list(self.factors).index(name)]]
            allowed &= ~matches
        return allowed

    @cached_property
    def candidates(self) -> Configurations:
        """The baseline, its opposite, and all or many other configurations, if they are allowed."""
        generator = np.random.default_rng(self.seed)
        if grid_size(self.space) <= _CANDIDATES:
            others = generator.permutation(grid(self.space))
        else:
            others = sample(self.space, _CANDIDATES, generator)
        last = np.array(self.space.shape) - 1
        rows = np.vstack([np.zeros_like(last), last, others])
        # An inert factor reads best at its first level.
        plain = representatives(self.space, rows)
        rows = np.where(self.allowed(plain)[:, None], plain, rows)
        return rows[self.allowed(rows)]
