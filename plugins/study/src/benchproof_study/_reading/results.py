"""Runs as the analysis takes them, wherever they came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from benchproof import Record, Space

Configurations = NDArray[np.intp]
Values = NDArray[np.float64]

MAX_FACTORS = 64
MAX_LEVELS = 400
"""Of all factors together."""
MAX_ROWS = 1_000_000
BLANK = "(blank)"
"""The level of a factor whose cell is empty. It comes last."""


class Skipped(Record):
    """A run that has no usable outcome."""

    where: str
    """Such as "line 7" or "run 12"."""
    reason: str


@dataclass(frozen=True)
class Results:
    """At least one usable run. Each factor's first level is the one that effects start from."""

    outcome: str
    space: Space
    configurations: Configurations
    """A row of level indices for each usable run. A repeated row is a replicate."""
    values: Values
    seeds: Mapping[str, Configurations] = field(default_factory=dict)
    """Each run's seed or fold, numbered from 0 without gaps, by the name of its column."""
    skipped: Sequence[Skipped] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Why each other column is not a factor."""
    notes: Sequence[str] = ()
    allowed: Callable[[Configurations], NDArray[np.bool_]] | None = None
    """Says which rows of configurations may be run. None allows all."""
    designed: bool = False
    """Whether a study chose the runs, which are then unbalanced on purpose."""
