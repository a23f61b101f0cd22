"""How the large conditions were chosen, and what makes them hard.

python benchmarks/large_conditions.py choose [ID]...
python benchmarks/large_conditions.py measure [--split test] [ID]...
"""

import argparse
import statistics
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import benchproof
from benchproof_whatworked import shipped_tables
from benchproof_workflows import Condition
from benchproof_workflows._catalogue import find_condition
from benchproof_workflows._compute import compute, repeatable
from benchproof_workflows._condition import build
from benchproof_workflows._data import LocalData, gather
from benchproof_workflows._structure import flaw_of, structure_of, under_another_seed
from benchproof_workflows._vary import worth_of_memory
from benchproof_workflows.sources.large import LARGE, drawn_settings

CONDITIONS = {condition.id: condition for condition in LARGE}
MAX_DRAWS = 40
SEEDS = ("noise_seed", "seed")


def packaged(condition: Condition) -> LocalData:
    with tempfile.TemporaryDirectory() as nothing:
        [data] = gather([condition.source], Path(nothing), None).found
    assert data is not None
    return data


def choose(condition: Condition) -> str:
    data, flaws = packaged(condition), Counter[str]()
    content = data.read()
    for draw in range(MAX_DRAWS):
        drawn = drawn_settings(condition.id, condition.workflow, draw)
        candidate = replace(condition, settings={**condition.settings, **drawn})
        table = compute(candidate, build(candidate, content), data, share=True)
        flaw = flaw_of(candidate, table, content)
        if flaw is None:
            return f"draw={draw}, after {dict(flaws)}"
        flaws[flaw] += 1
    return f"none, after {dict(flaws)}"


def measure(split: str, ids: list[str]) -> None:
    if split == "test":
        benchproof.require_unlocked()
    tables = shipped_tables(large=True)
    header = ["largest option", "largest 5%", "main effects", "triples", "another seed"]
    header += ["another sample", *(["recalled", "rescaled"] if split == "test" else [])]
    print("", "condition", *header, "", sep=" | ")
    rows = []
    for name, table in tables.items():
        if table.split != split or (table.parent or name) not in ids:
            continue
        condition = find_condition(name, CONDITIONS, tables)
        data = packaged(condition).read()
        repeated = [under_another_seed(condition, table, data, each) for each in SEEDS]
        memory = worth_of_memory(table, tables[table.parent]) if table.parent else ()
        rows.append([*structure_of(table), *repeated, *memory])
        show(name, rows[-1])
    columns = [[each for each in column if each is not None] for column in zip(*rows, strict=True)]
    show("mean", [statistics.fmean(column) if column else None for column in columns])


def show(name: str, figures: list[float | None]) -> None:
    cells = ["-" if figure is None else f"{figure:.2f}" for figure in figures]
    print("", name, *cells, "", sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["choose", "measure"])
    parser.add_argument("ids", nargs="*", default=list(CONDITIONS))
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    arguments = parser.parse_intermixed_args()
    with repeatable():
        if arguments.job == "measure":
            measure(arguments.split, arguments.ids)
        else:
            for name in arguments.ids:
                print(f"{name}: {choose(CONDITIONS[name])}", flush=True)


if __name__ == "__main__":
    main()
