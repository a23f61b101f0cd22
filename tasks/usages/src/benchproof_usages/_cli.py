"""The commands under `benchproof usages`."""

import sys
from pathlib import Path

import click

import benchproof
from benchproof_usages._draw.cli import draw

_PATH = click.Path(path_type=Path)


@click.group()
def usages() -> None:
    """Draw cases from a real project, and see where players disagree."""


@usages.command()
@click.argument("runs", nargs=-1, required=True, type=_PATH, metavar="RUN RUN...")
@click.option("--all", "everything", is_flag=True, help="List declarations and imports too.")
@click.option("--corpus", type=_PATH, metavar="DIR", help="Where the corpus is, if it has moved.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def diff(runs: tuple[Path, ...], everything: bool, corpus: Path | None, as_json: bool) -> None:
    """List the places that only some of the runs returned. It needs no labels."""
    from benchproof_usages import _diff, _diff_text

    if len(runs) < 2:
        raise click.UsageError("Give two or more runs of the same corpus.")
    loaded = [benchproof.load(run, finished=True) for run in runs]
    found = _diff.diff(loaded, corpus=corpus, everything=everything)
    if as_json:
        click.echo(found.model_dump_json(indent=2, exclude_none=True))
    else:
        benchproof.write_text(_diff_text.blocks_of(found), sys.stdout)


usages.add_command(draw)
