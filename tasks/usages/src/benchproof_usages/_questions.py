"""A case as the queries that it asks, in order, and as briefs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchproof import Brief, Limits
from benchproof_usages._documents import Case, Document, Symbol, TypeLookup, UsageLookup
from benchproof_usages._exchange import SUBMIT, Location, Operation, Query, Setup
from benchproof_usages._workspace import Workspace

_LIMITS = Limits(seconds=600, calls=100)
_DEFINITION = (
    "Find the definition of the symbol {name} that is used at {where}: the place that gives it "
    "its body or value. Submit the one location of its name there."
)
_REQUESTS: dict[Operation, str] = {
    "references": (
        "Find every usage of the {kind} {name} at {where}. Leave out its declaration, other "
        "symbols of the same name, and mentions in strings and comments."
    ),
    "declaration": (
        "Find the declaration of the symbol {name} that is used at {where}: its prototype or "
        "interface member if the usage refers to one, or else its definition. Submit the one "
        "location of its name there."
    ),
    "definition": _DEFINITION,
    "profile_default": _DEFINITION,
    "type_definition": (
        "Find where the type of the expression {name} at {where} is defined. Submit the one "
        "location of the type's name there."
    ),
}
_BINDINGS = {
    "bindings_optional": "Imports and re-exports of it may be included or left out.",
    "bindings_required": "Include imports and re-exports of it.",
    "external_usages": "Leave out imports and re-exports of it.",
}
_HOW = (
    "Explore the workspace with list_files, read_file and search, then call submit once, with an "
    "empty list if there is nothing to find. A location covers exactly the name. Lines and "
    "columns count from 1, columns count Unicode characters, and end_column is just after the "
    "name. search gives locations in this form."
)


@dataclass(frozen=True)
class Question:
    """One query, with the lookup that it belongs to, if any."""

    operation: Operation
    symbol: Symbol
    lookup: UsageLookup | TypeLookup | None = None
    probe: bool = False

    @property
    def needs_an_index(self) -> bool:
        """Whether there is no token to ask at, so that only a search by name can answer."""
        return self.symbol.location.is_model or (self.lookup is None and self.symbol.is_empty)


@dataclass(frozen=True)
class Subject:
    """A case with what it takes to read it."""

    document: Document
    case: Case
    workspace: Workspace

    def locate(self, symbol: Symbol) -> Location:
        path, span = symbol.location.path, symbol.location.range
        column, end_column = (
            self.workspace.to_column(
                path, at.line + 1, at.character, self.document.position_encoding
            )
            for at in (span.start, span.end)
        )
        return Location(
            path=path,
            line=span.start.line + 1,
            column=column,
            end_line=span.end.line + 1,
            end_column=end_column,
        )

    def labels(self, question: Question) -> tuple[Sequence[Symbol], Sequence[Symbol]]:
        """Return what a query must return, and what else it may."""
        case, lookup = self.case, question.lookup
        if isinstance(lookup, TypeLookup):
            return [lookup.expected_type], []
        if lookup:
            return [lookup.expected_declaration], lookup.allowed_extra_targets
        return [*case.expected_usages, *case.expected_unproven_usages], case.allowed_extra_usages

    def brief(self, question: Question, folder: Path, setup: Setup | None) -> Brief:
        symbol, at = question.symbol, self.locate(question.symbol)
        request = _REQUESTS[question.operation].format(
            name=f"`{symbol.display_name}`",
            kind=symbol.kind,
            where=f"{at.path}, line {at.line}, column {at.column}",
        )
        if question.operation == "references":
            request += " " + _BINDINGS[self.document.reference_policy]
        query = Query(
            operation=question.operation,
            language=self.document.language,
            at=at,
            name=symbol.display_name,
            # A lookup's kind would tell an agent what to look for.
            kind=symbol.kind if question.lookup is None else "",
            probe=question.probe,
            setup=setup,
        )
        return Brief(
            text=f"The workspace holds a {self.document.language} project. {request}\n\n{_HOW}",
            data=query.model_dump(mode="json", exclude_none=True),
            workspace=folder,
            deliver_with=SUBMIT,
            limits=_LIMITS,
        )


def questions_of(case: Case) -> Iterator[Question]:
    """Those that need an index come last, so that leaving them out moves no other."""
    yield from sorted(_in_order(case), key=lambda question: question.needs_an_index)


def _in_order(case: Case) -> Iterator[Question]:
    for lookup in case.usage_lookups:
        yield Question(lookup.operation, lookup.usage, lookup)
    for lookup in case.usage_lookups:
        for operation in lookup.compatible_operations:
            yield Question(operation, lookup.usage, lookup)
    for typed in case.type_lookups:
        yield Question("type_definition", typed.expression, typed)
    if case.declaration:
        yield Question("references", case.declaration)
    if case.reference_probe:
        yield Question("references", case.reference_probe, probe=True)
