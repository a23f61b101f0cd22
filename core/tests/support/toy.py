"""A tiny family, its players and its profile: guess a number from a hint."""

import asyncio
import json
import os
import random
import time
from pathlib import Path
from typing import Literal

from pydantic import Field, StrictInt

import benchproof as bp


class Guess(bp.Record):
    value: StrictInt = Field(ge=0, le=100)


class Family(bp.TaskFamily):
    """Task `tN` has the secret 10 N. The last two of the corpus are the test split."""

    class Options(bp.Record):
        size: int = Field(6, ge=1, description="How many dev tasks.")
        corpus: Path | None = None
        order: Literal["up", "down"] = "up"
        judged: bool = False
        sessions: bool = False
        tags: frozenset[str] = frozenset()
        extras: tuple[Path, ...] = ()

    default_profile = "toy"
    metrics = ("closeness", "exact", "side", "liked", "scope")
    unweighable = ("scope",)
    categorical = {"side": ("above", "not above")}

    def tasks(self):
        size = self.options.size
        self.secrets = {f"t{number}": 10 * number % 100 for number in range(size + 2)}
        if self.options.corpus:
            self.secrets |= json.loads(self.options.corpus.read_text())
        tasks = [
            bp.Task(
                id=name,
                group=f"g{number % 3}",
                digest=bp.digest(secret),
                split="dev" if number < size else "test",
                labels={"parity": "odd" if number % 2 else "even"},
                session=f"s{number % 2}" if self.options.sessions else None,
            )
            for number, (name, secret) in enumerate(self.secrets.items())
        ]
        return tasks if self.options.order == "up" else tasks[::-1]

    def prepare(self, tasks, adapter):
        self.scope = len(tasks)
        return ()

    def open(self, task, seed):
        hint = bp.Reply(data=self.secrets[task.id])
        return bp.Environment(
            [bp.Brief(text="Guess.", deliver_with="submit")],
            [
                bp.Tool("hint", "Tells the secret.", bp.Record, lambda _: hint),
                bp.Tool("submit", "Takes a guess.", Guess, lambda _: bp.Reply(data="Thanks.")),
            ],
        )

    def questions(self, task, trace):
        return {"liked": bp.Brief(text=f"Like {task.id}?")} if self.options.judged else {}

    def measure(self, task, trace):
        metrics = {"scope": self.scope}
        for call in trace.calls:
            if call.name == "submit" and call.reply.status == "ok":
                miss = call.arguments["value"] - self.secrets[task.id]
                metrics["closeness"] = 1 - abs(miss) / 100
                metrics["exact"] = miss == 0
                metrics["side"] = "above" if miss > 0 else "not above"
        if trace.verdicts:
            metrics["liked"] = all(verdict.step.answer == "yes" for verdict in trace.verdicts)
        return metrics


PROFILE = bp.ScoringProfile(name="toy", family="toy", weights={"closeness": 1}, show=("exact",))


def _begin(step):
    """Log the play, and say whether the test wants it to hang."""
    with Path("plays.log").open("a") as log:
        log.write(f"{step.task_id} {step.repeat} {os.getpid()}\n")
    return step.task_id in os.environ.get("TOY_HANG", "").split()


def _guess(step, hint):
    step.spend(bp.Usage(input_tokens=3, output_tokens=1, cost=1 / (1 + step.seed % 97)))
    return {"value": min(100, hint.data + random.Random(step.seed).randrange(40))}


class Async(bp.Adapter):
    async def play(self, step):
        if _begin(step):
            await asyncio.Event().wait()
        # Episodes that overlap finish out of order.
        for _ in range(step.seed % 11):
            await asyncio.sleep(0)
        hint = await step.call("hint")

        async def guess():
            return _guess(step, hint)

        await step.call("submit", await step.once(guess))


class Threaded(bp.Adapter):
    def play(self, step):
        if _begin(step):
            time.sleep(600)
        step.call_sync("submit", _guess(step, step.call_sync("hint")))


class CpuBound(Threaded):
    cpu_bound = True


class Perfect(bp.Adapter):
    async def play(self, step):
        _begin(step)
        await step.call("submit", {"value": (await step.call("hint")).data})


class Says(bp.Adapter):
    """A judge that answers with its argument."""

    async def play(self, step):
        return self.argument


PLUGINS = {
    "families": {"toy": "Family"},
    "profiles": {"toy": "PROFILE"},
    "adapters": {
        "async": "Async",
        "threaded": "Threaded",
        "cpu": "CpuBound",
        "perfect": "Perfect",
        "says": "Says",
    },
}
