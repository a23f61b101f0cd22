"""Checking a stored run's digests and totals, with no plugin and nothing played."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

from benchproof._base.differences import ROUND_OFF, Likeness
from benchproof._base.errors import UsageError
from benchproof._base.json import Json, shorten
from benchproof._contracts.image import file_name
from benchproof._contracts.manifest import Report
from benchproof._contracts.profile import digest_of
from benchproof._contracts.records import Check, Result, images_in
from benchproof._scoring.summary import summarise
from benchproof._scoring.tally import Tally
from benchproof._store.folder import IMAGES, MANIFEST, REPORT
from benchproof._store.run import Run, finished_run
from benchproof._store.store import Store

_FROM_RESULTS = {"identity", "score", "valid_only", "requested", "statuses", "excluded", "passed"}
_FROM_RESULTS |= {"groups", "metrics", "first_attempts"}


def verify(run: Run | str | os.PathLike[str]) -> list[Check]:
    """Check that a report follows from its own episodes, and from the journal if that is there."""
    # A report under another name is a copy, and says nothing of the files beside it.
    copied = not isinstance(run, Run) and Path(run).is_file() and Path(run).name != REPORT
    run = finished_run(run)
    report, manifest = run.report, run.manifest
    wanted = sorted((task.id, n) for task in manifest.tasks for n in range(manifest.repeats))
    played = sorted((result.task, result.repeat) for result in report.episodes)
    faults: dict[str, str | None] = {
        "scope": "" if played == wanted else "the episodes are not those of the manifest",
        "profile digest": _first_change(manifest.profile_digest, digest_of(manifest.profile)),
        "scores": next(_wrong_scores(report), ""),
        "totals": None,
        "digests": None,
        "journal": None,
    }
    if played == wanted:
        fault = _compare(report, _summed_again(report), _FROM_RESULTS)
        faults["totals"] = fault if fault and not _has_abrupt_totals(report) else ""
    if not copied and (run.path / MANIFEST).exists():
        faults |= _against_files(run)
    return [
        Check(
            name=name,
            subject=str(run.path),
            outcome="skipped" if fault is None else "failed" if fault else "passed",
            detail=fault or "",
        )
        for name, fault in faults.items()
    ]


def with_todays_totals(report: Report) -> Report:
    """Work an honest report's totals out again, if it used the first release's formulas."""
    wanted = {task.id for task in report.manifest.tasks}
    if {result.task for result in report.episodes} != wanted or not _has_abrupt_totals(report):
        return report
    today = _summed_again(report)
    return report.model_copy(update={name: getattr(today, name) for name in _FROM_RESULTS})


def _has_abrupt_totals(report: Report) -> bool:
    return not _compare(report, _summed_again(report, abrupt=True), _FROM_RESULTS)


def _summed_again(report: Report, *, abrupt: bool = False) -> Report:
    tally = Tally()
    tally.results = {(result.task, result.repeat): result for result in report.episodes}
    return summarise(
        report.manifest, report.manifest_digest, tally, journal_digest="", abrupt=abrupt
    )


def _wrong_scores(report: Report) -> Iterator[str]:
    def follows(result: Result) -> bool:
        if result.status != (result.failure.status if result.failure else "ok"):
            return False
        graded = result.failure is None or report.manifest.grade_failures
        score, passed = report.manifest.profile.grade(result.metrics) if graded else (0.0, False)
        return math.isclose(score, result.score, abs_tol=ROUND_OFF) and passed == result.passed

    for result in report.episodes:
        if not follows(result):
            yield f"{result.task}, repeat {result.repeat}, does not follow from its metrics"


def _against_files(run: Run) -> dict[str, str | None]:
    try:
        store = Store(run.path)
        again = summarise(
            store.manifest,
            store.manifest_digest,
            store.tally,
            journal_digest=store.journal.digest(),
        )
    except (UsageError, KeyError) as error:
        return {"journal": str(error)}
    from_journal = {"episodes", "usage", "judge_usage", "role_usage", "repeatable"}
    return {
        "digests": _compare(run.report, again, {"manifest", "manifest_digest", "journal_digest"}),
        "journal": _compare(run.report, again, from_journal) or _lost_image(store),
    }


def _lost_image(store: Store) -> str:
    for offset in store.offsets.values():
        for image in images_in(store.journal.read_at(offset).trace):
            if image._content is None:
                return f"{IMAGES}/{file_name(image)} is missing or has changed"
    return ""


def _compare(stored: Report, again: Report, fields: set[str]) -> str:
    was, comes_to = (each.model_dump(mode="json", include=fields) for each in (stored, again))
    return _first_change(was, comes_to)


def _first_change(stored: Json, actual: Json) -> str:
    for change in Likeness(ROUND_OFF).mismatches(stored, actual):
        was, comes_to = shorten(str(change.expected)), shorten(str(change.actual))
        return f"{change.path or 'it'} is {was} in the report, but comes to {comes_to}"
    return ""
