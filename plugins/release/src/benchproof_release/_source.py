"""The git checkout from whose commits images are built."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import benchproof
from benchproof import UsageError
from benchproof_release._programs import ProgramError, call

_CORE = "core/pyproject.toml"


class Source:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, take the checkout from which benchproof is running."""
        start = folder or Path(benchproof.__file__).parent
        try:
            self.root = Path(call("git", "-C", start, "rev-parse", "--show-toplevel").strip())
            self._git("cat-file", "-e", f"HEAD:{_CORE}")
        except ProgramError as error:
            where = f"{folder} is not one" if folder else "Name one with --source DIR"
            raise UsageError(f"An image needs a git clone of benchproof. {where}.") from error

    def _git(self, *arguments: str | Path) -> str:
        return call("git", "-C", self.root, *arguments)

    def is_dirty(self) -> bool:
        return bool(self._git("status", "--porcelain", "--untracked-files=no"))

    def head(self) -> str:
        if self.is_dirty():
            raise UsageError(
                f"{self.root} has uncommitted changes, which an image would lack. Commit them."
            )
        return self._git("rev-parse", "HEAD").strip()

    def release(self, revision: str) -> str:
        try:
            project = tomllib.loads(self._git("show", f"{revision}:{_CORE}"))
        except ProgramError as error:
            raise UsageError(f"{self.root} lacks the commit {revision}. Fetch it.") from error
        return str(project["project"]["version"])

    def export(self, revision: str, folder: Path) -> None:
        archive = folder.with_suffix(".tar")
        self._git("archive", "--output", archive, revision)
        folder.mkdir()
        call("tar", "-xf", archive, "-C", folder)


def member_folders(tree: Path, wanted: Iterable[str]) -> list[Path]:
    """Find members and those they need, so that none is taken from a stranger on an index."""
    members: dict[str, tuple[Path, Any]] = {}
    for path in (tree / _CORE, *tree.glob("*/*/pyproject.toml")):
        project = tomllib.loads(path.read_text("utf-8")).get("project", {})
        members[project.get("name", "")] = (path.parent, project)
    needed = list(dict.fromkeys(["benchproof-core", *wanted]))
    for name in needed:
        if name not in members:
            raise UsageError(f"The source has no member named {name!r} at this commit.")
        for requirement in members[name][1].get("dependencies", ()):
            other = re.split(r"[^\w.-]", requirement, maxsplit=1)[0]
            if (other in members or other.startswith("benchproof-")) and other not in needed:
                needed.append(other)
    return [members[name][0] for name in needed]
