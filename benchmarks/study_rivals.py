"""The mixture against usual practice: `python benchmarks/study_rivals.py SURFACES_FOLDER`.

Each method gets four runs for each factor, on every table with eight factors or more. The error is
the mean absolute error of all conditional effects, as a share of their mean size.
"""

import itertools
import statistics
import sys
from pathlib import Path

import numpy as np
import optuna
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import PolynomialFeatures

from benchproof import Executor, Observations, Registry
from benchproof_study._analysis.fitter import load_fitter
from benchproof_surface import conditional_effects, grid, positions
from benchproof_whatworked import read_tables

RUNS_PER_FACTOR = 4
SEEDS = 3
MULTIPLES = (1, 1.5, 2, 3, 4, 6, 8)


def mixture(table, budget, seed):
    fitter, cells = load_fitter(Registry(), "mixture"), grid(table.space)
    rows = [0, len(cells) - 1]
    while True:
        surface = fitter.fit(table.space, Observations(cells[rows], table.values[rows]), seed=seed)
        if len(rows) == budget:
            return surface.predict(cells), rows
        rows += positions(table.space, surface.propose(min(2, budget - len(rows)))).tolist()


def one_at_a_time(table, budget, seed):
    """Change each factor from a baseline, and spend the rest doing so from further baselines."""
    cells, generator = grid(table.space), np.random.default_rng(seed)
    starts = [0, *generator.integers(len(cells), size=budget)]
    stars = [start ^ np.array([0, *2 ** np.arange(table.options)[::-1]]) for start in starts]
    stars = np.array(stars[: budget // (table.options + 1)])
    signs = 1 - 2 * cells[stars[:, 0]]
    effects = ((table.values[stars[:, 1:]] - table.values[stars[:, :1]]) * signs).mean(axis=0)
    rows = stars.ravel()
    return cells @ effects + np.mean(table.values[rows] - cells[rows] @ effects), rows


def fractional_factorial(table, budget, seed):
    """Run a regular fraction, topped up at random, and fit main effects or pairs by ridge."""
    cells, generator = grid(table.space), np.random.default_rng(seed)
    base = min(budget.bit_length() - 1, table.options)
    columns = generator.permutation(_generators(base, table.options))
    design = np.bitwise_count(np.arange(2**base)[:, None] & columns) % 2
    rows = positions(table.space, design ^ generator.integers(2, size=table.options)).tolist()
    rows = list(dict.fromkeys([*rows, *generator.permutation(len(cells)).tolist()]))[:budget]
    fits = []
    for degree in (1, 2):
        terms = PolynomialFeatures(degree, interaction_only=True).fit_transform(2 * cells - 1)
        ridge = RidgeCV(np.geomspace(1e-3, 100, 16)).fit(terms[rows], table.values[rows])
        fits.append((ridge.best_score_, ridge.predict(terms)))
    return max(fits, key=lambda fit: fit[0])[1], rows


def _generators(base, factors):
    """Add columns greedily, each making the fewest short words: close to minimum aberration."""
    columns = [1 << bit for bit in range(base)]
    while len(columns) < factors:
        words = [
            np.bincount(
                [np.bitwise_xor.reduce(each) for each in itertools.combinations(columns, size)],
                minlength=2**base,
            )
            for size in (1, 2, 3, 4)
        ]
        # Columns of odd weight can never make a word of three.
        odd = [
            column
            for column in range(1, 2**base)
            if column.bit_count() % 2 or factors > 2 ** (base - 1)
        ]
        columns.append(min(odd, key=lambda column: [counts[column] for counts in words]))
    return columns


def tpe_and_forest(table, budget, seed):
    """Let TPE maximise, with a repeated configuration free, and fit a forest to its trials."""
    cells, rows = grid(table.space), {}
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    generator = np.random.default_rng(seed)
    while len(rows) < min(budget, len(cells)):
        trial = study.ask()
        row = int("".join(trial.suggest_categorical(str(n), "01") for n in range(table.options)), 2)
        study.tell(trial, table.values[row])
        # It would go on repeating its favourite. A random run in its place helps the forest.
        while row in rows:
            row = int(generator.integers(len(cells)))
        rows[row] = None
    rows = list(rows)
    forest = RandomForestRegressor(random_state=seed).fit(cells[rows], table.values[rows])
    return forest.predict(cells), rows


def error(method, table, budget):
    def size(values):
        return np.mean(
            [
                np.abs(conditional_effects(table.space, values, n)).mean()
                for n in range(table.options)
            ]
        )

    shares = []
    for seed in range(SEEDS):
        predicted, rows = method(table, budget, seed)
        predicted[rows] = table.values[rows]
        shares.append(size(predicted - table.values) / size(table.values))
    return statistics.fmean(shares)


def compare(table):
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    budget = RUNS_PER_FACTOR * table.options
    ours, cells, theirs = error(mixture, table, budget), [], []
    for rival in (one_at_a_time, fractional_factorial, tpe_and_forest):
        budgets = [round(budget * each) for each in MULTIPLES if budget * each <= len(table.values)]
        errors = (error(rival, table, each) for each in budgets)
        theirs.append(next(errors))
        tried = zip(budgets, itertools.chain(theirs[-1:], errors), strict=True)
        needed = next((str(runs) for runs, share in tried if share <= ours), f">{budgets[-1]}")
        cells.append(f"{theirs[-1]:.3f} ({needed})")
    return ours < min(theirs), f"| {table.instance} | {budget} | {ours:.3f} | {' | '.join(cells)} |"


def main():
    tables = [table for table in read_tables(Path(sys.argv[1])).values() if table.options >= 8]
    print("| Table | Runs | `mixture` | One at a time | Fractional factorial | TPE and forest |")
    print("|---|---:|---:|---:|---:|---:|")
    wins = 0
    for won, line in Executor.named("process", 2).map(compare, tables):
        wins += won
        print(line, flush=True)
    print(f"\nBest on {wins} of {len(tables)}. In brackets: the runs needed to match it.")


if __name__ == "__main__":
    main()
