"""What an HTML report costs to write and to open: `python benchmarks/html_report.py [EPISODES...]`.

Needs chromium on PATH.
"""

import json
import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from _timing import measure

TASKS = ["airfoil", "arguana", "astronaut", "banknote", "wine"]
MASKS = [format(index, "04b") for index in range(16)]
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
TABLE_READY = "() => document.querySelector('#episode-table tbody tr') && performance.now()"
FIGURES_READY = "() => !document.querySelector('.plot:not([data-drawn])') && performance.now()"


def make_run(episodes, folder):
    """Play a different table in each repeat, since equal transcripts compress to nothing."""
    generator, repeats = random.Random(0), episodes // len(TASKS)
    with (folder / "script.jsonl").open("w") as script:
        for repeat in range(repeats):
            bought = generator.sample(MASKS[1:-1], 3)
            calls = [{"name": "observe", "arguments": {"masks": [mask]}} for mask in bought]
            table = {mask: generator.random() for mask in MASKS}
            calls.append({"name": "submit", "arguments": {"table": table}})
            print(json.dumps({"task_id": "*", "repeat": repeat, "tool_calls": calls}), file=script)
    scope = [*(f"--task={task}" for task in TASKS), f"--repeats={repeats}"]
    adapter = f"--adapter=script:{script.name}"
    measure("-m", "benchproof", "run", "whatworked", adapter, *scope, "--out", folder / "run")
    return folder / "run"


def seconds_to_open(path):
    """Return the time from navigation to the episode table, and to the last figure."""
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page()
        page.goto(path.as_uri(), wait_until="commit")
        ready = (TABLE_READY, FIGURES_READY)
        return [page.wait_for_function(each).json_value() / 1000 for each in ready]


print("| Episodes | CPU s | Peak MiB | File MiB | Table ready, s | Figures drawn, s |")
print("|---:|---:|---:|---:|---:|---:|")
for episodes in map(int, sys.argv[1:] or (100, 10_000, 100_000)):
    with tempfile.TemporaryDirectory() as name:
        run, out = make_run(episodes, Path(name)), Path(name, "report.html")
        cost = measure("-m", "benchproof", "report", run, "--format=html", "--out", out)
        trials = [seconds_to_open(out) for _ in range(3)]
        table, figures = map(statistics.median, zip(*trials, strict=True))
        print(
            f"| {episodes:,} | {cost.cpu_seconds:.1f} | {cost.mebibytes:.0f} "
            f"| {out.stat().st_size / 2**20:.1f} | {table:.1f} | {figures:.1f} |",
            flush=True,
        )
