"""The images of a page: each is embedded once, however many transcripts show it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchproof import Image, UsageError


class Picture(NamedTuple):
    digest: str
    absence: str = ""
    """Why the page does not hold it, if it does not."""


class Gallery:
    def __init__(self, mebibytes: float) -> None:
        self._bytes_left = mebibytes * 2**20
        self._embedded: set[str] = set()
        self._unwritten: list[tuple[str, str]] = []

    def picture(self, run_folder: Path, image: Image) -> Picture:
        if image.digest in self._embedded:
            return Picture(image.digest)
        name = f"images/{image.digest}.{image.media_type.removeprefix('image/')}"
        if (found := _read(run_folder / name, image)) is None:
            return Picture(image.digest, f"The run has lost this image, or it has changed: {name}")
        address = f"data:{found.media_type};base64,{found.base64}"
        if len(address) > self._bytes_left:
            return Picture(image.digest, f"To stay small, this page leaves out the run's {name}")
        self._bytes_left -= len(address)
        self._embedded.add(image.digest)
        self._unwritten.append((image.digest, address))
        return Picture(image.digest)

    def take_new(self) -> Iterator[tuple[str, str]]:
        """Yield the digest and the data address of each image that was not yet taken."""
        while self._unwritten:
            yield self._unwritten.pop()


def _read(path: Path, image: Image) -> Image | None:
    with suppress(UsageError):
        if (found := Image.file(path)).digest == image.digest:
            return found
    return None
