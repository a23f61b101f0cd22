"""Opening a site's file, and keeping count of what could not be read in it."""

import gzip
import io
import re
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import defaultdict
from pathlib import Path

from benchproof import UsageError, read_bytes

MAX_MEBIBYTES = 128


class Losses:
    def __init__(self) -> None:
        self._places: dict[str, list[str]] = defaultdict(list)

    def add(self, what: str, place: str) -> None:
        self._places[what].append(place)

    def warnings(self) -> list[str]:
        return [
            f"{what} ({len(places)} in all, the first at {places[0]})."
            for what, places in self._places.items()
        ]


def text_of(path: Path) -> str:
    content = read_bytes(path, max_mebibytes=MAX_MEBIBYTES)
    # The Parallel Workloads Archive serves its logs compressed.
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read((MAX_MEBIBYTES << 20) + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise UsageError(f"{path}: cannot be decompressed: {error}.") from error
        if len(content) > MAX_MEBIBYTES << 20:
            raise UsageError(f"{path}: larger than the limit of {MAX_MEBIBYTES} MiB.")
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        text = content.decode("utf-16", errors="replace")
    else:
        text = content.decode("utf-8-sig", errors="surrogateescape")
    # A wrapper or a recording of the terminal adds colours.
    text = re.sub(r"\x1b\[[\d;]*m", "", text)
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def key_of(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())
