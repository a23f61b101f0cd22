"""One step's tools as an MCP server, for an agent that was started for that step."""

import asyncio
import json
import secrets
import sys
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from mcp.server import Server

from benchproof import AgentFailure, BenchproofError, InfrastructureError, Json, Step, ToolSpec
from benchproof_mcp._http import listen, serving_http, url_of
from benchproof_mcp._pipes import MAX_MESSAGE_BYTES, Pipes
from benchproof_mcp._step_tools import StepTools
from benchproof_mcp._tools import NAME, ToolResult, refusal, tool_server

_INSTRUCTIONS = "These are the tools of the task that you were given."
_SECONDS_TO_WIND_UP = 5.0


class StepServer:
    """Lets an adapter hand a step's tools to an MCP client. Use it inside `Adapter.play`.

    It supports the task features `conversation` and `images`, through tools of its own.

    Attributes:
        prompt: what to tell the agent: the step's prompt, and how to use those tools.
    """

    def __init__(self, step: Step) -> None:
        self._connected, self._over = asyncio.Event(), asyncio.Event()
        self._step = step
        self._tools = StepTools(step)
        self._server = tool_server(Server, _INSTRUCTIONS, self._list, self._call)
        self.prompt = self._tools.prompt

    @asynccontextmanager
    async def url(self) -> AsyncIterator[str]:
        """Serve streamable HTTP at a loopback address that nobody else can guess."""
        path = f"/{secrets.token_urlsafe()}/mcp"
        with listen(0) as listener:
            async with serving_http(self._server, listener, path):
                yield url_of(listener, path)

    @asynccontextmanager
    async def config(self, folder: Path) -> AsyncIterator[Path]:
        """Serve stdio clients, and give an `mcpServers` file that says how to attach.

        They need no network: only this interpreter and `folder`, which should be private.
        """
        bridge, address, config = folder / "bridge.py", folder / "mcp.sock", folder / "mcp.json"
        bridge.write_bytes(files(__package__).joinpath("_bridge.py").read_bytes())
        entry = {"command": sys.executable, "args": ["-I", "-S", str(bridge), str(address)]}
        config.write_text(json.dumps({"mcpServers": {NAME: entry}}))
        connections: set[asyncio.Task[None]] = set()

        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            connection = asyncio.create_task(self._converse(Pipes(reader, writer)))
            connections.add(connection)
            connection.add_done_callback(connections.discard)
            connection.add_done_callback(lambda _: writer.transport.abort())

        listener = await asyncio.start_unix_server(accept, address, limit=MAX_MESSAGE_BYTES)
        try:
            yield config
        finally:
            listener.close()
            for connection in connections:
                connection.cancel()
            await asyncio.gather(*connections, return_exceptions=True)

    async def until_over(
        self,
        work: Awaitable[Json],
        *,
        how_to_connect: str | None = None,
        seconds_to_wind_up: float | None = None,
    ) -> Json:
        """Wait for the agent's answer, but only briefly once it has delivered or hit a limit.

        Return None if it gave none. The step keeps the reason, so `play` need only return.

        `work` gives that answer, and `seconds_to_wind_up` is 5 by default. With the remedy
        `how_to_connect`, an agent that finishes or runs out of time without having listed or
        called the tools is an InfrastructureError.
        """
        answer = asyncio.ensure_future(work)
        connected = asyncio.create_task(self._connected.wait())
        over = asyncio.create_task(self._over.wait())
        try:
            if how_to_connect and self._tools.specs:
                await self._require_connection(answer, connected, how_to_connect)
            await asyncio.wait([answer, over], return_when=asyncio.FIRST_COMPLETED)
            if not answer.done():
                with self._step.timed("winding_up", pause=True):
                    await asyncio.wait([answer], timeout=seconds_to_wind_up or _SECONDS_TO_WIND_UP)
            # The last words of a conversation are its answer, whatever befalls the agent then.
            return answer.result() if answer.done() and not self._tools.conversation_ended else None
        finally:
            for task in (answer, connected, over):
                task.cancel()
            await asyncio.gather(answer, connected, over, return_exceptions=True)

    async def _require_connection(
        self, answer: asyncio.Future[Json], connected: asyncio.Future[Any], remedy: str
    ) -> None:
        # The step's clock would blame the agent, so it stands until we know that it can play.
        started, limit = time.monotonic(), self._step.seconds_left
        with self._step.timed("connecting", pause=True):
            await asyncio.wait([answer, connected], timeout=limit, return_when="FIRST_COMPLETED")
        if self._connected.is_set():
            self._step.charge(time.monotonic() - started)
            return
        # A crash says more, and is raised here.
        if answer.done() and (said := answer.result()):
            self._step.log({"answer": said})
        ended = "finished" if answer.done() else "ran out of time"
        message = f"The agent {ended} without connecting to the task's tools. {remedy}"
        raise InfrastructureError("not_connected", message)

    async def _converse(self, pipes: Pipes) -> None:
        async with pipes.transport() as (incoming, outgoing):
            await self._server.run(incoming, outgoing, self._server.create_initialization_options())

    async def _list(self) -> list[ToolSpec]:
        self._connected.set()
        return self._tools.specs

    async def _call(self, name: str, arguments: Json, context: object) -> ToolResult:
        self._connected.set()
        try:
            result = await self._tools.call(name, arguments)
        except AgentFailure as failure:
            self._over.set()
            return refusal(str(failure))
        except (InfrastructureError, BenchproofError):
            self._over.set()
            # The cause could reveal the truth.
            return refusal("The tool failed, and the task is over.")
        if self._tools.over:
            self._over.set()
        return result
