"""What the reference solver scores on ten seeds, and what agents that know nothing score."""

import os
import sys
import tempfile
from itertools import count
from pathlib import Path

import benchproof
from benchproof_hpc._format.corpus import SCENARIOS, build_bundles

sys.path.append(str(Path(__file__).parents[1] / "tasks" / "hpc" / "tests" / "support"))

from hpc_agents import SWEEP, know_nothing, write_script


def dev_tasks(seed):
    bundles = build_bundles(benchproof.Registry(), SCENARIOS, seed)
    specs = [spec for bundle in bundles for spec in bundle.tasks]
    return [spec for spec in specs if spec.benchmark_split == "dev" and spec.truth.fields]


def main(scratch):
    folders = (scratch / str(number) for number in count())
    scores = [
        result.score
        for seed in range(10)
        for split in ("dev", "test")
        for result in benchproof.run(
            "hpc", "hpc-reference", options={"corpus_seed": seed}, split=split, out=next(folders)
        ).report.episodes
    ]
    print(f"hpc-reference: the lowest of {len(scores)} scores is {min(scores):.3f}")
    specs = dev_tasks(0)
    print(f"{'agent':40}{'no calls':>10}{'every tool':>12}")
    for name, answer in know_nothing(specs, dev_tasks(1)).items():
        means = []
        for calls in ((), SWEEP):
            adapter = write_script(scratch / "script.jsonl", specs, answer, calls)
            means.append(benchproof.run("hpc", adapter, out=next(folders)).report.score.mean)
        print(f"{name:40}{means[0]:10.3f}{means[1]:12.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"BENCHPROOF_UNLOCK_TEST": "1", "BENCHPROOF_STATE_DIR": folder}
        main(Path(folder))
