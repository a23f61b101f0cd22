"""Finding a source's files on this machine, and checking them."""

import importlib.util
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from benchproof import UsageError, digest
from benchproof_workflows._download import Downloads
from benchproof_workflows._source import DataFile, Source


class LocalData(NamedTuple):
    """The copy of a source that is at hand, with its files checked."""

    source: Source
    paths: list[Path]
    hashes: dict[str, str]

    def read(self) -> Any:
        # A worker on another machine may have other files under these names.
        if {*map(_sha256, self.paths)} != {*self.hashes.values()}:
            raise UsageError(f"{self.paths[0].parent} holds other data than was checked at first.")
        return self.source.read(*self.paths)


def cache_folder() -> Path:
    cache = os.environ.get("BENCHPROOF_CACHE_DIR") or platformdirs.user_cache_path("benchproof")
    return Path(cache, "data")


class Gathered(NamedTuple):
    found: list[LocalData | None]
    """For each source, its copy, or None if that could not be downloaded."""
    lacking: list[str]
    """Lines that say what is missing, why, and how to get it."""

    def require_all(self) -> None:
        if self.lacking:
            raise UsageError("\n".join(self.lacking))


def gather(sources: Iterable[Source], data: Path | None, mirror: str | None) -> Gathered:
    """Find each source in `data`, or else in the cache, downloading what that lacks.

    It raises if `data` lacks any, or if there is nothing to go on with.
    """
    if data is not None and not data.is_dir():
        raise UsageError(f"{data}: no such folder.")
    folder = data or cache_folder()
    downloads, found, missing = Downloads(folder, mirror), list[LocalData | None](), []
    for source in sources:
        if _at_hand(source, folder) is None and data is None:
            downloads.fetch(_absent(source, folder))
        copy = _at_hand(source, folder)
        found.append(_checked(copy, folder) if copy else None)
        missing += [] if copy else [_how_to_get(file, folder) for file in _absent(source, folder)]
    lacking = [*downloads.failures, "Raw data is missing:", *missing] if missing else []
    gathered = Gathered(found, lacking)
    if data is not None or not any(found):
        gathered.require_all()
    return gathered


def _at_hand(source: Source, folder: Path) -> Source | None:
    return next((copy for copy in source.copies() if not _absent(copy, folder)), None)


def _absent(source: Source, folder: Path) -> list[DataFile]:
    return [
        file for file in source.files if not (path := _path(file, folder)) or not path.is_file()
    ]


def _path(file: DataFile, folder: Path) -> Path | None:
    if file.package is None:
        return folder / file.path
    # Found without importing it: statsmodels alone would take seconds.
    spec = importlib.util.find_spec(file.package)
    return Path(spec.origin).parent / file.path if spec and spec.origin else None


def _checked(source: Source, folder: Path) -> LocalData:
    paths, hashes = [], {}
    for file in source.files:
        path = _path(file, folder)
        assert path is not None
        actual = _sha256(path)
        if file.sha256 is not None and actual != file.sha256.lower():
            remedy = f"Reinstall {file.package}." if file.package else "Delete or replace it."
            raise UsageError(
                f"{path} is damaged or is another version: its SHA-256 is {actual}, "
                f"not {file.sha256}. {remedy}"
            )
        paths.append(path)
        # A table may be shared, so it names no folder of this machine.
        name = path.name if Path(file.path).is_absolute() else file.path
        hashes[f"{file.package}/{name}" if file.package else name] = actual
    return LocalData(source, paths, hashes)


def _sha256(path: Path) -> str:
    try:
        return digest(path)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}.") from error


def _how_to_get(file: DataFile, folder: Path) -> str:
    if file.package:
        return f"  {file.path}: install or reinstall the package {file.package}"
    if file.url is None:
        return f"  {file.path}: it has no address; put it at {folder / file.path}"
    address = f"{file.member} out of {file.url}" if file.member else file.url
    return f"  {file.path}: get {address} and put it at {folder / file.path}"
