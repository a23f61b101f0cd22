"""The command `sweep`."""

import contextlib
import json
import sys
from pathlib import Path
from typing import Any

import click

import benchproof
from benchproof import Registry, UsageError
from benchproof_sweep._comparison import blocks, compare_cells
from benchproof_sweep._file import Cell, Sweep


@click.command()
@click.argument("path", metavar="SWEEP.toml", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder of its runs.  [default: runs/SWEEP]",
)
@click.option("--jobs", "-j", default=1, show_default=True, help="Episodes at a time.")
@click.option("--executor", metavar="SPEC", help="Where episodes run, such as dask:ADDRESS.")
@click.option("--dry-run", is_flag=True, help="Check every run, count the episodes, and stop.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.pass_obj
def sweep(
    registry: Registry, /, path: Path, out: Path | None, dry_run: bool, as_json: bool, **pace: Any
) -> None:
    """Cross adapters, options and seeds, and compare the runs.

    Give the same command again to go on after a stop, or after adding to the file.
    """
    plan = benchproof.read_toml(path, Sweep)
    out = (out or Path("runs", path.stem)).resolve()

    def run(cell: Cell, seed: int) -> benchproof.Run:
        with benchproof.progress() as listeners:
            return benchproof.run(
                **plan.request(cell, seed),
                **pace,
                max_cost=cell.entrant.max_cost,
                out=out / cell.folder(seed),
                resume=True,
                registry=registry,
                listeners=listeners,
            )

    # Paths in the file are relative to it.
    with contextlib.chdir(path.resolve().parent):
        episodes = sum(_episodes(plan, cell, registry) for cell in plan.cells())
        runs = len(list(plan.cells())) * len(plan.seeds)
        click.echo(f"{runs} runs of {episodes} episodes in all", err=not dry_run)
        if dry_run:
            return
        try:
            results = [(cell, [run(cell, seed) for seed in plan.seeds]) for cell in plan.cells()]
        except (benchproof.BenchproofError, KeyboardInterrupt) as error:
            when = "Once that is put right, give" if isinstance(error, UsageError) else "Give"
            error.add_note(f"{when} the same command again to go on with the whole sweep.")
            raise
    rows = compare_cells(results)
    if as_json:
        click.echo(json.dumps([row.model_dump(mode="json") for row in rows], indent=1))
    else:
        benchproof.write_text([*blocks(rows, len(plan.seeds)), f"Runs: {out}"], sys.stdout)
    if any(row.infrastructure_errors for row in rows):
        sys.exit(1)


def _episodes(plan: Sweep, cell: Cell, registry: Registry) -> int:
    """Plan a cell, so that a mistake in the last one shows before the first is paid for."""
    try:
        manifest = benchproof.plan(**plan.request(cell, plan.seeds[0]), registry=registry)
    except UsageError as error:
        error.add_note(f"That is for {cell.entrant}, with {plan.options | cell.varied}.")
        raise
    return len(manifest.tasks) * manifest.repeats * len(plan.seeds)
