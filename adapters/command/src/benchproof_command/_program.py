"""A command line: split, made to work from any folder, and pinned."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from benchproof import Provenance, UsageError, digest

PROMPT, MCP_CONFIG, MCP_URL = "{prompt}", "{mcp_config}", "{mcp_url}"
_PLACEHOLDER = re.compile("|".join(map(re.escape, [PROMPT, MCP_CONFIG, MCP_URL])))
_FLAG_AND_VALUE = re.compile(r"(--?[\w-]+=)?(.*)", re.DOTALL)
_MAX_HASHED_BYTES = 512 << 20
# Linux takes no longer argument.
_MAX_ARGUMENT_BYTES = (128 << 10) - 1


class Program:
    """What `command:CMD` runs.

    Attributes:
        paths: the program, then the files and folders that its arguments name.
        placeholders: those that it holds.
    """

    def __init__(self, command: str, folder: Path) -> None:
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise UsageError(f"Cannot split the command: {error}.") from error
        if not words:
            raise UsageError("Name the program to run: command:CMD.")
        self.paths = [_find_program(words[0], folder)]
        self.placeholders = {found for word in words[1:] for found in _PLACEHOLDER.findall(word)}
        self._words = [str(self.paths[0])]
        for word in words[1:]:
            flag, value = _flag_and_value(word)
            if PROMPT in word and value != PROMPT:
                raise UsageError(
                    f"{PROMPT} must be a whole argument, or follow --flag=. Inside a script, a "
                    "task's text would run as code. Read the prompt from stdin instead."
                )
            if path := _named_path(value, folder):
                self.paths.append(path)
            self._words.append(f"{flag}{path or value}")

    @property
    def head(self) -> list[str]:
        """The program, with the script that it runs if its first argument names one."""
        script = self._words[1:2]
        return self._words[:2] if script == [*map(str, self.paths[1:2])] else self._words[:1]

    def provenance(self) -> Provenance:
        files = {str(path): _fingerprint(path) for path in self.paths if path.is_file()}
        return Provenance(argument=shlex.join(self._words), pins={"files": files})

    def argv(self, values: Mapping[str, str]) -> list[str]:
        """Fill in the placeholders in one pass, so that a prompt that holds one stays as it is."""
        argv = []
        for word in self._words:
            filled = _PLACEHOLDER.sub(lambda match: values[match[0]], word)
            if word == PROMPT and filled.startswith(("-", "@")):
                # It would be read as a flag, or as a file of arguments.
                filled = f" {filled}"
            if "\0" in filled or len(os.fsencode(filled)) > _MAX_ARGUMENT_BYTES:
                raise UsageError(
                    "This prompt cannot be an argument: it is over 128 KiB or holds a NUL. "
                    f"Start a new run without {PROMPT}, and read the prompt from stdin."
                )
            argv.append(filled)
        return argv


def _flag_and_value(word: str) -> tuple[str, str]:
    match = _FLAG_AND_VALUE.fullmatch(word)
    assert match
    return match[1] or "", match[2]


def _absolute(word: str, folder: Path) -> Path:
    # Links are kept: a virtual environment's python is one.
    path = (folder / Path(word).expanduser()).absolute()
    # A sandbox shows no folder that a path only passes through.
    return path.parent.resolve() / path.name if ".." in path.parent.parts else path


def _find_program(word: str, folder: Path) -> Path:
    path = _named_path(word, folder)
    if found := shutil.which(path if path and "/" in word else word):
        return Path(found).absolute()
    if path and path.is_file():
        raise UsageError(
            f"Cannot run {word!r}. Put its interpreter first, as in 'command:python {word}', "
            "or make it executable and give its path."
        )
    raise UsageError(f"Cannot find the program {word!r}. The command is not run through a shell.")


def _named_path(word: str, folder: Path) -> Path | None:
    """Find the file or folder that a word names. A bare word such as `run` is never a folder."""
    with suppress(OSError, RuntimeError):
        path = _absolute(word, folder)
        if path.parts[1:2] in (("dev",), ("proc",)):
            return None
        if path.is_file() or (path.is_dir() and ("/" in word or word in (".", ".."))):
            return path
    return None


def _fingerprint(path: Path) -> str:
    size = path.stat().st_size
    if size > _MAX_HASHED_BYTES or not os.access(path, os.R_OK):
        return f"{size} bytes"
    return digest(path)
