"""Which fitter a study of levels should use: `python benchmarks/study_fitters.py CACHE`.

Each analyses the same random runs, four for each level past a factor's first. The tables are the
large suite's dev tables, and the tuning problems with each range cut down to four levels. None of
them informed the form of any of these fitters. CACHE is that of study_tuning.py.
"""

import sys
import time
from pathlib import Path

import numpy as np

from _suites import large_tables
from benchproof import Factor, Registry, Space
from benchproof_fitters._mixture import Mixture
from benchproof_fitters._mixture.first import FirstMixture
from benchproof_study._api import analyze_results
from benchproof_study._reading.results import Results
from benchproof_surface import conditional_effects, grid
from study_problems import REPORTED
from study_tuning import summarize, truth_of

RUNS_FOR_A_LEVEL = 4
LEVELS_OF_A_RANGE = 4
EVERY_NTH_LARGE_TABLE = 3


class Current(Mixture):
    earlier = ()


def tuning_tables(cache):
    for problem in REPORTED:
        kept = [
            np.unique(np.linspace(0, len(values) - 1, LEVELS_OF_A_RANGE).round().astype(int))
            for values in problem.values()
        ]
        factors = [
            Factor(name=name, levels=[str(values[place]) for place in places])
            for name, values, places in zip(problem.space, problem.values(), kept, strict=True)
        ]
        yield Space(factors=factors), truth_of(problem, cache)[np.ix_(*kept)].ravel()


def judge(space, table, fitter, registry, seed):
    runs = RUNS_FOR_A_LEVEL * (sum(space.shape) - len(space.shape))
    rows = np.random.default_rng(seed).permutation(len(table))[:runs]
    began = time.process_time()
    results = Results("y", space, grid(space)[rows], table[rows])
    analysis = analyze_results(results, fitter=fitter, registry=registry, deterministic=True)
    seconds, names = time.process_time() - began, list(analysis.factors)
    misses, sizes, covered, spanned = [], [], [], []
    for effect in (each for each in analysis.effects if each.least is not None):
        number = names.index(effect.factor)
        true = conditional_effects(
            space, table, number, 0, space.factors[number].levels.index(effect.to)
        )
        misses.append(abs(effect.mean - true.mean()))
        sizes.append(abs(true.mean()))
        covered.append(effect.low <= true.mean() <= effect.high)
        spanned.append(np.mean((effect.least <= true) & (true <= effect.greatest)))
    alone = dict(zip(names, summarize(table.reshape(space.shape))[1], strict=True))
    shares = [each.low <= alone[each.factor] <= each.high for each in analysis.importance]
    return sum(misses) / sum(sizes), np.mean(covered), np.mean(spanned), np.mean(shares), seconds


def main(cache):
    registry = Registry()
    registry.add("fitters", "first", FirstMixture)
    registry.add("fitters", "current", Current)
    large = list(large_tables([]))[::EVERY_NTH_LARGE_TABLE]
    kinds = {
        "tuning": 2 * list(tuning_tables(cache)),
        "large": [(Space(factors=each.space.factors), each.values) for each in large],
    }
    print("| Tables | Fitter | Error | Effects covered | Spanned | Shares covered | CPU s |")
    for kind, tables in kinds.items():
        for fitter in ("first", "current", "gp-range"):
            rows = [judge(*table, fitter, registry, seed) for seed, table in enumerate(tables)]
            error, *shares, seconds = np.mean(rows, axis=0)
            cells = [f"{error:.3f}", *(f"{each:.0%}" for each in shares), f"{seconds:.1f}"]
            print(f"| {kind} ({len(rows)}) | {fitter} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
