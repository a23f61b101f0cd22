"""Finding a source's files on this machine, and checking them."""

import importlib.util
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from benchproof import UsageError, digest
from benchproof_workflows._download import DownloadError, download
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


def gather(sources: Iterable[Source], data: Path | None, mirror: str | None) -> list[LocalData]:
    """Find each source in `data`, or else in the cache, downloading what that lacks.

    Every missing file is named at once, before anything is computed.
    """
    if data is not None and not data.is_dir():
        raise UsageError(f"{data}: no such folder.")
    folder = data or cache_folder()
    found, missing = [], []
    failure: DownloadError | None = None
    for source in sources:
        # After one failure the rest would wait out the same time-out.
        if _at_hand(source, folder) is None and data is None and failure is None:
            try:
                download(_absent(source, folder), folder, mirror)
            except DownloadError as error:
                failure = error
        if copy := _at_hand(source, folder):
            found.append(_checked(copy, folder))
        else:
            missing += [_how_to_get(file, folder) for file in _absent(source, folder)]
    if missing:
        cause = f"{failure} " if failure else ""
        raise UsageError("\n".join([f"{cause}Raw data is missing:", *missing]))
    return found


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
