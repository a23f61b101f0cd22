"""A sweep's file, and the runs that it crosses."""

import itertools
import math
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from benchproof import Json, Limits, Record, digest

MAX_RUNS = 1000


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _as_table(value: Any) -> Any:
    return {"spec": value} if isinstance(value, str) else value


_OneOrMore = BeforeValidator(_listed)


class Entrant(Record):
    spec: str
    options: dict[str, Json] = {}
    max_cost: float | None = Field(default=None, gt=0)

    def __str__(self) -> str:
        return " ".join([self.spec, *_pairs(self.options)])


class Cell(NamedTuple):
    """An adapter under one choice of the varied options. Its runs differ only in their seeds."""

    entrant: Entrant
    varied: dict[str, Json]

    def folder(self, seed: int) -> str:
        """Stay the same when the file gains values, so that finished runs are found again."""
        words = re.sub(r"[^\w.]+", "-", " ".join([str(self.entrant), *_pairs(self.varied)]))
        unique = digest([self.entrant.spec, self.entrant.options, self.varied])[:6]
        return f"{words.encode()[:100].decode(errors='ignore')}-{unique}-seed{seed}"


class Sweep(Record):
    family: str
    adapters: Annotated[
        list[Annotated[Entrant, BeforeValidator(_as_table)]], _OneOrMore, Field(min_length=1)
    ]
    seeds: Annotated[
        list[Annotated[int, Field(ge=0, lt=2**32)]], _OneOrMore, Field(min_length=1)
    ] = [0]
    options: dict[str, Json] = {}
    vary: dict[str, Annotated[list[Json], _OneOrMore, Field(min_length=1)]] = {}
    split: Literal["dev", "test"] | None = None
    tasks: Annotated[list[str], _OneOrMore] = []
    profile: str | None = None
    judges: Annotated[list[str], _OneOrMore] = []
    repeats: int = 1
    limits: Limits | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if both := sorted(self.options.keys() & self.vary.keys()):
            raise ValueError(f"{both[0]} is in both [options] and [vary]")
        runs = len(self.adapters) * len(self.seeds) * math.prod(map(len, self.vary.values()))
        if runs > MAX_RUNS:
            raise ValueError(f"it crosses {runs:,} runs, and the limit is {MAX_RUNS:,}")
        try:
            folders = {cell.folder(seed) for cell in self.cells() for seed in self.seeds}
        except TypeError as error:
            raise ValueError("put dates and times in quotes") from error
        if len(folders) < runs:
            raise ValueError("an adapter, a seed or a value is listed twice")
        return self

    def cells(self) -> Iterator[Cell]:
        for values in itertools.product(*self.vary.values()):
            for entrant in self.adapters:
                yield Cell(entrant, dict(zip(self.vary, values, strict=True)))

    def request(self, cell: Cell, seed: int) -> dict[str, Any]:
        """Return the arguments of `benchproof.run` that decide one run's score."""
        shared = ("family", "split", "tasks", "profile", "judges", "repeats", "limits")
        return {name: getattr(self, name) for name in shared} | {
            "adapter": cell.entrant.spec,
            "adapter_options": cell.entrant.options,
            "options": self.options | cell.varied,
            "seed": seed,
        }


def _pairs(options: dict[str, Json]) -> list[str]:
    return [f"{name}={options[name]}" for name in sorted(options)]
