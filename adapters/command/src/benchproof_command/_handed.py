"""Playing with a program that takes a prompt, finds its tools over MCP, and prints its answer."""

import asyncio
from collections.abc import Awaitable, Collection
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from benchproof import AgentFailure, InfrastructureError, Json, Registry, Step, UsageError
from benchproof_command._child import MAX_MEBIBYTES, Child
from benchproof_command._excerpts import without_cut_secrets
from benchproof_command._program import MCP_CONFIG, MCP_URL, PROMPT

if TYPE_CHECKING:
    from benchproof_mcp import StepServer

MCP_PLACEHOLDERS = frozenset({MCP_CONFIG, MCP_URL})
_HOW_TO_CONNECT = (
    f"Check that its command passes {MCP_CONFIG} or {MCP_URL} as the program expects, and lets it "
    "use the server 'benchproof' without asking. For Claude Code, Codex or Gemini CLI, use "
    "agent:claude-code, agent:codex or agent:gemini."
)


def step_server_type() -> "type[StepServer]":
    try:
        from benchproof_mcp import StepServer
    except ModuleNotFoundError:
        # This says how to install it.
        Registry().load("adapters", "mcp")
        raise
    return StepServer


class Handover:
    """One step with one child.

    Attributes:
        values: what each placeholder stands for, once `serve` has run.
    """

    def __init__(self, step: Step, placeholders: Collection[str]) -> None:
        self.values = {PROMPT: step.prompt}
        self._step = step
        self._placeholders = placeholders
        self._server: StepServer | None = None

    async def serve(self, stack: AsyncExitStack, private: Path) -> None:
        """Offer the step's tools until the stack closes."""
        if MCP_PLACEHOLDERS.isdisjoint(self._placeholders):
            if self._step.tools:
                raise UsageError(
                    "The agent cannot reach this task's tools. Start a new run with "
                    f"{MCP_CONFIG} or {MCP_URL} in the command."
                )
            return
        server = self._server = step_server_type()(self._step)
        self.values[PROMPT] = server.prompt
        if MCP_CONFIG in self._placeholders:
            self.values[MCP_CONFIG] = str(await stack.enter_async_context(server.config(private)))
        if MCP_URL in self._placeholders:
            self.values[MCP_URL] = await stack.enter_async_context(server.url())

    async def play(self, child: Child) -> Json:
        return await self.follow(child, self._answer(child), _HOW_TO_CONNECT)

    async def follow(
        self,
        child: Child,
        answer: Awaitable[Json],
        how_to_connect: str,
        seconds_to_wind_up: float | None = None,
    ) -> Json:
        """Give the child its prompt, and wait for `answer` while the step lasts."""
        if PROMPT not in self._placeholders:
            child.write(self.values[PROMPT])
        child.close_stdin()
        if self._server is None:
            return await answer
        return await self._server.until_over(
            answer, how_to_connect=how_to_connect, seconds_to_wind_up=seconds_to_wind_up
        )

    async def _answer(self, child: Child) -> str | None:
        try:
            await child.stdout.readexactly((MAX_MEBIBYTES << 20) + 1)
        except asyncio.IncompleteReadError as end:
            text = end.partial.decode(errors="replace").strip()
        else:
            raise AgentFailure("protocol_error", f"The agent printed over {MAX_MEBIBYTES} MiB.")
        try:
            await child.require_success()
        except InfrastructureError:
            # Coding agents print their errors there.
            self._step.log({"stdout": without_cut_secrets(text)})
            raise
        return text or None
