"""Choose the mixture's prior, and check the choice by leaving out one family at a time.

`python benchmarks/choose_prior.py SURFACES_FOLDER` plays random priors from the ranges below. The
shipped prior is the mean of the best quarter. It plays the first revision, whose settings the
current one keeps.
"""

import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

import benchproof
from _suites import rows
from benchproof_fitters._mixture.first import FirstMixture
from benchproof_fitters._mixture.prior import Prior

CANDIDATES = 32
RANGES = {
    "roughness": (-3.5, -0.5),
    "roughness_by_component": (1.0, 2.8),
    "roughness_by_factor": (0.4, 1.8),
    "roughness_by_both": (1.2, 2.8),
    "tilt": (0.4, 1.6),
    "tilt_power": (0.5, 1.0),
    "minor_size": (-3.0, -0.5),
    "nugget": (-10.0, -6.0),
    "warp_spread": (1.0, 2.6),
}

Scores = dict[tuple[str, str], float]


def play(trial: tuple[int, dict[str, float], Path]) -> tuple[int, Scores]:
    """Return the recovery by row and family."""
    number, settings, surfaces = trial
    registry, scores = benchproof.Registry(), {}
    registry.add("fitters", "trial", type("Trial", (FirstMixture,), {"prior": Prior(**settings)}))
    for title, arguments in rows(surfaces).items():
        if "added" in title or "rules" in title:
            continue
        with tempfile.TemporaryDirectory() as out:
            # Not the seeds with which results are reported.
            run = benchproof.run(
                "whatworked",
                "control:trial",
                seed=100 + number,
                out=out,
                registry=registry,
                **arguments,
            )
        scores |= {(title, family): score for family, score in run.report.groups.items()}
    return number, scores


def best_quarter(results: dict[int, Scores], without: str | None) -> list[int]:
    def merit(number: int) -> float:
        return statistics.fmean(
            v for (_, family), v in results[number].items() if family != without
        )

    return sorted(results, key=merit)[-len(results) // 4 :]


def main() -> None:
    generator = np.random.default_rng(0)
    priors = [
        {name: generator.uniform(*ends) for name, ends in RANGES.items()} for _ in range(CANDIDATES)
    ]
    trials = [(number, prior, Path(sys.argv[1])) for number, prior in enumerate(priors)]
    results = dict(benchproof.Executor.named("process", 2).map(play, trials))
    chosen, by_row = best_quarter(results, None), defaultdict(list)
    for title, family in results[0]:
        selections = (list(results), best_quarter(results, family), chosen)
        by_row[title].append(
            [np.mean([results[n][title, family] for n in each]) for each in selections]
        )
    print(
        "| Tasks | Any prior | Chosen without the family | Chosen with it |\n|---|---:|---:|---:|"
    )
    for title, scores in by_row.items():
        print(f"| {title} |", " | ".join(f"{mean:.3f}" for mean in np.mean(scores, axis=0)), "|")
    for name in RANGES:
        print(f"{name} = {statistics.fmean(priors[number][name] for number in chosen):.2f}")


if __name__ == "__main__":
    main()
