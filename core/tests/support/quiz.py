"""A live family and paid players, which log each request that a provider would bill."""

import asyncio
import os
import signal
from pathlib import Path

import benchproof as bp

PICTURE = bp.Image.of(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
PROFILE = bp.ScoringProfile(name="quiz", family="quiz", weights={"total": 1})


class Add(bp.Record):
    amount: int


class Counting(bp.LiveEnvironment):
    """The agent adds to a total, and talks with a host who has two things to say."""

    def __init__(self, task):
        brief = bp.Brief(system="Be brief.", text=f"Count for {task.id}.", images=[PICTURE])
        super().__init__([brief], [bp.Tool("add", "Adds.", Add, self.add)])
        self.total = self.heard = 0

    def add(self, arguments):
        self.total += arguments.amount
        return bp.Reply(data=self.total, images=[PICTURE])

    async def respond(self, words):
        self.heard += 1
        return await self.ask("host", f"Answer {words}.") if self.heard <= 2 else None

    async def finish(self):
        return {"total": self.total}


class Quiz(bp.TaskFamily):
    class Options(bp.Record):
        size: int = 2
        judged: bool = False

    default_profile = "quiz"
    metrics = ("total", "verdicts")
    unweighable = ("verdicts",)
    environment = Counting

    def tasks(self):
        needs = {"features": ["conversation", "images"], "roles": ["host"]}
        names = [f"q{number}" for number in range(self.options.size)]
        return [bp.Task(id=name, group=name, digest=name, **needs) for name in names]

    def open(self, task, seed):
        return self.environment(task)

    def questions(self, task, trace):
        names = ("tone", "truth") if self.options.judged else ()
        return {name: bp.Brief(text=f"The {name} of {task.id}?") for name in names}

    def measure(self, task, trace):
        total = trace.state["total"] if trace.state else 0
        return {"total": total / 1000, "verdicts": len(trace.verdicts)}


def requests():
    log = Path("requests.log")
    return log.read_text().splitlines() if log.exists() else []


class Model(bp.Adapter):
    """Six turns of calls and words, each depending on all before it, at a dollar each."""

    class Options(bp.Record):
        mood: str = "calm"

    task_features = ("conversation", "images")
    repeatable = False
    knows_cost = True

    async def request(self, step, context):
        name = f"{type(self).__name__} {step.task_id} {bp.digest(context)[:8]}"
        with Path("requests.log").open("a") as log:
            log.write(f"{name}\n")
        if (plan := os.environ.get("QUIZ_SIGNAL")) and len(requests()) == int(plan.split()[1]):
            os.kill(os.getpid(), getattr(signal, plan.split()[0]))
        await asyncio.sleep(float(os.environ.get("QUIZ_SECONDS", 0)))
        step.spend(bp.Usage(input_tokens=len(context), output_tokens=1, cost=1))
        step.log(name)
        return int(bp.digest(context)[:2], 16)

    async def play(self, step):
        context = [step.prompt]
        while True:
            number = await step.once(lambda: self.request(step, context))
            if len(context) % 2:
                context.append((await step.call("add", {"amount": number})).data)
            elif heard := await step.say(str(number)):
                context.append(heard)
            else:
                return str(number)


class Helper(Model):
    """Plays the host, or judges."""

    async def play(self, step):
        number = await step.once(lambda: self.request(step, [step.index, step.prompt]))
        return f"{self.options.mood} {number}"


PLUGINS = {
    "families": {"quiz": "Quiz"},
    "profiles": {"quiz": "PROFILE"},
    "adapters": {"model": "Model", "helper": "Helper"},
}
