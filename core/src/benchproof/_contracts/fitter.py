"""The fitter protocol.

A configuration is a row of level indices, one for each factor. A range, such as of learning rates,
is a factor whose many levels have positions along a line. Arrays are NumPy's, but the core only
passes them on and does not depend on it.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from pydantic import Field, model_validator

from benchproof._base.errors import UsageError
from benchproof._base.record import Record, since_format_2

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Configurations = NDArray[np.intp]
    Values = NDArray[np.float64]


class Factor(Record):
    """Something that an experiment can set."""

    name: str
    levels: tuple[str, ...] = Field(default=("0", "1"), min_length=2)
    positions: tuple[float, ...] | None = since_format_2(None)
    """For a range, where each level lies between 0 and 1, on the scale that suits it.

    A level stands for the stretch that is nearest to it, and weighs in an average accordingly.
    """

    @model_validator(mode="after")
    def _check_positions(self) -> Self:
        if (positions := self.positions) is not None:
            if len(positions) != len(self.levels):
                raise ValueError(f"factor {self.name!r} needs one position for each level")
            rising = all(low <= high for low, high in itertools.pairwise((0, *positions, 1)))
            if not rising:
                raise ValueError(f"the positions of factor {self.name!r} must rise from 0 to 1")
        return self


class Rule(Record):
    """The factor `inert` has no effect while the factor `when` is at the level `equals`."""

    inert: str
    when: str
    equals: str


class Space(Record):
    """The factors of an experiment, and what is known of them in advance."""

    factors: tuple[Factor, ...] = Field(min_length=1)
    rules: tuple[Rule, ...] = ()

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        levels = {factor.name: factor.levels for factor in self.factors}
        if len(levels) < len(self.factors):
            raise ValueError("two factors have the same name")
        for name, named in levels.items():
            if len(set(named)) < len(named):
                raise ValueError(f"factor {name!r} repeats a level")
        for rule in self.rules:
            if rule.inert == rule.when or not {rule.inert, rule.when} <= levels.keys():
                raise ValueError(f"a rule needs two different factors out of {', '.join(levels)}")
            if rule.equals not in levels[rule.when]:
                raise ValueError(f"factor {rule.when!r} has no level {rule.equals!r}")
        return self

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of levels of each factor."""
        return tuple(len(factor.levels) for factor in self.factors)


class Observations(NamedTuple):
    """What was measured, in order. A repeated configuration is a replicate."""

    configurations: "Configurations"
    values: "Values"


class Hints(NamedTuple):
    """What someone believes of a surface without having measured it. Any of it may be wrong."""

    rules: tuple[Rule, ...] = ()
    guess: "Callable[[Configurations], Values] | None" = None
    """Gives the outcome that they expect of each configuration."""


class Surface(ABC):
    """What a fitter believes after some observations. It never changes."""

    @abstractmethod
    def predict(self, configurations: "Configurations") -> "Values":
        """Estimate the outcome of each configuration, in its own units and unclipped."""

    def interval(
        self, contrasts: "Configurations", weights: "Values", level: float
    ) -> "tuple[Values, Values] | None":
        """Bound weighted sums of outcomes, or return None if this fitter has no uncertainty.

        `contrasts` has the shape (sums, terms, factors), and `weights` one entry for each term:
        (1) for cells, (-1, 1) for conditional effects. Return the lower and the upper bounds.
        """
        return None

    def draws(self, groups: "Configurations", count: int) -> "tuple[Values, Values] | None":
        """Evaluate surfaces that the observations leave possible, or return None if it cannot.

        `groups` has the shape (groups, size, factors), and each group gets `count` surfaces of its
        own. Return two arrays of the shape (groups, count, size): the expected outcomes, and the
        standard deviation of a single run about each.
        """
        return None

    @abstractmethod
    def propose(self, count: int, candidates: "Configurations | None" = None) -> "Configurations":
        """Choose up to `count` configurations to measure next, the most useful first.

        Choose among `candidates` if given. Return none that was observed, and no two that the
        rules make equal. Return fewer only when no more are left.
        """


class Fitter(ABC):
    """A way to learn a response surface. Register the class in `benchproof.fitters`.

    It is built without arguments, and sees neither a task nor a run. A sequential design calls
    `fit` again after each measurement. An exception makes the episode an infrastructure error.

    >>> import numpy as np
    >>> from benchproof_surface import grid, unobserved
    >>> class Flat(Surface):
    ...     def __init__(self, space, seen):
    ...         self.space, self.seen = space, seen
    ...     def predict(self, configurations):
    ...         return np.full(len(configurations), self.seen.values.mean())
    ...     def propose(self, count, candidates=None):
    ...         among = grid(self.space) if candidates is None else candidates
    ...         return unobserved(self.space, among, self.seen.configurations)[:count]
    >>> class Mean(Fitter):
    ...     def fit(self, space, seen, *, seed):
    ...         return Flat(space, seen)
    >>> space = Space(factors=[Factor(name="dropout"), Factor(name="decay")])
    >>> seen = Observations(np.array([[0, 0], [1, 1]]), np.array([0.5, 1.0]))
    >>> surface = Mean().fit(space, seen, seed=0)
    >>> surface.predict(np.array([[0, 1]])).tolist(), surface.propose(1).tolist()
    ([0.75], [[0, 1]])
    """

    takes_ranges: ClassVar[bool] = False
    """Whether it reads `Factor.positions`. A study gives ranges to no other."""

    @abstractmethod
    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        """Learn from one or more observations, leaving them unchanged.

        Args:
            space: the factors, their levels, and the rules that are certain.
            seen: a row of level indices for each run, and its outcome.
            seed: for all randomness, so that equal arguments give an equal surface.

        Raises:
            UsageError: the space or the observations are past this fitter's limits.
        """

    def fit_with_hints(
        self, space: Space, seen: Observations, hints: Hints, *, seed: int
    ) -> Surface:
        """Fit, learning from the observations how far to trust each hint.

        The rules of `space` stay certain. A fitter that cannot weigh hints raises UsageError.
        """
        if hints.rules or hints.guess is not None:
            raise UsageError("This fitter takes no rules or formula.")
        return self.fit(space, seen, seed=seed)
