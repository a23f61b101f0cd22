"""The commands that write a run: `run`, `resume` and `rescore`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import benchproof
from benchproof._base.text import printable
from benchproof._cli import flags, players
from benchproof._cli.family_flags import FamilyCommand, RescoreCommand
from benchproof._plugins.registry import Registry


@click.command(cls=FamilyCommand)
@flags.family
@click.option(
    "--adapter",
    required=True,
    metavar="SPEC",
    shell_complete=flags.names_of("adapters"),
    help="Who plays: NAME or NAME:ARGUMENT.",
)
@click.option(
    "--adapter-option",
    "-o",
    "adapter_options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=lambda ctx, param, pairs: players.options_from(pairs, "--adapter-option"),
    help="An option of the adapter. Repeatable.",
)
@flags.run_flags
@flags.jobs
@flags.executor
@flags.max_cost
@flags.isolated
@click.option("--dry-run", is_flag=True, help="Show the scope and the first prompt, and stop.")
@click.pass_obj
def run(registry: Registry, /, dry_run: bool, **given: Any) -> None:
    """Play a family's tasks with an adapter, and score them.

    'benchproof run FAMILY --help' also shows that family's own flags.
    """
    if not dry_run:
        _finish(benchproof.run, registry, **given)
        return
    from benchproof._cli.dry_run import dry_run as describe

    for name in ("jobs", "executor", "max_cost", "out", "resume"):
        del given[name]
    for line in describe(registry, **given):
        click.echo(printable(line))


@click.command()
@click.argument("path", metavar="RUN", type=flags.PATH)
@flags.jobs
@flags.executor
@flags.max_cost
@click.option(
    "--out",
    type=flags.PATH,
    metavar="DIR",
    help="Go on as a new run, as after a plugin was changed. Play is kept, and measured again.",
)
@click.pass_obj
def resume(registry: Registry, /, **given: Any) -> None:
    """Finish a run, and retry its infrastructure errors."""
    _finish(benchproof.resume, registry, **given)


@click.command(cls=RescoreCommand)
@click.argument("parent", metavar="RUN", type=flags.PATH)
@flags.profile
@players.judges
@players.judge_options
@click.option("--remeasure", is_flag=True, help="Derive the metrics from the traces again.")
@click.option("--corpus", type=flags.PATH, help="Remeasure, with a corpus that has moved.")
@click.option(
    "--interval", type=flags.INTERVALS, help="How to bound the score.  [default: as in RUN]"
)
@flags.jobs
@flags.out
@click.pass_obj
def rescore(
    registry: Registry, /, corpus: Path | None, options: dict[str, Any], **given: Any
) -> None:
    """Score a stored run again as a new one, playing nothing.

    'benchproof rescore RUN --help' also shows the flags that change how its family measures.
    """
    options |= {"corpus": corpus} if corpus else {}
    _finish(benchproof.rescore, registry, options=options, **players.with_players(given))


def _finish(work: "Callable[..., benchproof.Run]", registry: Registry, **given: Any) -> None:
    with benchproof.progress() as listeners:
        finished = work(registry=registry, listeners=listeners, **given)
    benchproof.render([finished], out=sys.stdout, registry=registry)
    report = finished.report
    weighted = [name for name, weight in report.manifest.profile.weights.items() if weight]
    if report.statuses["infrastructure_error"] or (weighted and report.unearned() == weighted):
        sys.exit(1)
