"""A folder of sources that no path or link may leave, and positions in its files."""

import functools
import os
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from benchproof import UsageError, digest, read_bytes

MAX_FILES = 200_000
_MAX_FILE_MEBIBYTES = 64
_NOT_SOURCE = frozenset({".git", ".bifrost", "__pycache__"})
_BYTES_PER_UNIT = {"utf-8": 1, "utf-16": 2, "utf-32": 4}


def plain_path(path: str) -> str:
    """Return a relative path in its shortest spelling, or raise ValueError if it could escape."""
    parsed = PurePosixPath(path)
    if parsed.is_absolute() or ".." in parsed.parts or "\0" in path or "\\" in path:
        raise ValueError(f"the path {path!r} must be relative, with '/' and without '..'")
    return str(parsed)


class Workspace:
    """Reads files by relative path, and raises UsageError for any that lies outside the root."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.lines = functools.lru_cache(maxsize=256)(self._lines)
        """A file's lines: split at LF, less a trailing CR."""

    def locate(self, path: str) -> Path:
        """Return where a path leads, whether or not anything is there."""
        try:
            target = Path(os.path.realpath(self.root / plain_path(path)))
        except ValueError as error:
            raise UsageError(f"Refused: {error}.") from error
        if not target.is_relative_to(self.root):
            raise UsageError(f"Refused: {path!r} is a link that leads outside its folder.")
        if _NOT_SOURCE.intersection(target.relative_to(self.root).parts):
            raise UsageError(f"Refused: {path!r} is not part of the source.")
        return target

    @functools.cached_property
    def files(self) -> list[str]:
        """Every file's path, sorted. Links to folders are not followed."""
        return [path for path in self._entries if os.path.isfile(self.root / path)]  # noqa: PTH113

    def text(self, path: str) -> str:
        if not os.path.isfile(target := self.locate(path)):  # noqa: PTH113
            raise UsageError(f"There is no file {path!r}.")
        return read_bytes(target, max_mebibytes=_MAX_FILE_MEBIBYTES).decode(errors="replace")

    def digest(self) -> str:
        """Hash each file's path and content, and where each link to a folder leads."""
        files = {path: digest(self.root / path) for path in self.files}
        others = [path for path in self._entries if path not in files]
        return digest(
            files | {path: str(self.locate(path).relative_to(self.root)) for path in others}
        )

    def copy_to(self, folder: Path) -> "Workspace":
        """Make a writable copy, whose links stay inside the copy."""
        folder.mkdir(parents=True)
        for path in self._entries:
            original, copy = self.root / path, folder / path
            copy.parent.mkdir(parents=True, exist_ok=True)
            if original.is_symlink():
                copy.symlink_to(os.path.relpath(self.locate(path), original.parent))
            else:
                shutil.copyfile(original, copy)
                copy.chmod(0o755 if original.stat().st_mode & 0o100 else 0o644)
        return Workspace(folder)

    def to_units(self, path: str, line: int, column: int, encoding: str) -> int:
        """Turn a line and column of ours into an offset from 0 in an encoding's units."""
        before = self.line(path, line)[: column - 1]
        return _width(before, encoding) + column - 1 - len(before)

    def to_column(self, path: str, line: int, units: int, encoding: str) -> int:
        """Do the reverse. Past the end of a line, each unit is a column."""
        text = self.line(path, line)
        encoded = text.encode(_codec(encoding))[: units * _BYTES_PER_UNIT[encoding]]
        beyond = units - len(encoded) // _BYTES_PER_UNIT[encoding]
        return len(encoded.decode(_codec(encoding), errors="ignore")) + beyond + 1

    def line(self, path: str, line: int) -> str:
        """Return a line by its number from 1, or nothing if there is no such file or line."""
        try:
            lines = self.lines(path)
        except UsageError:
            return ""
        return lines[line - 1] if line <= len(lines) else ""

    def _lines(self, path: str) -> list[str]:
        return [line.removesuffix("\r") for line in self.text(path).split("\n")]

    @functools.cached_property
    def _entries(self) -> list[str]:
        entries = []
        for entry in self._walk():
            path = Path(entry.path).relative_to(self.root).as_posix()
            if entry.is_symlink():
                self.locate(path)
            entries.append(path)
            if len(entries) > MAX_FILES:
                raise UsageError(f"A source holds at most {MAX_FILES:,} files.")
        return sorted(entries)

    def _walk(self) -> Iterator[os.DirEntry[str]]:
        folders = [str(self.root)]
        while folders:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    if entry.name in _NOT_SOURCE:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    elif entry.is_symlink() or entry.is_file():
                        yield entry


def _codec(encoding: str) -> str:
    return encoding if encoding == "utf-8" else f"{encoding}-le"


def _width(text: str, encoding: str) -> int:
    return len(text.encode(_codec(encoding))) // _BYTES_PER_UNIT[encoding]
