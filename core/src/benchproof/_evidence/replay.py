"""Players that repeat what a journal recorded, against fresh environments."""

import json
from collections.abc import Iterator

from benchproof._base.differences import Mismatch
from benchproof._base.errors import AgentFailure, InfrastructureError
from benchproof._base.json import Json
from benchproof._base.secrets import redact, secrets, surely_secret
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.recording import ALL_FEATURES
from benchproof._contracts.records import Call, Episode, Exchange, StepTrace, Trace
from benchproof._contracts.step import Step
from benchproof._engine.playing import question_digest
from benchproof._evidence.equivalence import REPLAYED
from benchproof._scoring.tally import Key
from benchproof._store.run import Run, index_journal


class RecordedAgent(Adapter):
    """Makes the recorded calls and says the recorded words, and notes each answer that differs."""

    task_features = ALL_FEATURES

    def __init__(self, run: Run) -> None:
        self._journal, self._offsets = index_journal(run)
        self._secrets = surely_secret(secrets())
        self.mismatches: list[Mismatch] = []

    def trace(self, step: Step) -> Trace:
        return self._journal.read_at(self._offsets[step.task_id, step.repeat]).trace

    def unrepeatable(self, key: Key) -> Episode | None:
        episode = self._journal.read_at(self._offsets[key])
        return None if episode.trace.repeatable else episode

    def compare(self, step: Step, path: str, recorded: Json, now: Json) -> None:
        path = f"traces.{step.task_id}.{step.repeat}.{path}"
        self.mismatches += REPLAYED.mismatches(recorded, redact(now, self._secrets), path)

    async def play(self, step: Step) -> Json:
        recorded = self.trace(step).steps[step.index]
        _restore(recorded, step)
        for number, act in _in_order(recorded):
            if isinstance(act, Exchange):
                path = f"steps.{step.index}.exchanges.{number}.heard"
                self.compare(step, path, act.heard, await step.say(act.said))
                continue
            # As JSON text, or arguments that were encoded twice would lose a layer and pass.
            reply = await step.call(act.name, json.dumps(act.arguments))
            # Text may have been no JSON at all, or a JSON string: either is refused, in its words.
            fields = {"status"} if isinstance(act.arguments, str) else None
            was, now = (each.model_dump(mode="json", include=fields) for each in (act.reply, reply))
            self.compare(step, f"steps.{step.index}.calls.{number}.reply", was, now)
        return _outcome(recorded)


def _in_order(step: StepTrace) -> Iterator[tuple[int, Call | Exchange]]:
    done = 0
    for number, exchange in enumerate(step.exchanges):
        yield from enumerate(step.calls[done : exchange.after_calls], start=done)
        yield number, exchange
        done = exchange.after_calls
    yield from enumerate(step.calls[done:], start=done)


class RecordedJudge(Adapter):
    """Gives one judge's recorded verdicts, in the order of the questions."""

    task_features = ALL_FEATURES

    def __init__(self, agent: RecordedAgent, label: str) -> None:
        self._agent, self._label = agent, label

    async def play(self, step: Step) -> Json:
        verdicts = [each for each in self._agent.trace(step).verdicts if each.judge == self._label]
        _restore(verdicts[step.index].step, step)
        return _outcome(verdicts[step.index].step)


class RecordedRole(Adapter):
    """Gives a role's recorded answers in turn, and notes each question that differs."""

    task_features = ALL_FEATURES

    def __init__(self, agent: RecordedAgent, role: str) -> None:
        self._agent, self._role = agent, role

    async def play(self, step: Step) -> Json:
        answers = [each for each in self._agent.trace(step).roles if each.role == self._role]
        if step.index >= len(answers):
            raise InfrastructureError("not_recorded", "It was asked more often than recorded.")
        answer, asked = answers[step.index], question_digest(self._role, step.brief)
        path = f"roles.{self._role}.{step.index}.question_digest"
        self._agent.compare(step, path, answer.question_digest, asked)
        _restore(answer.step, step)
        return _outcome(answer.step)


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
