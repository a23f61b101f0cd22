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
    address: str = ""
    """Where it is, unless the page holds it by its digest."""


class Gallery:
    def __init__(self, mebibytes: float) -> None:
        self._bytes_left = mebibytes * 2**20
        self._embedded: set[str] = set()
        self._unwritten: list[tuple[str, str]] = []

    def picture(self, run_folder: Path, image: Image) -> Picture:
        if image.digest in self._embedded:
            return Picture(image.digest)
        if (found := inline_picture(run_folder, image)).absence:
            return found
        if len(found.address) > self._bytes_left:
            absence = f"To stay small, this page leaves out the run's {_name(image)}"
            return Picture(image.digest, absence)
        self._bytes_left -= len(found.address)
        self._embedded.add(image.digest)
        self._unwritten.append((image.digest, found.address))
        return Picture(image.digest)

    def take_new(self) -> Iterator[tuple[str, str]]:
        """Yield the digest and the data address of each image that was not yet taken."""
        while self._unwritten:
            yield self._unwritten.pop()


def inline_picture(run_folder: Path, image: Image) -> Picture:
    path = run_folder / _name(image)
    with suppress(UsageError):
        inside = path.resolve().is_relative_to(run_folder.resolve())
        if inside and (found := Image.file(path)).digest == image.digest:
            return Picture(image.digest, address=f"data:{found.media_type};base64,{found.base64}")
    return Picture(image.digest, f"The run has lost this image, or it has changed: {_name(image)}")


def _name(image: Image) -> str:
    return f"images/{image.digest}.{image.media_type.removeprefix('image/')}"
