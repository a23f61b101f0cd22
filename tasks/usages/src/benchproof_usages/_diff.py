"""The places on which runs disagree. It needs no labels, but shows those that a case has."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from benchproof import Record, Run, UsageError
from benchproof_usages._exchange import EXTERNAL, Location, Operation
from benchproof_usages._matching import is_binding
from benchproof_usages._metrics import read_answers
from benchproof_usages._mistakes import excerpt
from benchproof_usages._questions import Question, Subject, questions_of
from benchproof_usages._stored import StoredCases

Label: TypeAlias = Literal["required", "allowed", "excluded"]


class Spot(NamedTuple):
    """Where a name starts. A tuple, because large runs hold millions."""

    path: str
    line: int
    column: int | None

    @property
    def location(self) -> Location:
        return Location(path=self.path, line=self.line, column=self.column)


class Disputed(Record):
    at: Location
    source: str
    returned_by: tuple[str, ...]
    left_out_by: tuple[str, ...]
    label: Label | None


class Disagreement(Record):
    """One query, and the places that only some of those who answered it returned."""

    task: str
    operation: Operation
    name: str
    asked_at: Location
    places: tuple[Disputed, ...]


class Diff(Record):
    players: tuple[str, ...]
    queries: int
    """How many two or more players answered."""
    unanswered: dict[str, int]
    """How many each player did not answer, for an error or for lack of support."""
    cases_not_shared: int
    places_hidden: int
    disagreements: tuple[Disagreement, ...]


_Answers: TypeAlias = dict[tuple[str, int], dict[str, set[Spot]]]
"""By task and the number of its question, what each player returned."""


def diff(runs: Sequence[Run], *, corpus: Path | None = None, everything: bool = False) -> Diff:
    """Without `everything`, hide the declaration and imports, which servers list by habit."""
    players = dict(zip(_names(runs), runs, strict=True))
    shared = _shared_tasks(runs)
    try:
        cases = StoredCases(runs[0], corpus)
        subjects = {task: cases.subject(task) for task in shared}
    except UsageError as error:
        error.add_note("The source lines come from the corpus. If it has moved, give --corpus.")
        raise
    answers: _Answers = defaultdict(dict)
    for player, run in players.items():
        _collect(answers, player, run, subjects)

    disagreements, unanswered, queries, hidden = [], Counter[str](), 0, 0
    for task, subject in subjects.items():
        for number, question in enumerate(questions_of(subject.case)):
            given = answers[task, number]
            unanswered.update(players.keys() - given.keys())
            queries += len(given) > 1
            disputed = list(_disputed(subject, question, given))
            shown = [
                each for each in disputed if everything or not _is_habit(subject, question, each)
            ]
            hidden += len(disputed) - len(shown)
            if shown:
                disagreements.append(
                    Disagreement(
                        task=task,
                        operation=question.operation,
                        name=question.symbol.display_name,
                        asked_at=subject.locate(question.symbol),
                        places=tuple(shown),
                    )
                )
    every_task = {task.id for run in runs for task in run.manifest.tasks}
    return Diff(
        players=tuple(players),
        queries=queries,
        unanswered={player: unanswered[player] for player in players},
        cases_not_shared=len(every_task) - len(shared),
        places_hidden=hidden,
        disagreements=tuple(disagreements),
    )


def _names(runs: Sequence[Run]) -> list[str]:
    """Call each by its adapter or, where two have the same, by its folder."""
    for names in ([run.report.identity.adapter for run in runs], [str(run.path) for run in runs]):
        if len(set(names)) == len(runs):
            return names
    raise UsageError("A run is given twice.")


def _shared_tasks(runs: Sequence[Run]) -> list[str]:
    for run in runs:
        if (family := run.report.identity.family) != "usages":
            raise UsageError(f"{run.path} is a run of {family}, and not of usages.")
    first, *others = ({task.id: task.digest for task in run.manifest.tasks} for run in runs)
    shared = [task for task in first if all(each.get(task) == first[task] for each in others)]
    if not shared:
        raise UsageError("These runs have no case in common. Play each on the same corpus.")
    return shared


def _collect(answers: _Answers, player: str, run: Run, subjects: dict[str, Subject]) -> None:
    """Of repeats, the first that answers a query counts."""
    for episode in run.episodes():
        if (subject := subjects.get(episode.task)) is None:
            continue
        for number, (question, answer) in enumerate(read_answers(subject, episode.trace)):
            if answer.status == "ok":
                name = question.symbol.display_name
                spots = {_spot(subject, each, name) for each in answer.locations}
                answers[episode.task, number].setdefault(player, spots)


def _spot(subject: Subject, at: Location, name: str) -> Spot:
    """Narrow a range to the name inside it, so that a wider range is no disagreement."""
    if at.path.startswith(EXTERNAL):
        # Each server brings its own copy of the standard library.
        return Spot(EXTERNAL, 1, None)
    line = subject.workspace.line(at.path, at.line)
    end = at.end_column - 1 if at.end_column and at.end_line in (None, at.line) else len(line)
    for found in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", line):
        if (at.column or 1) - 1 <= found.start() and found.end() <= end:
            return Spot(at.path, at.line, found.start() + 1)
    return Spot(at.path, at.line, at.column)


def _disputed(
    subject: Subject, question: Question, given: dict[str, set[Spot]]
) -> Iterator[Disputed]:
    if len(given) < 2:
        return
    spots = set[Spot]().union(*given.values()) - set.intersection(*given.values())
    labels = _labels(subject, question) if spots else {}
    for spot in sorted(spots, key=lambda spot: spot.location.key):
        label = labels.get(spot) or (
            "allowed" if _is_optional(subject, question, spot.location) else "excluded"
        )
        yield Disputed(
            at=spot.location,
            source=excerpt(subject.workspace, spot.location),
            returned_by=tuple(player for player in given if spot in given[player]),
            left_out_by=tuple(player for player in given if spot not in given[player]),
            label=label if subject.document.is_labelled else None,
        )


def _labels(subject: Subject, question: Question) -> dict[Spot, Label]:
    required, allowed = (
        [_spot(subject, subject.locate(each), question.symbol.display_name) for each in symbols]
        for symbols in subject.labels(question)
    )
    return {**dict.fromkeys(allowed, "allowed"), **dict.fromkeys(required, "required")}


def _is_optional(subject: Subject, question: Question, at: Location) -> bool:
    document = subject.document
    return (
        question.lookup is None
        and document.reference_policy == "bindings_optional"
        and is_binding(subject.workspace, document.language, at)
    )


def _is_habit(subject: Subject, question: Question, place: Disputed) -> bool:
    if question.lookup or place.label == "required":
        return False
    assert subject.case.declaration is not None
    declared = subject.locate(subject.case.declaration)
    return place.at.key[:3] == declared.key[:3] or _is_optional(subject, question, place.at)
