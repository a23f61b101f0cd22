"""The options of `agent:`."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from benchproof import Record
from benchproof_command._options import VariableNames

# Not every shell expands the ~ in `-o NAME=~/FILE`.
_Expanded = Annotated[Path, AfterValidator(Path.expanduser)]


class AgentOptions(Record):
    model: str | None = Field(
        default=None, pattern=r"^[^\s{}-][^\s{}]*$", description="By default the agent's choice."
    )
    arguments: tuple[str, ...] = Field(default=(), description="Add this to its command.")
    sign_in: _Expanded | None = Field(
        default=None, description="The file in which it keeps a subscription's sign-in."
    )
    sandbox: bool = Field(default=True, description="Run it in bubblewrap.")
    readable: tuple[_Expanded, ...] = Field(
        default=(), description="In the sandbox, let it read this too."
    )
    variables: VariableNames = Field(
        default=(), description="Pass it the environment variable of this name."
    )
