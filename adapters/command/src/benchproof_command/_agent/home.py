"""The fresh home that an agent gets for each step."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from benchproof_command._agent.preset import PLACEHOLDER, Preset

_TOKEN = re.compile(rb'"([\w./+=-]{32,})"')
_MAX_READ_BYTES = 16 << 20


def filled(text: str, values: Mapping[str, str]) -> str | None:
    """Fill in the placeholders, or return None if one of them has no value."""
    try:
        return PLACEHOLDER.sub(lambda match: values[match[0]], text)
    except KeyError:
        return None


class Home:
    def __init__(self, path: Path, preset: Preset, sign_in: Path | None) -> None:
        self.path = path
        self._preset = preset
        self._sign_in = sign_in
        self._tokens: set[bytes] = set()
        self._learn_tokens()

    def furnish(self, values: Mapping[str, str]) -> None:
        self.path.mkdir()
        # As the inside of a string in double quotes, which JSON, TOML and YAML all read alike.
        quoted = {name: json.dumps(it, ensure_ascii=False)[1:-1] for name, it in values.items()}
        for name, text in self._preset.files.items():
            lines = (filled(line, quoted) for line in text.splitlines(keepends=True))
            self._place(name).write_text("".join(filter(None, lines)), "utf-8")
        if self._sign_in and self._preset.sign_in:
            # Not a copy: a token that is renewed may void the one in the user's file.
            self._place(self._preset.sign_in.file).symlink_to(self._sign_in)

    def without_sign_in(self, line: bytes) -> bytes:
        """Hide the sign-in's tokens, old and renewed. The core knows only those in variables."""
        self._learn_tokens()
        for token in self._tokens:
            line = line.replace(token, b"[sign-in]")
        return line

    def event_lines(self) -> Iterator[bytes]:
        pattern = self._preset.event_files
        for path in sorted(self.path.glob(pattern)) if pattern else ():
            # The agent could have left a pipe there, or a link to what it may not read.
            if path.is_file() and path.resolve().is_relative_to(self.path.resolve()):
                with suppress(OSError):
                    yield from _beginning_of(path).splitlines()

    def _learn_tokens(self) -> None:
        if self._sign_in:
            with suppress(OSError):
                self._tokens.update(_TOKEN.findall(_beginning_of(self._sign_in)))

    def _place(self, name: str) -> Path:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        return self.path / name


def _beginning_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_MAX_READ_BYTES)
