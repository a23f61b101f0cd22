"""The cases that a stored run played, for whoever shows its answers in their source."""

from pathlib import Path

from benchproof import Run, UsageError, require_unlocked
from benchproof_usages._options import UsagesOptions
from benchproof_usages._questions import Subject


class StoredCases:
    def __init__(self, run: Run, moved_to: Path | None = None) -> None:
        if run.report.identity.split == "test":
            require_unlocked()
        moved = {"corpus": moved_to, "suite": "basic"} if moved_to else {}
        self.corpus = UsagesOptions.model_validate(run.manifest.options | moved).open_corpus()
        self._now = {task.id: task.digest for task in self.corpus.tasks()}
        self._played = {task.id: task.digest for task in run.manifest.tasks}

    def subject(self, task_id: str) -> Subject:
        if self._now.get(task_id) != self._played[task_id]:
            raise UsageError(f"The corpus no longer holds the case {task_id} as it was played.")
        name, case = self.corpus.cases[task_id]
        document = self.corpus.documents[name]
        return Subject(document, case, self.corpus.workspace(document))
