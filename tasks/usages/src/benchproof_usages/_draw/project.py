"""The user's project: its files, and where it came from. Nothing here writes to it."""

import contextlib
import json
import os
import re
import shutil
import tomllib
from collections.abc import Iterable
from pathlib import Path

from benchproof import Record, UsageError, digest
from benchproof_usages._git import git
from benchproof_usages._workspace import MAX_FILES

_MAX_MEBIBYTES = 1024
_LEFT_OUT = (".git", ".hg", ".svn", ".tox", ".nox", ".bifrost", "__pycache__")
# A folder that holds one of these is a cache, a build, a run or an earlier draw.
_MARKS_OF_OUTPUT = ("CACHEDIR.TAG", "CMakeCache.txt", "episodes.jsonl", "draw.json")
_LINES_OF_A_HEADING = 12
_LICENCE = re.compile(r"\blicen[cs]e\b", re.IGNORECASE)
_LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright", re.IGNORECASE)


class Origin(Record):
    name: str
    commit: str | None
    differs_from_commit: bool
    licence: str | None
    """As the project's manifest or its licence file names it."""
    licence_files: tuple[str, ...]
    digest: str


class Project:
    def __init__(self, root: Path, out: Path) -> None:
        self.root = root.resolve()
        self.dependencies: list[str] = []
        """Folders of installed packages, which a check reads where they are."""
        self.all_files = sorted(self._walk(out.resolve()))
        """What a check may need, including what git ignores."""
        self._tracked = self._git_files("--cached", "--others")
        self.files = [
            path
            for path in self.all_files
            if not Path(path).name.startswith(".env") and path.isprintable() and "\\" not in path
            if path in self._tracked or not self._tracked
        ]
        """What goes into a corpus."""
        if sum((self.root / path).stat().st_size for path in self.all_files) > _MAX_MEBIBYTES << 20:
            raise UsageError(f"{root} holds over {_MAX_MEBIBYTES} MiB. Draw from a fresh checkout.")

    def copy(self, paths: Iterable[str], folder: Path) -> None:
        for path in paths:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.root / path, folder / path)
            (folder / path).chmod(0o755 if os.access(self.root / path, os.X_OK) else 0o644)

    def origin(self) -> Origin:
        commit = None
        if self._tracked:
            # A repository may have no commit yet.
            with contextlib.suppress(UsageError):
                commit = git(self.root, "rev-parse", "HEAD").decode().strip()
        licences = tuple(
            path for path in self.files if "/" not in path and _LICENCE_FILE.match(path)
        )
        return Origin(
            name=re.sub(r"[^\w.-]+", "-", self.root.name, flags=re.ASCII).strip(".-") or "project",
            commit=commit,
            differs_from_commit=bool(commit and self._git_files("--modified", "--others")),
            licence=self._declared_licence() or next(map(self._title, licences), None),
            licence_files=licences,
            digest=digest({path: digest(self.root / path) for path in self.files}),
        )

    def _walk(self, out: Path) -> Iterable[str]:
        count = 0
        for place, folders, files in os.walk(self.root):
            here = Path(place)
            for name in list(folders):
                folder = here / name
                if name == "node_modules" or (folder / "pyvenv.cfg").exists():
                    self.dependencies.append(folder.relative_to(self.root).as_posix())
                    folders.remove(name)
                elif (
                    name in _LEFT_OUT
                    or folder == out
                    or any((folder / mark).exists() for mark in _MARKS_OF_OUTPUT)
                ):
                    folders.remove(name)
            for name in files:
                path = here / name
                if name != ".git" and path.is_file() and path.resolve().is_relative_to(self.root):
                    yield path.relative_to(self.root).as_posix()
            if (count := count + len(files)) > MAX_FILES:
                raise UsageError(f"{self.root} holds over {MAX_FILES:,} files.")

    def _git_files(self, *which: str) -> set[str]:
        try:
            listed = git(self.root, "ls-files", "-z", "--exclude-standard", *which)
        except UsageError:
            return set()
        return set(filter(None, os.fsdecode(listed).split("\0")))

    def _declared_licence(self) -> str | None:
        for name, keys in (
            ("package.json", ["license"]),
            ("Cargo.toml", ["package", "license"]),
            ("pyproject.toml", ["project", "license"]),
            ("pyproject.toml", ["project", "license", "text"]),
            ("pyproject.toml", ["tool", "poetry", "license"]),
        ):
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
                text = (self.root / name).read_text("utf-8-sig")
                value = json.loads(text) if name.endswith(".json") else tomllib.loads(text)
                for key in keys:
                    value = value[key]
                if isinstance(value, str):
                    return value
        return None

    def _title(self, path: str) -> str:
        lines = (self.root / path).read_text("utf-8-sig", errors="replace").splitlines()
        titles = (line.strip() for line in lines[:_LINES_OF_A_HEADING] if _LICENCE.search(line))
        return next(titles, f"See {path}")
