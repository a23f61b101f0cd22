"""What repeats cost a study: `python benchmarks/study_repeats.py SURFACE.json... [--seeds N]`.

A surface is a complete table of on/off factors, as {"factors": [...], "truth": {"0101": 0.8}}.
Each run gets normal noise of `--noise` times the table's standard deviation. An effect is found if
its 95% interval excludes 0 on the true side.
"""

import argparse
import json
import os
import time
from pathlib import Path

import numpy as np

from benchproof_study import Study

RUNS = 48
BATCH = 4
ARMS = {
    "16 configurations, 3 runs each": (1, 3),
    "replicates = 3": (3, 1),
    "replicates = 1": (1, 1),
}
"""The study's `replicates`, and how many runs each of its choices is given."""


def play(surface, replicates, forced, noise, seed):
    names, truth = surface["factors"], surface["truth"]
    spread, generator = noise * np.std(list(truth.values())), np.random.default_rng(seed)
    factors = {name: [0, 1] for name in names}
    study = Study(factors, "y", budget=RUNS // forced, replicates=replicates, seed=seed)
    while len(asked := study.ask(BATCH)):
        exact = np.array([truth["".join(map(str, row))] for row in asked[names].to_numpy()])
        for repeat in range(forced):
            told = asked.assign(y=exact + generator.normal(0, spread, len(exact)))
            study.tell(told.reset_index(drop=True) if repeat else told)
    return study.analyze()


def judge(surface, analysis):
    """Give the effects found, the squared errors in the table's variance, and which are covered."""
    bits = np.array([list(map(int, key)) for key in surface["truth"]])
    values = np.array(list(surface["truth"].values()))
    found, errors, covered = 0, [], []
    for column, effect in zip(bits.T, analysis.effects, strict=True):
        true = values[column == 1].mean() - values[column == 0].mean()
        if effect.low is None:
            continue
        found += effect.low > 0 if true > 0 else effect.high < 0
        errors.append((effect.mean - true) ** 2 / values.var())
        covered.append(effect.low <= true <= effect.high)
    return found, errors, covered


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("surfaces", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--noise", type=float, default=0.3)
    given = parser.parse_args()
    surfaces = [json.loads(path.read_text()) for path in given.surfaces]
    print("| Runs | Configurations | Effects found | Error | Covered |\n|---|---|---|---|---|")
    for arm, (replicates, forced) in ARMS.items():
        sizes, found, errors, covered = [], [], [], []
        for surface in surfaces:
            for seed in range(given.seeds):
                analysis = play(surface, replicates, forced, given.noise, seed)
                assert analysis.runs == RUNS
                count, squares, hits = judge(surface, analysis)
                sizes.append(analysis.configurations)
                found.append(count)
                errors += squares
                covered += hits
        print(
            f"| {arm} | {np.mean(sizes):.0f} | {np.mean(found):.2f} "
            f"| {np.sqrt(np.mean(errors)):.3f} | {sum(covered)} of {len(covered)} |",
            flush=True,
        )
    print(f"{time.process_time():.0f} CPU seconds at a load of {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
