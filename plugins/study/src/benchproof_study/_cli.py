"""The `benchproof study` commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from benchproof import Registry
from benchproof_study._campaign.commands import COMMANDS
from benchproof_study._output.flags import Output, output_flags


@click.group(commands=COMMANDS)
def study() -> None:
    """Find out what worked in your own ablation."""


def _at_commas(
    ctx: click.Context, param: click.Parameter, given: Sequence[str]
) -> list[str] | None:
    return [name.strip() for part in given for name in part.split(",") if name.strip()] or None


@study.command()
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@click.option("--outcome", required=True, metavar="COLUMN", help="The result of each run.")
@click.option(
    "--factors", multiple=True, metavar="A,B", callback=_at_commas, help="[default: proposed]"
)
@click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Only such rows. Repeatable.")
@click.option("--sheet", metavar="NAME", help="Of a workbook.")
@click.option("--minimize", is_flag=True, help="Lower is better.")
@click.option("--deterministic", is_flag=True, help="A repeated run would give the same outcome.")
@click.option("--fitter", default="mixture", show_default=True, metavar="NAME")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, metavar="N")
@output_flags
@click.pass_obj
def analyze(
    registry: Registry,
    /,
    path: Path,
    outcome: str,
    factors: list[str] | None,
    where: Sequence[str],
    sheet: str | None,
    output: Output,
    **settings: Any,
) -> None:
    """Say what worked, from a table with a row for each run."""
    from benchproof_study._api import analyze_results
    from benchproof_study._reading.table import read_results

    results = read_results(path, outcome, factors=factors, where=where, sheet=sheet)
    output.show(analyze_results(results, registry=registry, **settings))
