"""Where raw data comes from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class DataFile:
    """One file of raw data."""

    path: str
    """Relative to the data folder, or to `package`."""
    sha256: str | None = None
    url: str | None = None
    member: str | None = None
    """Its name inside the zip archive at `url`, if that is one."""
    package: str | None = None
    """An installed package that ships it."""


@dataclass(frozen=True)
class Source:
    """A data set: its files, and how to read them."""

    name: str
    files: Sequence[DataFile]
    read: Callable[..., Any]
    """Takes the path of each file, and returns the data in the form that the workflow wants."""
    credit: str = ""
    licence: str = ""
    fallback: "Source | None" = None
    """Another copy of the same data, used when it is at hand and this one is not."""

    def copies(self) -> Iterator["Source"]:
        yield self
        if self.fallback is not None:
            yield from self.fallback.copies()
