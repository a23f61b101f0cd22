"""What the reference solver scores on ten seeds, and what agents that know nothing score.

Usage: python benchmarks/hpc_soundness.py [basic|hard]
"""

import os
import sys
import tempfile
from itertools import count
from pathlib import Path
from statistics import median

import benchproof
from benchproof_hpc._format.corpus import SUITES, build_bundles
from benchproof_hpc._tools.methods import tool_of

sys.path.append(str(Path(__file__).parents[1] / "tasks" / "hpc" / "tests" / "support"))

from hpc_agents import FULL_SWEEP, SWEEP, know_nothing, needed_calls, write_script


def dev_tasks(suite, seed):
    bundles = build_bundles(benchproof.Registry(), SUITES[suite], seed)
    specs = [spec for bundle in bundles for spec in bundle.tasks]
    return [spec for spec in specs if spec.benchmark_split == "dev" and spec.truth.fields]


def report_calls(specs, run):
    made = {episode.task: episode.trace.calls for episode in run.episodes()}
    needed = [needed_calls(spec, made[spec.task_id]) for spec in specs]
    for title, episodes in (("makes", made.values()), ("needs for the evidence", needed)):
        calls = median(map(len, episodes))
        tools = median(len({tool_of(call.name) for call in each}) for each in episodes)
        print(f"hpc-reference {title}, in the median task: {calls} calls over {tools} tools")


def main(suite, scratch):
    folders = (scratch / str(number) for number in count())

    def play(adapter, seed=0, split="dev"):
        options = {"suite": suite, "corpus_seed": seed}
        return benchproof.run("hpc", adapter, options=options, split=split, out=next(folders))

    runs = [play("hpc-reference", seed, split) for seed in range(10) for split in ("dev", "test")]
    scores = [result.score for run in runs for result in run.report.episodes]
    print(f"hpc-reference: the lowest of {len(scores)} scores is {min(scores):.3f}")
    specs = dev_tasks(suite, 0)
    report_calls(specs, runs[0])
    print(f"{'agent':40}{'no calls':>10}{'every tool':>12}")
    for name, answer in know_nothing(specs, dev_tasks(suite, 1)).items():
        means = []
        for calls in ((), FULL_SWEEP if suite == "hard" else SWEEP):
            adapter = write_script(scratch / "script.jsonl", specs, answer, calls)
            means.append(play(adapter).report.score.mean)
        print(f"{name:40}{means[0]:10.3f}{means[1]:12.3f}")


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= SUITES.keys():
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"BENCHPROOF_UNLOCK_TEST": "1", "BENCHPROOF_STATE_DIR": folder}
        for name in sys.argv[1:] or SUITES:
            print(f"The {name} suite")
            Path(folder, name).mkdir()
            main(name, Path(folder, name))
