"""A run as a flat table, with a row for each episode."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchproof._base.json import Json
from benchproof._contracts.manifest import Report
from benchproof._contracts.recording import as_text
from benchproof._contracts.records import Episode, StepTrace, Usage, spent_on_judges, total
from benchproof._scoring.tally import Key
from benchproof._store.episodes import EpisodeJournal

_ABOUT_THE_PLAY = (
    "answer",
    "input_tokens",
    "output_tokens",
    "cost",
    "judge_cost",
    "seconds",
    "prompt",
)


def rows_of(
    path: Path, report: Report, journal: EpisodeJournal | None
) -> Iterator[dict[str, Json]]:
    """The columns of the first release come first, and keep their names."""
    manifest = report.manifest
    tasks = {task.id: task for task in manifest.tasks}
    labels = sorted({name for task in manifest.tasks for name in task.labels})
    attempts = _Attempts(journal) if journal else None
    for result in report.episodes:
        task = tasks[result.task]
        row = {
            "run": str(path),
            **report.identity.model_dump(),
            "completed": report.completed,
            "task": task.id,
            "group": task.group,
            "repeat": result.repeat,
            "status": result.status,
            "failure": result.failure.kind if result.failure else None,
            "score": result.score,
            "passed": result.passed,
        }
        _extend(row, {name: result.metrics.get(name) for name in manifest.metrics}, "metrics")
        played = attempts.about((task.id, result.repeat)) if attempts else {}
        mistakes = () if result.passed else result.mistakes
        _extend(row, {"mistakes": "; ".join(mistakes) or None}, "episode")
        _extend(row, {name: played.get(name) for name in _ABOUT_THE_PLAY}, "episode")
        _extend(row, {name: task.labels.get(name) for name in labels}, "labels")
        yield row


def _extend(row: dict[str, Json], columns: dict[str, Json], prefix: str) -> None:
    row.update({f"{prefix}.{name}" if name in row else name: it for name, it in columns.items()})


class _Attempts:
    """The last attempt at an episode has its answer, and all of them together have its cost."""

    def __init__(self, journal: EpisodeJournal) -> None:
        self._journal = journal
        self._offsets: dict[Key, int] = {}
        self._usage: defaultdict[Key, dict[int, Usage]] = defaultdict(dict)
        for offset, episode in journal.read():
            self._offsets[episode.task, episode.repeat] = offset
            if episode.usage:
                self._usage[episode.task, episode.repeat][episode.attempt] = episode.usage

    def about(self, key: Key) -> dict[str, Json]:
        episode = self._journal.read_at(self._offsets[key])
        usage = total(self._usage[key].values()) or Usage()
        return {
            "answer": _answer_of(episode),
            **usage.model_dump(include={"input_tokens", "output_tokens", "cost"}),
            "judge_cost": (spent_on_judges(episode) or Usage()).cost,
            "seconds": episode.seconds,
            "prompt": next(map(_prompt_of, episode.trace.steps), None),
        }


def _answer_of(episode: Episode) -> str | None:
    return None if episode.trace.answer is None else as_text(episode.trace.answer)


def _prompt_of(step: StepTrace) -> str | None:
    return "\n\n".join(filter(None, [step.system, step.prompt])) or None
