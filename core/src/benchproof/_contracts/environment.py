"""What an agent plays against in one episode."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from benchproof._base.json import Json, shorten
from benchproof._contracts.records import Brief, Reply

SECONDS_FOR_A_HOOK = 3600


@dataclass(frozen=True)
class Tool:
    """Something an agent can call.

    `handler` gets an instance of `arguments`, already validated. It runs on the event loop that
    all episodes share, so a slow one should be async. If it raises, the episode is an
    infrastructure error: refuse an agent with `Reply(status="error")` instead.
    """

    name: str
    description: str
    arguments: type[BaseModel]
    handler: Callable[[Any], Reply | Awaitable[Reply]]


class Environment:
    """One episode's briefs and tools. Each brief is a step, played in a fresh context.

    Subclass it to give unknown tools another meaning, or to release something afterwards.
    """

    def __init__(
        self,
        briefs: Sequence[Brief],
        tools: Sequence[Tool] = (),
        *,
        off_limits: Sequence[Path] = (),
    ) -> None:
        """`off_limits` are files and folders with the truth, which a sandbox must hide."""
        self.briefs = tuple(briefs)
        self.off_limits = tuple(off_limits)
        self.tools = {tool.name: tool for tool in tools}

    def unknown_tool(self, name: str, arguments: Json) -> Reply:
        """Answer a call to a tool that was not offered."""
        offered = ", ".join(self.tools) or "none"
        return Reply(status="error", data=f"No tool is named {shorten(name)!r}. Tools: {offered}.")

    def close(self) -> None:
        """Called once, however the episode ended."""


class LiveEnvironment(Environment):
    """An environment that starts something, talks with the agent, or looks at what it left.

    The runner calls `start`, plays each brief, and calls `finish` and `stop`. Override those that
    you need. None counts against the agent's time, each may take an hour, and an exception is an
    infrastructure error. Keep the constructor quick, as a dry run builds an environment too.

    >>> from benchproof import *
    >>> class Lamp(LiveEnvironment):
    ...     async def start(self):
    ...         self.on = False
    ...         self.tools["switch"] = Tool("switch", "Flips the lamp.", Record, self.switch)
    ...     def switch(self, arguments):
    ...         self.on = not self.on
    ...         return Reply()
    ...     async def finish(self):
    ...         return {"on": self.on}
    >>> class Lamps(TaskFamily):
    ...     def tasks(self):
    ...         return [Task(id="lamp", group="lamps", digest="1")]
    ...     def open(self, task, seed):
    ...         return Lamp([Brief(text="Turn the lamp on.")])
    ...     def measure(self, task, trace):
    ...         return {"score": trace.state == {"on": True}}
    >>> registry = Registry()
    >>> registry.add("families", "lamps", Lamps)
    >>> [each.trace.state for each in run("lamps", "direct_qa", registry=registry).episodes()]
    [{'on': False}]
    """

    repeatable: bool = True
    """Whether equal seeds, calls and answers of roles always give equal replies and final state.
    Set it to false for a real shell or service: `reproduce` then rescores what was recorded."""

    _ask: Callable[[str, Brief], Awaitable[str]] | None = None

    async def start(self) -> None:
        """Bring up what the episode needs. It may still set `briefs` and `tools`."""

    async def respond(self, words: str) -> str | None:
        """Answer what the agent said, in the same context, or return None to end the step.

        Overriding this makes each step a conversation: give the task the feature `conversation`.
        """
        return None

    async def finish(self) -> Json:
        """Look at the final state, once the agent has stopped or run out of a limit.

        What it returns is `trace.state`, which `measure` reads and the agent never sees.
        """
        return None

    async def stop(self) -> None:
        """End what `start` began. Called once, whatever happened, even if `start` failed."""

    async def ask(self, role: str, question: str | Brief) -> str:
        """Put a question to the player of one of the task's `roles`, in a fresh context.

        The runner records, bills and replays the answer, and stops the agent's clock meanwhile.
        """
        if self._ask is None:
            raise RuntimeError("a role can be asked only during an episode, from start() on")
        return await self._ask(
            role, Brief(text=question) if isinstance(question, str) else question
        )


def converses(environment: Environment) -> bool:
    return (
        isinstance(environment, LiveEnvironment)
        and type(environment).respond is not LiveEnvironment.respond
    )
