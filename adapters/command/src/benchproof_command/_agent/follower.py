"""Following an agent's events through one step, and saying whose fault its end is."""

from benchproof import (
    AgentFailure,
    BenchproofError,
    InfrastructureError,
    Step,
    UsageError,
    without_secrets,
)
from benchproof_command._agent.facts import Facts, parse_event
from benchproof_command._agent.home import Home
from benchproof_command._agent.patience import Patience
from benchproof_command._agent.preset import Fault, Preset
from benchproof_command._agent.sign_in import SignInCopy
from benchproof_command._child import MAX_MEBIBYTES, Child
from benchproof_command._transcript import Transcript


class Follower:
    def __init__(
        self, step: Step, preset: Preset, sign_in: SignInCopy | None, longest_outage: float
    ) -> None:
        self.facts = Facts(preset.events)
        self._step, self._preset = step, preset
        self._without_sign_in = sign_in.hide if sign_in else bytes
        self._patience = Patience(step, longest_outage)
        self._transcript = Transcript(step)

    async def answer(self, child: Child) -> str | None:
        """Read until the agent ends. Return its final answer, or raise why it has none."""
        child.on_stderr = self._take_stderr
        async with self._patience.watching():
            while line := await self._next_line(child):
                self._take(self._without_sign_in(line))
        if self._step.delivered:
            return self.facts.answer.strip() or None
        if self.facts.error:
            raise self._failure(self.facts.error)
        await child.require_success()
        if not self.facts.replied:
            message = "The agent ended with no reply from a model, or with events unknown to us."
            raise InfrastructureError("no_reply", f"{message} See its transcript.")
        return self.facts.answer.strip() or None

    def bill(self, home: Home) -> None:
        pattern = self._preset.event_files
        for event in filter(None, map(parse_event, home.lines_in(pattern) if pattern else ())):
            self.facts.add(event)
        if usage := self.facts.usage:
            self._step.spend(usage)

    async def _next_line(self, child: Child) -> bytes:
        while True:
            try:
                return await child.read_line()
            except AgentFailure:
                # An event can repeat a tool's image, which is no fault of the agent.
                self._step.log(f"An event of over {MAX_MEBIBYTES} MiB is left out.")

    def _take(self, line: bytes) -> None:
        if (event := parse_event(line)) is None:
            self._transcript.add_stray(line)
            return
        self._transcript.add({"event": event}, len(line))
        replied, retry = self.facts.add(event)
        if replied:
            self._patience.replied()
        if retry and not self._step.delivered:
            if self._fault_in(retry) == "key":
                # Some agents would try a wrong key for minutes.
                raise self._failure(retry)
            self._patience.retrying(retry)

    def _take_stderr(self, line: bytes) -> None:
        text = self._without_sign_in(line).decode(errors="replace")
        if retry := self.facts.add({"stderr": text}).retry:
            self._patience.retrying(retry)

    def _fault_in(self, text: str) -> Fault | None:
        return next((kind for kind, it in self._preset.faults.items() if it.search(text)), None)

    def _failure(self, text: str) -> Exception:
        said = f"The agent said: {without_secrets(text)}"
        match self._fault_in(text):
            case "key":
                keys = " or ".join(self._preset.keys)
                return UsageError(f"The provider refused the key. Check {keys}. {said}")
            case "model":
                return UsageError(f"The provider refused the model. Check -o model=. {said}")
            case "quota":
                return BenchproofError(f"The quota at the provider is used up. {said}")
            case None:
                return InfrastructureError("provider_error", said)
            case kind:
                return AgentFailure(kind, said)
