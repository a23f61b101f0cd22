"""What hints are worth to the mixture: `python benchmarks/priors.py [--seeds N] [TABLE]...`.

It uses the large suite's dev tables. The priors are made from the truth, by program:

- True rules are the table's own. False rules are as many (at least two), drawn from all rules
  under which the supposedly inert option has at least half of its usual effect.
- A formula sums terms, each a coefficient times up to three conditions such as `C == 2`. Terms are
  chosen one at a time, each the one that most lowers the squared error. Every least-squares
  coefficient is then multiplied by exp(s z), for a standard normal z.
- The rough formula has two terms for each option, and s = 0.25. The crude one has one, and s = 0.5.
- The random formula has the rough one's coefficients, on terms that are drawn at random.

Under each prior the fitter chooses its own runs, four for each option and eight at a time.
"""

import argparse
import itertools
import statistics
from collections import defaultdict

import numpy as np
from threadpoolctl import threadpool_limits

from _suites import large_tables, play
from benchproof import Hints, Registry, Rule
from benchproof_surface import conditional_effects, grid, positions, sample
from benchproof_whatworked import TruthTable, recovery

ROUGH, CRUDE = (2, 0.25), (1, 0.5)
"""Terms for each option, and the spread of the coefficients' errors."""
CONDITIONS_IN_A_TERM = 3
SAMPLED_CELLS = 2048
BATCH = 8

Term = tuple[tuple[int, int], ...]
"""Pairs of an option and the level that it must have."""


def evaluate(terms: list[Term], configurations: np.ndarray) -> np.ndarray:
    columns = np.ones((len(terms), len(configurations)))
    for column, term in zip(columns, terms, strict=True):
        for option, level in term:
            column *= configurations[:, option] == level
    return columns.T


def largest_terms(table: TruthTable, cells: np.ndarray, count: int) -> list[Term]:
    """Grow the formula by adding a condition to a term that it has, or to a single condition."""
    values = table.values[positions(table.space, cells)]
    singles = [((option, n),) for option, levels in enumerate(table.shape) for n in range(levels)]
    met = evaluate(singles, cells)
    terms: list[Term] = [()]
    for _ in range(count):
        basis, _ = np.linalg.qr(evaluate(terms, cells))
        parents = [term for term in terms if len(term) < CONDITIONS_IN_A_TERM]
        parents += singles
        holding, left = evaluate(parents, cells).T, values - basis @ (values @ basis)
        explained = sum(((holding * column) @ met) ** 2 for column in basis.T)
        gains = ((holding * left) @ met) ** 2 / (holding @ met - explained + 1e-6)
        parent, single = np.unravel_index(gains.argmax(), gains.shape)
        terms.append(tuple(sorted({*parents[parent], *singles[single]})))
    return terms


def false_rules(table: TruthTable, generator: np.random.Generator) -> tuple[Rule, ...]:
    space, found = table.space, []
    for inert, guard in itertools.permutations(range(table.options), 2):
        sizes = np.abs(conditional_effects(space, table.values, inert))
        for level, name in enumerate(space.factors[guard].levels):
            if sizes.take(level, axis=guard - (guard > inert)).mean() > sizes.mean() / 2:
                names = {"inert": space.factors[inert].name, "when": space.factors[guard].name}
                found.append(Rule(**names, equals=name))
    drawn = generator.choice(len(found), max(2, len(space.rules)), replace=False)
    return tuple(found[index] for index in drawn)


def priors(table: TruthTable, seed: int) -> dict[str, Hints]:
    generator = np.random.default_rng([seed, *table.instance.encode()])
    cells = sample(table.space, SAMPLED_CELLS, np.random.default_rng(0))
    values = table.values[positions(table.space, cells)]
    terms = largest_terms(table, cells, ROUGH[0] * table.options)

    def perturbed(for_each_option: int, spread: float) -> np.ndarray:
        count = for_each_option * table.options
        coefficients = np.linalg.lstsq(evaluate(terms[: 1 + count], cells), values)[0]
        coefficients[1:] *= np.exp(spread * generator.standard_normal(count))
        return coefficients

    def formula(terms: list[Term], coefficients: np.ndarray):
        return lambda cells: evaluate(terms[: len(coefficients)], cells) @ coefficients

    rough, crude = perturbed(*ROUGH), perturbed(*CRUDE)
    random_terms = [
        tuple(
            (option, generator.integers(table.shape[option]))
            for option in generator.choice(table.options, len(term), replace=False)
        )
        for term in terms
    ]
    return {
        "None": Hints(),
        "True rules, rough formula": Hints(table.space.rules, formula(terms, rough)),
        "True rules, crude formula": Hints(table.space.rules, formula(terms, crude)),
        "False rules": Hints(false_rules(table, generator)),
        "Random formula": Hints(guess=formula(random_terms, rough)),
    }


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("tables", nargs="*", help="By default, all.")
    parser.add_argument("--seeds", type=int, default=1)
    given = parser.parse_args()
    mixture, scores = Registry().load("fitters", "mixture"), defaultdict(list)
    for table, seed in itertools.product(large_tables(given.tables), range(given.seeds)):
        made = priors(table, seed)
        for title, hints in made.items():
            predicted, _ = play(mixture(), table, 4 * table.options, seed, BATCH, hints)
            scores[title].append(recovery(table.values, predicted, table.shape))
        for kind in ("rough", "crude"):
            alone = made[f"True rules, {kind} formula"].guess(grid(table.space)).clip(0, 1)
            scores[f"The {kind} formula alone"].append(recovery(table.values, alone, table.shape))
        print(table.instance, *(f"{each[-1]:.3f}" for each in scores.values()), flush=True)
    print("| Prior | Recovery | Gain | Its standard error |\n|---|---:|---:|---:|")
    for title, each in scores.items():
        gains = np.subtract(each, scores["None"])
        error = gains.std(ddof=1) / np.sqrt(len(gains))
        print(f"| {title} | {statistics.fmean(each):.3f} | {gains.mean():+.3f} | {error:.3f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
