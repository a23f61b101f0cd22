"""An append-only file of records, such as finished episodes."""

import hashlib
import io
import logging
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Generic

from benchproof._base.errors import BenchproofError, UsageError
from benchproof._base.files import atomic_file, writing
from benchproof._base.record import Stored
from benchproof._store.parsing import Damaged, as_written, parse_stored

_SECONDS_BETWEEN_SYNCS = 1.0


class Journal(Generic[Stored]):
    """One record a line, which survives `kill -9`. Anyone may read it; write only while `locked`.

    To append, go through all of `read`, then `open`, `append` and at last `close`.
    """

    _remedy = "Restore the file from a copy, or delete that line."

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
                if content := as_written(line).strip():
                    try:
                        record = parse_stored(content, self._model, f"{self.path}, line {number},")
                    except Damaged as error:
                        if line.endswith(b"\n"):
                            raise Damaged(f"{error}. {self._remedy}") from error
                        break
                    yield offset, record
                offset += len(line)
        self._whole_bytes = offset

    def read_at(self, offset: int) -> Stored:
        with self._reading() as file:
            file.seek(offset)
            return parse_stored(as_written(file.readline()), self._model, self.path)

    def digest(self) -> str:
        """Return the SHA-256 of the file as written, whatever its line endings are by now."""
        hashed = hashlib.sha256()
        for line in self._lines():
            hashed.update(line)
        return hashed.hexdigest()

    def _lines(self) -> Iterator[bytes]:
        if self.path.exists():
            with self._reading() as file:
                stripped = (as_written(line).strip() for line in file)
                yield from (line + b"\n" for line in stripped if line)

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
                    self._whole_bytes += file.write(b"\n")
            self._descriptor = self._open_to_append()

    def append(self, record: Stored) -> None:
        """Hand a record to the system at once, so that it survives the death of the process."""
        line = record.model_dump_json().encode() + b"\n"
        # After a failed write, another one would bury the torn line in the middle of the file.
        descriptor, self._descriptor = self._descriptor, None
        with writing(self.path):
            if descriptor is None:
                raise OSError("an earlier write failed")
            try:
                descriptor = self._reclaimed(descriptor)
                unwritten = memoryview(line)
                while unwritten:
                    unwritten = unwritten[os.write(descriptor, unwritten) :]
                self._whole_bytes += len(line)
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
                    descriptor = self._reclaimed(descriptor)
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

    def _open_to_append(self) -> int:
        return os.open(self.path, os.O_RDWR | os.O_APPEND | getattr(os, "O_BINARY", 0))

    def _reclaimed(self, descriptor: int) -> int:
        """Put our file back if a sync tool has set a copy in its place, and return it, open."""
        ours = os.fstat(descriptor)
        if ours.st_size != self._whole_bytes:
            raise BenchproofError(
                f"Another program changed {self.path} while it was being written. "
                "Keep editors and sync tools away from the folder until the work is done."
            )
        if self.path.exists() and os.path.samestat(ours, self.path.stat()):
            return descriptor
        with atomic_file(self.path) as restored, os.fdopen(os.dup(descriptor), "rb") as written:
            written.seek(0)
            shutil.copyfileobj(written, restored)
        logger = logging.getLogger("benchproof")
        logger.warning("Another program replaced or removed %s. It was put back whole.", self.path)
        reopened = self._open_to_append()
        os.close(descriptor)
        return reopened
