"""Scoring profiles: data that turns metrics into scores."""

import math
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, field_validator, model_validator

from benchproof._base.errors import UsageError
from benchproof._base.json import Json, digest, read_toml
from benchproof._base.record import Record
from benchproof._contracts.records import Metric, Metrics, Result

_WEIGHT_TOLERANCE = 1e-6
_ROUND_OFF = 1e-12
_LEAST_MEAN_FOR_CONSISTENCY = 0.1


class Condition(Record):
    """Holds when an episode has the metric, with one of these values."""

    metric: str
    one_of: tuple[Metric, ...] = Field(default=(True,), min_length=1)

    def holds(self, metrics: Metrics) -> bool:
        return metrics.get(self.metric) in self.one_of


class ScoringProfile(Record):
    """How metrics become a score. Register an instance in `benchproof.profiles`.

    A profile is checked against the family before anything runs, stored whole in the manifest,
    and evaluated by the core. It never reads a trace or changes how tools behave. Weights
    that do not sum to 1 raise ValueError, and a metric that the family lacks stops the run.

    >>> profile = ScoringProfile(
    ...     name="safe",
    ...     family="mine",
    ...     weights={"right": 0.75, "quick": 0.25},
    ...     zero_if=[{"metric": "harmed"}],
    ... )
    >>> profile.grade({"right": True, "quick": 0.5, "harmed": False})
    (0.875, True)
    >>> profile.grade({"right": True, "quick": 1, "harmed": True})
    (0.0, False)
    """

    name: str
    family: str
    description: str = ""
    weights: dict[str, NonNegativeFloat] = Field(min_length=1)
    """By metric. A weighted metric is a boolean or a number from 0 to 1."""
    across_repeats: dict[Literal["consistency", "all_pass"], NonNegativeFloat] = {}
    """Weights of what only a task with repeats has: 1 less the standard deviation of its
    episodes' scores, and whether all of them passed. The first fades to 0 as their mean falls
    below 0.1, so that failing every time earns nothing."""
    renormalise: bool = False
    """Whether the weight of what is absent goes to the rest, or earns nothing."""
    zero_if: tuple[Condition, ...] = ()
    """Gates: any of these makes an episode score 0."""
    exclude_if: tuple[Condition, ...] = ()
    """Episodes to list but leave out of every average. A failed one always counts."""
    pass_threshold: float = Field(default=0.5, ge=0, le=1)
    """The least score that passes."""
    group_by: tuple[str, ...] = ("group",)
    """Levels that are averaged with equal weight, outermost first: `group` or a task label.
    Below them come tasks, and then repeats."""
    show: tuple[str, ...] = ()
    """Metrics to put beside the score in tables."""
    scorecard: dict[Literal["efficacy", "assurance"], str] = {}
    """The metrics behind two axes of `clear`. Efficacy is otherwise the score."""
    notes: tuple[str, ...] = ()
    """Caveats for every report."""
    mimics: str | None = None
    """Another benchmark whose scores this repeats, faults included. Say which in `notes`."""

    @field_validator("weights", "across_repeats", mode="before")
    @classmethod
    def _refuse_strays(cls, weights: Json) -> Json:
        # In TOML, a key that is typed below [weights] becomes one of them.
        for name, weight in weights.items() if isinstance(weights, dict) else ():
            if name in cls.model_fields:
                raise ValueError(f"{name} is no weight: move it above the first [heading]")
            if isinstance(weight, bool):
                raise ValueError(f"the weight of {name} must be a number")
        return weights

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        total = self._total_weight()
        if abs(total - 1) > _WEIGHT_TOLERANCE:
            raise ValueError(f"the weights sum to {total:.9g}, not 1")
        return self

    def _total_weight(self) -> float:
        return math.fsum([*self.weights.values(), *self.across_repeats.values()])

    @classmethod
    def from_toml(cls, path: Path) -> Self:
        """Read a profile, or raise a UsageError naming file and cause."""
        return read_toml(path, cls)

    @property
    def metrics(self) -> frozenset[str]:
        """The metrics that this profile needs its family to know."""
        conditions = (*self.zero_if, *self.exclude_if)
        named = [*self.weights, *self.show, *self.scorecard.values()]
        return frozenset([*named, *(each.metric for each in conditions)])

    def grade(self, metrics: Metrics) -> tuple[float, bool]:
        """Score an episode that was played to its end, and say whether it passed."""
        if any(gate.holds(metrics) for gate in self.zero_if):
            return 0.0, False
        earned, available = [], []
        for name, weight in self.weights.items():
            if name not in metrics:
                continue
            value = metrics[name]
            if isinstance(value, str) or not 0 <= value <= 1:
                raise UsageError(
                    f"Profile {self.name!r} weights the metric {name!r}, which is {value!r} here. "
                    "Only booleans and numbers from 0 to 1 can be weighted."
                )
            earned.append(weight * value)
            available.append(weight)
        # Weights such as thirds sum to nearly 1, and a perfect episode must still score 1.
        total = math.fsum(available) if self.renormalise else self._total_weight()
        score = math.fsum(earned) / total if total else 0.0
        return score, score >= self.pass_threshold - _ROUND_OFF

    def counts(self, result: Result) -> bool:
        """Say whether an episode enters the averages."""
        return result.status != "ok" or not any(
            condition.holds(result.metrics) for condition in self.exclude_if
        )

    def score_task(self, repeats: Sequence[Result]) -> float:
        """Combine the episodes of one task."""
        return task_score(self, repeats)


def task_score(
    profile: ScoringProfile, repeats: Sequence[Result], *, abrupt: bool = False
) -> float:
    """`abrupt` gives what the first release did, whose reports must still verify."""
    scores = [result.score for result in repeats]
    mean = statistics.fmean(scores)
    if len(repeats) < 2 or not profile.across_repeats:
        return mean
    # An agent that always scores 0, or next to it, must earn as little for its consistency.
    merit = float(mean > 0) if abrupt else min(1.0, mean / _LEAST_MEAN_FOR_CONSISTENCY)
    dimensions = {
        "consistency": merit * (1 - statistics.pstdev(scores)),
        "all_pass": float(all(result.passed for result in repeats)),
    }
    share = 1 - sum(profile.across_repeats.values()) if profile.renormalise else 1
    earned = sum(weight * dimensions[name] for name, weight in profile.across_repeats.items())
    return min(1.0, share * mean + earned)


def digest_of(profile: ScoringProfile) -> str:
    """Hash all but what only a reader sees, so that equal digests mean comparable scores."""
    # Without defaults, so that a field added in a later release keeps the digest.
    shown = {"description", "show", "notes"}
    return digest(profile.model_dump(mode="json", exclude=shown, exclude_defaults=True))
