"""Serving streamable HTTP on the loopback interface."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import uvicorn
from mcp.server import Server

from benchproof import UsageError
from benchproof_mcp._pipes import MAX_MESSAGE_BYTES

_HOST = "127.0.0.1"
_SECONDS_TO_FINISH_REPLIES = 2


class _Embedded(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # Ctrl-C belongs to the run.
        yield


def listen(port: int) -> socket.socket:
    """Take a port, or any free one for 0. Clients can connect from now on."""
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        raise UsageError(f"Cannot listen on port {port}: {error.strerror}.") from error


def url_of(listener: socket.socket, path: str) -> str:
    return f"http://{_HOST}:{listener.getsockname()[1]}{path}"


@asynccontextmanager
async def serving_http(
    server: Server[Any], listener: socket.socket, path: str, *, notifies: bool = False
) -> AsyncIterator[None]:
    """With `notifies`, each reply is a stream of events, which has room for notifications."""
    # Given a loopback host, the SDK refuses requests that a web page sends from elsewhere.
    app = server.streamable_http_app(
        streamable_http_path=path,
        host=_HOST,
        stateless_http=True,
        json_response=not notifies,
        max_request_body_size=MAX_MESSAGE_BYTES,
    )
    config = uvicorn.Config(
        app,
        ws="none",
        log_config=None,
        access_log=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH_REPLIES,
    )
    http = _Embedded(config)
    running = asyncio.create_task(http.serve([listener]))
    try:
        # uvicorn skips its own clean-up if it is told to exit while it starts.
        while not (http.started or running.done()):
            await asyncio.sleep(0)
        yield
    finally:
        http.should_exit = True
        await running
