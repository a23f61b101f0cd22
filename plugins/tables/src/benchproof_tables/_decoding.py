"""From a file's bytes to its text."""

import codecs
import re
import unicodedata

import webencodings  # type: ignore[import-untyped]

_STRAY_BYTES = "benchproof_tables.windows-1252"
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_windows_1252)


def decode(content: bytes) -> str:
    """Read UTF-8 or UTF-16 with plain line ends. A byte that is neither is Windows-1252."""
    text: str = webencodings.decode(content, "utf-8", _STRAY_BYTES)[0]
    # Files that were joined have a byte order mark at the start of each.
    text = text.replace("\n\N{BYTE ORDER MARK}", "\n").removeprefix("\N{BYTE ORDER MARK}")
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def tidy(text: str) -> str:
    """Remove the differences that cannot be seen."""
    for unseen in "\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}":
        text = text.replace(unseen, "")
    return _COLOUR_CODE.sub("", unicodedata.normalize("NFC", text))


def storable(text: str) -> str:
    """Replace half of a surrogate pair, which JSON can hold and UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()
