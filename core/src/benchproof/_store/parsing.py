"""Reading back our own records, after whatever ordinary tools have done to their files."""

import codecs
import contextlib
import json
from pathlib import Path

from pydantic import ValidationError

from benchproof._base.errors import UsageError
from benchproof._base.json import explain, read_bytes
from benchproof._base.record import FORMAT_VERSION, Stored

MAX_MEBIBYTES = 2048


class Damaged(UsageError):
    """A record cannot be read, and not because it is from a newer release."""


def as_written(content: bytes) -> bytes:
    """Undo what git and editors do on Windows, which must change no digest."""
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def read_stored(path: Path, model: type[Stored]) -> Stored:
    """Read a record that has a `format`, saying so if it is damaged or from a newer release."""
    return parse_stored(read_as_written(path), model, path)


def read_as_written(path: Path) -> bytes:
    return as_written(read_bytes(path, max_mebibytes=MAX_MEBIBYTES))


def parse_stored(content: bytes, model: type[Stored], where: object) -> Stored:
    """Read one of our own records, or raise a UsageError that says where it is and why not."""
    try:
        record = model.model_validate_json(content)
    except ValidationError as error:
        with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
            _check_format(json.loads(content)["format"], where)
        if content.startswith(b"version https://git-lfs"):
            raise UsageError(f"{where} is a Git LFS pointer. Run 'git lfs pull'.") from error
        raise Damaged(f"{where} is damaged: {_cause(content) or explain(error)}") from error
    _check_format(getattr(record, "format", 1), where)
    return record


def _cause(content: bytes) -> str | None:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "it was saved as UTF-16, and must be UTF-8"
    if content.startswith(b"<<<<<<<") or b"\n<<<<<<<" in content:
        return "it holds the markers of a merge conflict"
    if not content.strip() or b"\0" in content:
        return "it is empty or holds zero bytes, as after a copy or a sync that did not finish"
    return None


def _check_format(version: int, where: object) -> None:
    if version > FORMAT_VERSION:
        raise UsageError(
            f"{where} has format version {version}, and this benchproof reads up to "
            f"{FORMAT_VERSION}. Upgrade benchproof to open it."
        )
