"""The command `freeze`."""

from collections.abc import Sequence
from pathlib import Path

import click

import benchproof
from benchproof import Registry
from benchproof_release import _freeze

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("paths", metavar="RUN...", nargs=-1, required=True, type=_PATH)
@click.option("--release", metavar="NAME", help="Such as v1.0.  [default: the name of --out]")
@click.option("--out", type=_PATH, metavar="DIR", help="A new folder for the release.")
@click.option("--corpus", type=_PATH, metavar="DIR", help="Where the runs' corpus has moved to.")
@click.option("--check", is_flag=True, help="Take a release's folder, and check it and its pages.")
@click.option("--pages", is_flag=True, help="The same, but write the pages again.")
@click.pass_obj
def freeze(
    registry: Registry,
    paths: Sequence[Path],
    release: str | None,
    out: Path | None,
    corpus: Path | None,
    check: bool,
    pages: bool,
) -> None:
    """Bind finished runs into a release, with result pages."""
    if check or pages:
        if len(paths) > 1 or release or out or corpus:
            raise click.UsageError("--check and --pages take one release's folder, and no more.")
        benchproof.show_checks(
            _freeze.check_release(paths[0], rewrite_pages=pages, registry=registry)
        )
        return
    if out is None:
        raise click.UsageError("Name a folder for the release with --out.")
    name = release or out.resolve().name
    benchproof.show_checks(
        _freeze.freeze(paths, release=name, out=out, corpus=corpus, registry=registry)
    )
    click.echo(benchproof.printable(f"Release: {out}"))
