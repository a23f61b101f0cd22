"""What a study is to find out, and the arrays that its factors become."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, StrictBool, StrictInt

from benchproof import Factor, Record, Rule, Space
from benchproof_study._campaign import keys
from benchproof_study._campaign.keys import spell
from benchproof_study._reading.levels import level_key
from benchproof_study._reading.ranges import spell_number
from benchproof_study._reading.results import Configurations, Range
from benchproof_surface import grid, grid_size, inert, representatives, sample
from benchproof_tables import parse_number

MAX_BUDGET = 2_000
RESERVED_PREFIX = "study_"
NUMBER = "study_run"
REPLICATE = "study_replicate"
SECONDS = "study_seconds"
_CANDIDATES = 16_384
_DIRECTIONS = {"min": True, "max": False}

Settings: TypeAlias = dict[str, str]
"""The spelling of each factor's level. A factor is absent where its `when` does not hold."""
Key: TypeAlias = tuple[str, ...]


def describe(settings: Settings) -> str:
    return " ".join(f"{name}={level}" for name, level in settings.items())


class Plan(Record):
    """The keys of study.toml. Only `planning` builds one, as it checks the names against others."""

    outcome: keys.Names
    factors: dict[str, keys.DeclaredFactor] = Field(min_length=1)
    minimize: StrictBool = False
    deterministic: StrictBool = False
    rules: list[keys.PlannedRule] = []
    forbidden: list[Annotated[dict[str, keys.OneOrMore], Field(min_length=1)]] = []
    budget: keys.Budget | None = Field(default=None, ge=1, le=MAX_BUDGET)
    budget_seconds: keys.Seconds | None = None
    precision: float | None = Field(default=None, gt=0, strict=True)
    replicates: StrictInt = Field(default=1, ge=1, le=100)
    seed: StrictInt = Field(default=0, ge=0, lt=1 << 32)
    fitter: str = "mixture"
    results: str | None = None
    command: keys.Command = []
    environment: dict[str, keys.Text] = {}
    timeout: keys.Seconds | None = None

    @cached_property
    def outcomes(self) -> dict[str, bool]:
        """Whether lower is better, by name. The first is the one that guides the choice of runs."""
        outcomes = {}
        for text in self.outcome:
            name, _, ending = text.rpartition(":")
            # An outcome that stands alone has `minimize`, and may be named anything.
            if name and ending in _DIRECTIONS and len(self.outcome) > 1:
                outcomes[name] = _DIRECTIONS[ending]
            else:
                outcomes[text] = self.minimize or text == SECONDS
        return outcomes

    @cached_property
    def score(self) -> str:
        return next(iter(self.outcomes))

    @cached_property
    def other_scores(self) -> list[str]:
        """The further outcomes that a run reports itself."""
        return [name for name in self.outcomes if name not in (self.score, SECONDS)]

    @cached_property
    def ranges(self) -> dict[str, Range]:
        return {name: span for name, factor in self.factors.items() if (span := factor.range)}

    @cached_property
    def spellings(self) -> dict[str, tuple[str, ...]]:
        """Each factor's levels. Those of a range are its ends."""
        return {
            name: (spell_number(span.low), spell_number(span.high))
            if (span := factor.range)
            else tuple(map(spell, factor.levels or ()))
            for name, factor in self.factors.items()
        }

    @cached_property
    def _by_key(self) -> dict[str, dict[str, str]]:
        return {
            name: {level_key(level): level for level in levels}
            for name, levels in self.spellings.items()
        }

    def find(self, factor: str, level: object, decimal_mark: str | None = ".") -> str | None:
        """Give the declared spelling of a level, however else it was written."""
        text = spell(level)
        if span := self.ranges.get(factor):
            number = parse_number(text, decimal_mark)
            fits = not math.isnan(number) and not (span.integer and number % 1)
            return spell_number(keys.rounded(number)) if fits else None
        if text in self.spellings[factor]:
            return text
        return self._by_key[factor].get(level_key(text, decimal_mark))

    def outside(self, settings: Settings) -> str | None:
        """Say which setting lies outside its range, as it may once the range is narrowed."""
        for name, level in self.acting(settings).items() if self.ranges else ():
            if (span := self.ranges.get(name)) and not span.low <= float(level) <= span.high:
                return f"{name}={level} is outside its range of {' to '.join(self.spellings[name])}"
        return None

    def typed(self, factor: str, level: str) -> object:
        """Give a level in the type that it was declared in."""
        if span := self.ranges.get(factor):
            return int(float(level)) if span.integer else float(level)
        return (self.factors[factor].levels or [])[self.spellings[factor].index(level)]

    @cached_property
    def space(self) -> Space:
        declared = [
            (rule.inert, rule.when, self.find(rule.when, rule.equals)) for rule in self.rules
        ]
        implied = [
            (name, guard, level)
            for name, factor in self.factors.items()
            for guard, levels in factor.when.items()
            for level in self.spellings[guard]
            if level not in {self.find(guard, each) for each in levels}
        ]
        return Space(
            factors=tuple(Factor(name=name, levels=each) for name, each in self.spellings.items()),
            rules=tuple(
                Rule(inert=name, when=guard, equals=level)
                for name, guard, level in [*declared, *implied]
                if level is not None
            ),
        )

    def configurations(self, settings: Iterable[Mapping[str, str]]) -> Configurations:
        """Give the indices of levels. A range, or a setting that is absent, has 0."""
        rows = [
            [
                0 if name in self.ranges or name not in each else levels.index(each[name])
                for name, levels in self.spellings.items()
            ]
            for each in settings
        ]
        return np.array(rows, dtype=np.intp).reshape(len(rows), len(self.factors))

    def acting(self, settings: Settings) -> Settings:
        """Leave out the settings that are inert."""
        idle = self.idle(settings)
        return {name: level for name, level in settings.items() if name not in idle}

    def idle(self, settings: Settings) -> set[str]:
        if not self.space.rules:
            return set()
        [marks] = inert(self.space, self.configurations([settings]))
        return {name for name, is_inert in zip(self.factors, marks, strict=True) if is_inert}

    def complete(self, settings: Settings) -> Settings:
        """Give an inert factor its first level, unless it has `when` and so is absent."""
        idle = self.idle(settings)
        return {
            name: settings.get(name, self.spellings[name][0])
            for name, factor in self.factors.items()
            if not (factor.when and name in idle)
        }

    def classes(self, settings: Iterable[Settings]) -> list[Key]:
        """Give keys that are equal for the settings that the rules make equal."""
        settings = list(settings)
        configurations = self.configurations(settings)
        rows = representatives(self.space, configurations).tolist()
        return [
            tuple(
                each.get(name, "") if name in self.ranges and not is_inert else f"#{index}"
                for name, index, is_inert in zip(self.factors, row, marks, strict=True)
            )
            for each, row, marks in zip(
                settings, rows, inert(self.space, configurations).tolist(), strict=True
            )
        ]

    def allowed(self, configurations: Configurations) -> NDArray[np.bool_]:
        allowed = np.ones(configurations.shape[:-1], dtype=bool)
        absent = inert(self.space, configurations) & [bool(f.when) for f in self.factors.values()]
        for combination in self.forbidden:
            matches = np.ones_like(allowed)
            for name, levels in combination.items():
                named, place = {self.find(name, n) for n in levels}, list(self.factors).index(name)
                is_named = np.array([level in named for level in self.spellings[name]])
                matches &= is_named[configurations[..., place]] & ~absent[..., place]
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
