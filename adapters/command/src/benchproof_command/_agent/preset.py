"""A preset: how to start a coding agent, and how to read the events that it prints."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator, Field, model_validator

from benchproof import Record, Registry, UsageError, read_toml
from benchproof_command._agent.expressions import checked
from benchproof_command._program import MCP_CONFIG, MCP_URL, PROMPT

MODEL = "{model}"
_PLACEHOLDER = re.compile(r"\{\w+\}")
CLAUDE_CODE, CODEX, GEMINI = (
    Path(__file__).with_name("presets") / f"{name}.toml"
    for name in ("claude-code", "codex", "gemini")
)
_KIND = "agents"

Fault: TypeAlias = Literal["key", "quota", "model", "context_overflow", "refusal", "output_limit"]


def _stays_inside(path: str) -> str:
    if not path or path.startswith("/") or ".." in PurePosixPath(path).parts:
        raise ValueError(f"{path!r} is not a path inside the agent's home")
    return path


_Expression = Annotated[str, AfterValidator(checked)]
_InHome = Annotated[str, AfterValidator(_stays_inside)]
_Variable = Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")]


class Events(Record):
    """JMESPath expressions, which are tried on each event. A value of another type says nothing.

    A line of stderr is the event {"stderr": LINE}. The function difference(a, b) subtracts.
    """

    replied: _Expression = Field(description="True if the event comes from the model.")
    answer: _Expression = Field(description="The final answer so far.")
    answer_piece: _Expression | None = Field(None, description="Text to add to that answer.")
    error: _Expression | None = Field(None, description="Why the agent gives up.")
    retry: _Expression | None = Field(None, description="Why it asks its provider again.")
    models: _Expression | None = Field(None, description="A list of the models that it used.")
    input_tokens: _Expression | None = Field(None, description="So far, with the cached ones.")
    output_tokens: _Expression | None = Field(None, description="So far, with thinking.")
    cost: _Expression | None = Field(None, description="So far, in US dollars.")


class SignIn(Record):
    """How the agent finds the file that `-o sign_in=` names."""

    file: _InHome
    environment: dict[_Variable, str] = {}


class SelfTest(Record):
    """Something that the agent needs of this machine, and can play without only poorly."""

    arguments: list[str] = Field(description="With these, the program must exit with 0.")
    caveat: str = Field(description="What reports say if it does not.")


class Preset(Record):
    """How to start a coding agent, and how to read the JSON objects that it prints.

    `command`, `environment` and `files` take the placeholders {model}, {mcp_config}, {mcp_url}, and
    {NAME} for a listed variable. An argument, a variable or a file's line is left out if its
    placeholder has no value. In a file, write a placeholder between double quotes. The prompt
    comes on stdin, unless {prompt} is in `command`.
    """

    command: list[str] = Field(
        min_length=1,
        description="The program, which must answer --version, and its arguments. "
        "Relative paths start at the preset.",
    )
    install: str = Field("", description="The command that installs it.")
    package_file: str | None = Field(
        None, description="The sandbox shows the folder above the program that holds this file."
    )
    keys: list[_Variable] = Field([], description="Variables for a key. One must be set.")
    variables: list[_Variable] = Field([], description="Others that are passed on if set.")
    environment: dict[_Variable, str] = Field({}, description="Variables to set.")
    files: dict[_InHome, str] = Field({}, description="Files to write in its home.")
    sign_in: SignIn | None = None
    self_test: SelfTest | None = None
    events: Events
    event_files: _InHome | None = Field(
        None, description="A glob in its home for more events, which are read when it has ended."
    )
    faults: dict[Fault, re.Pattern[str]] = Field(
        {},
        description="What an error's text means: the first that matches. key, model and quota "
        "stop the run, and the rest fail the agent. Any other error is the provider's.",
    )

    @property
    def placeholders(self) -> set[str]:
        return _placeholders_in(*self.command, *self.environment.values(), *self.files.values())

    @model_validator(mode="after")
    def _check_placeholders(self) -> Self:
        keys = {f"{{{name}}}" for name in self.keys}
        known = {MODEL, MCP_CONFIG, MCP_URL, PROMPT, *(f"{{{name}}}" for name in self.variables)}
        if unknown := self.placeholders - known - keys:
            raise ValueError(f"{min(unknown)} is none of {', '.join(sorted(known | keys))}")
        if exposed := keys & _placeholders_in(*self.command):
            raise ValueError(f"{min(exposed)} cannot be in the command, which others can see")
        if PROMPT in _placeholders_in(*self.environment.values(), *self.files.values()):
            raise ValueError(f"{PROMPT} can be in the command only")
        if self.placeholders.isdisjoint({MCP_CONFIG, MCP_URL}):
            raise ValueError(f"the agent needs {MCP_CONFIG} or {MCP_URL} to reach a task's tools")
        return self


def filled(text: str, values: Mapping[str, str]) -> str | None:
    """Fill in the placeholders, or return None if one of them has no value."""
    try:
        return _PLACEHOLDER.sub(lambda match: values[match[0]], text)
    except KeyError:
        return None


def _placeholders_in(*texts: str) -> set[str]:
    return {found for text in texts for found in _PLACEHOLDER.findall(text)}


def find_preset(name: str, registry: Registry) -> tuple[Path, Preset]:
    """Read the preset of this name, or the file if the name ends in `.toml`."""
    if not name:
        names = ", ".join(plugin.name for plugin in registry.plugins(_KIND))
        raise UsageError(f"Name a coding agent after 'agent:': {names}, or a preset's FILE.toml.")
    is_file = name.endswith(".toml")
    path = Path(name).expanduser().resolve() if is_file else registry.load(_KIND, name, Path)
    return path, read_toml(path, Preset)
