"""Tools and their results in MCP's terms."""

import json
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any, NamedTuple, TypeVar

from mcp import types
from mcp.server import Server, ServerRequestContext
from pydantic import BaseModel

from benchproof import Image, Json, Reply, Step, ToolSpec

NAME = "benchproof"
AnyServer = TypeVar("AnyServer", bound=Server[Any])


class ToolResult(NamedTuple):
    """What a client gets for a call: one JSON object as text, then any images."""

    fields: dict[str, Json]
    images: tuple[Image, ...] = ()

    def adding(self, **fields: Json) -> "ToolResult":
        return ToolResult(self.fields | fields, self.images)


def tool_server(
    server_type: type[AnyServer],
    instructions: str,
    list_tools: Callable[[], Awaitable[list[ToolSpec]]],
    call_tool: Callable[[str, Json, ServerRequestContext[Any]], Awaitable[ToolResult]],
) -> AnyServer:
    async def on_list(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=tool.name, description=tool.description, input_schema=tool.parameters
                )
                for tool in await list_tools()
            ]
        )

    async def on_call(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        fields, images = await call_tool(params.name, params.arguments, context)
        text = types.TextContent(type="text", text=json.dumps(fields, ensure_ascii=False))
        pictures = [
            types.ImageContent(type="image", data=image.base64, mime_type=image.media_type)
            for image in images
        ]
        return types.CallToolResult(content=[text, *pictures], is_error=fields["status"] != "ok")

    return server_type(
        NAME,
        version=version("benchproof-mcp"),
        instructions=instructions,
        on_list_tools=on_list,
        on_call_tool=on_call,
    )


def described(name: str, arguments: type[BaseModel]) -> ToolSpec:
    """Make a tool of a model whose docstring says what the tool does."""
    schema = arguments.model_json_schema()
    description = " ".join(schema.pop("description").split())
    return ToolSpec(name=name, description=description, parameters=schema)


def shown(step: Step, reply: Reply) -> ToolResult:
    """Return a reply as every other agent sees it."""
    return ToolResult(json.loads(step.reply_text(reply)), reply.images)


def refusal(reason: str) -> ToolResult:
    return ToolResult({"status": "error", "data": reason})
