"""The sets of tables on which fitters are compared, and an episode without a harness."""

from pathlib import Path
from typing import Any

import numpy as np

import benchproof
from benchproof import Fitter, Hints, Observations
from benchproof_surface import grid, positions
from benchproof_whatworked import TruthTable, shipped_tables


def rows(surfaces: Path | None) -> dict[str, dict[str, Any]]:
    """Return the arguments of `benchproof.run` for each row. `surfaces` is a folder of tables."""
    found: dict[str, dict[str, Any]] = {
        "four, B=8": {"options": {"suite": "four"}},
        "paired, B=20": {"options": {"suite": "paired"}},
        "paired, B=20, rules": {"options": {"suite": "paired", "rules": True}},
        "added, B=32": {"options": {"suite": "added"}},
    }
    if surfaces is not None:
        tasks = benchproof.list_tasks("whatworked", options={"corpus": surfaces})
        for size, budget in (("4", 8), ("6", 20)):
            found[f"surfaces d={size}, B={budget}"] = {
                "options": {"corpus": surfaces, "budget": budget},
                "tasks": [task.id for task in tasks if task.labels["options"] == size],
            }
    return found


def large_tables(names: list[str]) -> list[TruthTable]:
    """Return the large suite's dev tables: those named, or else all."""
    tables = shipped_tables(large=True)
    return [tables[name] for name in names or tables if tables[name].split == "dev"]


def play(
    fitter: Fitter,
    table: TruthTable,
    budget: int,
    seed: int,
    batch: int = 1,
    hints: Hints = Hints(),  # noqa: B008
) -> tuple[np.ndarray, list[int]]:
    """Buy runs as a control does that is told no rules. Return its table, and the rows seen."""
    space = table.space.model_copy(update={"rules": ()})
    cells = grid(space)
    rows = [0, len(cells) - 1]
    while True:
        seen = Observations(cells[rows], table.values[rows])
        surface = fitter.fit_with_hints(space, seen, hints, seed=seed)
        if not (left := budget + 2 - len(rows)):
            return as_submitted(table, surface.predict(cells), rows), rows
        rows += positions(space, surface.propose(min(batch, left))).tolist()


def as_submitted(table: TruthTable, predicted: np.ndarray, rows: list[int]) -> np.ndarray:
    submitted = predicted.clip(0, 1)
    submitted[rows] = table.values[rows]
    return submitted
