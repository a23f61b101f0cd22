"""The command `report`."""

import io
import sys
from pathlib import Path

import click

import benchproof
from benchproof._base.errors import UsageError
from benchproof._base.text import printable
from benchproof._cli import flags
from benchproof._plugins.registry import Registry

_FORMATS_BY_SUFFIX = {"md": "markdown", "tex": "latex", "htm": "html", "eval": "inspect"}


@click.command()
@click.argument("paths", metavar="RUN...", nargs=-1, required=True, type=flags.PATH)
@click.option(
    "--format",
    "format_",
    shell_complete=flags.names_of("reporters"),
    help="See 'list reporters'.  [default: by the name given to --out, or text]",
)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.pass_obj
def report(
    registry: Registry, paths: tuple[Path, ...], format_: str | None, out: Path | None
) -> None:
    """Show one stored run, or several side by side."""
    from benchproof._store.folder import is_part_of_a_run

    runs = [benchproof.load(path) for path in paths]
    if out is None:
        benchproof.render(runs, format_ or "text", out=sys.stdout, registry=registry)
    elif is_part_of_a_run(out):
        raise UsageError(f"{out} belongs to a run, which is never changed. Choose another --out.")
    else:
        with benchproof.atomic_file(out) as file:
            text = io.TextIOWrapper(file, "utf-8", newline="")
            format_ = format_ or _format_of(out, registry)
            benchproof.render(runs, format_, out=text, registry=registry)
            text.detach()
    if unfinished := [str(run.path) for run in runs if not run.report.completed]:
        warning = f"Warning: not evidence until finished: {', '.join(unfinished)}"
        click.echo(printable(warning), err=True)
        sys.exit(1)


def _format_of(out: Path, registry: Registry) -> str:
    """A suffix is a reporter's name, as in x.csv and x.atif.jsonl, or its usual short form."""
    from benchproof._plugins.installing import provider

    installed = {plugin.name for plugin in registry.plugins("reporters")}
    suffix = out.suffix[1:].lower()
    if out.name.lower().endswith((".atif.json", ".atif.jsonl")):
        suffix = "atif"
    name = _FORMATS_BY_SUFFIX.get(suffix, suffix)
    if name in installed or provider("reporters", name):
        return name
    if suffix not in ("", "txt", "log"):
        warning = f"Warning: no format ends in .{suffix}, so this is plain text. See --format."
        click.echo(printable(warning), err=True)
    return "text"
