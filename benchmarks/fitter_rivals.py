"""The mixture beside other methods, at equal runs, on tables with eight options or more.

    python benchmarks/fitter_rivals.py --surfaces SURFACES [METHOD]...
    python benchmarks/fitter_rivals.py --runs 32 --batch 16 first-refitted trees

Without `--surfaces` it uses the large suite's dev tables. Every method gets `--runs` for each
option, and two more, as a control has two masks for free. `first` is the mixture's first revision.
shapiq's methods choose their own runs, take two levels only, and need shapiq and lightgbm.
`botorch`, `trees` and `first-refitted` make one fit, to the runs that the mixture chose.
"""

import argparse
import statistics
import time
import warnings
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from _suites import as_submitted, large_tables, play
from benchproof import Observations, Registry
from benchproof_surface import grid, positions
from benchproof_whatworked import read_tables, recovery

MIXTURE = Registry().load("fitters", "mixture")


def refitted(fitter, table, rows, seed):
    space = table.space.model_copy(update={"rules": ()})
    seen = Observations(grid(space)[rows], table.values[rows])
    return as_submitted(table, fitter().fit(space, seen, seed=seed).predict(grid(space)), rows)


def botorch(table, rows, seed):
    return refitted(Registry().load("fitters", "botorch"), table, rows, seed)


def trees(table, rows, seed):
    """Fit scikit-learn's boosted trees, at the depth that cross-validates best."""
    from sklearn.ensemble import GradientBoostingRegressor
    from sklearn.model_selection import GridSearchCV, KFold

    model = GradientBoostingRegressor(n_estimators=150, subsample=0.8, random_state=seed)
    folds, cells = KFold(3, shuffle=True, random_state=seed), grid(table.space)
    search = GridSearchCV(
        model, {"max_depth": [2, 3, 5]}, scoring="neg_mean_absolute_error", cv=folds
    )
    return as_submitted(table, search.fit(cells[rows], table.values[rows]).predict(cells), rows)


def shapiq(name, order, table, rows, seed):
    """A faithful index is the coefficients of a polynomial in the options, which we evaluate."""
    import shapiq.approximator

    asked = []

    def game(coalitions):
        found = positions(table.space, coalitions.astype(int))
        asked.extend(found.tolist())
        return table.values[found]

    method = getattr(shapiq.approximator, name)(n=table.options, max_order=order, random_state=seed)
    if name == "ProxySPEX":
        # At LightGBM's 20 runs to a leaf its trees cannot split, and it raises an IndexError.
        method.decoder_args |= {"min_child_samples": [3], "max_iter": [500]}
    with warnings.catch_warnings(action="ignore"):
        index = method.approximate(len(rows), game)
    assert len(set(asked)) <= len(rows)
    cells, predicted = grid(table.space), np.zeros(len(table.values))
    for options, value in index.dict_values.items():
        predicted += value * cells[:, list(options)].all(axis=1)
    # Indices differ on what the empty term holds, so take the level from the runs.
    predicted += np.mean(table.values[asked] - predicted[asked])
    return as_submitted(table, predicted, asked)


def first(table, rows, seed, batch=1):
    return play(MIXTURE.earlier[0](), table, len(rows) - 2, seed, batch)[0]


METHODS = {
    "first": first,
    "first-refitted": partial(refitted, MIXTURE.earlier[0]),
    "botorch": botorch,
    "trees": trees,
    "ProxySPEX": partial(shapiq, "ProxySPEX", 3),
    "FBII-1": partial(shapiq, "RegressionFBII", 1),
    "FBII-2": partial(shapiq, "RegressionFBII", 2),
    "FSII-2": partial(shapiq, "RegressionFSII", 2),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", help=", ".join(METHODS))
    parser.add_argument("--surfaces", type=Path)
    parser.add_argument("--runs", type=int, default=4, help="For each option.")
    parser.add_argument("--batch", type=int, default=1, help="Runs that a mixture buys at once.")
    parser.add_argument("--seeds", type=int, default=1)
    given = parser.parse_args()
    tables = read_tables(given.surfaces).values() if given.surfaces else large_tables([])
    rivals = METHODS | {"first": partial(first, batch=given.batch)}
    names, totals = ["mixture", *given.methods], defaultdict(list)
    print("| Recovery (CPU s) |", *(f"{name} |" for name in names))
    print("|---|" + "---:|" * len(names))
    for table in (table for table in tables if table.options >= 8):
        results = defaultdict(list)
        for seed in range(given.seeds):
            for name in names:
                started = time.process_time()
                if name == "mixture":
                    budget = given.runs * table.options
                    predicted, rows = play(MIXTURE(), table, budget, seed, given.batch)
                else:
                    predicted = rivals[name](table, rows, seed)
                seconds = time.process_time() - started
                results[name].append((recovery(table.values, predicted, table.shape), seconds))
                totals[name].append(results[name][-1])
        show(table.instance, results)
    show("Mean", totals)


def show(title, results) -> None:
    means = [[*map(statistics.fmean, zip(*each, strict=True))] for each in results.values()]
    print(f"| {title} |", *(f"{score:.3f} ({cpu:.1f}) |" for score, cpu in means), flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
