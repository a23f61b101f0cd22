"""Store runs, a study and a release in today's format, which every later release must open.

Run it once for each format version: `python tools/build_stored.py /tmp/stored`. Derived runs record
where their parents lay, so give it a folder that says nothing of your machine.
"""

import contextlib
import shutil
import subprocess
import sys
from pathlib import Path

import benchproof
from benchproof._base.record import FORMAT_VERSION
from benchproof_whatworked import refit

STORED = Path(__file__).resolve().parent.parent / f"tests/stored/format-{FORMAT_VERSION}"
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


def command(*words: str) -> None:
    subprocess.run([sys.executable, "-m", "benchproof", *words], check=True)


def build() -> None:
    registry = benchproof.Registry()
    registry.add("adapters", "mock", Mock)
    control = benchproof.run(
        "whatworked", "control:ridge-pair", tasks=["nile", "wine"], out="runs/whatworked"
    )
    refit(control, fitter="gp-effect", out="runs/refitted")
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
    shutil.copytree(sys.argv[1], STORED, ignore=shutil.ignore_patterns(".*"))
