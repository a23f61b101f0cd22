"""Find a secret code from clues. It shows options, state within an episode, and a test split."""

import random
from collections import Counter
from collections.abc import Iterator

from pydantic import Field

from benchproof import (
    Brief,
    Condition,
    Environment,
    Metrics,
    Record,
    Reply,
    ScoringProfile,
    Task,
    TaskFamily,
    Tool,
    Trace,
    digest,
)

DIGITS = "123456"
PROFILE = ScoringProfile(
    name="codebreaker",
    family="codebreaker",
    weights={"cracked": 0.7, "thrift": 0.3},
    zero_if=(Condition(metric="cracked", one_of=(False,)),),
    # Each code is drawn by itself, so tasks are the sample.
    group_by=(),
    show=("cracked", "guesses"),
)


def clue(secret: str, guess: str) -> dict[str, int]:
    placed = sum(ours == theirs for ours, theirs in zip(secret, guess, strict=True))
    return {"placed": placed, "misplaced": (Counter(secret) & Counter(guess)).total() - placed}


class Code(Record):
    code: str = Field(pattern=f"^[{DIGITS}]+$")


class Codebreaker(TaskFamily):
    class Options(Record):
        guesses: int = Field(
            default=8, ge=1, le=100, description="How many clues an agent may ask for."
        )

    default_profile = "codebreaker"
    metrics = ("cracked", "thrift", "guesses")
    unweighable = ("guesses",)

    def tasks(self) -> Iterator[Task]:
        for number in range(18):
            name = f"code-{number:02}"
            yield Task(
                id=name,
                group=f"{len(secret_of(name))} digits",
                digest=digest([secret_of(name), self.options.guesses]),
                split="dev" if number < 12 else "test",
            )

    def open(self, task: Task, seed: int) -> Environment:
        secret, left = secret_of(task.id), self.options.guesses

        def guess(arguments: Code) -> Reply:
            nonlocal left
            if len(arguments.code) != len(secret):
                return Reply(status="error", data=f"A code has {len(secret)} digits.")
            if not left:
                return Reply(status="error", data="No guess is left. Try 'unlock'.")
            left -= 1
            return Reply(data=clue(secret, arguments.code))

        brief = Brief(
            text=f"A lock has a code of {len(secret)} digits from 1 to 6. Each of {left} guesses "
            "tells you how many digits are in place, and how many more are right but misplaced. "
            "Use as few as you can, then unlock it. You have one try at that.",
            data={"length": len(secret), "digits": DIGITS},
            deliver_with="unlock",
        )
        tools = [
            Tool("guess", "Get a clue.", Code, guess),
            Tool("unlock", "Give the code, which ends the game.", Code, lambda _: Reply()),
        ]
        return Environment([brief], tools)

    def measure(self, task: Task, trace: Trace) -> Metrics:
        # From the trace alone: the environment is long gone when a run is measured again.
        accepted = [call for call in trace.calls if call.reply.status == "ok"]
        guesses = sum(call.name == "guess" for call in accepted)
        tries = [call.arguments["code"] for call in accepted if call.name == "unlock"]
        return {
            "cracked": tries == [secret_of(task.id)],
            "thrift": 1 - guesses / self.options.guesses,
            "guesses": guesses,
        }


def secret_of(name: str) -> str:
    generator = random.Random(name)
    return "".join(generator.choices(DIGITS, k=generator.choice([3, 4])))
