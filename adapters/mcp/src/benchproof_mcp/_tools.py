"""A step's tools and replies in MCP's terms."""

import json
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server import Server

from benchproof import Json, Reply, Step, ToolSpec

NAME = "benchproof"


def tool_server(
    instructions: str,
    list_tools: Callable[[], Awaitable[list[ToolSpec]]],
    call_tool: Callable[[str, Json], Awaitable[Json]],
) -> Server[Any]:
    """Build a server whose every result is one JSON object, as text."""

    async def on_list(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=tool.name, description=tool.description, input_schema=tool.parameters
                )
                for tool in await list_tools()
            ]
        )

    async def on_call(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        result = await call_tool(params.name, params.arguments)
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False))],
            is_error=result["status"] != "ok",
        )

    return Server(
        NAME,
        version=version("benchproof-mcp"),
        instructions=instructions,
        on_list_tools=on_list,
        on_call_tool=on_call,
    )


def shown(step: Step, reply: Reply) -> dict[str, Json]:
    """Return a reply as every other agent sees it."""
    fields: dict[str, Json] = json.loads(step.reply_text(reply))
    return fields


def refusal(reason: str) -> dict[str, Json]:
    return {"status": "error", "data": reason}
