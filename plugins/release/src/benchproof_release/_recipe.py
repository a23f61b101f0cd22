"""What goes into a reference image."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field

from benchproof import Record, Registry, UsageError, explain, read_bytes

# They become arguments of package managers, so none may look like a flag, a path or an address.
Package = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.+=\[\]-]*$", max_length=200)]


class Recipe(Record):
    """Debian 12 with Python 3.11, members of this repository, and an analyzer if there is one.

    Register an instance in `benchproof.recipes`, or keep the same fields in a TOML file.
    """

    runner: str = Field(pattern=r"^[a-z0-9][a-z0-9_.-]{0,47}$")
    """The recipe's name, which begins the image's tag."""
    analyzer: str = ""
    """What is being measured and its version, such as `gopls 0.20.0`."""
    platform: Literal["linux/amd64", "linux/arm64"] = "linux/amd64"
    members: tuple[Package, ...] = Field(min_length=1)
    """Distributions of this repository, such as `benchproof-usages`. Those they need follow."""
    debian: tuple[Package, ...] = ()
    """Unpacked but not configured."""
    conda: tuple[Package, ...] = ()
    """From conda-forge, into /opt/conda, whose programs are on the PATH."""
    pypi: tuple[Package, ...] = ()
    """Installed beside the members, with their programs on the PATH."""
    environment: dict[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], str] = {}

    @classmethod
    def from_toml(cls, path: Path) -> Self:
        content = read_bytes(path, max_mebibytes=1)
        try:
            return cls.model_validate(tomllib.loads(content.decode("utf-8-sig")))
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{path}: {explain(error)}") from error


def find_recipe(registry: Registry, name: str) -> Recipe:
    if name.lower().endswith(".toml"):
        return Recipe.from_toml(Path(name))
    recipe: Recipe = registry.load("recipes", name, Recipe)
    return recipe
