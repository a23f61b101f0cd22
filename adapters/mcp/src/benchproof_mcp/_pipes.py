"""MCP's stdio framing over asyncio streams: a child's pipes, or a unix socket."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from mcp.server.stdio import stdio_server

MAX_MESSAGE_BYTES = 16 << 20


class Pipes(anyio.AsyncFile[str]):
    """A pair of streams as the text file that the SDK's transport reads and writes.

    A message past the reader's limit ends the connection, and sets `overflowed`.
    """

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self.overflowed = False

    async def readline(self) -> str:
        try:
            return (await self._reader.readline()).decode(errors="replace")
        except ValueError:
            self.overflowed = True
            return ""
        except ConnectionError:
            return ""

    async def write(self, text: Any) -> int:
        if not self._writer.is_closing():
            self._writer.write(text.encode())
        return len(text)

    async def flush(self) -> None:
        # The reading side reports that the peer has gone.
        with suppress(ConnectionError):
            await self._writer.drain()

    @asynccontextmanager
    async def transport(self) -> AsyncIterator[Any]:
        """Give the SDK's two message streams. The framing is the same for clients and servers."""
        with anyio.CancelScope() as scope:
            async with stdio_server(self, self) as (incoming, outgoing), incoming, outgoing:
                yield incoming, outgoing
                # Otherwise the SDK waits for the peer to close its end.
                scope.cancel()
