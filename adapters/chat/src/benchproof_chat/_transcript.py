"""The record of a step, in one shape for every provider."""

from collections.abc import Sequence

from benchproof import Image, Json, Step, Usage
from benchproof_chat._conversation import Completion, ToolCall
from benchproof_chat._prices import Price


class Transcript:
    def __init__(self, step: Step, price: Price | None) -> None:
        self._step = step
        self._price = price

    def brief(self) -> None:
        if system := self._step.brief.system:
            self._step.log({"role": "system", "text": system})
        self.user(self._step.user_prompt, self._step.brief.images)

    def user(self, text: str, images: Sequence[Image] = ()) -> None:
        self._step.log({"role": "user", "text": text, **_hashes(images)})

    def assistant(self, completion: Completion, seconds: float) -> None:
        self._step.log(
            {"role": "assistant", **self._shown(completion), "seconds": round(seconds, 3)}
        )

    def tool(self, call: ToolCall, text: str, images: Sequence[Image]) -> None:
        entry = {"id": call.id, "name": call.name, "text": text, **_hashes(images)}
        self._step.log({"role": "tool", **entry})

    def fault(self, kind: str, text: str, seconds: float, discarded: Completion | None) -> None:
        """Note an attempt that failed, which the model never sees."""
        reply = self._shown(discarded) if discarded else None
        entry = {"kind": kind, "text": text, "reply": reply, "seconds": round(seconds, 3)}
        self._step.log({"role": "fault", **entry})

    def bill(self, completion: Completion) -> None:
        tokens = completion.tokens
        usage = Usage(
            input_tokens=tokens.input if tokens else None,
            output_tokens=tokens.output if tokens else None,
            cost=self.cost(completion),
            models=(completion.model,) if completion.model else (),
        )
        self._step.spend(usage)

    def cost(self, completion: Completion) -> float | None:
        return self._price.of(completion.tokens) if self._price and completion.tokens else None

    def _shown(self, completion: Completion) -> dict[str, Json]:
        return {
            "text": completion.text,
            "reasoning": completion.reasoning,
            "calls": [vars(call) for call in completion.calls],
            "stop": completion.stop,
            "model": completion.model,
            "tokens": vars(completion.tokens) if completion.tokens else None,
            "cost": self.cost(completion),
        }


def _hashes(images: Sequence[Image]) -> dict[str, Json]:
    return {"images": [image.digest for image in images]} if images else {}
