"""An append-only file of records, such as finished episodes."""

import contextlib
import hashlib
import io
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from benchproof._base.errors import UsageError
from benchproof._base.files import writing
from benchproof._base.json import explain
from benchproof._contracts.records import FORMAT_VERSION

Stored = TypeVar("Stored", bound=BaseModel)

MAX_MEBIBYTES = 2048
_SECONDS_BETWEEN_SYNCS = 1.0


def parse_stored(content: bytes, model: type[Stored], where: object) -> Stored:
    """Read one of our own records, or raise a UsageError that says where it is and why not."""
    try:
        record = model.model_validate_json(content)
    except ValidationError as error:
        with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
            _check_format(json.loads(content)["format"], where)
        raise UsageError(f"{where} is damaged: {explain(error)}") from error
    _check_format(getattr(record, "format", FORMAT_VERSION), where)
    return record


def _check_format(version: int, where: object) -> None:
    if version > FORMAT_VERSION:
        raise UsageError(
            f"{where} has format version {version}, and this benchproof reads up to "
            f"{FORMAT_VERSION}. Upgrade benchproof to open it."
        )


class Journal(Generic[Stored]):
    """One record a line, which survives `kill -9`. Anyone may read it; write only while `locked`.

    To append, go through all of `read`, then `open`, `append` and at last `close`.
    """

    def __init__(self, path: Path, model: type[Stored]) -> None:
        self.path = path
        self._model = model
        self._whole_bytes = 0
        self._descriptor: int | None = None
        self._synced = 0.0

    def read(self) -> Iterator[tuple[int, Stored]]:
        """Yield each record with its offset, passing over a last line that was cut short."""
        if not self.path.exists():
            return
        offset = 0
        with self._reading() as file:
            for number, line in enumerate(file, start=1):
                try:
                    record = parse_stored(line, self._model, f"{self.path}, line {number},")
                except UsageError:
                    if line.endswith(b"\n"):
                        raise
                    break
                yield offset, record
                offset += len(line)
        self._whole_bytes = offset

    def read_at(self, offset: int) -> Stored:
        with self._reading() as file:
            file.seek(offset)
            return parse_stored(file.readline(), self._model, self.path)

    def digest(self) -> str:
        """Return the SHA-256 of the file."""
        if not self.path.exists():
            return hashlib.sha256().hexdigest()
        with self._reading() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def _reading(self) -> io.BufferedReader:
        try:
            return self.path.open("rb")
        except OSError as error:
            raise UsageError(f"{self.path}: {error.strerror}.") from error

    def open(self) -> None:
        """Start appending after the last record that `read` found whole."""
        with writing(self.path):
            with self.path.open("a+b") as file:
                file.truncate(self._whole_bytes)
                file.seek(max(0, self._whole_bytes - 1))
                if file.read(1) not in (b"", b"\n"):
                    file.write(b"\n")
            flags = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
            self._descriptor = os.open(self.path, flags)

    def append(self, record: Stored) -> None:
        """Hand a record to the system at once, so that it survives the death of the process."""
        unwritten = memoryview(record.model_dump_json().encode() + b"\n")
        # After a failed write, another one would bury the torn line in the middle of the file.
        descriptor, self._descriptor = self._descriptor, None
        with writing(self.path):
            if descriptor is None:
                raise OSError("an earlier write failed")
            try:
                while unwritten:
                    unwritten = unwritten[os.write(descriptor, unwritten) :]
                # Against power loss. Records that come fast share a sync, and are cheap to redo.
                if time.monotonic() - self._synced > _SECONDS_BETWEEN_SYNCS:
                    os.fsync(descriptor)
                    self._synced = time.monotonic()
            except BaseException:
                os.close(descriptor)
                raise
        self._descriptor = descriptor

    def close(self) -> None:
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            with writing(self.path):
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)
