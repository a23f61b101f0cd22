"""Server profiles, in UsageBench's format with a few more keys."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeAlias

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from benchproof import Json, UsageError, digest, read_bytes, read_json

_SHIPPED = Path(__file__).with_name("profiles")
_NICKNAMES = {"typescript": "typescript-language-server", "jedi-language-server": "jedi"}
_A_DAY = 86_400_000

Milliseconds: TypeAlias = Annotated[int, Field(ge=0, le=_A_DAY)]
Command: TypeAlias = Annotated[tuple[str, ...], Field(min_length=1)]


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, extra="forbid")


class Notification(_Part):
    method: str
    params: Json = None


class DocumentReadiness(_Part):
    notification: str
    ready_state: str
    timeout_milliseconds: Milliseconds = 120_000


class Build(_Part):
    repository: str
    commit: str = Field(pattern=r"^[0-9a-f]{40}$")
    command: Command
    executable: str
    """Relative to the checkout."""
    timeout_milliseconds: Milliseconds = 3_600_000


class Profile(_Part):
    # UsageBench does not refuse a key that it does not know. We name each in a caveat.
    model_config = ConfigDict(extra="allow")

    id: str = Field(min_length=1)
    name: str
    languages: tuple[str, ...] = Field(min_length=1)
    requested_version: str
    source: str
    command: Command
    file_extensions: tuple[str, ...]
    language_ids: dict[str, str]

    environment: dict[str, str] = {}
    workspace_files: dict[str, str] = {}
    generate_compile_commands: bool = False
    prepare_command: tuple[str, ...] | None = None
    prepare_timeout_milliseconds: Milliseconds = 300_000
    initialization_options: Json = None
    client_capabilities: dict[str, Json] | None = None
    configuration: Json = None
    post_initialize_notifications: tuple[Notification, ...] = ()
    readiness_notification: str | None = None
    readiness_timeout_milliseconds: Milliseconds = 120_000
    readiness_requires_quiescent: bool = False
    readiness_timeout_falls_back_to_settle: bool = False
    document_open_strategy: str = "all_documents"
    document_readiness: DocumentReadiness | None = None
    settle_milliseconds: Milliseconds = 0
    request_timeout_milliseconds: Milliseconds = 60_000
    query_declaration: bool = False
    accept_first_action_requests: bool = False
    project_context_request: str | None = None

    protocol: Literal["lsp", "bifrost-mcp"] = "lsp"
    install: str | None = None
    requires: tuple[str, ...] = ()
    toolchains: dict[str, Command] = {}
    resolved_version_prefix: str | None = None
    readiness_progress: str | None = None
    quiet_milliseconds: Milliseconds | None = None
    build: Build | None = None

    @property
    def opens_only_queried(self) -> bool:
        return self.document_open_strategy == "query_documents"


class Found(NamedTuple):
    profile: Profile
    file: Path
    sha256: str
    shipped: bool


def shipped_profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_SHIPPED.glob("*.json"))}


def find_profile(argument: str) -> Found:
    shipped = shipped_profiles()
    name = _NICKNAMES.get(argument.lower(), argument.lower())
    file = shipped.get(name) or Path(argument).expanduser().resolve()
    if name not in shipped and not (file.is_file() or file.suffix.lower() == ".json"):
        raise UsageError(
            f"No server profile is named {argument!r}. Give lsp:FILE.json, or one of: "
            f"{', '.join(shipped)}."
        )
    sha256 = digest(read_bytes(file, max_mebibytes=1))
    return Found(read_json(file, Profile), file, sha256, name in shipped)


def with_what_we_know(profile: Profile) -> Profile:
    """Fill in what a profile leaves unsaid about readiness, from ours of the same id."""
    if (known := shipped_profiles().get(profile.id)) is None:
        return profile
    ours = read_json(known, Profile)
    if ours.protocol != profile.protocol:
        return profile
    filled: dict[str, Json] = {"install": ours.install, "toolchains": ours.toolchains}
    # These servers hold an answer until it is right, given our options and every document.
    if ours.quiet_milliseconds == 0 and not profile.opens_only_queried:
        filled["quiet_milliseconds"] = 0
    update = {name: value for name, value in filled.items() if name not in profile.model_fields_set}
    if "quiet_milliseconds" in update:
        options = merged(ours.initialization_options, profile.initialization_options)
        update["initialization_options"] = options
    return profile.model_copy(update=update)


def merged(base: Json, top: Json) -> Json:
    if isinstance(base, dict) and isinstance(top, dict):
        return base | {key: merged(base.get(key), value) for key, value in top.items()}
    return base if top is None else top


def expanded(value: Json, places: dict[str, str]) -> Json:
    """Put places in for their `{names}`, in every string of a value."""
    if isinstance(value, str):
        for name, place in places.items():
            value = value.replace(f"{{{name}}}", place)
        return value
    if isinstance(value, dict):
        return {key: expanded(inner, places) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [expanded(inner, places) for inner in value]
    return value
