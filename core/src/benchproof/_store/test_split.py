"""The lock on test splits, and the count of their uses on this machine."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from benchproof._base.errors import UsageError
from benchproof._base.files import writing
from benchproof._contracts.manifest import Manifest
from benchproof._contracts.records import Task

_UNLOCK = "BENCHPROOF_UNLOCK_TEST"


def require_unlocked() -> None:
    """Raise UsageError unless the user has opened the test split. Runs check this themselves."""
    if os.environ.get(_UNLOCK) != "1":
        raise UsageError(
            "The test split is locked, so that nothing gets tuned on it. Develop on dev, and set "
            f"{_UNLOCK}=1 for a final measurement."
        )


def require_unlocked_for(tasks: Iterable[Task]) -> None:
    if any(task.split == "test" for task in tasks):
        require_unlocked()


def count_test_run(manifest: Manifest) -> int | None:
    """Count a run on a test split, once however often it resumes, and return the total."""
    if manifest.identity.split != "test":
        return None
    import platformdirs

    state = os.environ.get("BENCHPROOF_STATE_DIR") or platformdirs.user_state_path("benchproof")
    # An empty file for each run needs no lock when runs start together.
    folder = Path(state, "test-split-runs", quote(manifest.identity.family, safe=""))
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if manifest.parent is None and manifest.replay_of is None:
            (folder / quote(manifest.id, safe="")).touch()
        return sum(1 for _ in folder.iterdir())
