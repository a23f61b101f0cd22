"""Pictures in briefs and replies."""

import base64
import os
import re
from pathlib import Path
from typing import Literal, Self, TypeAlias

from pydantic import Field, PrivateAttr

from benchproof._base.errors import UsageError
from benchproof._base.json import MEBIBYTE, digest, read_bytes
from benchproof._base.record import Record

MediaType: TypeAlias = Literal["image/png", "image/jpeg", "image/gif", "image/webp"]

MAX_IMAGE_MEBIBYTES = 20
# The formats that every provider takes.
_SIGNATURES: dict[MediaType, bytes] = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
}


class Image(Record):
    """A picture, made with `of` or `file`. A run keeps one copy of each, named by its hash."""

    media_type: MediaType
    digest: str = Field(pattern="^[0-9a-f]{64}$")
    _content: bytes | None = PrivateAttr(default=None)

    @classmethod
    def of(cls, content: bytes) -> Self:
        """Take the bytes of a PNG, JPEG, GIF or WebP file, or raise ValueError."""
        if len(content) > MAX_IMAGE_MEBIBYTES * MEBIBYTE:
            raise ValueError(f"an image may have at most {MAX_IMAGE_MEBIBYTES} MiB")
        for media_type, signature in _SIGNATURES.items():
            if re.match(signature, content, re.DOTALL):
                image = cls(media_type=media_type, digest=digest(content))
                image._content = content
                return image
        raise ValueError("not a PNG, JPEG, GIF or WebP image")

    @classmethod
    def file(cls, path: str | os.PathLike[str]) -> Self:
        """Read an image, or raise a UsageError naming file and cause."""
        try:
            return cls.of(read_bytes(Path(path), max_mebibytes=MAX_IMAGE_MEBIBYTES))
        except ValueError as error:
            raise UsageError(f"{path}: {error}.") from error

    @property
    def content(self) -> bytes:
        """The file's bytes. Raises UsageError if a stored run has lost them."""
        if self._content is None:
            raise UsageError(f"The run's file images/{file_name(self)} is missing or has changed.")
        return self._content

    @property
    def base64(self) -> str:
        return base64.b64encode(self.content).decode()


def file_name(image: Image) -> str:
    return f"{image.digest}.{image.media_type.removeprefix('image/')}"
