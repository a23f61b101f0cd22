"""Lending an agent a subscription's sign-in, without showing it the folder that holds it."""

import asyncio
import os
import re
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from benchproof import BenchproofError, Json
from benchproof_command._agent.facts import parse_event
from benchproof_command._agent.home import Home

_TOKEN = re.compile(rb'"([\w./+=-]{32,})"')
_SECONDS_BETWEEN_LOOKS = 0.2


class SignInCopy:
    """A copy in the agent's home, which is kept the same as the user's file.

    An agent that renews its token may void the one before. A link or a mount would not do, as
    agents save the file by renaming another over it.
    """

    def __init__(self, original: Path, home: Home, name: str) -> None:
        self._original, self._home, self._name = original, home, name
        self._content = b""
        self._tokens: set[bytes] = set()

    @asynccontextmanager
    async def lent(self) -> AsyncIterator[None]:
        async def keep_looking() -> None:
            while True:
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                self._reconcile()

        self._reconcile()
        looking = asyncio.create_task(keep_looking())
        try:
            yield
        finally:
            looking.cancel()
            await asyncio.gather(looking, return_exceptions=True)
            self._reconcile()

    def hide(self, line: bytes) -> bytes:
        """Take out its tokens, old and new. The core knows only those that are in variables."""
        self._tokens.update(_TOKEN.findall(self._home.read(self._name)))
        for token in self._tokens:
            line = line.replace(token, b"[sign-in]")
        return line

    def _reconcile(self) -> None:
        try:
            original, copy = self._original.read_bytes(), self._home.read(self._name)
            self._tokens.update(_TOKEN.findall(original))
            if original != self._content:
                # At the start, or another episode has renewed it.
                self._home.write(self._name, original)
                self._content = original
            elif copy != original and _loses_nothing(
                parse_event(original) or {}, parse_event(copy)
            ):
                _replace(self._original, copy)
                self._content = copy
        except OSError as error:
            message = f"Cannot keep the sign-in in {self._original} up to date: {error}."
            raise BenchproofError(message) from error


def _loses_nothing(old: Json, new: Json) -> bool:
    """The agent can write anything to its copy, and must not sign the user out."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(_loses_nothing(old[it], new.get(it)) for it in old)
    return bool(new) or not old


def _replace(path: Path, content: bytes) -> None:
    descriptor, temporary = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)
