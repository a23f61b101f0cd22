"""MCP, both ways: `benchproof serve` for clients, and `mcp:` for agents that are servers."""

from benchproof_mcp._step_server import StepServer

__all__ = ["StepServer"]
