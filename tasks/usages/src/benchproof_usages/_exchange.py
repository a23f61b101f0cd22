"""What the family asks a player, and what it takes for an answer."""

from pathlib import Path
from typing import Any, Literal, TypeAlias

from pydantic import Field

from benchproof import Json, Record

SUBMIT = "submit"
EXTERNAL = "external://"
MODEL_SCHEME = "bifrost-model://v1/"
MAX_LOCATIONS = 50_000

Operation: TypeAlias = Literal[
    "references", "declaration", "definition", "profile_default", "type_definition"
]


def portable(path: str) -> str:
    """Keep only the name of a file outside the workspace, whose folder differs by machine."""
    return EXTERNAL + path.rpartition("/")[2] if path.startswith(EXTERNAL) else path


def at_most(length: int, **field: Any) -> Any:
    """Limit a field's length without saying so in its schema.

    llama.cpp spells such a limit out as grammar rules, and refuses a request that needs 2,000.
    """

    def unlimited(schema: dict[str, Json]) -> None:
        schema.pop("maxLength", None)
        schema.pop("maxItems", None)

    return Field(max_length=length, json_schema_extra=unlimited, **field)


class Location(Record):
    """A range in a file. Lines and columns count from 1, and columns count Unicode characters."""

    path: str = at_most(4096, description="Relative to the workspace.")
    line: int = Field(ge=1)
    column: int | None = Field(default=None, ge=1, description="Of the first character.")
    end_line: int | None = Field(
        default=None, ge=1, description="Leave out if it is the same line."
    )
    end_column: int | None = Field(default=None, ge=1, description="Just after the last character.")

    @property
    def span(self) -> tuple[tuple[int, int], tuple[int, int]] | None:
        """The start and the end, or None if only the line is known."""
        if self.column is None or self.end_column is None:
            return None
        return (self.line, self.column), (self.end_line or self.line, self.end_column)

    @property
    def is_empty(self) -> bool:
        return self.span is not None and self.span[0] == self.span[1]

    @property
    def key(self) -> tuple[str, int, int, int, int]:
        """What locations are sorted by, and equal in."""
        end_line = self.end_line or self.line
        return self.path, self.line, self.column or 0, end_line, self.end_column or 0


class Setup(Record):
    """What an analyzer needs to start. It holds other queries' files, so agents never see it."""

    queried_files: tuple[str, ...]
    query_timeout: float | None = None
    work_dir: Path | None = None


class Query(Record):
    """The `data` of a brief."""

    operation: Operation
    language: str
    at: Location
    name: str
    kind: str
    probe: bool = False
    """Whether references are asked from a second position, and not from the declaration."""
    setup: Setup | None = None


class Analyzer(Record):
    """Who answered, as only a running server can say."""

    runner: Literal["lsp", "bifrost"]
    version: str
    executable_sha256: str
    capabilities: tuple[Operation, ...]


class Answer(Record):
    """The arguments of `submit` for an analyzer. An agent gives only `locations`."""

    locations: tuple[Location, ...] = at_most(MAX_LOCATIONS, default=())
    unproven: tuple[Location, ...] = at_most(MAX_LOCATIONS, default=())
    """Bifrost's second tier of results."""
    status: Literal["ok", "incomplete", "unsupported", "error"] = "ok"
    diagnostics: tuple[str, ...] = ()
    """Each is a kind, a colon and a message, without clock readings or temporary paths.

    If the status is `error`, the first says why.
    """
    analyzer: Analyzer | None = None
