"""One step's tools as an MCP server, for an agent that was started for that step."""

import asyncio
import json
import secrets
import sys
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path

from benchproof import AgentFailure, BenchproofError, InfrastructureError, Json, Step, ToolSpec
from benchproof_mcp._http import listen, serving_http, url_of
from benchproof_mcp._pipes import MAX_MESSAGE_BYTES, Pipes
from benchproof_mcp._tools import NAME, refusal, shown, tool_server

_INSTRUCTIONS = "These are the tools of the task that you were given."
_SECONDS_TO_WIND_UP = 5.0


class StepServer:
    """Lets an adapter hand a step's tools to an MCP client. Use it inside `Adapter.play`."""

    def __init__(self, step: Step) -> None:
        self._over = asyncio.Event()
        self._step = step
        self._server = tool_server(_INSTRUCTIONS, self._list, self._call)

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

    async def until_over(self, work: Awaitable[Json]) -> Json:
        """Wait for the agent's answer, but only briefly once it has delivered or hit a limit.

        Return None if it gave none. The step keeps the reason, so `play` need only return.
        """
        answer = asyncio.ensure_future(work)
        over = asyncio.create_task(self._over.wait())
        try:
            await asyncio.wait([answer, over], return_when=asyncio.FIRST_COMPLETED)
            if not answer.done():
                with self._step.timed("winding_up", pause=True):
                    await asyncio.wait([answer], timeout=_SECONDS_TO_WIND_UP)
            return answer.result() if answer.done() else None
        finally:
            answer.cancel()
            over.cancel()
            await asyncio.gather(answer, over, return_exceptions=True)

    async def _converse(self, pipes: Pipes) -> None:
        async with pipes.transport() as (incoming, outgoing):
            await self._server.run(incoming, outgoing, self._server.create_initialization_options())

    async def _list(self) -> list[ToolSpec]:
        return self._step.tools

    async def _call(self, name: str, arguments: Json) -> Json:
        try:
            reply = await self._step.call(name, arguments)
        except AgentFailure as failure:
            self._over.set()
            return refusal(str(failure))
        except (InfrastructureError, BenchproofError):
            self._over.set()
            # The cause could reveal the truth.
            return refusal("The tool failed, and the task is over.")
        if self._step.delivered:
            self._over.set()
        return shown(self._step, reply)
