"""Keeping what an agent prints, within limits."""

from benchproof import Json, Step
from benchproof_command._excerpts import without_cut_secrets

_MAX_LOGGED_BYTES = 16 << 20
_MAX_STRAY_LINES = 100


class Transcript:
    def __init__(self, step: Step) -> None:
        self._step = step
        self._logged_bytes = 0
        self._stray_lines = 0

    def add(self, message: Json, size: int) -> None:
        had_room = self._logged_bytes <= _MAX_LOGGED_BYTES
        self._logged_bytes += size
        if self._logged_bytes <= _MAX_LOGGED_BYTES:
            self._step.log(message)
        elif had_room:
            self._step.log(f"The log is cut here, at {_MAX_LOGGED_BYTES >> 20} MiB.")

    def add_stray(self, line: bytes) -> None:
        """Keep a line of stdout that is not a message."""
        if line.strip() and self._stray_lines < _MAX_STRAY_LINES:
            self._stray_lines += 1
            text = without_cut_secrets(line.decode(errors="replace").rstrip())
            self.add({"stdout": text}, len(line))
