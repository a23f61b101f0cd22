"""What an analysis finds. These records are also its JSON."""

from typing import Any, Literal, TypeAlias

from pydantic import ConfigDict, Field

from benchproof import Record
from benchproof_study._reading.results import Skipped

LEVEL = 0.95

Setting: TypeAlias = dict[str, str]
"""Levels by factor. A factor that the others leave inert is absent."""


def _if_any(default: Any) -> Any:
    """Declare a field of format 2, which is left out while it has its default."""
    return Field(default=default, exclude_if=lambda value: value == default)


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
    """With `least`, the range of the effect across backgrounds: the model's, unless measured."""
    reversal: Reversal | None = None
    runs: tuple[int, int]
    """At each of the two levels."""
    matched_pairs: int = 0
    """Backgrounds in which both levels were run."""
    matched_mean: float | None = None
    without_diverged: float | None = _if_any(None)
    """The mean without the diverged runs, if they drive it."""


class Importance(Record):
    """A factor's share of the outcome's variance over all configurations, with 95% intervals."""

    factor: str
    share: float
    """Alone: the variance of its average effect."""
    low: float | None
    high: float | None
    total: float
    """Alone and with others: the variance that would go if the factor were held fixed."""
    total_low: float | None
    total_high: float | None
    without_diverged: float | None = _if_any(None)
    """The share without the diverged runs, if there are any."""


class CurvePoint(Record):
    """The outcome at one value of a range, averaged over the other factors."""

    value: float
    mean: float
    low: float
    high: float


class Curve(Record):
    """How the outcome changes along a range, where the factor is not inert."""

    factor: str
    log: bool
    points: tuple[CurvePoint, ...]
    best: float
    """The value at which the curve is best. With 95% that lies between the next two."""
    best_low: float
    best_high: float


class TradeOff(Record):
    """A configuration that no other which was run beats in one outcome without losing in one."""

    setting: Setting
    outcomes: dict[str, float]
    runs: int


class Diverged(Record):
    """A run whose outcome lies far from the rest, and drives a result."""

    where: str
    value: float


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
    importance: tuple[Importance, ...] = _if_any(())
    """Largest first."""
    curves: tuple[Curve, ...] = _if_any(())
    """One for each range. Of a range, `factors` has the two ends."""
    diverged: tuple[Diverged, ...] = _if_any(())
    all_run: bool = _if_any(False)
    """Whether every allowed configuration has a result."""
    unit: str | None = _if_any(None)
    log: bool = _if_any(False)
    """Whether effects, interactions and trust are in natural logarithms of the outcome."""
    others: "tuple[Findings, ...]" = _if_any(())
    """The same for each further outcome."""
    trade_offs: tuple[TradeOff, ...] = _if_any(())
