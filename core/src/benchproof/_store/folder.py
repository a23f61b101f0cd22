"""A run's folder: the names in it, and the lock on it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchproof._base.errors import UsageError
from benchproof._base.files import TEMPORARY_SUFFIX, writing

MANIFEST = "manifest.json"
JOURNAL = "episodes.jsonl"
REPORT = "report.json"
PARTIAL_REPORT = "report.partial.json"
IMAGES = "images"
UNFINISHED = "unfinished"
CODE = "code"
_LOCK = ".lock"
_LEFT_BY_FILE_MANAGERS = (".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep")

PathLike = str | os.PathLike[str]


def is_run(path: Path) -> bool:
    return (path / MANIFEST).is_file()


def require_run(path: Path) -> None:
    if not is_run(path):
        raise UsageError(f"{path} is not a run: it has no {MANIFEST}.")


def is_part_of_a_run(path: Path) -> bool:
    path = path.resolve()
    ours = path.name in (MANIFEST, JOURNAL, REPORT, PARTIAL_REPORT)
    return ours and (path.parent / MANIFEST).exists()


def require_vacant(path: Path) -> None:
    """Refuse a place that holds more than what a run killed before its manifest leaves."""
    if (path / MANIFEST).exists():
        finish = f", or finish that one with 'benchproof resume {path}'"
        raise UsageError(
            f"{path} already holds a run, and runs are never overwritten. Choose another --out"
            f"{'' if (path / REPORT).exists() else finish}."
        )
    if path.exists() and not (path.is_dir() and all(map(_is_litter, path.iterdir()))):
        raise UsageError(f"{path} exists and is not an empty folder. Choose another --out.")


def _is_litter(entry: Path) -> bool:
    return entry.name in (_LOCK, *_LEFT_BY_FILE_MANAGERS) or is_half_written(entry)


def is_half_written(entry: Path) -> bool:
    ours = tuple(f".{name}." for name in (MANIFEST, JOURNAL, REPORT, PARTIAL_REPORT))
    return entry.name.startswith(ours) and entry.suffix == TEMPORARY_SUFFIX


def find_runs(folder: PathLike) -> Iterator[Path]:
    """Yield the runs in and under a folder, by name. Links and hidden folders are not followed."""
    for place, folders, files in os.walk(folder):
        if MANIFEST in files and not {JOURNAL, REPORT, PARTIAL_REPORT}.isdisjoint(files):
            yield Path(place)
            folders.clear()
        folders[:] = sorted(name for name in folders if not name.startswith("."))


def is_locked(path: Path) -> bool:
    """Say whether a process is working on a run, without writing to its folder."""
    try:
        import fcntl

        with (path / _LOCK).open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except (ImportError, OSError):
        pass
    return False


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Make a folder and hold its lock, which the system releases however this process ends."""
    import filelock

    # A reader holds the lock for an instant, to see whether the run is live.
    lock = filelock.FileLock(path / _LOCK, timeout=0.1, poll_interval=0.01)
    with writing(path):
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise UsageError(
                f"Another process is working on {path}. Wait for it to end, or stop it."
            ) from None
    try:
        yield
    finally:
        lock.release()
