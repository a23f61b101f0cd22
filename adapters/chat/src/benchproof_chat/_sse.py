"""Cutting the body of a response into server-sent events, however it arrives."""

import codecs

MAX_EVENT_MEBIBYTES = 16
MAX_STREAM_MEBIBYTES = 256


class Body:
    """Takes a body piece by piece. It is a stream of events, or else one JSON document.

    The bytes decide which, since servers that ignore `stream` label their replies carelessly.
    """

    def __init__(self) -> None:
        self.is_document: bool | None = None
        self._pending = bytearray()
        self._data: list[bytes] = []
        self._held = self._received = 0

    def feed(self, piece: bytes) -> list[bytes]:
        """Return the data of each event that this piece completes, or raise ValueError."""
        self._pending += piece
        self._received += len(piece)
        if self._received > MAX_STREAM_MEBIBYTES << 20:
            raise ValueError(f"its stream is longer than {MAX_STREAM_MEBIBYTES} MiB")
        self._require_room(len(self._pending))
        if self.is_document is None:
            if codecs.BOM_UTF8.startswith(self._pending):
                return []
            self._pending = self._pending.removeprefix(codecs.BOM_UTF8).lstrip()
            if not self._pending:
                return []
            self.is_document = self._pending.startswith((b"{", b"["))
        if self.is_document or b"\n" not in piece:
            return []
        *lines, self._pending = self._pending.split(b"\n")
        return [data for line in lines if (data := self._take(bytes(line)))]

    def rest(self) -> bytes:
        """Return the document, or the data of a last event that no blank line has ended."""
        if self.is_document:
            return bytes(self._pending)
        return self._take(bytes(self._pending)) or self._take(b"")

    def _take(self, line: bytes) -> bytes:
        line = line.removesuffix(b"\r")
        if not line:
            data, self._data, self._held = b"\n".join(self._data), [], 0
            return data.strip()
        if line.startswith(b"data:"):
            self._require_room(len(line))
            self._data.append(line[5:])
            self._held += len(line)
        return b""

    def _require_room(self, size: int) -> None:
        if self._held + size > MAX_EVENT_MEBIBYTES << 20:
            raise ValueError(f"it is larger than {MAX_EVENT_MEBIBYTES} MiB")
