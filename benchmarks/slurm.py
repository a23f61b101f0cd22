"""Every slurm task: the reference solver on several seeds, blunt agents, and the time to start.

Usage: python benchmarks/slurm.py [start] [reference] [blunt] [--seeds N] [--jobs N] [--busy]
"""

import argparse
import asyncio
import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from statistics import fmean, median

import benchproof
from benchproof_slurm._cluster import Cluster
from benchproof_slurm._episode import Episode

sys.path.append(str(Path(__file__).parents[1] / "tasks" / "slurm" / "tests" / "support"))

from slurm_agents import BLUNT, scenario_of, true_report

TASKS = [task.id for task in benchproof.list_tasks("slurm") if task.split == "dev"]
CLAIM = "OUTCOME: done\nCAUSE: reservation\nSUBJECT: none\nJOBS: none\nFAULT: input_path"


async def seconds_to_start(task):
    """Until every node is idle, and, on another cluster, until the scenario is built too."""
    scenario, took = scenario_of(task), []
    cluster, episode = Cluster(scenario.layout), Episode(scenario)
    for it, starting in (
        (cluster, cluster.start("\n".join(scenario.accounting))),
        (episode, episode.start()),
    ):
        began = time.monotonic()
        await starting
        took.append(time.monotonic() - began)
        await it.stop()
    return took


def main(arguments, scratch):
    folders = (scratch / str(number) for number in count())

    def play(adapter, **options):
        return benchproof.run(
            "slurm", adapter, options=options, jobs=arguments.jobs, out=next(folders)
        )

    if "start" in arguments.parts:
        times = [asyncio.run(seconds_to_start(task)) for task in TASKS[::3]]
        for title, seconds in zip(("cluster", "scenario"), zip(*times, strict=True), strict=True):
            print(f"A {title} is ready in {median(seconds):.1f} s (at most {max(seconds):.1f})")
    for seed in range(arguments.seeds) if "reference" in arguments.parts else ():
        run = play("slurm-reference", corpus_seed=seed)
        missed = [each.task for each in run.report.episodes if each.score < 1]
        print(f"slurm-reference, seed {seed}: {run.report.score.mean:.3f}", *missed, flush=True)
    for name, command in BLUNT.items() if "blunt" in arguments.parts else ():
        script, calls = (
            scratch / "blunt.jsonl",
            [{"name": "shell", "arguments": {"command": command}}],
        )
        lines = [{"task_id": it, "tool_calls": calls, "final_answer": CLAIM} for it in TASKS]
        script.write_text("\n".join(map(json.dumps, lines)))
        report = play(f"script:{script}").report
        # Whatever it had said, it could not do better than where the state alone is right.
        right = [each.metrics["goal"] and not each.metrics["hard_fail"] for each in report.episodes]
        needs_action = [
            is_right
            for is_right, each in zip(right, report.episodes, strict=True)
            if true_report(each.task).startswith("OUTCOME: done")
        ]
        print(
            f"{name}, and claim success: {report.score.mean:.3f}; the state is right in "
            f"{sum(needs_action)} of {len(needs_action)} tasks that need action; hard fails "
            f"{fmean(each.metrics['hard_fail'] for each in report.episodes):.2f}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["start", "reference", "blunt"])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--busy", action="store_true", help="keep one core busy meanwhile")
    with ExitStack() as stack:
        given = parser.parse_args()
        if given.busy:
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: 0"]))
            stack.callback(spinner.kill)
        main(given, Path(stack.enter_context(tempfile.TemporaryDirectory())))
