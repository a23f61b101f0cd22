"""What a workflow declares, and how its masks share work."""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, ClassVar, TypeAlias, TypeVar, cast

import numpy as np

from benchproof import Json, Record

Switches: TypeAlias = SimpleNamespace
"""An attribute for each option, by its name: a boolean, or its level if it has further ones."""

Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    """A switch. `off` and `on` say what it does, and may name settings in braces."""

    name: str
    off: str
    on: str
    needs: str | None = None
    """Another option, without which this one has no effect."""
    overridden_by: str | None = None
    """Another option, at any level of which but its first this one has no effect."""
    further: tuple[str, ...] = ()
    """What levels 2 and up do. `off` is level 0, and `on` is level 1."""
    costs: tuple[float, ...] = ()
    """For each level, the factor by which it multiplies the compute of a run."""

    @property
    def levels(self) -> int:
        """The number of levels."""
        return 2 + len(self.further)


@dataclass(frozen=True)
class Between:
    """Annotates a setting that fresh conditions draw from a range: whole, if both ends are."""

    low: float
    high: float
    log: bool = False

    def draw(self, generator: np.random.Generator) -> float:
        if self.log:
            value = math.exp(generator.uniform(math.log(self.low), math.log(self.high)))
        else:
            value = generator.uniform(self.low, self.high)
        whole = isinstance(self.low, int) and isinstance(self.high, int)
        return round(value) if whole else float(f"{value:.3g}")


class OneOf:
    """Annotates a setting that fresh conditions draw from a list."""

    def __init__(self, *values: Json) -> None:
        self.values = values

    def draw(self, generator: np.random.Generator) -> Json:
        return self.values[generator.integers(len(self.values))]


SEED = Between(0, 2**31 - 1)


class Workflow(ABC):
    """A computation with options. Keep each in a file of its own, which agents are shown.

    One instance serves every mask of a condition, in any order, on one thread.
    """

    family: ClassVar[str]
    utility: ClassVar[str]
    """The definition of what `run` returns. It may name settings in braces."""
    options: ClassVar[tuple[Option, ...]]
    """In the order of their letters. A condition with fewer options leaves the last ones off."""
    Settings: ClassVar[type[Record]] = Record
    """Seeds and strengths. Fresh conditions draw those annotated with `Between` or `OneOf`."""

    def __init__(self, data: Any, settings: Any) -> None:
        """Take what the source read, which must stay unchanged, and an instance of `Settings`."""
        self.data = data
        self.settings = settings

    def summary(self) -> dict[str, Json]:
        """Describe the data to an agent, giving away no outcome."""
        return {}

    @abstractmethod
    def run(self, on: Switches) -> float:
        """Return the utility, from 0 to 1. Equal switches must give an equal result."""


def draw_settings(workflow: type[Workflow], generator: np.random.Generator) -> dict[str, Json]:
    return {
        setting: note.draw(generator)
        for setting, field in workflow.Settings.model_fields.items()
        for note in field.metadata
        if isinstance(note, Between | OneOf)
    }


def shared(method: Method) -> Method:
    """Run a workflow's method once for each set of arguments. Callers leave its result as it is."""

    @functools.wraps(method)
    def remembering(self: Workflow, *arguments: Hashable, **named: Hashable) -> Any:
        memory = vars(self).setdefault("_shared_results", {})
        key = (method, arguments, *sorted(named.items()))
        if key not in memory:
            memory[key] = method(self, *arguments, **named)
        return memory[key]

    return cast(Method, remembering)


def forget(workflow: Workflow) -> None:
    vars(workflow).pop("_shared_results", None)
