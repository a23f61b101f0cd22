"""What a page costs to write, open and serve: `python benchmarks/html_report.py [EPISODES...]`.

Needs chromium on PATH.
"""

import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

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
        page.set_default_timeout(300_000)
        page.goto(path.as_uri(), wait_until="commit")
        ready = (TABLE_READY, FIGURES_READY)
        return [page.wait_for_function(each).json_value() / 1000 for each in ready]


def seconds_to_serve(run):
    """Return the time for the viewer's first page, and then the median for a transcript."""
    command = [sys.executable, "-m", "benchproof", "view", run, "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as viewer:

        def seconds(path):
            started = time.monotonic()
            with build_opener(ProxyHandler({})).open(address + path) as reply:
                reply.read()
            return time.monotonic() - started

        try:
            address = re.search(r"http://\S+", viewer.stdout.readline())[0]
            page = seconds("runs?run=run")
            episodes = [seconds(f"episode?run=run&task={task}&repeat=0") for task in TASKS]
        finally:
            viewer.terminate()
    return page, statistics.median(episodes)


columns = ["Episodes", "CPU s", "Peak MiB", "File MiB", "Table ready, s", "Figures drawn, s"]
columns += ["Viewer's page, s", "A transcript, ms", "Load average"]
print(f"| {' | '.join(columns)} |\n{'|---:' * len(columns)}|")
for episodes in map(int, sys.argv[1:] or (100, 10_000, 100_000)):
    with tempfile.TemporaryDirectory() as name:
        run, out = make_run(episodes, Path(name)), Path(name, "report.html")
        cost = measure("-m", "benchproof", "report", run, "--format=html", "--out", out)
        trials = [seconds_to_open(out) for _ in range(3)]
        table, figures = map(statistics.median, zip(*trials, strict=True))
        page, transcript = seconds_to_serve(run)
        print(
            f"| {episodes:,} | {cost.cpu_seconds:.1f} | {cost.mebibytes:.0f} "
            f"| {out.stat().st_size / 2**20:.1f} | {table:.1f} | {figures:.1f} "
            f"| {page:.1f} | {transcript * 1000:.0f} | {os.getloadavg()[0]:.0f} |",
            flush=True,
        )
