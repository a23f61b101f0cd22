"""Taking this process's secrets out of a trace, and nothing that a score may rest on."""

from benchproof._base.json import Json, encode
from benchproof._base.secrets import redact, secrets, surely_secret
from benchproof._contracts.records import Call, Exchange, StepTrace, Trace


class Redactor:
    def __init__(self) -> None:
        self._suspected = secrets()
        self._sure = surely_secret(self._suspected)
        self._as_json = {encode(secret)[1:-1]: secret for secret in self._suspected}

    def for_readers(self, value: Json) -> Json:
        """Redact a transcript, from which even a suspected secret can go."""
        return redact(value, self._suspected)

    def secrets_in(self, value: Json) -> list[str]:
        """Name the variables whose sure secrets a value holds."""
        found = self._found_in(encode(value)) if self._sure else ()
        return sorted(self._sure[secret] for secret in found if secret in self._sure)

    def trace(self, trace: Trace) -> Trace:
        """Return the very same trace if it holds nothing to take out."""
        if not self._suspected or not self._found_in(trace.model_dump_json()):
            return trace
        steps = tuple(map(self.step, trace.steps))
        return trace.model_copy(update={"steps": steps, "state": self._scored(trace.state)})

    def step(self, step: StepTrace) -> StepTrace:
        fields = {
            "calls": tuple(map(self._call, step.calls)),
            "exchanges": tuple(map(self._exchange, step.exchanges)),
            "answer": self._scored(step.answer),
            "messages": tuple(self.for_readers(step.messages)),
            "prompt": self.for_readers(step.prompt),
            "system": self.for_readers(step.system),
        }
        return step.model_copy(update=fields)

    def _call(self, call: Call) -> Call:
        reply = call.reply.model_copy(update={"data": self._scored(call.reply.data)})
        name, arguments = self._scored(call.name), self._scored(call.arguments)
        return call.model_copy(update={"name": name, "arguments": arguments, "reply": reply})

    def _exchange(self, exchange: Exchange) -> Exchange:
        said, heard = self._scored(exchange.said), self._scored(exchange.heard)
        return exchange.model_copy(update={"said": said, "heard": heard})

    def _scored(self, value: Json) -> Json:
        return redact(value, self._sure)

    def _found_in(self, text: str) -> list[str]:
        return [secret for spelled, secret in self._as_json.items() if spelled in text]
