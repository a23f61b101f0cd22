"""The images of each row: files beside the corpus, data URLs, or bytes as Hugging Face has them."""

import base64
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchproof import Image, UsageError
from benchproof_dataset._options import DatasetOptions
from benchproof_dataset._reading.columns import Columns
from benchproof_dataset._reading.lists import items_of

_DATA_URL = re.compile(r"data:[\w/+.-]*;base64,")
# How PNG, JPEG, GIF and WebP begin in Base64.
_BARE_BASE64 = ("iVBORw0KGgo", "/9j/", "R0lGOD", "UklGR")


class Pictures:
    """Hashes every image once, and keeps no file's bytes, so that a large corpus fits in memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._digests: dict[Path, str] = {}

    def source(self, cell: Any) -> Path | bytes:
        """Return the file or the bytes that a cell gives, or raise ValueError."""
        if isinstance(cell, dict):
            cell = cell.get("bytes") or cell.get("path") or cell.get("url")
        if isinstance(cell, bytes):
            return cell
        if not isinstance(cell, str):
            raise ValueError("an image is a path, a data URL or bytes")
        if start := _DATA_URL.match(cell):
            return base64.b64decode(cell[start.end() :])
        if cell.startswith(_BARE_BASE64) and "." not in cell:
            return base64.b64decode(cell)
        if re.match("https?://", cell):
            raise ValueError("nothing is downloaded: save the image beside the corpus")
        return self._folder / cell.strip().replace("\\", "/")

    def digest(self, source: Path | bytes) -> str:
        if isinstance(source, bytes):
            return Image.of(source).digest
        if source not in self._digests:
            if not source.is_file():
                raise ValueError(f"there is no file {source}")
            self._digests[source] = Image.file(source).digest
        return self._digests[source]


def load(source: Path | bytes, digest: str) -> Image:
    image = Image.of(source) if isinstance(source, bytes) else Image.file(source)
    if image.digest != digest:
        raise UsageError(f"{source!s} has changed since the run began. Undo that, and resume.")
    return image


def image_cells(columns: Columns, options: DatasetOptions) -> Iterator[tuple[int, int, Any]]:
    """Yield the row, the column and the value of each image."""
    for name in filter(None, options.image or columns.image_names()):
        places = columns.named(name, "--image", ("bytes", "path", "url"))
        for row, cells in enumerate(zip(*map(columns.sheet.values, places), strict=True)):
            # Beside its bytes, an image's path only says where it once was.
            for item in items_of(next(filter(None, cells), ""), options.separator):
                yield row, places[0], item
