"""The commands that write a run: `run`, `resume` and `rescore`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import benchproof
from benchproof._cli.family_flags import FamilyCommand
from benchproof._registry import Registry

_PATH = click.Path(path_type=Path)
_INTERVALS = click.Choice(["auto", "t", "bootstrap"])

_jobs = click.option("--jobs", "-j", default=1, show_default=True, help="Episodes at a time.")
_out = click.option(
    "--out", type=_PATH, metavar="DIR", help="A new folder for the run.  [default: under ./runs]"
)
_profile = click.option("--profile", metavar="NAME", help="A scoring profile, or a .toml file.")
_judges = click.option(
    "--judge", "judges", multiple=True, metavar="SPEC", help="An adapter to judge with. Repeatable."
)


def _name_value_pairs(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> Any:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter("write it as NAME=VALUE.")
    split = (pair.partition("=") for pair in pairs)
    return {name.strip().replace("-", "_"): value for name, _, value in split}


@click.command(cls=FamilyCommand)
@click.argument("family")
@click.option("--adapter", required=True, metavar="SPEC", help="Who plays: NAME or NAME:ARGUMENT.")
@click.option(
    "--adapter-option",
    "-o",
    "adapter_options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_name_value_pairs,
    help="An option of the adapter. Repeatable.",
)
@click.option(
    "--split",
    type=click.Choice(["dev", "test"], case_sensitive=False),
    help="test needs BENCHPROOF_UNLOCK_TEST=1.  [default: dev]",
)
@click.option("--task", "tasks", multiple=True, metavar="ID", help="Only this task. Repeatable.")
@_profile
@_judges
@click.option("--repeats", default=1, show_default=True, help="Episodes of each task.")
@click.option("--seed", default=0, show_default=True, help="Every episode's seed derives from it.")
@click.option(
    "--max-seconds",
    type=click.FloatRange(0, 1e9, min_open=True),
    metavar="S",
    help="Time for each step.  [default: the family's]",
)
@click.option(
    "--max-calls",
    type=click.IntRange(0),
    metavar="N",
    help="Tool calls in each step.  [default: the family's]",
)
@click.option(
    "--interval", type=_INTERVALS, default="auto", show_default=True, help="How to bound the score."
)
@_jobs
@_out
@click.pass_obj
def run(
    registry: Registry, /, max_seconds: float | None, max_calls: int | None, **given: Any
) -> None:
    """Play a family's tasks with an adapter, and score them.

    'benchproof run FAMILY --help' also shows that family's own flags.
    """
    try:
        limits = benchproof.Limits(seconds=max_seconds, calls=max_calls)
    except ValueError as error:
        raise click.UsageError(benchproof.explain(error)) from error
    _finish(benchproof.run, registry, limits=limits, **given)


@click.command()
@click.argument("path", metavar="RUN", type=_PATH)
@_jobs
@click.pass_obj
def resume(registry: Registry, /, **given: Any) -> None:
    """Finish a run, and retry its infrastructure errors."""
    _finish(benchproof.resume, registry, **given)


@click.command()
@click.argument("parent", metavar="RUN", type=_PATH)
@_profile
@_judges
@click.option("--remeasure", is_flag=True, help="Derive the metrics from the traces again.")
@click.option(
    "--corpus", type=_PATH, metavar="DIR", help="Remeasure, with a corpus that has moved."
)
@click.option("--interval", type=_INTERVALS, help="How to bound the score.  [default: as in RUN]")
@_jobs
@_out
@click.pass_obj
def rescore(registry: Registry, /, corpus: Path | None, **given: Any) -> None:
    """Score a stored run again as a new one, playing nothing."""
    _finish(benchproof.rescore, registry, options={"corpus": corpus} if corpus else None, **given)


def _finish(work: "Callable[..., benchproof.Run]", registry: Registry, **given: Any) -> None:
    from benchproof._cli.progress import progress

    with progress() as listeners:
        finished = work(registry=registry, listeners=listeners, **given)
    benchproof.render([finished], out=sys.stdout, registry=registry)
    if finished.report.statuses["infrastructure_error"]:
        sys.exit(1)
