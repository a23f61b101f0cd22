"""The adapter behind `benchproof serve`: it plays whatever the client asks for."""

from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import ValidationError

from benchproof import (
    Adapter,
    AgentFailure,
    Json,
    Registry,
    Reply,
    Step,
    Task,
    UsageError,
    explain,
)
from benchproof_mcp._controls import CONTROLS, NEXT, Call, End, Next
from benchproof_mcp._queue import REGISTRY_KIND, CallQueue, Request, settle
from benchproof_mcp._step_tools import StepTools
from benchproof_mcp._tools import ToolResult, refusal, shown


class ServedClient(Adapter):
    """An MCP client. The argument is only a label."""

    repeatable = False
    task_features = ("conversation", "images")

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        queues = registry.plugins(REGISTRY_KIND)
        if not queues:
            raise UsageError(
                "Only 'benchproof serve' can reach an MCP client. To finish a served run, repeat "
                "the 'benchproof serve' command that began it, with '--out RUN --resume'."
            )
        self._queue: CallQueue = registry.load(REGISTRY_KIND, queues[0].name, CallQueue)
        self._why_closed = "No episode is open."

    def prepare(self, tasks: Sequence[Task]) -> Iterable[str]:
        yield (
            "An MCP client played: its episodes shared one context unless the client cleared it, "
            "and it was not sandboxed, so the truth was within its reach."
        )

    async def play(self, step: Step) -> Json:
        tools = StepTools(step, images_are_shown=True)
        self._queue.offer(tools.specs)
        with step.timed("waiting_for_client", pause=True):
            request = await self._until_taken()
        try:
            while True:
                move = _read(request)
                if isinstance(move, End):
                    self._queue.hold(request, _last(ToolResult({"status": "ok", "data": None})))
                    return move.answer
                result = await _answer(step, tools, move)
                if tools.over:
                    self._queue.hold(request, _last(result))
                    return None
                settle(request.result, result)
                request = await self._queue.take()
        except BaseException as error:
            self._why_closed = _reason(step, error)
            if not request.result.done():
                self._queue.hold(request, _last(refusal(self._why_closed)))
            raise

    async def _until_taken(self) -> Request:
        while True:
            request = await self._queue.take()
            move = _read(request)
            if isinstance(move, str):
                settle(request.result, refusal(move))
            elif not isinstance(move, Next):
                settle(request.result, _last(refusal(f"{self._why_closed} Call `{NEXT}`.")))
            elif not request.result.cancelled():
                self._why_closed = "No episode is open."
                return request


def _last(result: ToolResult) -> ToolResult:
    return result.adding(episode_over=True)


def _read(request: Request) -> Next | End | Call | str:
    """Return what the client wants, or why that cannot be understood."""
    arguments = request.arguments or {}
    if request.name not in CONTROLS:
        return Call(name=request.name, arguments=arguments)
    try:
        return CONTROLS[request.name].model_validate(arguments)
    except ValidationError as error:
        return f"Refused, and nothing was done. {explain(error)}"


async def _answer(step: Step, tools: StepTools, move: Next | Call | str) -> ToolResult:
    if isinstance(move, str):
        return refusal(move)
    if isinstance(move, Call):
        return await tools.call(move.name, move.arguments)
    workspace = step.brief.workspace
    episode = {
        "done": False,
        "prompt": tools.prompt,
        "deliver_with": step.brief.deliver_with,
        "workspace": workspace and str(workspace),
        "tools": [tool.model_dump() for tool in tools.specs],
    }
    if move.with_data:
        episode["data"] = step.brief.data
    return shown(step, Reply(data=episode, images=step.brief.images))


def _reason(step: Step, error: BaseException) -> str:
    if isinstance(error, AgentFailure):
        return str(error)
    if step.seconds_left == 0:
        return "The episode's time ran out."
    # The cause could reveal the truth.
    return "The episode ended through no fault of yours."
