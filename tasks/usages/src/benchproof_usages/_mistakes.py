"""Saying where an answer is wrong, in lines that an editor can jump to."""

from collections.abc import Iterator

from benchproof_usages._documents import TypeLookup
from benchproof_usages._exchange import Location, portable
from benchproof_usages._judging import Answered, Fault, judge
from benchproof_usages._matching import match
from benchproof_usages._questions import Subject
from benchproof_usages._workspace import Workspace

_AROUND_A_PLACE = 60


def position(at: Location) -> str:
    return ":".join(str(part) for part in (portable(at.path), at.line, at.column) if part)


def excerpt(workspace: Workspace, at: Location) -> str:
    """Return a place's source line, or of a long one the part around the place."""
    line = "" if "://" in at.path else workspace.line(at.path, at.line)
    if len(line.strip()) <= 2 * _AROUND_A_PLACE:
        return line.strip()
    start = max(0, (at.column or 1) - 1 - _AROUND_A_PLACE)
    end = start + 2 * _AROUND_A_PLACE
    before, after = ("..." if cut.strip() else "" for cut in (line[:start], line[end:]))
    return f"{before}{line[start:end].strip()}{after}"


def mistakes_in(subject: Subject, answered: Answered) -> Iterator[str]:
    verdict = judge(subject, answered)
    if verdict.status not in ("failed", "position_unverified", "expected_failure"):
        return
    for question, answer in answered:
        if answer.status == "incomplete":
            asked_at = position(subject.locate(question.symbol))
            yield f"{asked_at} incomplete answer about {question.symbol.display_name}"
    for fault in verdict.faults:
        source = excerpt(subject.workspace, fault.at)
        said = f"{position(fault.at)} {fault.kind} {_what(subject, fault)}"
        yield f"{said}: {source}" if source else said


def _what(subject: Subject, fault: Fault) -> str:
    lookup, declaration = fault.lookup, subject.case.declaration
    if lookup is None:
        assert declaration is not None
        itself = fault.kind == "unexpected" and match(fault.at, subject.locate(declaration))
        return f"usage of {declaration.display_name}{' (its declaration)' if itself else ''}"
    if isinstance(lookup, TypeLookup):
        sought, asked = "type", lookup.expression
    else:
        sought = "declaration" if lookup.operation == "declaration" else "definition"
        asked = lookup.usage
    return f"{sought} of {asked.display_name} (asked at {position(subject.locate(asked))})"
