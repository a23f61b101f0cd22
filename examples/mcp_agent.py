"""The agent of agent.py as an MCP server: --adapter "mcp:python examples/mcp_agent.py"."""

from mcp.server import MCPServer

DESIGN = ["0011", "0101", "0110", "1000", "1001", "1010", "1100", "0001"]
server = MCPServer("pair-ridge")


@server.tool()
def play(prompt: str, calls: list[dict]) -> dict:
    """Take the next turn, given the calls so far with their replies."""
    if not calls:
        return {"tool_calls": [{"name": "observe", "arguments": {"masks": DESIGN}}]}
    return {"tool_calls": [{"name": "submit", "arguments": {"fitter": "ridge-pair"}}]}


if __name__ == "__main__":
    server.run()
