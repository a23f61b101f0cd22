"""From answers to the statuses and counts of a case, by UsageBench's rules."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from benchproof_usages._documents import Symbol, TypeLookup, UsageLookup
from benchproof_usages._exchange import Answer, Location
from benchproof_usages._matching import Authored, Match, Tiered, is_binding, match, matches, pair
from benchproof_usages._questions import Question, Subject

COUNTS = (
    *("true_positives", "false_negatives", "false_positives", "policy_allowed"),
    *("exact_pairs", "containing_pairs", "line_only_pairs", "forgiven_bindings"),
    *("queries", "exact_set_queries", "successful_queries", "successful_leftovers"),
)
_WORST_STATUS_FIRST = ("error", "failed", "unsupported", "position_unverified", "passed")
_WORST_DESTINATION_FIRST = ("error", "unsupported", "missing", "found")
_BEST_DESTINATION_FIRST = ("found", "missing", "error", "unsupported")
_BIFROST_EXPECTED_TO_FAIL = {"failed": "expected_failure", "passed": "improved"}

Answered = Sequence[tuple[Question, Answer]]


class Fault(NamedTuple):
    """A place that keeps a query from passing. Without a lookup, the query is for references."""

    at: Location
    kind: Literal["missing", "unexpected", "inexact"]
    lookup: UsageLookup | TypeLookup | None = None


@dataclass(frozen=True)
class Verdict:
    """Of one query, or of a case. Without counts, it stays out of the location metrics."""

    status: str
    destination: str
    counts: Counter[str] = field(default_factory=Counter)
    faults: tuple[Fault, ...] = ()


def judge(subject: Subject, answered: Answered) -> Verdict:
    case = subject.case
    if not subject.document.is_labelled:
        status = "error" if any(answer.status == "error" for _, answer in answered) else "skipped"
        return Verdict(status, status)
    verdicts = [
        _judge_lookup(
            subject, lookup, [answer for asked, answer in answered if asked.lookup is lookup]
        )
        for lookup in list[UsageLookup | TypeLookup]([*case.usage_lookups, *case.type_lookups])
    ]
    if case.declaration:
        references = [(asked, answer) for asked, answer in answered if asked.lookup is None]
        verdicts.append(_judge_references(subject, references))
    status = _first(_WORST_STATUS_FIRST, (each.status for each in verdicts))
    destination = _first(_WORST_DESTINATION_FIRST, (each.destination for each in verdicts))
    if case.not_planned:
        kept = {"error": "error"}
        return Verdict(kept.get(status, "not_planned"), kept.get(destination, "not_planned"))
    runners = {answer.analyzer.runner for _, answer in answered if answer.analyzer}
    if case.expected_failure and runners == {"bifrost"}:
        status = _BIFROST_EXPECTED_TO_FAIL.get(status, status)
    counts = sum((each.counts for each in verdicts), Counter[str]())
    faults = tuple(fault for each in verdicts for fault in each.faults)
    return Verdict(status, destination, counts, faults)


def allowing_the_declaration(subject: Subject) -> Subject:
    """Return the same case, but with its declaration free to appear among its usages."""
    case = subject.case
    extras = tuple(filter(None, (*case.allowed_extra_usages, case.declaration)))
    return replace(subject, case=case.model_copy(update={"allowed_extra_usages": extras}))


def _first(order: Sequence[str], present: Iterable[str]) -> str:
    return min(present, key=order.index, default="skipped")


def _distinct(locations: Iterable[Location]) -> list[Location]:
    return [location for _, location in sorted({each.key: each for each in locations}.items())]


def _judge_references(subject: Subject, answered: Answered) -> Verdict:
    case = subject.case
    statuses = {answer.status for _, answer in answered}
    if not statuses & {"ok", "incomplete"}:
        status = "error" if "error" in statuses else "unsupported"
        return Verdict(status, status)

    def located(*groups: Iterable[Symbol]) -> list[Location]:
        return [subject.locate(symbol) for group in groups for symbol in group]

    probes = [
        asked.symbol
        for asked, answer in answered
        if asked.probe and answer.status in ("ok", "error")
    ]
    proven = [location for _, answer in answered for location in answer.locations]
    unproven = [location for _, answer in answered for location in answer.unproven]
    results = [Tiered(location) for location in _distinct([*proven, *located(probes)])]
    known = {result.location.key for result in results}
    results += [
        Tiered(each, unproven=True) for each in _distinct(unproven) if each.key not in known
    ]
    required = [Tiered(each) for each in located(case.expected_usages)]
    required += [Tiered(each, unproven=True) for each in located(case.expected_unproven_usages)]

    excuses = {
        False: Authored(
            located(case.expected_usages, case.expected_unproven_usages, case.allowed_extra_usages)
        ),
        True: Authored(located(case.expected_unproven_usages, case.allowed_unproven_usages)),
    }
    unexpected = {each for each in results if not excuses[each.unproven].best(each.location)}
    forgiven = {
        each
        for each in unexpected
        if subject.document.reference_policy == "bindings_optional"
        and not each.unproven
        and is_binding(subject.workspace, subject.document.language, each.location)
    }
    met = [max(options.values(), default=Match.NONE) for options in matches(required, results)]
    weakest = min(met, default=Match.EXACT)
    incomplete = "incomplete" in statuses
    status = _status(weakest, wrong=incomplete or unexpected != forgiven)
    allowed = Authored(located(case.allowed_extra_usages, case.allowed_unproven_usages))
    counts = _count(
        required, results, lambda each: each in forgiven or bool(allowed.best(each.location))
    )
    counts["forgiven_bindings"] = len(forgiven)
    if incomplete and not required:
        # Having stopped early is no evidence that there is nothing to find.
        counts["exact_set_queries"], weakest = 0, Match.NONE
    faults = [
        Fault(wanted.location, "inexact" if quality else "missing")
        for wanted, quality in zip(required, met, strict=True)
        if quality is not Match.EXACT
    ]
    faults += [Fault(each.location, "unexpected") for each in unexpected - forgiven]
    faults.sort(key=lambda fault: (fault.at.key, fault.kind))
    return Verdict(status, "found" if weakest else "missing", counts, tuple(faults))


def _judge_lookup(
    subject: Subject, lookup: UsageLookup | TypeLookup, answers: Sequence[Answer]
) -> Verdict:
    """The first answer is the canonical operation's, which alone decides the status."""
    if isinstance(lookup, TypeLookup):
        symbol, extras, may_stay, counted = lookup.expected_type, [], False, False
    else:
        symbol, extras = lookup.expected_declaration, list(lookup.allowed_extra_targets)
        may_stay, counted = lookup.expect_no_movement, not lookup.expect_no_movement
    target, allowed = subject.locate(symbol), Authored(map(subject.locate, extras))
    verdicts = [_judge_navigation(target, allowed, answer, may_stay) for answer in answers]
    # Of equals, max keeps the first.
    best = max((each.counts for each in verdicts), key=_merit)
    return Verdict(
        verdicts[0].status,
        _first(_BEST_DESTINATION_FIRST, (each.destination for each in verdicts)),
        best if counted else Counter(),
        tuple(fault._replace(lookup=lookup) for fault in verdicts[0].faults),
    )


