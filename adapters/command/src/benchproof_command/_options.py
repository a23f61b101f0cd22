"""The options of `command:`."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from benchproof import Record


def _names_only(names: tuple[str, ...]) -> tuple[str, ...]:
    if not all(name.isidentifier() for name in names):
        # Without the text, which may be NAME=KEY.
        raise ValueError("variables takes a name, and no value. Repeat it for more names.")
    return names


VariableNames = Annotated[tuple[str, ...], AfterValidator(_names_only)]


class CommandOptions(Record):
    cwd: Path | None = Field(
        default=None,
        description="Where it runs. By default the task's workspace, or a new empty folder.",
    )
    reports_cost: bool = Field(
        default=False, description="Its usage has a cost, as --max-cost needs."
    )
    features: frozenset[Literal["conversation", "images", "system"]] = Field(
        default=frozenset(),
        # So that a run that was stored without it resumes.
        exclude_if=lambda features: not features,
        description="What else it understands in JSON Lines: conversation, images or system.",
    )
    sandbox: bool = Field(default=False, description="Run it in bubblewrap.")
    network: bool = Field(default=False, description="In the sandbox, let it use the network.")
    readable: tuple[Path, ...] = Field(
        default=(), description="In the sandbox, let it read this too."
    )
    variables: VariableNames = Field(
        default=(), description="In the sandbox, pass it the environment variable of this name."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.sandbox and (self.network or self.readable or self.variables):
            raise ValueError("network, readable and variables need sandbox=true.")
        return self
