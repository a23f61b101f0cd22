"""The records of a preregistration, each of which names the ones before it by hash."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from benchproof import Json
from benchproof_usages._documents import CamelRecord, Case, Commit, RelativePath, Text

FORMAT = "benchproof-evaluation-1"


class Link(CamelRecord):
    file: RelativePath
    """From the root of the corpus."""
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Artifact(CamelRecord):
    format: Literal["benchproof-evaluation-1"]
    freeze_id: Text


class Target(CamelRecord):
    candidate_id: Text
    language: Text


class Protocol(Artifact):
    profiles: tuple[Target, ...] = Field(min_length=1)
    eligibility: Json
    repositories_per_profile: PositiveInt
    declarations_per_repository: PositiveInt
    replacement_rule: Text
    claim_scope: Text


class Repository(CamelRecord):
    name: Text
    language: Text
    repo: Text
    commit: Commit
    excluded: Text | None = None
    """Why it is not eligible."""


class Population(Artifact):
    protocol: Link
    repositories: tuple[Repository, ...]


class Declaration(CamelRecord):
    uri: Text
    line: NonNegativeInt
    character: NonNegativeInt
    case_id: Text | None = None
    excluded: Text | None = None


class Draw(CamelRecord):
    name: Text
    excluded: Text | None = None
    declarations: tuple[Declaration, ...] = ()
    """Every eligible declaration of the repository, in any order."""


class Sample(Target):
    repositories: tuple[Draw, ...]
    """In the order of their ranks, up to the last that is taken."""


class Selection(Artifact):
    protocol: Link
    protocol_commit: Commit
    population: Link
    profiles: tuple[Sample, ...]


class LockedSource(CamelRecord):
    repo: Text
    commit: Commit
    commit_object: str
    tree: Commit
    archive: Link
    gitlinks: dict[RelativePath, Commit] = {}
    """Submodules, which are part of a tree and not of its archive."""


class SourceLock(Artifact):
    selection: Link
    sources: tuple[LockedSource, ...]


class Execution(CamelRecord):
    id: Text
    packet: Link
    prompt: Link
    response_schema: Link = Field(alias="schema")
    response: Link


class Opinion(CamelRecord):
    case: Case
    doubt: Text | None = None
    execution: Execution | None = None


class Review(Artifact):
    reviewer: Text
    kind: Literal["human", "agent"]
    provider: Text | None = None
    blinded: bool
    opinions: tuple[Opinion, ...]


class Ruling(CamelRecord):
    case: Case
    resolution: Text | None = None


class Adjudication(Artifact):
    adjudicator: Text
    kind: Literal["human"]
    attestation: Text
    reviews: tuple[Link, ...]
    rulings: tuple[Ruling, ...]


class ReviewManifest(Artifact):
    selection: Link
    source_lock: Link
    reviews: tuple[Link, ...]
    adjudication: Link
