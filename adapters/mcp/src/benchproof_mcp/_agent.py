"""`mcp:URL` and `mcp:CMD`: an agent that is itself an MCP server."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack
from typing import Any

from mcp import Client, MCPError, types
from pydantic import Field

from benchproof import (
    Adapter,
    AgentFailure,
    BenchproofError,
    InfrastructureError,
    Json,
    Provenance,
    Record,
    Registry,
    Step,
    Task,
    UsageError,
)
from benchproof_mcp._asking import ask
from benchproof_mcp._connecting import Child, Remote

_SECONDS_TO_START = 60
_DEFAULT_TOOL = "play"


class McpAgent(Adapter):
    """Connects afresh for each step, and calls the agent's tool with the prompt."""

    class Options(Record):
        tool: str | None = Field(
            default=None, description="The tool to call. By default the only one, or `play`."
        )
        prompt_argument: str = Field(
            default="prompt", description="Its argument that takes the prompt."
        )
        token_variable: str | None = Field(
            default=None, description="The environment variable that holds a URL's bearer token."
        )

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        self._server: Remote | Child
        if not argument.strip():
            raise UsageError("Name the agent's server: mcp:URL or mcp:CMD.")
        if argument.lower().startswith(("http://", "https://")):
            self._server = Remote(argument, options.token_variable)
        elif options.token_variable is not None:
            raise UsageError("token_variable is for mcp:URL. A command inherits the environment.")
        else:
            self._server = Child(argument, registry)
        self._has_connected = False

    def provenance(self) -> Provenance:
        return self._server.provenance

    def prepare(self, tasks: Sequence[Task]) -> Iterable[str]:
        yield (
            "The agent was not sandboxed, so the truth was within its reach. Each step had a new "
            "connection, but a server can remember."
        )

    async def play(self, step: Step) -> Json:
        try:
            async with AsyncExitStack() as stack:
                with step.timed("connecting", pause=True):
                    async with asyncio.timeout(_SECONDS_TO_START):
                        client = await stack.enter_async_context(
                            Client(self._server.transport(), validate_tool_results=False)
                        )
                        tool = await self._find_tool(client)
                self._has_connected = True
                answer = await ask(
                    client, tool, step, self.options.prompt_argument, local=self._server.is_local
                )
        except Exception as error:
            raise self._explained(error) from error
        return answer

    async def _find_tool(self, client: Client) -> types.Tool:
        tools: dict[str, types.Tool] = {}
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            tools |= {tool.name: tool for tool in page.tools}
            if not (cursor := page.next_cursor):
                break
        name = self.options.tool or (next(iter(tools)) if len(tools) == 1 else _DEFAULT_TOOL)
        if name not in tools:
            raise UsageError(
                f"The agent has no tool {name!r}. Choose one with -o tool=NAME in a new run. "
                f"It has: {', '.join(tools) or 'none'}."
            )
        return tools[name]

    def _explained(self, error: Exception) -> Exception:
        """Take an error out of the SDK's task groups, and say whose fault it is."""
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            error = InfrastructureError("mcp_error", f"No answer in {_SECONDS_TO_START} seconds.")
        elif isinstance(error, MCPError):
            error = InfrastructureError("mcp_error", f"The agent's server failed: {error}")
        elif not isinstance(error, AgentFailure | InfrastructureError | BenchproofError):
            error = InfrastructureError("mcp_error", f"{type(error).__name__}: {error}")
        if isinstance(error, InfrastructureError) and not self._has_connected:
            # Every other episode would fail alike.
            return BenchproofError(
                f"Cannot reach the agent. Is it an MCP server that runs? {error}"
            )
        return error
