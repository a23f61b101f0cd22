"""Checking that cases say what their sources hold."""

from collections.abc import Iterator

from benchproof import Check, UsageError
from benchproof_usages._corpus import Corpus
from benchproof_usages._documents import Symbol
from benchproof_usages._questions import Subject


def check_corpus(corpus: Corpus) -> Iterator[Check]:
    audited = set()
    for name, document in corpus.documents.items():
        if document.is_evaluation:
            audit = corpus.audit(document)
            if document.corpus.freeze_id not in audited:
                audited.add(document.corpus.freeze_id)
                yield from audit.checks
            if audit.refusal and not audit.is_foreign:
                detail = "Its source comes from evidence that is not verified."
                yield Check(name="ranges", subject=name, outcome="skipped", detail=detail)
                continue
        try:
            workspace = corpus.workspace(document)
        except UsageError as error:
            yield Check(name="source", subject=name, outcome="failed", detail=str(error))
            continue
        for case in document.cases:
            faults = list(range_faults(Subject(document, case, workspace)))
            yield Check(
                name="ranges",
                subject=f"{name}/{case.id}",
                outcome="failed" if faults else "passed",
                detail=" ".join(faults),
            )


def range_faults(subject: Subject) -> Iterator[str]:
    for symbol in dict.fromkeys(subject.case.symbols()):
        if not symbol.location.is_model and (fault := _fault(subject, symbol)):
            start = symbol.location.range.start
            yield f"{symbol.location.path}, line {start.line}, character {start.character}: {fault}"


def _fault(subject: Subject, symbol: Symbol) -> str | None:
    workspace, encoding = subject.workspace, subject.document.position_encoding
    path, span = symbol.location.path, symbol.location.range
    try:
        lines = workspace.lines(path)
    except UsageError as error:
        return str(error)
    columns = []
    for position in (span.start, span.end):
        line = position.line + 1
        column = workspace.to_column(path, line, position.character, encoding)
        if line > len(lines) or column > len(lines[line - 1]) + 1:
            return "The range lies outside the file's text."
        if workspace.to_units(path, line, column, encoding) != position.character:
            return f"The range splits a character in {encoding}."
        columns.append(column)
    if symbol.is_empty or subject.document.source.kind != "fixture":
        return None
    if span.start.line != span.end.line:
        return "A fixture's range lies on one line."
    selected = lines[span.start.line][columns[0] - 1 : columns[1] - 1]
    if selected != symbol.display_name:
        return f"In {encoding}, the range selects {selected!r} and not {symbol.display_name!r}."
    return None
