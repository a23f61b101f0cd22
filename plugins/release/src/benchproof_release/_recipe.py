"""What goes into a reference image."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from benchproof import Record, Registry, digest, read_toml

# They become arguments of package managers, so none may look like a flag, a path or an address.
Package = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.+=\[\]-]*$", max_length=200)]
RUNNER = r"^[a-z0-9][a-z0-9_.-]{0,47}$"
Platform = Literal["linux/amd64", "linux/arm64"]


class Recipe(Record):
    """Debian 12 with Python 3.11, members of this repository, and an analyzer if there is one.

    Register an instance in `benchproof.recipes`, or keep the same fields in a TOML file.
    """

    runner: str = Field(pattern=RUNNER)
    """The recipe's name, which begins the image's tag."""
    analyzer: str = ""
    """What is being measured and its version, such as `gopls 0.20.0`."""
    platform: Platform = "linux/amd64"
    members: tuple[Package, ...] = Field(min_length=1)
    """Distributions of this repository, such as `benchproof-usages`. Those they need follow."""
    debian: tuple[Package, ...] = ()
    """Unpacked but not configured."""
    conda: tuple[Package, ...] = ()
    """From conda-forge, into /opt/conda, whose programs are on the PATH."""
    pypi: tuple[Package, ...] = ()
    """Installed beside the members, with their programs on the PATH."""
    environment: dict[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], str] = {}

    @property
    def digest(self) -> str:
        return digest(self.model_dump(mode="json", exclude_defaults=True))


def find_recipe(registry: Registry, name: str, *, files: bool = True) -> Recipe:
    if files and name.lower().endswith(".toml"):
        return read_toml(Path(name), Recipe)
    recipe: Recipe = registry.load("recipes", name, Recipe)
    return recipe
