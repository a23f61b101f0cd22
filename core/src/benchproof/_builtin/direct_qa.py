"""The floor of every family: an agent that does nothing."""

from typing import Any

from benchproof import Adapter, Registry, Step, UsageError


class DirectQA(Adapter):
    """Calls no tool and gives a fixed non-answer."""

    task_features = ("conversation", "images")

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        if argument:
            raise UsageError("The adapter 'direct_qa' takes nothing after its name.")

    async def play(self, step: Step) -> str:
        # AOBench's baseline answers exactly this, and its scores depend on the letters.
        return "[DirectQA: no answer provided]"
