"""Case documents, in UsageBench's schema 2."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self, TypeAlias
from urllib.parse import unquote

from pydantic import AfterValidator, ConfigDict, Field, NonNegativeInt, model_validator
from pydantic.alias_generators import to_camel

from benchproof import Json, Record, UsageError, explain
from benchproof_usages._exchange import MODEL_SCHEME
from benchproof_usages._workspace import plain_path
from benchproof_usages._yaml import read_yaml

_SOURCE_SCHEME = "benchmark://source/"
_FEWEST_REVIEWERS = {"agent_reviewed": 1, "independently_reviewed": 2}

Text: TypeAlias = Annotated[str, Field(pattern=r"\S")]
Commit: TypeAlias = Annotated[str, Field(pattern=r"^[0-9a-fA-F]{40}$"), AfterValidator(str.lower)]
RelativePath: TypeAlias = Annotated[str, AfterValidator(plain_path)]
Kind: TypeAlias = Literal[
    "class",
    "constructor",
    "method",
    "function",
    "field",
    "variable",
    "constant",
    "module",
    "package",
    "interface",
    "type",
    "property",
]


class CamelRecord(Record):
    model_config = ConfigDict(alias_generator=to_camel)


class Position(CamelRecord):
    line: NonNegativeInt
    character: NonNegativeInt


class Range(CamelRecord):
    start: Position
    end: Position

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.end.line, self.end.character) < (self.start.line, self.start.character):
            raise ValueError("the range ends before it starts")
        return self


class Place(CamelRecord):
    uri: str
    range: Range

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.uri.startswith((_SOURCE_SCHEME, MODEL_SCHEME)):
            raise ValueError(f"a uri starts with {_SOURCE_SCHEME}, unlike {self.uri!r}")
        if not self.is_model:
            plain_path(self.path)
        return self

    @property
    def is_model(self) -> bool:
        return self.uri.startswith(MODEL_SCHEME)

    @property
    def path(self) -> str:
        if self.is_model:
            return self.uri
        return plain_path(unquote(self.uri.removeprefix(_SOURCE_SCHEME)))


class Symbol(CamelRecord):
    location: Place
    kind: Kind
    display_name: Text
    disambiguation: Literal["first_matching_symbol"] | None = None

    @property
    def is_empty(self) -> bool:
        return self.location.range.start == self.location.range.end

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.is_empty and not (self.disambiguation or self.location.is_model):
            raise ValueError("an empty range needs 'disambiguation: first_matching_symbol'")
        return self


class UsageLookup(CamelRecord):
    usage: Symbol
    expected_declaration: Symbol
    operation: Literal["declaration", "definition", "profile_default"] = "profile_default"
    compatible_operations: tuple[Literal["declaration", "definition"], ...] = ()
    allowed_extra_targets: tuple[Symbol, ...] = ()
    expect_no_movement: bool = False

    @model_validator(mode="after")
    def _check(self) -> Self:
        operations = [self.operation, *self.compatible_operations]
        if len(set(operations)) < len(operations):
            raise ValueError("compatibleOperations must differ from each other and from operation")
        if self.expect_no_movement and (
            self.allowed_extra_targets or self.usage.location != self.expected_declaration.location
        ):
            raise ValueError("expectNoMovement needs the usage as its target, and no extra ones")
        return self


class TypeLookup(CamelRecord):
    expression: Symbol
    expected_type: Symbol


class Marker(CamelRecord):
    reason: Text


class Verification(CamelRecord):
    method: str
    notes: str | None = None


class Case(CamelRecord):
    id: Text
    declaration: Symbol | None = None
    reference_probe: Symbol | None = None
    expected_usages: tuple[Symbol, ...] = ()
    expected_unproven_usages: tuple[Symbol, ...] = ()
    allowed_extra_usages: tuple[Symbol, ...] = ()
    allowed_unproven_usages: tuple[Symbol, ...] = ()
    usage_lookups: tuple[UsageLookup, ...] = ()
    type_lookups: tuple[TypeLookup, ...] = ()
    expected_failure: Marker | None = None
    not_planned: Marker | None = None
    unsupported: Marker | None = None
    verification: Verification | None = None
    workspace_semantic_models: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(map(bool, (self.expected_failure, self.not_planned, self.unsupported))) > 1:
            raise ValueError("give at most one of expectedFailure, notPlanned and unsupported")
        probe = self.reference_probe
        if probe and (
            probe.is_empty or not self.declaration or self.declaration.kind != probe.kind
        ):
            raise ValueError("a referenceProbe is not empty, and has the kind of the declaration")
        return self

    @property
    def label(self) -> Json:
        """All that decides the case's outcome, without the commentary."""
        return self.model_dump(mode="json", exclude={"verification"}, exclude_defaults=True)

    def symbols(self) -> Iterator[Symbol]:
        yield from filter(None, (self.declaration, self.reference_probe))
        yield from (*self.expected_usages, *self.expected_unproven_usages)
        yield from (*self.allowed_extra_usages, *self.allowed_unproven_usages)
        for lookup in self.usage_lookups:
            yield from (lookup.usage, lookup.expected_declaration, *lookup.allowed_extra_targets)
        for typed in self.type_lookups:
            yield from (typed.expression, typed.expected_type)


