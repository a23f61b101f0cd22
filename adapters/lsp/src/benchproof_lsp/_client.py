"""What a session needs of a running analyzer, whichever protocol it speaks."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

from pydantic import Field, ValidationError

from benchproof import InfrastructureError, Json, Record, Step, explain
from benchproof_lsp._profile import Profile
from benchproof_lsp._rpc import Connection, shown
from benchproof_usages import Answer, Query, Workspace

DEFAULT_SCAN_BUDGET = 300


class LspOptions(Record):
    # A version such as 1.1 reaches us as a number.
    version_prefix: str | None = Field(
        default=None,
        coerce_numbers_to_str=True,
        description="Stop unless the server's version starts so.",
    )
    scan_budget: int | None = Field(
        default=None,
        ge=0,
        le=DEFAULT_SCAN_BUDGET,
        description="Bifrost's seconds for a scan, up to 300.",
    )
    readiness: Literal["signals", "fixed"] = Field(
        default="signals",
        description="`fixed` sleeps for settleMilliseconds and trusts the first answer.",
    )


@dataclass(frozen=True)
class Site:
    """Where a server runs, and on what terms."""

    profile: Profile
    options: LspOptions
    workspace: Workspace
    places: dict[str, str]
    queried_files: tuple[str, ...]
    query_seconds: float


class Client(ABC):
    """Each method raises InfrastructureError if the server fails."""

    connection_type: ClassVar[type[Connection]]
    runner: ClassVar[Literal["lsp", "bifrost"]]

    def __init__(self, connection: Connection, site: Site) -> None:
        self.connection, self.site, self.profile = connection, site, site.profile
        self.operations: list[str] = []
        """Those that the server offers, once it is initialised."""
        self.diagnostics: list[str] = []
        """What is worth knowing about every answer from now on."""

    @abstractmethod
    async def initialise(self) -> Json:
        """Greet the server, and return its reply."""

    async def get_ready(self) -> None:
        return

    @abstractmethod
    async def ask(self, query: Query, step: Step) -> Answer: ...

    async def say_goodbye(self) -> None:
        return

    @property
    def start_seconds(self) -> float:
        """Starting is not a query, so `--query-timeout` does not shorten it."""
        return max(self.profile.request_timeout_milliseconds / 1000, self.site.query_seconds)


def malformed(method: str, reply: Json, error: Exception) -> InfrastructureError:
    cause = explain(error) if isinstance(error, ValidationError) else repr(error)
    return InfrastructureError("malformed_reply", f"{method} gave {shown(reply)}: {cause}.")
