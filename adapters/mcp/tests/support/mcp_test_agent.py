"""Agents that are tools of one MCP server. As a script, it serves them on stdio."""

import json
import os
import sys

import anyio
from mcp import Client
from mcp.server import MCPServer

DESIGN = ["0011", "0101", "0110", "1000", "1001", "1010", "1100", "0001"]


def build():
    server = MCPServer("agents", log_level="CRITICAL")
    for agent in (play, ridge, connect, linger, echo, needy, garble, fail, crash, hang, count):
        server.add_tool(agent)
    for agent in (talk, talk_at_url, ignore, peek):
        server.add_tool(agent)
    return server


def play(prompt: str, tools: list[dict], calls: list[dict]) -> str:
    if not calls:
        return json.dumps({"tool_calls": [{"name": "nonsense"}, {"name": tools[0]["name"]}]})
    return calls[1]["data"] if calls[0]["status"] == "error" else "wrong"


async def ridge(prompt: str, mcp_url: str) -> str:
    async with Client(mcp_url) as client:
        await client.call_tool("observe", {"masks": DESIGN})
        await client.call_tool("submit", {"fitter": "ridge-pair"})
    return "Submitted."


async def connect(prompt: str, mcp_url: str) -> str:
    async with Client(mcp_url, mode="legacy") as client:
        [tool] = (await client.list_tools()).tools
        return json.loads((await client.call_tool(tool.name)).content[0].text)["data"]


async def linger(prompt: str, mcp_url: str) -> str:
    await ridge(prompt, mcp_url)
    await anyio.sleep_forever()


def talk(prompt: str, tools: list[dict], calls: list[dict]) -> str:
    text = calls[0]["data"] if calls else "Which word?"
    arguments = json.dumps({"text": text})
    return json.dumps({"tool_calls": [{"name": tools[-1]["name"], "arguments": arguments}]})


async def talk_at_url(prompt: str, mcp_url: str) -> str:
    async with Client(mcp_url) as client:
        heard = await client.call_tool("send_message", {"text": "Which word?"})
        await client.call_tool("send_message", {"text": json.loads(heard.content[0].text)["data"]})
    return "We have talked."


def ignore(prompt: str, mcp_url: str) -> str:
    return "I see no tools."


def peek(prompt: str, calls: list[dict]) -> str:
    paths = prompt.split("\n")[0].split()
    return json.dumps([*map(os.path.exists, paths), "MY_SETTING" in os.environ])


def echo(question: str, data: dict | None = None) -> str:
    return f"{question} {data}"


def needy(prompt: str, mood: str) -> str:
    return mood


def garble(prompt: str, calls: list[dict]) -> str:
    return '{"tool_calls": "look"}'


def fail(prompt: str, calls: list[dict]) -> str:
    raise RuntimeError("out of order")


def crash(prompt: str, calls: list[dict]) -> str:
    print("noise\n" * 100_000, f"My key is {os.environ['PLANTED_KEY']}", file=sys.stderr)
    os._exit(3)


async def hang(prompt: str, calls: list[dict]) -> str:
    await anyio.sleep_forever()


def count(prompt: str, calls: list[dict]) -> str:
    return str(os.getpid())


if __name__ == "__main__":
    print("A banner that is not JSON.", flush=True)
    build().run()
