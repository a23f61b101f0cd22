"""The paper's recorded agents, refitted: `python benchmarks/refits.py EPISODES_FOLDER`."""

import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import benchproof
from benchproof_whatworked import refit


def play(recorded: dict) -> benchproof.Run:
    rows, repeats = [], Counter()
    for episode in recorded["episodes"]:
        task = episode["instance"]
        calls = [{"name": "observe", "arguments": {"masks": episode["purchased"]}}]
        if episode["valid"]:
            calls.append({"name": "submit", "arguments": {"table": episode["submitted"]}})
        rows.append({"task_id": task, "repeat": repeats[task], "tool_calls": calls})
        repeats[task] += 1
    Path("script.jsonl").write_text("\n".join(map(json.dumps, rows)))
    scope = {"tasks": list(repeats), "repeats": max(repeats.values())}
    options = {"budget": recorded["budget"], "view": recorded["view"]}
    return benchproof.run("whatworked", "script:script.jsonl", options=options, **scope)


cohorts = sorted(Path(sys.argv[1]).resolve().glob("*.json"))
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    print("| Cohort | Episodes | Delivered | Projected | `mean` | `gp-effect` | `mixture` |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    for path in cohorts:
        run = play(json.loads(path.read_text()))
        refits = [refit(run, fitter) for fitter in ("mean", "gp-effect", "mixture")]
        scores = [each.report.score.mean for each in (run, refit(run, project=True), *refits)]
        print(f"| {path.stem} | {run.report.requested} |", *(f"{mean:.3f} |" for mean in scores))
