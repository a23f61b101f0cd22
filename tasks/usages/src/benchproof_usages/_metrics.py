"""A trace's answers, and the metrics of its case."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest

from benchproof import Json, Metrics, StepTrace, Trace, digest
from benchproof_usages._exchange import SUBMIT, Answer, Location, portable
from benchproof_usages._judging import COUNTS, Answered, Verdict
from benchproof_usages._questions import Subject, questions_of

UNSCORED = ("unsupported", "not_planned", "skipped")
RATES = {
    "destination_recall": ("true_positives", ("true_positives", "false_negatives")),
    "exact_token_recall": ("exact_pairs", ("true_positives", "false_negatives")),
    "strict_precision": ("true_positives", ("true_positives", "false_positives", "policy_allowed")),
    "policy_adjusted_precision": ("true_positives", ("true_positives", "false_positives")),
    "leftovers_per_success": ("successful_leftovers", ("successful_queries",)),
}
CATEGORICAL: dict[str, tuple[str, ...]] = {
    "case_status": (
        *("passed", "position_unverified", "failed", "error", "expected_failure", "improved"),
        *UNSCORED,
    ),
    "required_destination_status": ("found", "missing", "error", *UNSCORED),
    **dict.fromkeys(("locations_digest", "diagnostics_digest"), ()),
    **dict.fromkeys(("analyzer_version", "analyzer_sha256", "analyzer_capabilities"), ()),
}
METRICS = ("passed", "passed_leniently", "found", "exact_set", *CATEGORICAL, *COUNTS, *RATES)
UNWEIGHABLE = (*COUNTS, "leftovers_per_success")
_PASSING = ("passed", "improved")
_DIGEST_LENGTH = 16


def read_answers(subject: Subject, trace: Trace) -> Answered:
    """Give every question an answer, also those that an episode never reached."""
    broken = trace.failure is not None and trace.failure.status == "infrastructure_error"
    questions = list(questions_of(subject.case))
    answered = []
    for question, step in zip_longest(questions, trace.steps[: len(questions)]):
        answer = _submitted(step) if step else None
        if answer is None and question.needs_an_index and not broken:
            answer = Answer(status="unsupported")
        answered.append((question, answer or Answer(status="error" if broken else "incomplete")))
    return answered


def _submitted(step: StepTrace) -> Answer | None:
    for call in step.calls:
        if call.name == SUBMIT and call.reply.status != "error":
            return Answer.model_validate(call.arguments)
    return None


def rates(counts: Mapping[str, int]) -> dict[str, float]:
    """Leave out a rate whose denominator is zero."""
    return {
        name: counts[above] / total
        for name, (above, below) in RATES.items()
        if (total := sum(counts[each] for each in below))
    }


def metrics_of(
    verdict: Verdict, answered: Answered = (), lenient: Verdict | None = None
) -> Metrics:
    """`lenient` is the verdict if the declaration may be listed among the usages."""
    metrics: Metrics = {
        "case_status": verdict.status,
        "required_destination_status": verdict.destination,
    }
    if verdict.status not in UNSCORED:
        metrics["passed"] = verdict.status in _PASSING
        metrics["passed_leniently"] = (lenient or verdict).status in _PASSING
    if verdict.destination not in UNSCORED:
        metrics["found"] = verdict.destination == "found"
    if counts := verdict.counts:
        metrics |= {name: counts[name] for name in COUNTS}
        metrics |= rates(counts)
        metrics["exact_set"] = counts["exact_set_queries"] == counts["queries"]
    return metrics | dict(_fingerprints([answer for _, answer in answered]))


def _fingerprints(answers: list[Answer]) -> Iterator[tuple[str, str]]:
    """What lets `reproduce` see a change that leaves every status and count as it was."""
    if not answers:
        return
    returned = [
        [sorted(set(map(_placeless, tier))) for tier in (answer.locations, answer.unproven)]
        for answer in answers
    ]
    yield "locations_digest", digest(returned)[:_DIGEST_LENGTH]
    if any(answer.diagnostics for answer in answers):
        diagnostics = [sorted(answer.diagnostics) for answer in answers]
        yield "diagnostics_digest", digest(diagnostics)[:_DIGEST_LENGTH]
    if analyzer := next((answer.analyzer for answer in answers if answer.analyzer), None):
        yield "analyzer_version", analyzer.version
        yield "analyzer_sha256", analyzer.executable_sha256
        yield "analyzer_capabilities", " ".join(analyzer.capabilities)


def _placeless(location: Location) -> tuple[Json, ...]:
    path, *span = location.key
    return portable(path), *span
