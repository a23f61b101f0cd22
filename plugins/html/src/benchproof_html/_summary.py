"""The sentences and counts at the top of a run's page."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from benchproof import Report, Usage
from benchproof_html._ledger import CRASHED, EXCLUDED, Cost, Ledger
from benchproof_html._panels import Where
from benchproof_html._spelling import ABSENT, bounds, counted, dollars, duration, spell


class Tile(NamedTuple):
    name: str
    value: str
    remark: str
    where: Where | None = None


class Notice(NamedTuple):
    text: str
    where: Where | None = None


def coverage(ledger: Ledger) -> str:
    """Say which tasks a score is over. A run of format 1 does not know how many it left out."""
    manifest = ledger.run.manifest
    played, whole = len(manifest.tasks), manifest.subset_of
    words = f"{played:,} of the split's {whole:,} tasks" if whole else counted(played, "task")
    if ledger.report.completed and ledger.scored_tasks < played:
        words += f", {ledger.scored_tasks:,} of them scored"
    return words


def citation(ledger: Ledger) -> str | None:
    report, manifest = ledger.report, ledger.run.manifest
    if (score := report.score) is None:
        return None
    interval = "" if score.low is None else f" ({score.level:.0%} interval {bounds(score)})"
    chosen = (f"{key} {_placeless(value)}" for key, value in manifest.settings().items())
    errors = report.statuses["infrastructure_error"]
    parts = [
        f"{score.mean:.3f}{interval} on {report.identity}",
        coverage(ledger),
        ", ".join(chosen),
        f"{counted(errors, 'episode')} ended in an error" if errors else "",
        "a replay" if manifest.replay_of else "",
        report.venue.scope,
    ]
    return "; ".join(filter(None, parts))


def _placeless(setting: str) -> str:
    """Where a corpus lies on this machine means nothing to a reader, but its name does."""
    path = PurePath(setting)
    return path.name if path.is_absolute() else setting


def tiles(ledger: Ledger) -> Iterator[Tile]:
    report, manifest = ledger.report, ledger.run.manifest
    played, scored = len(ledger.results), len(ledger.counted)
    planned = coverage(ledger)
    if manifest.repeats > 1:
        planned += f", {manifest.repeats:,} repeats each"
    if not report.completed:
        planned = f"of {report.requested:,} planned: {planned}"
    yield Tile("Episodes", f"{played:,}", planned, {})
    passed = sum(result.passed for result in ledger.counted)
    threshold = f"a score of {manifest.profile.pass_threshold:g} or more"
    yield Tile("Passed", f"{passed:,}", f"of {scored:,}, with {threshold}", {"passed": True})
    stopped = sum(result.status != "ok" and not result.passed for result in ledger.counted)
    why = f"{scored - passed - stopped:,} scored less, {stopped:,} cut short"
    yield Tile("Did not pass", f"{scored - passed:,}", why, {"passed": False})
    seconds, so_far = report.timings.get("episodes", 0.0), "" if report.completed else " so far"
    each = f"summed over episodes, {duration(seconds / max(played, 1))} each"
    yield Tile(f"Time{so_far}", duration(seconds), each)
    helpers = helpers_usage(report)
    if report.usage is None:
        yield Tile("Cost", ABSENT, "the agent reported no model usage")
    else:
        retried = any(result.retried_after for result in ledger.results)
        about = [ledger.cost.gap, "over all attempts" if retried else "", tokens(report.usage)]
        remark = "; ".join(filter(None, about))
        yield Tile("Cost of the agent" if helpers else "Cost", at_least(ledger.cost), remark)
    for who, usage in helpers.items():
        yield Tile(f"Cost of {who}{so_far}", dollars(usage.cost), tokens(usage))


def at_least(cost: Cost) -> str:
    if cost.gap and cost.dollars is not None:
        return f"at least {dollars(round(cost.dollars, 4))}"
    return dollars(cost.dollars)


def helpers_usage(report: Report) -> dict[str, Usage]:
    judges = {"judges": report.judge_usage} if report.judge_usage else {}
    return {f"role {role}": usage for role, usage in report.role_usage.items()} | judges


def tokens(usage: Usage) -> str:
    if usage.input_tokens is None and usage.output_tokens is None:
        return "tokens unknown"
    return f"{spell(usage.input_tokens)} tokens in, {spell(usage.output_tokens)} out"


def warnings(ledger: Ledger) -> Iterator[Notice]:
    """Yield what makes the score something other than it seems."""
    report, manifest = ledger.report, ledger.run.manifest
    done = f"{len(ledger.results):,} of {report.requested:,} episodes"
    if not report.completed and ledger.run.running:
        yield Notice(f"Running: {done} are done. There is no score until all are.")
    elif not report.completed:
        yield Notice(
            f"Unfinished: {done}, so there is no score, and this page is not evidence. "
            "'benchproof resume' finishes the run."
        )
    if manifest.subset_of:
        yield Notice(f"This run covers {coverage(ledger)}, and says nothing of the rest.")
    yield from _errors(ledger)
    if retried := [result for result in ledger.results if result.retried_after]:
        causes = _tallied(Counter(kind for result in retried for kind in result.retried_after))
        said = f"Played again: {len(retried):,} of {report.requested:,} episodes, after {causes}."
        yield Notice(said, {"retried_after!=": None})
    if unearned := report.unearned():
        names = ", ".join(unearned)
        yield Notice(f"The profile weights {names}, which no episode has, so it earns 0.")
    if manifest.grade_failures and ledger.cut_short:
        said = "Episodes that were cut short are scored by their metrics here, and not as 0."
        yield Notice(said, {"status!=": "ok"})
    if manifest.replay_of:
        recorded = manifest.replay_of[:12]
        yield Notice(f"A replay of recorded calls ({recorded}). The adapter did not play.")


def _errors(ledger: Ledger) -> Iterator[Notice]:
    """Only a crash is known to be the agent's. Whose fault another error is, is not recorded."""
    fate = "scored by their metrics" if ledger.run.manifest.grade_failures else "scored as 0"
    if crashes := ledger.outcomes[CRASHED]:
        said = f"The agent's own program crashed in {counted(crashes, 'episode')}, {fate}."
        yield Notice(said, {"result": CRASHED})
    kinds = Counter(
        result.failure.kind
        for result in ledger.results
        if result.failure and ledger.outcome(result) == "infrastructure error"
    )
    if kinds:
        said = f"{counted(kinds.total(), 'episode')} ended in an error, {fate}: {_tallied(kinds)}."
        yield Notice(said, {"result": "infrastructure error"})


def _tallied(kinds: Counter[str]) -> str:
    return ", ".join(f"{kind} ({count:,})" for kind, count in kinds.most_common())


def notes(ledger: Ledger) -> Iterator[Notice]:
    report, manifest = ledger.report, ledger.run.manifest
    if excluded := ledger.outcomes[EXCLUDED]:
        said = f"The profile leaves {counted(excluded, 'episode')} out of every average."
        yield Notice(said, {"result": EXCLUDED})
    if not report.repeatable:
        yield Notice("An environment is not repeatable, so 'reproduce' only scores its record.")
    if report.test_split_runs is not None:
        times = counted(report.test_split_runs, "time")
        yield Notice(f"This test split had been run {times} on that machine.")
    if parent := manifest.parent:
        yield Notice(f"Derived from the run {parent.path.name} ({parent.journal_digest[:12]}).")
    yield from map(Notice, (*manifest.notes, *manifest.profile.notes))
