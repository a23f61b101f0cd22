"""Downloading raw data, so that a file is either whole and checked or not there."""

import importlib.metadata
import logging
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchproof import BenchproofError, atomic_file
from benchproof_workflows._source import DataFile

_MAX_BYTES = 2 << 30
_CHUNK_BYTES = 1 << 16
_SECONDS_OF_SILENCE = 30


class DownloadError(Exception):
    pass


class _Unreachable(DownloadError):
    """The server never began to answer."""


class Downloads:
    """Goes on after a failure, and keeps its cause. A mirror replaces each `https://`."""

    def __init__(self, folder: Path, mirror: str | None) -> None:
        self.failures: list[str] = []
        self._folder, self._mirror = folder, mirror
        self._unreachable: set[str] = set()

    def fetch(self, files: Sequence[DataFile]) -> None:
        """Fetch those files that have an address."""
        for url in dict.fromkeys(file.url for file in files if file.url):
            mirror = self._mirror
            address = f"{mirror.rstrip('/')}/{url.partition('://')[2]}" if mirror else url
            host = address.partition("://")[2].partition("/")[0]
            # Its other files would each wait out the same time-out.
            if host in self._unreachable:
                continue
            try:
                _download(address, [file for file in files if file.url == url], self._folder)
            except DownloadError as error:
                self.failures.append(str(error))
                if isinstance(error, _Unreachable):
                    self._unreachable.add(host)


def _download(address: str, wanted: Sequence[DataFile], folder: Path) -> None:
    # Not in the cache, where a killed process would leave a part behind.
    with tempfile.TemporaryDirectory() as scratch:
        fetched = _fetch(address, Path(scratch))
        for file in wanted:
            content = _extract(fetched, file.member, address) if file.member else fetched
            _keep(content, file, folder, address)


def _fetch(address: str, scratch: Path) -> Path:
    import pooch

    pooch.get_logger().setLevel(logging.ERROR)
    progress = _Progress(address)
    responses: list[Any] = []
    downloader = pooch.HTTPDownloader(
        progressbar=progress,
        chunk_size=_CHUNK_BYTES,
        timeout=_SECONDS_OF_SILENCE,
        # Zenodo refuses the name that requests would give.
        headers={"User-Agent": f"benchproof/{importlib.metadata.version('benchproof-workflows')}"},
        # pooch leaves a response open if it does not read it to the end.
        hooks={"response": lambda response, **_: responses.append(response)},
    )
    try:
        return Path(pooch.retrieve(address, None, "download", scratch, downloader=downloader))
    except (OSError, ValueError) as error:
        fault = DownloadError if responses else _Unreachable
        raise fault(f"Cannot download {address} ({_cause(error)}).") from error
    finally:
        progress.close()
        for response in responses:
            response.close()


def _cause(error: BaseException) -> str:
    """Dig the system's own words out of the layers that requests wraps around them."""
    if (response := getattr(error, "response", None)) is not None:
        return f"HTTP {response.status_code}"
    while error.__context__ is not None:
        error = error.__context__
    return getattr(error, "strerror", None) or str(error)


def _extract(archive_path: Path, member: str, address: str) -> Path:
    extracted = archive_path.with_name("member")
    try:
        with zipfile.ZipFile(archive_path) as archive:
            if archive.getinfo(member).file_size > _MAX_BYTES:
                raise DownloadError(f"{member} in {address} is larger than 2 GiB.")
            with archive.open(member) as content, extracted.open("wb") as file:
                shutil.copyfileobj(content, file)
    except (OSError, KeyError, zipfile.BadZipFile, zlib.error) as error:
        raise DownloadError(f"Cannot take {member} out of {address}: {error}.") from error
    return extracted


def _keep(content: Path, file: DataFile, folder: Path, address: str) -> None:
    import pooch

    if file.sha256 and (actual := pooch.file_hash(str(content))) != file.sha256.lower():
        raise DownloadError(f"{address} gave a file whose SHA-256 is {actual}, not {file.sha256}.")
    target = folder / file.path
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BenchproofError(f"Cannot write {target.parent}: {error.strerror}.") from error
    with content.open("rb") as source, atomic_file(target) as kept:
        shutil.copyfileobj(source, kept)


class _Progress:
    """The part of tqdm's interface that pooch drives, drawn by rich, with a limit on size."""

    def __init__(self, address: str) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, DownloadColumn, Progress

        print(f"Downloading {address}", file=sys.stderr)
        self.total = 0
        self._address = address
        self._received = 0
        self._display = Progress(
            BarColumn(),
            DownloadColumn(),
            console=Console(stderr=True),
            transient=True,
            disable=not sys.stderr.isatty(),
        )
        self._bar = self._display.add_task("", total=None)
        self._display.start()

    def update(self, count: int) -> None:
        self._received += count
        if self.total > _MAX_BYTES or self._received > 2 * _MAX_BYTES:
            raise DownloadError(f"{self._address} is larger than 2 GiB.")
        self._display.update(self._bar, completed=self._received, total=self.total or None)

    def reset(self) -> None:
        self._received = 0

    def close(self) -> None:
        if self._display.live.is_started:
            self._display.stop()
