"""Players that repeat what a journal recorded, against fresh environments."""

from benchproof._base.differences import Mismatch
from benchproof._base.errors import AgentFailure, InfrastructureError
from benchproof._base.json import Json
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.records import StepTrace, Trace
from benchproof._contracts.step import Step
from benchproof._evidence.equivalence import REPLAYED
from benchproof._store.folder import Run, index_journal


class RecordedAgent(Adapter):
    """Makes the recorded calls, and notes each reply that is not the recorded one."""

    def __init__(self, run: Run) -> None:
        self._journal, self._offsets = index_journal(run)
        self.mismatches: list[Mismatch] = []

    def trace(self, step: Step) -> Trace:
        return self._journal.read_at(self._offsets[step.task_id, step.repeat]).trace

    async def play(self, step: Step) -> Json:
        recorded = self.trace(step).steps[step.index]
        _restore(recorded, step)
        for number, call in enumerate(recorded.calls):
            reply = await step.call(call.name, call.arguments)
            path = f"traces.{step.task_id}.{step.repeat}.steps.{step.index}.calls.{number}.reply"
            self.mismatches += REPLAYED.mismatches(dict(call.reply), dict(reply), path)
        return _outcome(recorded)


class RecordedJudge(Adapter):
    """Gives one judge's recorded verdicts, in the order of the questions."""

    def __init__(self, agent: RecordedAgent, spec: str) -> None:
        self._agent, self._spec = agent, spec

    async def play(self, step: Step) -> Json:
        verdicts = [each for each in self._agent.trace(step).verdicts if each.judge == self._spec]
        _restore(verdicts[step.index].step, step)
        return _outcome(verdicts[step.index].step)


def _restore(recorded: StepTrace, step: Step) -> None:
    for message in recorded.messages:
        step.log(message)
    if recorded.usage is not None:
        step.spend(recorded.usage)


def _outcome(recorded: StepTrace) -> Json:
    if failure := recorded.failure:
        error = AgentFailure if failure.status == "agent_failure" else InfrastructureError
        raise error(failure.kind, failure.message)
    return recorded.answer
