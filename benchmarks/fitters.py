"""Recovery, CPU time and coverage: `python benchmarks/fitters.py [--surfaces DIR] FITTER...`."""

import argparse
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

import benchproof
from _suites import rows
from benchproof import Observations, Registry, Run
from benchproof_surface import edges, grid, positions
from benchproof_whatworked import read_tables, shipped_tables

EFFECT = np.array([-1.0, 1.0])
# The others make no random choice at these sizes.
SEEDED = {"mixture", "mean", "ridge-random"}


def coverage(run: Run, name: str) -> float | None:
    """Return the share of effects with an unobserved end that lie in their 90% interval."""
    corpus, fitter = run.manifest.options["corpus"], Registry().load("fitters", name)()
    tables, by_family = read_tables(Path(corpus)) if corpus else shipped_tables(), defaultdict(list)
    for episode in run.episodes():
        if episode.repeat:
            continue
        table = tables[episode.task]
        space = table.space
        if not run.manifest.options["rules"]:
            space = space.model_copy(update={"rules": ()})
        bought = [mask for call in episode.trace.calls[:-1] for mask in call.arguments["masks"]]
        seen = [0, len(table.values) - 1, *(int(mask, 2) for mask in bought)]
        surface = fitter.fit(space, Observations(grid(space)[seen], table.values[seen]), seed=0)
        pairs = edges(space)[~np.isin(positions(space, edges(space)), seen).all(axis=1)]
        if (bounds := surface.interval(pairs, EFFECT, 0.9)) is not None:
            effects = table.values[positions(space, pairs)] @ EFFECT
            by_family[table.family].append(np.mean((bounds[0] <= effects) & (effects <= bounds[1])))
    return statistics.fmean(map(statistics.fmean, by_family.values())) if by_family else None


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("fitters", nargs="+")
    parser.add_argument("--surfaces", type=Path, help="A folder of further tables.")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--seeds", type=int, default=5)
    given = parser.parse_args()
    for name in given.fitters:
        Registry().load("fitters", name)
    print("| Tasks | Fitter | Recovery | Exact | Strict | CPU s | Coverage |")
    print("|---|---|---:|---:|---:|---:|---:|")
    for title, arguments in rows(given.surfaces).items():
        for name in given.fitters:
            with tempfile.TemporaryDirectory() as out:
                repeats, started = given.seeds if name in SEEDED else 1, time.process_time()
                run = benchproof.run(
                    "whatworked",
                    f"control:{name}",
                    split=given.split,
                    repeats=repeats,
                    out=out,
                    **arguments,
                )
                report, seconds = run.report, time.process_time() - started
                assert report.statuses["ok"] == report.requested
                covered = coverage(run, name)
            exact, strict = (
                sum(each.metrics[count] for each in report.episodes) / repeats
                for count in ("exact", "strict")
            )
            share = "" if covered is None else f"{covered:.0%}"
            print(
                f"| {title} | `{name}` | {report.score.mean:.3f} | {exact:g} | {strict:g} | "
                f"{seconds / report.requested:.3f} | {share} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
