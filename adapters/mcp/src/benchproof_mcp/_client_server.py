"""The MCP server that a client of `serve` talks to, in a thread of its own."""

import asyncio
import socket
import threading
from concurrent.futures import Future, wait
from typing import Any

from mcp.server import ServerRequestContext
from mcp.server.stdio import stdio_server

from benchproof import Json, ToolSpec
from benchproof_mcp._changes import ChangingServer
from benchproof_mcp._controls import INSTRUCTIONS, NEXT, TOOLS_CHANGE, with_controls
from benchproof_mcp._http import serving_http
from benchproof_mcp._queue import CallQueue, settle
from benchproof_mcp._tools import ToolResult, refusal, tool_server

PATH = "/mcp"
_SECONDS_FOR_A_LAST_CALL = 30
_SECONDS_TO_STOP = 5


class ClientServer:
    """Passes a client's calls to a queue, from a listening socket or else from stdio."""

    def __init__(self, queue: CallQueue, listener: socket.socket | None) -> None:
        self._queue = queue
        self._listener = listener
        self._server = tool_server(ChangingServer, INSTRUCTIONS, self._list, self._call)
        self._announced: list[ToolSpec] | None = None
        self._tools_have_changed = False
        self._completed = False
        self._told_done: Future[Json] = Future()
        self._stop: Future[Json] = Future()
        # A daemon, because nothing can interrupt its read of stdin.
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def end_run(self, *, completed: bool) -> None:
        self._completed = completed
        self._queue.close()

    def see_off(self) -> None:
        """Stay for a client that has yet to learn that the run is complete, then stop."""
        if self._listener is None:
            # A client takes the exit of its server for a crash.
            if self._completed:
                self._queue.client_left.result()
            return
        if self._completed:
            last_words = [self._told_done, self._queue.client_left]
            wait(last_words, _SECONDS_FOR_A_LAST_CALL, return_when="FIRST_COMPLETED")
        settle(self._stop)
        self._thread.join(_SECONDS_TO_STOP)

    def _serve(self) -> None:
        try:
            asyncio.run(self._on_http(self._listener) if self._listener else self._on_stdio())
        except* BrokenPipeError:
            pass
        finally:
            self._queue.hang_up()

    async def _on_stdio(self) -> None:
        async with stdio_server() as (incoming, outgoing):
            await self._server.run(incoming, outgoing, self._server.create_initialization_options())

    async def _on_http(self, listener: socket.socket) -> None:
        async with serving_http(self._server, listener, PATH, notifies=True):
            await asyncio.wrap_future(self._stop)
            self._server.end_subscriptions()

    async def _list(self) -> list[ToolSpec]:
        await asyncio.shield(asyncio.wrap_future(self._queue.opened))
        tools = self._queue.tools
        if self._announced is None:
            self._announced = tools
        return with_controls(tools)

    async def _call(
        self, name: str, arguments: Json, context: ServerRequestContext[Any]
    ) -> ToolResult:
        result: ToolResult | None = await asyncio.wrap_future(self._queue.ask(name, arguments))
        if result is not None:
            # The reply that ends a step comes once the next one's tools are known.
            tools = self._queue.tools
            if self._announced not in (None, tools):
                self._announced, self._tools_have_changed = tools, True
                await self._server.announce_new_tools(context)
            # Even a client that lists them again may go on showing its model the old ones.
            warn = name == NEXT and self._tools_have_changed
            return result.adding(note=TOOLS_CHANGE) if warn else result
        if not self._completed:
            return refusal("The run has stopped.")
        if name != NEXT:
            return refusal("Every episode has been played.").adding(episode_over=True)
        settle(self._told_done)
        return ToolResult({"status": "ok", "data": {"done": True}})
