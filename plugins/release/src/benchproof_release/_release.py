"""A frozen release as it is stored: `release.json`, and the files that it binds."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import Field

from benchproof import Record, Score, UsageError, Venue, digest

MANIFEST = "release.json"
CORPUS = "corpus"
RUNS = "runs"
RUN_FILES = ("report.json", "manifest.json", "episodes.jsonl")
MAX_CORPUS_FILES = 200_000
MAX_CORPUS_BYTES = 8 << 30

Name = Annotated[str, Field(pattern=r"^\w[\w.+-]*$", max_length=120)]


class FrozenRun(Record):
    name: Name
    """Its folder under `runs`."""
    identity: str
    score: Score | None
    episodes: int
    venue: Venue


class Release(Record):
    format: int = 1
    release: Name
    family: str
    runs: tuple[FrozenRun, ...] = Field(min_length=1)
    corpus: str | None = Field(pattern=rf"^{CORPUS}(/[^/]+)?$")
    """Where the bundle holds it. None for the one that ships with the family."""
    files: dict[str, str]
    """The SHA-256 of each file of the runs and the corpus."""


def file_digests(folder: Path) -> dict[str, str]:
    paths = (*files_under(folder / RUNS), *files_under(folder / CORPUS))
    return {path.relative_to(folder).as_posix(): digest(path) for path in paths}


def files_under(root: Path) -> list[Path]:
    """List a folder's files without its git history, refusing links that a bundle cannot hold."""
    found: list[Path] = []
    size = 0
    for place, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name not in (".git", "__pycache__")]
        for path in (Path(place, name) for name in (*folders, *files) if name != ".git"):
            if path.is_symlink() and not (
                path.is_file() and path.resolve().is_relative_to(root.resolve())
            ):
                raise UsageError(f"{path} is a link, and not to a file inside {root}.")
            if path.is_file():
                found.append(path)
                size += path.stat().st_size
        if len(found) > MAX_CORPUS_FILES or size > MAX_CORPUS_BYTES:
            raise UsageError(
                f"{root} is past the limit of {MAX_CORPUS_FILES:,} files or "
                f"{MAX_CORPUS_BYTES >> 30} GiB."
            )
    return sorted(found)
