"""What an analysis finds. These records are also its JSON."""

from typing import Literal, TypeAlias

from pydantic import ConfigDict, Field

from benchproof import Record
from benchproof_study._reading.results import Skipped

LEVEL = 0.95

Setting: TypeAlias = dict[str, str]
"""Levels by factor."""


class Estimate(Record):
    """A number in the outcome's units, with its 95% interval where the runs allow one."""

    mean: float
    low: float | None = None
    high: float | None = None
    measured: bool
    """Whether every configuration that it rests on was run."""


class Side(Estimate):
    """An effect where other factors have these levels."""

    when: Setting


class Reversal(Record):
    """Settings in which one change raises the outcome, and in which it lowers it."""

    raises: Side
    lowers: Side


class Effect(Record):
    """What changing one factor does, averaged with equal weight over the others' settings."""

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    factor: str
    from_: str = Field(validation_alias="from", serialization_alias="from")
    to: str
    mean: float | None = None
    """None if the runs cannot tell."""
    low: float | None = None
    high: float | None = None
    basis: Literal["measured", "predicted", "one run only", "confounded", "not run"]
    caveat: str | None = None
    confounded_with: tuple[str, ...] = ()
    least: float | None = None
    greatest: float | None = None
    """With `least`, the range of the effect across backgrounds."""
    reversal: Reversal | None = None
    runs: tuple[int, int]
    """At each of the two levels."""
    matched_pairs: int = 0
    """Backgrounds in which both levels were run."""
    matched_mean: float | None = None


class Interaction(Estimate):
    """How much the second factor's change adds to the effect of the first's."""

    factors: tuple[str, str]
    changes: tuple[tuple[str, str], tuple[str, str]]


class Best(Estimate):
    """A configuration and its outcome."""

    setting: Setting
    runs: int


class Trust(Record):
    """How far the model can be believed."""

    model: str
    held_out: int
    """Configurations that were predicted without being seen."""
    error: float | None
    """The root mean square of those predictions' errors."""
    error_of_guessing: float | None
    """The same, for predicting the mean of the others."""
    noise: float | None
    """The standard deviation of one run, as intervals assume it."""
    noise_from: Literal["replicates", "cross-validation", "declared deterministic"] | None


class Findings(Record):
    """What worked."""

    format: int = 1
    outcome: str
    minimize: bool
    runs: int
    configurations: int
    factors: dict[str, tuple[str, ...]]
    effects: tuple[Effect, ...]
    interactions: tuple[Interaction, ...]
    best: Best
    """The best that was run."""
    best_predicted: Best | None
    """One that was not run, if the model expects it to be better."""
    trust: Trust
    next_runs: tuple[Setting, ...]
    skipped: tuple[Skipped, ...]
    left_out: dict[str, str]
    notes: tuple[str, ...]
