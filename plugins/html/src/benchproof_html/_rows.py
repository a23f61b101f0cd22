"""The rows of the episode table, and what its script must know to read them."""

from collections.abc import Iterator, Mapping

from benchproof import Json, Result, ScoringProfile, printable
from benchproof_html._hook import FamilyPanels
from benchproof_html._leaderboard import Entry
from benchproof_html._ledger import EXCLUDED
from benchproof_html._links import column_name
from benchproof_html._panels import Value
from benchproof_html._spelling import rounded, spell, visible


def describe(entry: Entry) -> Json:
    manifest = entry.run.manifest
    profile = manifest.profile
    return {
        "name": printable(entry.name),
        "id": printable(manifest.id),
        "folder": printable(entry.folder),
        "profile": printable(profile.name),
        "weights": _columns(profile.weights, "metrics"),
        "shown": [*_columns(dict.fromkeys(profile.show), "metrics")],
        "renormalise": profile.renormalise,
        "threshold": profile.pass_threshold,
        "gradesFailures": manifest.grade_failures,
    }


def rows(entry: Entry, panels: FamilyPanels) -> Iterator[dict[str, Json]]:
    """Yield a row for each of the ledger's results."""
    ledger, run = entry.ledger, entry.run
    tasks = {task.id: task for task in run.manifest.tasks}
    for result, stored in zip(ledger.results, ledger.stored, strict=True):
        task, outcome = tasks[result.task], ledger.outcome(result)
        row: dict[str, Json] = {
            "run": entry.number,
            "task": printable(task.id),
            "group": printable(task.group),
            "repeat": result.repeat,
            "status": result.status,
            "result": outcome,
            "score": rounded(result.score),
            "passed": None if outcome == EXCLUDED else result.passed,
            "labels": _columns(task.labels, "labels"),
            "metrics": _columns(result.metrics, "metrics"),
        }
        rare = {
            "added": _columns(panels.columns(run, result), "family"),
            "gates": _gates(run.manifest.profile, result, excluded=outcome == EXCLUDED),
            "mistakes": list(map(visible, result.mistakes)),
            "retried_after": ", ".join(map(printable, result.retried_after)),
        }
        row |= {name: value for name, value in rare.items() if value}
        if failure := result.failure:
            row |= {"failure": printable(failure.kind), "message": visible(failure.message)}
        if stored:
            row |= {"seconds": round(stored.seconds, 4), "calls": stored.calls}
            row |= {"tokens": stored.tokens, "cost": rounded(stored.cost)}
        yield row


def _columns(values: Mapping[str, Value], source: str) -> dict[str, Value]:
    return {
        printable(column_name(name, source)): (
            printable(value) if isinstance(value, str) else rounded(value)
        )
        for name, value in values.items()
    }


def _gates(profile: ScoringProfile, result: Result, *, excluded: bool) -> list[str]:
    """Name the conditions by which the profile excluded an episode, or set its score to 0."""
    return [
        printable(f"{gate.metric} is {spell(result.metrics[gate.metric])}")
        for gate in (profile.exclude_if if excluded else profile.zero_if)
        if gate.holds(result.metrics)
    ]
