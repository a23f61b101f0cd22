"""`mcp:URL` and `mcp:CMD`: an agent that is itself an MCP server."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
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
_OF_THE_SANDBOX = {"sandbox", "network", "readable", "variables"}


def _for_a_command(default: Any, description: str) -> Any:
    # Left out at its default, so that a run that was stored without it resumes.
    return Field(default, description=description, exclude_if=lambda value: value == default)


class McpAgent(Adapter):
    """Connects afresh for each step, and calls the agent's tool with the prompt."""

    # A tool's arguments are JSON, which has no place for an image that a server would know.
    task_features = ("conversation",)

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
        sandbox: bool = _for_a_command(False, "Run a command in bubblewrap.")
        network: bool = _for_a_command(False, "In the sandbox, let it use the network.")
        readable: tuple[Path, ...] = _for_a_command((), "In the sandbox, let it read this too.")
        variables: tuple[str, ...] = _for_a_command(
            (), "In the sandbox, pass it the environment variable of this name."
        )

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        self._server: Remote | Child
        if not argument.strip():
            raise UsageError("Name the agent's server: mcp:URL or mcp:CMD.")
        confinement = options.model_dump(include=_OF_THE_SANDBOX)
        if argument.lower().startswith(("http://", "https://")):
            if confinement:
                raise UsageError(f"{min(confinement)} is for mcp:CMD. A URL cannot be confined.")
            self._server = Remote(argument, options.token_variable)
        elif options.token_variable is not None:
            raise UsageError("token_variable is for mcp:URL. A command inherits the environment.")
        else:
            self._server = Child(argument, confinement, registry)
        self._has_connected = False

    def provenance(self) -> Provenance:
        return self._server.provenance

    def prepare(self, tasks: Sequence[Task]) -> Iterable[str]:
        if isinstance(self._server, Child) and self.options.sandbox:
            return list(self._server.command.prepare(tasks))
        return [
            "The agent was not sandboxed, so the truth was within its reach. Each step had a new "
            "connection, but a server can remember."
        ]

    async def play(self, step: Step) -> Json:
        try:
            async with AsyncExitStack() as stack:
                with step.timed("connecting", pause=True):
                    async with asyncio.timeout(_SECONDS_TO_START):
                        client = await stack.enter_async_context(
                            Client(self._server.transport(step), validate_tool_results=False)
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
