"""Runs as the analysis takes them, wherever they came from."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from benchproof import Record, Space

Configurations = NDArray[np.intp]
Values = NDArray[np.float64]

MAX_FACTORS = 64
MAX_LEVELS = 400
"""Of all factors together, ranges aside."""
MAX_OUTCOMES = 16
MAX_ROWS = 1_000_000
BLANK = "(blank)"
"""The level of a factor whose cell is empty. It comes last."""


class Skipped(Record):
    """A run that has no usable outcome."""

    where: str
    """Such as "line 7" or "run 12"."""
    reason: str


@dataclass(frozen=True)
class Range:
    """A factor that may take any number between two ends."""

    low: float
    high: float
    log: bool = False
    """Whether equal ratios, not equal differences, count as equal steps."""
    integer: bool = False


@dataclass(frozen=True)
class Results:
    """At least one usable run. Each factor's first level is the one that effects start from."""

    outcome: str
    space: Space
    """Its rules say which settings are inert where. An inert setting is at its first level."""
    configurations: Configurations
    """A row of level indices for each usable run. A repeated row is a replicate."""
    values: Values
    ranges: Mapping[str, Range] = field(default_factory=dict)
    """The factors that are ranges. The levels of one are the numbers it took, in rising order."""
    steps: Collection[str] = ()
    """The factors in which each level builds on the one before, and is to be compared with it."""
    minimize: bool = False
    unit: str | None = None
    """Of the outcome: "s" for a duration."""
    log: bool = False
    """Whether `values` are the natural logarithms of the outcome."""
    others: "Sequence[Results]" = ()
    """Further outcomes, each in the same space and on some or all of the same rows."""
    places: Sequence[str] = ()
    """Where each run is, such as "line 7 (warm-sun-3)". Runs that came from one row share it."""
    summarized: bool = False
    """Whether the runs stand in for rows that gave a mean, a deviation and a count.

    They have exactly that mean and deviation, but no single one of them was measured.
    """
    seeds: Mapping[str, Configurations] = field(default_factory=dict)
    """Each run's seed or fold, numbered from 0 without gaps, by the name of its column."""
    folds: Configurations | None = None
    """Each run's fold, if every row was scored on the same folds of a cross-validation."""
    skipped: Sequence[Skipped] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Why each other column is not a factor."""
    notes: Sequence[str] = ()
    """How the file was read, which a reader should know before any result."""
    allowed: Callable[[Configurations], NDArray[np.bool_]] | None = None
    """Says which rows of configurations may be run. None allows all."""
    designed: bool = False
    """Whether a study chose the runs, which are then unbalanced on purpose."""
