"""The `benchproof study` commands."""

from pathlib import Path
from typing import Any

import click

from benchproof import Registry
from benchproof_study._campaign.commands import COMMANDS
from benchproof_study._output.flags import Output, output_flags, reading_flags


@click.group(commands=COMMANDS)
def study() -> None:
    """Find out what worked in your own ablation."""


@study.command()
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@reading_flags
@click.option("--deterministic", is_flag=True, help="A repeated run would give the same outcome.")
@click.option("--fitter", default="mixture", show_default=True, metavar="NAME")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, metavar="N")
@output_flags
@click.pass_obj
def analyze(
    registry: Registry,
    /,
    path: Path,
    reading: dict[str, Any],
    output: Output,
    **settings: Any,
) -> None:
    """Say what worked, from a table with a row for each run."""
    from benchproof_study._api import analyze_results
    from benchproof_study._reading.table import read_results

    output.show(analyze_results(read_results(path, **reading), registry=registry, **settings))
