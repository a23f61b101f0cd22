"""Time and memory from 10,000 episodes to 100,000: `python benchmarks/scale.py`."""

import json
import tempfile
from pathlib import Path

from _timing import measure

TASKS = ["airfoil", "arguana", "astronaut", "banknote", "wine"]
TABLE = {format(index, "04b"): index / 15 for index in range(16)}
CALLS = [{"name": "observe", "arguments": {"masks": [mask]}} for mask in ("0011", "0101")]
CALLS.append({"name": "submit", "arguments": {"table": TABLE}})


def costs(episodes, folder):
    def command(*arguments):
        return measure("-m", "benchproof", *arguments)

    script, run = folder / "script.jsonl", folder / "run"
    script.write_text(json.dumps({"task_id": "*", "tool_calls": CALLS}))
    scope = [*(f"--task={task}" for task in TASKS), f"--repeats={episodes // len(TASKS)}"]
    found = {
        "run": command("run", "whatworked", f"--adapter=script:{script}", *scope, "--out", run)
    }
    # As if it had been killed after nine tenths.
    with (run / "episodes.jsonl").open("r+b") as journal:
        journal.truncate(journal.seek(0, 2) * 9 // 10)
    (run / "report.json").unlink()
    found["resume"] = command("resume", run)
    for form in ("text", "json", "csv", "html"):
        out = folder / "out"
        found[f"report --format {form}"] = command("report", run, "--format", form, "--out", out)
    return found


with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
    few, many = costs(10_000, Path(small)), costs(100_000, Path(large))
print("| | CPU s, 10,000 | CPU s, 100,000 | Growth | Peak MiB |\n|---|---:|---:|---:|---:|")
for name, cost in many.items():
    before, after = few[name].cpu_seconds, cost.cpu_seconds
    print(
        f"| `{name}` | {before:.1f} | {after:.1f} | {after / before:.1f} | {cost.mebibytes:.0f} |"
    )
