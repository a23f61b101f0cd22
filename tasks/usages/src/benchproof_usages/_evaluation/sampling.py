"""Drawing the seeded sample again, to see that the selection is the one that the seed gives."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence

from benchproof_usages._documents import Document, GitSource
from benchproof_usages._evaluation.records import (
    Declaration,
    Draw,
    Population,
    Protocol,
    Sample,
    Selection,
)


def rank(selection: Selection, sample: Sample, *names: object) -> str:
    seed = [f"usagebench-{selection.freeze_id}", selection.protocol_commit]
    parts = [*seed, sample.language, sample.candidate_id, *map(str, names)]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def ranked_declarations(selection: Selection, sample: Sample, draw: Draw) -> list[Declaration]:
    return sorted(
        draw.declarations,
        key=lambda each: rank(selection, sample, draw.name, each.uri, each.line, each.character),
    )


def sampling_faults(
    protocol: Protocol, population: Population, selection: Selection
) -> Iterator[str]:
    planned = sorted((each.candidate_id, each.language) for each in protocol.profiles)
    if sorted((each.candidate_id, each.language) for each in selection.profiles) != planned:
        yield "The selection's profiles are not the protocol's."
    names = [(each.language, each.name) for each in population.repositories]
    if len(set(names)) < len(names):
        yield "The population lists a repository twice."
    for sample in selection.profiles:
        eligible = [
            each.name
            for each in population.repositories
            if each.language == sample.language and not each.excluded
        ]
        ranked = sorted(eligible, key=lambda name: rank(selection, sample, name))
        drawn = [draw.name for draw in sample.repositories]
        if drawn != ranked[: len(drawn)]:
            yield f"For {sample.candidate_id} the seed draws {ranked[: len(drawn)]}, not {drawn}."
        taken = [draw for draw in sample.repositories if not draw.excluded]
        if len(taken) != protocol.repositories_per_profile:
            yield (
                f"{sample.candidate_id} has {len(taken)} repositories, and the protocol asks for "
                f"{protocol.repositories_per_profile}."
            )
        for draw in taken:
            declarations = ranked_declarations(selection, sample, draw)
            if not _takes_the_first(declarations, protocol.declarations_per_repository):
                yield (
                    f"The cases of {draw.name} are not its first "
                    f"{protocol.declarations_per_repository} declarations by rank without an "
                    "exclusion."
                )


def _takes_the_first(ranked: Sequence[Declaration], wanted: int) -> bool:
    first = [each for each in ranked if not each.excluded][:wanted]
    distinct = {(each.uri, each.line, each.character) for each in first}
    return len(distinct) == wanted and first == [each for each in ranked if each.case_id]


def membership_faults(
    population: Population, selection: Selection, documents: Mapping[str, Document]
) -> Iterator[str]:
    """The documents must hold the selected declarations, all of them and no others."""
    sources = {
        (each.language, each.name): GitSource(kind="git", repo=each.repo, commit=each.commit)
        for each in population.repositories
    }
    selected = [
        (
            each.case_id,
            sample.language,
            sources.get((sample.language, draw.name)),
            each.uri,
            each.line,
            each.character,
        )
        for sample in selection.profiles
        for draw in sample.repositories
        for each in draw.declarations
        if each.case_id and not draw.excluded
    ]
    written = []
    for document in documents.values():
        for case in document.cases:
            if case.declaration is None:
                yield f"The case {case.id} has no declaration."
                continue
            uri, start = case.declaration.location.uri, case.declaration.location.range.start
            written.append(
                (case.id, document.language, document.source, uri, start.line, start.character)
            )
    if len({each[0] for each in written}) < len(written):
        yield "Two documents hold a case of the same id."
    for case_id in sorted({each[0] for each in {*selected} ^ {*written}}):
        yield f"The case {case_id} is not the same in the selection and in the documents."
