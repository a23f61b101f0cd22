"""Putting one step to an agent's tool, in the way that the tool's schema asks for."""

import json
from contextlib import suppress

from mcp import Client, types
from pydantic import ValidationError

from benchproof import AgentFailure, InfrastructureError, Json, Record, Step, UsageError
from benchproof_mcp._step_server import StepServer
from benchproof_mcp._step_tools import StepTools

_HOW_TO_CONNECT = "Its tool must attach to the MCP server at the address in 'mcp_url'."


class _ToolCall(Record):
    name: str
    arguments: Json = None


class _Turn(Record):
    tool_calls: list[_ToolCall]


async def ask(client: Client, tool: types.Tool, step: Step, prompt: str, *, local: bool) -> Json:
    """Call the tool, with the step's prompt in the argument `prompt`, and return its answer."""
    declared = tool.input_schema.get("properties") or {}
    tools, workspace = StepTools(step), step.brief.workspace
    on_offer = {
        "data": step.brief.data,
        "tools": [each.model_dump() for each in tools.specs],
        "deliver_with": step.brief.deliver_with,
        "workspace": workspace and str(workspace),
        "seed": step.seed,
    }
    arguments = {name: value for name, value in on_offer.items() if name in declared}
    if prompt not in declared:
        raise UsageError(
            f"The agent's tool {tool.name!r} has no argument {prompt!r}. Choose one with "
            f"-o prompt_argument=NAME in a new run. It has: {', '.join(declared) or 'none'}."
        )
    arguments[prompt] = tools.prompt
    required = set(tool.input_schema.get("required") or ())
    if unknown := sorted(required.difference(arguments, ["calls", "mcp_url"])):
        raise UsageError(f"The agent's tool requires {unknown[0]!r}. Give that a default.")
    arguments = {
        name: value for name, value in arguments.items() if value is not None or name in required
    }
    if "calls" in declared:
        return await _in_turns(client, tool.name, arguments, step, tools)
    if "mcp_url" in declared and local:
        return await _with_a_server(client, tool.name, arguments, step)
    if tools.specs:
        raise UsageError(
            f"The agent cannot reach this task's tools. Give its tool {tool.name!r} the argument "
            "'calls', or 'mcp_url' if it runs on this machine. In the sandbox, that "
            "needs network=true."
        )
    return await _call(client, tool.name, arguments, step)


async def _in_turns(
    client: Client, tool: str, arguments: dict[str, Json], step: Step, tools: StepTools
) -> Json:
    """Make the calls that the agent returns, and ask again with every call so far."""
    calls: list[Json] = []
    while True:
        text = await _call(client, tool, arguments | {"calls": calls}, step)
        wanted = _tool_calls(text)
        if wanted is None:
            return text
        if not wanted:
            return None
        for call in wanted:
            result = await tools.call(call.name, call.arguments)
            if tools.over:
                return None
            calls.append({"name": call.name, "arguments": call.arguments, **result.fields})


def _tool_calls(text: str | None) -> list[_ToolCall] | None:
    """Return the calls that a result asks for, or None if it is a final answer."""
    fields = None
    with suppress(ValueError, RecursionError):
        fields = json.loads(text or "")
    if not (isinstance(fields, dict) and "tool_calls" in fields):
        return None
    try:
        return _Turn.model_validate(fields).tool_calls
    except ValidationError as error:
        message = 'Write calls as {"tool_calls": [{"name": NAME, "arguments": {...}}]}.'
        raise AgentFailure("protocol_error", message) from error


async def _with_a_server(client: Client, tool: str, arguments: dict[str, Json], step: Step) -> Json:
    server = StepServer(step)
    async with server.url() as url:
        answer = _call(client, tool, arguments | {"mcp_url": url}, step)
        return await server.until_over(answer, how_to_connect=_HOW_TO_CONNECT)


async def _call(client: Client, tool: str, arguments: dict[str, Json], step: Step) -> str | None:
    result = await client.call_tool(tool, arguments)
    text = "\n".join(part.text for part in result.content if isinstance(part, types.TextContent))
    if not text and result.structured_content not in (None, {"result": None}, {"result": ""}):
        text = json.dumps(result.structured_content)
    step.log({"role": "assistant", "content": text})
    if result.is_error:
        raise InfrastructureError("agent_crashed", f"The agent's tool failed: {text}")
    return text or None