class FixtureSource(CamelRecord):
    kind: Literal["fixture"]
    path: RelativePath

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.path.startswith("fixtures/"):
            raise ValueError(f"a fixture's path starts with 'fixtures/', unlike {self.path!r}")
        return self


class GitSource(CamelRecord):
    kind: Literal["git"]
    repo: Text
    commit: Commit


class Membership(CamelRecord):
    partition: Literal["development", "evaluation"]
    selection: Text
    freeze_id: Text | None = None
    selection_manifest: RelativePath | None = None
    review_manifest: RelativePath | None = None
    source_lock: RelativePath | None = None

    @property
    def manifests(self) -> tuple[str, ...]:
        named = (self.selection_manifest, self.review_manifest, self.source_lock)
        return tuple(filter(None, named))


class GroundTruth(CamelRecord):
    status: Literal[
        "unlabelled",
        "legacy_unattributed",
        "author_reviewed",
        "agent_reviewed",
        "human_adjudicated_agent_panel",
        "independently_reviewed",
    ]
    reviewers: tuple[Text, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        fewest = _FEWEST_REVIEWERS.get(self.status, 0)
        if len(set(self.reviewers)) < fewest:
            raise ValueError(f"{self.status} needs {fewest} or more different reviewers")
        return self


class Document(CamelRecord):
    schema_version: int = Field(ge=2, le=2)
    language: Text
    source: FixtureSource | GitSource = Field(discriminator="kind")
    corpus: Membership
    ground_truth: GroundTruth
    reference_policy: Literal["bindings_optional", "external_usages", "bindings_required"]
    position_encoding: Literal["utf-8", "utf-16", "utf-32"] = "utf-16"
    semantic_packs: dict[str, Json] | None = None
    cases: tuple[Case, ...]

    @property
    def is_evaluation(self) -> bool:
        return self.corpus.partition == "evaluation"

    @property
    def is_labelled(self) -> bool:
        """Without labels, the cases are questions that have no right answer."""
        return self.ground_truth.status != "unlabelled"

    @model_validator(mode="after")
    def _check(self) -> Self:
        for case_id, count in Counter(case.id for case in self.cases).items():
            if count > 1:
                raise ValueError(f"the case {case_id!r} is given twice")
        if not self.is_evaluation:
            return self
        corpus = self.corpus
        if (
            corpus.selection != "pre_registered"
            or not corpus.freeze_id
            or len(corpus.manifests) < 3
        ):
            raise ValueError(
                "an evaluation document needs 'selection: pre_registered', freezeId, "
                "selectionManifest, reviewManifest and sourceLock"
            )
        if self.source.kind != "git":
            raise ValueError("an evaluation document needs a git source")
        for case in self.cases:
            if any(lookup.operation == "profile_default" for lookup in case.usage_lookups):
                raise ValueError(f"the evaluation case {case.id!r} must name each operation")
        return self


def read_document(path: Path) -> Document:
    content = read_yaml(path)
    try:
        return Document.model_validate(content)
    except ValueError as error:
        raise UsageError(f"{path}: {explain(error)}") from error
