"""What controls recover on each large condition, at the budget and at eight times as much.

Usage: python benchmarks/large_suite.py [--split test] [--jobs N]
"""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

import benchproof
from benchproof_whatworked._suites import RUNS_FOR_AN_OPTION

COLUMNS = [("mean", 1), ("ridge-pair", 1), ("gp-effect", 1), ("mixture", 1), ("mixture", 8)]
BATCH_AT_A_LARGE_BUDGET = 16


def play(fitter, times, tasks, jobs, out):
    """A run has one budget, so there is one for each size of condition."""
    results = {}
    for size in sorted({task.labels["options"] for task in tasks}):
        run = benchproof.run(
            "whatworked",
            f"control:{fitter}",
            options={"suite": "large", "budget": times * RUNS_FOR_AN_OPTION * int(size)},
            adapter_options={"batch": BATCH_AT_A_LARGE_BUDGET if times > 1 else 1},
            tasks=[task.id for task in tasks if task.labels["options"] == size],
            jobs=jobs,
            out=out / f"{fitter}-{times}-{size}",
        )
        results |= {result.task: result.metrics for result in run.report.episodes}
    return results


def main(split, jobs, out):
    listed = benchproof.list_tasks("whatworked", options={"suite": "large"})
    tasks = [task for task in listed if task.split == split]
    columns = [play(fitter, times, tasks, jobs, out) for fitter, times in COLUMNS]
    print(
        "", "Condition", "Options", *(f"{name} x{times}" for name, times in COLUMNS), "", sep=" | "
    )
    for task in tasks:
        cells = [f"{column[task.id]['recovery']:.2f}" for column in columns]
        print("", task.id, task.labels["options"], *cells, "", sep=" | ")
    groups = [[task.id for task in tasks if task.group == it] for it in {t.group for t in tasks}]
    for metric in ("recovery", "balanced_recovery"):
        means = [
            fmean(fmean(it[task][metric] for task in each) for each in groups) for it in columns
        ]
        print("", metric, "", *(f"{mean:.3f}" for mean in means), "", sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=["dev", "test"])
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.split, arguments.jobs, Path(scratch))
