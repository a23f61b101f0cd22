"""The fresh home that an agent gets for each step."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from benchproof_command._agent.preset import filled

_MAX_READ_BYTES = 16 << 20


class Home:
    """We are outside the sandbox, so we follow no link that the agent may have left here."""

    def __init__(self, scratch: Path) -> None:
        self.path = scratch / "home"
        self._scratch = scratch

    def furnish(self, files: Mapping[str, str], values: Mapping[str, str]) -> None:
        self.path.mkdir(exist_ok=True)
        # As the inside of a string in double quotes, which JSON, TOML and YAML all read alike.
        quoted = {name: json.dumps(it, ensure_ascii=False)[1:-1] for name, it in values.items()}
        for name, text in files.items():
            lines = (filled(line, quoted) for line in text.splitlines(keepends=True))
            self.write(name, "".join(filter(None, lines)).encode())

    def write(self, name: str, content: bytes) -> None:
        with self._opened(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC) as descriptor:
            os.write(descriptor, content)

    def read(self, name: str) -> bytes:
        """Give the beginning of a file, or nothing if there is none."""
        with suppress(OSError), self._opened(name, os.O_RDONLY) as descriptor:
            return os.read(descriptor, min(os.fstat(descriptor).st_size, _MAX_READ_BYTES))
        return b""

    def lines_in(self, pattern: str) -> Iterator[bytes]:
        for path in sorted(self.path.glob(pattern)):
            yield from self.read(str(path.relative_to(self.path))).splitlines()

    @contextmanager
    def _opened(self, name: str, flags: int) -> Iterator[int]:
        *folders, file = PurePosixPath(self.path.name, name).parts
        opened = [os.open(self._scratch, os.O_DIRECTORY)]
        try:
            for folder in folders:
                if flags & os.O_CREAT:
                    with suppress(FileExistsError):
                        os.mkdir(folder, dir_fd=opened[-1])
                opened.append(os.open(folder, os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=opened[-1]))
            # Without waiting, in case it is a pipe.
            flags |= os.O_NOFOLLOW | os.O_NONBLOCK
            opened.append(os.open(file, flags, 0o600, dir_fd=opened[-1]))
            yield opened[-1]
        finally:
            for descriptor in opened:
                os.close(descriptor)
