"""The command `plugin`."""

import importlib.util
import logging
import shlex
import sys
from pathlib import Path

import click

import benchproof
from benchproof import Registry, Table
from benchproof_kit._checks import DOES_NOT_LOAD, checks
from benchproof_kit._scaffold import scaffold


@click.group()
def plugin() -> None:
    """Start a plugin, or check one."""


@plugin.command()
@click.argument(
    "kind", type=click.Choice(["family", "adapter", "fitter", "profile", "reporter"], False)
)
@click.argument("name")
@click.pass_obj
def new(registry: Registry, kind: str, name: str) -> None:
    """Write a small working package into ./NAME."""
    commands = scaffold(kind, name, registry)
    if importlib.util.find_spec("pip") is None:
        # uv made this environment, and any pip on the PATH belongs to another.
        commands[0] = f"uv pip install --python {shlex.quote(sys.executable)} ./{name}"
    click.echo("\n    ".join([f"Wrote ./{name}. Next:\n", *commands]))


@plugin.command()
@click.argument("name")
@click.option("--family", metavar="NAME", help="What an adapter plays.  [default: any it can]")
@click.option("--corpus", type=click.Path(path_type=Path), metavar="DIR", help="The family's.")
@click.pass_obj
def check(registry: Registry, name: str, family: str | None, corpus: Path | None) -> None:
    """Check an installed plugin's promises, and exit 1 if it breaks one.

    NAME is a plugin, a distribution, a profile's TOML file, or an adapter with its argument. An
    adapter really plays a few episodes, so a hosted model costs a little.
    """
    options = {"corpus": corpus} if corpus else {}
    found = checks(name, family=family, options=options, registry=registry)
    # The caveats of the kit's own runs are of no use to the author.
    logging.disable(logging.WARNING)
    try:
        outcomes = [each.outcome() for each in found]
    finally:
        logging.disable(logging.NOTSET)
    rows = [[each.subject, each.name, each.outcome] for each in outcomes]
    details = [
        f"{each.outcome.title()}: {each.subject}: {each.name}: {each.detail}"
        for each in outcomes
        if each.detail not in ("", DOES_NOT_LOAD)
    ]
    benchproof.write_text([Table(["plugin", "check", "outcome"], rows, 3), *details], sys.stdout)
    if any(each.outcome == "failed" for each in outcomes):
        sys.exit(1)