def _merit(counts: Counter[str]) -> tuple[int, ...]:
    gains = ("queries", "true_positives", "exact_pairs", "containing_pairs")
    return *(counts[name] for name in gains), -counts["false_positives"], -counts["policy_allowed"]


def _judge_navigation(
    target: Location, allowed: Authored, answer: Answer, may_stay: bool
) -> Verdict:
    if answer.status in ("error", "unsupported"):
        return Verdict(answer.status, answer.status)
    results = _distinct(answer.locations)
    if may_stay and not results and answer.status == "ok":
        return Verdict("passed", "found")
    hits = [quality for each in results if (quality := match(each, target))]
    others = [allowed.best(each) for each in results if not match(each, target)]
    weakest = min([*hits, *others], default=Match.NONE)
    return Verdict(
        _status(weakest, wrong=len(hits) != 1 or answer.status == "incomplete"),
        "found" if hits else "missing",
        _count(
            [Tiered(target)],
            list(map(Tiered, results)),
            lambda each: bool(allowed.best(each.location)),
        ),
        tuple(_navigation_faults(target, allowed, results)),
    )


def _navigation_faults(
    target: Location, allowed: Authored, results: Sequence[Location]
) -> Iterator[Fault]:
    best = max(results, key=lambda each: match(each, target), default=None)
    if best is None or not match(best, target):
        best = None
        yield Fault(target, "missing")
    for each in results:
        hit = match(each, target)
        # The target counts once, so a second range that holds it is one too many.
        quality = (hit if each is best else Match.NONE) if hit else allowed.best(each)
        if quality is not Match.EXACT:
            yield Fault(each, "inexact" if quality else "unexpected")


def _status(weakest: Match, *, wrong: bool) -> str:
    if wrong or not weakest:
        return "failed"
    return "passed" if weakest is Match.EXACT else "position_unverified"


def _count(
    required: Sequence[Tiered], results: Sequence[Tiered], is_allowed: Callable[[Tiered], bool]
) -> Counter[str]:
    pairs = pair(required, results)
    leftovers = [result for number, result in enumerate(results) if number not in pairs]
    allowed = sum(map(is_allowed, leftovers))
    successful = len(pairs) == len(required)
    counts = Counter(f"{quality.name.lower()}_pairs" for quality in pairs.values())
    counts.update(
        queries=1,
        true_positives=len(pairs),
        false_negatives=len(required) - len(pairs),
        false_positives=len(leftovers) - allowed,
        policy_allowed=allowed,
        exact_set_queries=int(counts["exact_pairs"] == len(required) and not leftovers),
        successful_queries=int(successful),
        successful_leftovers=len(leftovers) if successful else 0,
    )
    return counts
