"""What an image is, and the tag that follows from it."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import Field

from benchproof import Record, digest
from benchproof_release._recipe import RUNNER, Platform, Recipe
from benchproof_release._source import Source

_LABEL = "benchproof."


class ImageIdentity(Record):
    runner: str = Field(pattern=RUNNER)
    release: str
    revision: str = Field(pattern=r"^[0-9a-f]{40,64}$")
    recipe: str
    """The recipe's digest."""
    analyzer: str
    platform: Platform

    @classmethod
    def of(cls, recipe: Recipe, source: Source) -> Self:
        revision = source.head()
        return cls(
            runner=recipe.runner,
            release=source.release(revision),
            revision=revision,
            recipe=recipe.digest,
            analyzer=recipe.analyzer,
            platform=recipe.platform,
        )

    @classmethod
    def among(cls, fields: Mapping[str, str]) -> Self:
        return cls.model_validate({name: fields.get(name) for name in cls.model_fields})

    @property
    def tag(self) -> str:
        items = "".join(f"{name}={value}\0" for name, value in self)
        return f"{self.runner}-{digest(items.encode())}"

    @property
    def labels(self) -> dict[str, str]:
        return {_LABEL + name: value for name, value in self}


class Image(Record):
    """A verified image in the local store, and how it got there."""

    identity: ImageIdentity
    id: str
    digest: str | None
    """Of its manifest, if the registry holds this very image."""
    origin: Literal["store", "registry", "built"]
    published: bool = False
    resolution_seconds: float
    construction_seconds: float

    def described(self) -> dict[str, str]:
        found = self.model_dump(include={"id", "digest", "origin"}, exclude_none=True)
        return {"tag": self.identity.tag, **dict(self.identity), **found}
