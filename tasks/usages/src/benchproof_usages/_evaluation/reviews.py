"""Who must have looked at the cases, and that the cases are what they settled on."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from benchproof_usages._documents import Document
from benchproof_usages._evaluation.records import Adjudication, Review

_STATUSES = {
    "human": ("independently_reviewed",),
    "agent": ("human_adjudicated_agent_panel", "agent_reviewed"),
}


def review_faults(reviews: Sequence[Review], documents: Mapping[str, Document]) -> Iterator[str]:
    names = {review.reviewer for review in reviews}
    kinds = {review.kind for review in reviews}
    if len({name.strip().casefold() for name in names}) < max(2, len(reviews)) or len(kinds) != 1:
        yield "The reviews must come from two or more different humans, or as many agents."
        return
    [kind] = kinds
    cases = sorted(case.id for document in documents.values() for case in document.cases)
    for review in reviews:
        if not review.blinded:
            yield f"The review by {review.reviewer} was not blinded."
        if sorted(opinion.case.id for opinion in review.opinions) != cases:
            yield f"The review by {review.reviewer} does not cover each case once."
    if kind == "agent":
        yield from _panel_faults(reviews)
    for name, document in documents.items():
        truth = document.ground_truth
        if truth.status not in _STATUSES[kind] or set(truth.reviewers) != names:
            yield f"The groundTruth of {name} does not state these {kind} reviewers."


def _panel_faults(reviews: Sequence[Review]) -> Iterator[str]:
    providers = {(review.provider or "").strip().casefold() for review in reviews}
    if "" in providers or len(providers) < 2:
        yield "Agents must come from two or more named providers."
    executions: Counter[str] = Counter()
    for review in reviews:
        for opinion in review.opinions:
            if opinion.execution is None:
                yield f"{review.reviewer} has no execution on record for {opinion.case.id}."
            else:
                executions[opinion.execution.id] += 1
    for execution, count in executions.items():
        if count > 1:
            yield f"The execution {execution} is used {count} times, and each must be fresh."


def adjudication_faults(
    adjudication: Adjudication, reviews: Sequence[Review], documents: Mapping[str, Document]
) -> Iterator[str]:
    if any(each.kind == "agent" and each.reviewer == adjudication.adjudicator for each in reviews):
        yield "The adjudicator must be a human, and is one of the agents."
    rulings = {ruling.case.id: ruling for ruling in adjudication.rulings}
    cases = {case.id: case for document in documents.values() for case in document.cases}
    if len(rulings) < len(adjudication.rulings) or rulings.keys() != cases.keys():
        yield "The adjudication does not rule on each case once."
        return
    for case_id, ruling in rulings.items():
        if cases[case_id].label != ruling.case.label:
            yield f"The case {case_id} differs from its adjudicated record."
    for review in reviews:
        for opinion in review.opinions:
            ruled = rulings.get(opinion.case.id)
            if (
                ruled
                and not ruled.resolution
                and (opinion.doubt or opinion.case.label != ruled.case.label)
            ):
                yield f"{opinion.case.id} needs a resolution of what {review.reviewer} said."
