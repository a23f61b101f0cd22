"""Inspect AI's log: a zip archive with a header, a file for each sample, and their summaries."""

import json
import zipfile
from collections.abc import Sequence
from datetime import timedelta
from typing import TextIO

from benchproof import Json, Reporter, Run, UsageError
from benchproof_export._episodes import episodes_of
from benchproof_export._inspect_sample import SCORER, model_of, sample, spent

_LOG_VERSION = 2
_IN_A_SUMMARY = ("id", "epoch", "target", "metadata", "scores", "model_usage", "total_time", "uuid")
_SUMMARY_CHARACTERS = 1000


class InspectReporter(Reporter):
    """One run as an `.eval` file, for `inspect view` and `read_eval_log`."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        if len(runs) > 1:
            raise UsageError("An Inspect log holds one run. Write a file for each.")
        if out.isatty() or not hasattr(out, "buffer"):
            raise UsageError("An Inspect log is not text. Name its file with --out FILE.eval.")
        [run] = runs
        tasks = {task.id: task for task in run.manifest.tasks}
        summaries = []
        with zipfile.ZipFile(out.buffer, "w") as archive:

            def add(name: str, content: Json) -> None:
                # A name alone would be given the time of day, and no two exports would be equal.
                archive.writestr(zipfile.ZipInfo(name), json.dumps(content), zipfile.ZIP_DEFLATED)

            for episode in episodes_of(run):
                whole = sample(run, tasks[episode.task], episode)
                add(f"samples/{whole['id']}_epoch_{whole['epoch']}.json", whole)
                summaries.append(_summary(whole))
            add("summaries.json", summaries)
            add("header.json", _header(run))


def _summary(whole: dict[str, Json]) -> dict[str, Json]:
    return {
        **{name: whole[name] for name in _IN_A_SUMMARY},
        "input": whole["input"][:_SUMMARY_CHARACTERS],
        "error": whole["error"] and whole["error"]["message"],
        "message_count": len(whole["messages"]),
        "completed": True,
    }


def _header(run: Run) -> dict[str, Json]:
    report, manifest = run.report, run.manifest
    notes = [*manifest.notes, *manifest.profile.notes]
    # A run has no time of ending, and the viewer needs one.
    played = timedelta(seconds=report.timings.get("episodes", 0))
    return {
        "version": _LOG_VERSION,
        "status": "success" if report.completed else "cancelled",
        "eval": {
            "eval_id": manifest.id,
            "run_id": manifest.id,
            "task_id": manifest.id,
            "created": manifest.created.isoformat(),
            "task": report.identity.family,
            "task_version": report.identity.version,
            "task_args": manifest.options,
            "dataset": {
                "name": report.identity.family,
                "samples": manifest.subset_of or len(manifest.tasks),
                "sample_ids": [task.id for task in manifest.tasks],
            },
            "model": model_of(run),
            "model_args": manifest.adapter.options,
            "config": {"epochs": manifest.repeats},
            "packages": manifest.plugins,
            "metadata": {"benchproof": str(report.identity), "notes": notes},
        },
        "plan": {"name": report.identity.adapter, "steps": []},
        "results": {
            "total_samples": report.requested,
            "completed_samples": len(report.episodes) - report.statuses["infrastructure_error"],
            "scores": _scores(run),
        },
        "stats": {
            "started_at": manifest.created.isoformat(),
            "completed_at": (manifest.created + played).isoformat(),
            "model_usage": spent({model_of(run): report.usage}),
            "role_usage": spent({"judge": report.judge_usage, **report.role_usage}),
        },
    }


def _scores(run: Run) -> list[Json]:
    """Give our own mean and interval, which weigh groups as the profile says."""
    if (score := run.report.score) is None:
        return []
    figures = {"mean": score.mean, "low": score.low, "high": score.high}
    metrics = {name: {"name": name, "value": it} for name, it in figures.items() if it is not None}
    about = {"profile": run.manifest.profile.name, "interval": score.basis}
    return [{"name": SCORER, "scorer": SCORER, "metrics": metrics, "metadata": about}]
