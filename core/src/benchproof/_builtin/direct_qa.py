"""The floor of every family: an agent that does nothing."""

from collections.abc import Iterable, Sequence

from benchproof import Adapter, Step, Task, UsageError


class DirectQA(Adapter):
    """Calls no tool and gives a fixed non-answer."""

    def prepare(self, tasks: Sequence[Task]) -> Iterable[str]:
        if self.argument:
            raise UsageError("The adapter 'direct_qa' takes nothing after its name.")
        return ()

    async def play(self, step: Step) -> str:
        # AOBench's baseline answers exactly this, and its scores depend on the letters.
        return "[DirectQA: no answer provided]"
