"""Store runs, a study and a release in today's format, which every later release must open.

Run it once for each format version: `python tools/build_stored.py /tmp/stored`. Derived runs record
where their parents lay, so give it a folder that says nothing of your machine.
"""

import base64
import contextlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import benchproof
from benchproof._base.record import FORMAT_VERSION
from benchproof_whatworked import refit

STORED = Path(__file__).resolve().parent.parent / f"tests/stored/format-{FORMAT_VERSION}"
ONE_PIXEL = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"
STUDY = """\
outcome = "score"
budget = 6
command = [
    "python3", "-c",
    "import sys; a, b = map(int, sys.argv[1:]); print(a + 2 * b + 0 / (a * b - 2))",
    "{a}", "{b}",
]

[factors]
a = [0, 1]
b = [0, 1, 2]
"""


class Mock(benchproof.Adapter):
    """Leaves what a model would: messages, usage, verdicts and both kinds of failure."""

    repeatable = False

    async def play(self, step: benchproof.Step) -> benchproof.Json:
        step.log({"role": "assistant", "text": "Let me look."})
        step.spend(benchproof.Usage(input_tokens=90, output_tokens=9, cost=0.01, models=("mock",)))
        if "criteria" in step.brief.data:
            return dict.fromkeys(step.brief.data["criteria"], True)
        if self.argument == "stops" and step.repeat:
            raise benchproof.BenchproofError("The quota is used up.")
        if step.repeat == 1:
            raise benchproof.AgentFailure("gave_up", "It gave up.")
        if step.repeat == 2:
            raise benchproof.InfrastructureError("timeout", "No reply came.")
        await step.call("docs__retrieve", {"query": "triage runbook", "max_results": 1})
        return "An incident is open."


class Reception(benchproof.LiveEnvironment):
    repeatable = False

    async def respond(self, words: str) -> str | None:
        return None if "Goodbye" in words else await self.ask("guest", words)

    async def finish(self) -> benchproof.Json:
        return {"door": "open"}


class Hotel(benchproof.TaskFamily):
    """Leaves what a live environment would: words, a role's answers, an image and a state."""

    default_profile, metrics = "hotel", ("open",)

    def tasks(self) -> list[benchproof.Task]:
        needs = {"features": ["conversation", "images"], "roles": ["guest"]}
        return [benchproof.Task(id="arrival", group="desk", digest="0", **needs)]

    def open(self, task: benchproof.Task, seed: int) -> Reception:
        dot = benchproof.Image.of(base64.b64decode(ONE_PIXEL))
        return Reception([benchproof.Brief(system="Be kind.", text="Greet.", images=[dot])])

    def measure(self, task: benchproof.Task, trace: benchproof.Trace) -> benchproof.Metrics:
        return {"open": trace.state == {"door": "open"}}


class Talker(benchproof.Adapter):
    """Says two paid things. While there is an `outage`, the second fails."""

    repeatable, task_features = False, ("conversation", "images")
    outage: Exception | None = None

    async def play(self, step: benchproof.Step) -> benchproof.Json:
        async def request(words: str) -> str:
            if self.outage and words == "Goodbye.":
                raise self.outage
            step.spend(benchproof.Usage(input_tokens=9, output_tokens=2, cost=0.01))
            return words

        if await step.say(words := await step.once(lambda: request("Hello."))):
            words = await step.once(lambda: request("Goodbye."))
        return words


def hotel_registry() -> benchproof.Registry:
    registry = benchproof.Registry()
    registry.add("families", "hotel", Hotel)
    registry.add("adapters", "talker", Talker)
    profile = benchproof.ScoringProfile(name="hotel", family="hotel", weights={"open": 1})
    registry.add("profiles", "hotel", profile)
    return registry


def build_conversations() -> None:
    given = {"roles": {"guest": "talker"}, "registry": hotel_registry()}
    Talker.outage = benchproof.InfrastructureError("timeout", "No reply came.")
    benchproof.run("hotel", "talker", out="runs/conversation", **given)
    Talker.outage = benchproof.BenchproofError("The quota is used up.")
    with contextlib.suppress(benchproof.BenchproofError):
        benchproof.run("hotel", "talker", out="runs/interrupted", **given)
    Talker.outage = None
    benchproof.resume("runs/conversation", registry=given["registry"])


def command(*words: str) -> None:
    subprocess.run([sys.executable, "-m", "benchproof", *words], check=True)


def build_large() -> None:
    """Leave a run that pins a fitter's revision, and keeps computed tables in its state."""
    Path("tables").mkdir()
    table = {"instance": "toy", "family": "toy", "levels": [2, 3], "costs": {"B": [1, 2, 3]}}
    truth = [0.1, 0.2, 0.4, 0.3, 0.5, 0.9]
    Path("tables/toy.json").write_text(json.dumps(table | {"truth": truth}))
    calls = [
        {"name": "observe", "arguments": {"masks": ["01", "10"]}},
        {"name": "submit", "arguments": {"fitter": "mixture", "formula": "0.1 + 0.2*A + 0.2*B"}},
    ]
    Path("large.jsonl").write_text(json.dumps({"task_id": "*", "tool_calls": calls}))
    options = {"corpus": "tables", "suite": "large", "costs": True}
    benchproof.run("whatworked", "script:large.jsonl", options=options, out="runs/large")


def build() -> None:
    registry = benchproof.Registry()
    registry.add("adapters", "mock", Mock)
    control = benchproof.run(
        "whatworked", "control:ridge-pair", tasks=["nile", "wine"], out="runs/whatworked"
    )
    refit(control, fitter="gp-effect", out="runs/refitted")
    build_large()
    tasks = benchproof.list_tasks("hpc", options={"judged": True})
    note = next(
        task.id
        for task in tasks
        if (task.split, task.labels["question"]) == ("dev", "incident_note")
    )
    judged = {"tasks": [note], "judges": ["mock"], "repeats": 3, "registry": registry}
    benchproof.run("hpc", "mock", out="runs/hpc", **judged)
    with contextlib.suppress(benchproof.BenchproofError):
        benchproof.run("hpc", "mock:stops", out="runs/unfinished", **judged)
    cases = [task.id for task in benchproof.list_tasks("usages")[:2]]
    benchproof.run("usages", "text-search", tasks=cases, out="runs/usages")
    command("freeze", "runs/whatworked", "--out", "release")
    Path("study").mkdir()
    Path("study/study.toml").write_text(STUDY)
    subprocess.run([sys.executable, "-m", "benchproof", "study", "run", "study/study.toml"])
    command("study", "show", "study/study.toml", "--out", "study/analysis.json")


if __name__ == "__main__":
    if STORED.exists() or len(sys.argv) != 2:
        sys.exit(f"{__doc__}\n{STORED} is never replaced.")
    Path(sys.argv[1]).mkdir()
    with contextlib.chdir(sys.argv[1]):
        build()
        build_conversations()
    shutil.copytree(sys.argv[1], STORED, ignore=shutil.ignore_patterns(".*"))
