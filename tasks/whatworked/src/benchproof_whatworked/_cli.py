"""The commands `refit` and `curves`."""

import re
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import click

import benchproof
from benchproof import Registry, Reporter, UsageError
from benchproof_whatworked import _refit
from benchproof_whatworked._fitting import load_fitter
from benchproof_whatworked._suites import LARGE, SUITES

_PATH = click.Path(path_type=Path)
_jobs = click.option("--jobs", "-j", default=1, show_default=True, help="Processes.")


@click.command()
@click.argument("parent", metavar="RUN", type=_PATH)
@click.option("--fitter", metavar="NAME", help="Fit this to each episode's observations.")
@click.option("--project", is_flag=True, help="Repair each table by the rules.")
@click.option(
    "--rules/--no-rules", default=None, help="Tell the fitter the rules.  [default: as in RUN]"
)
@click.option("--corpus", type=_PATH, metavar="DIR", help="Where RUN's corpus has moved to.")
@_jobs
@click.option("--out", type=_PATH, metavar="DIR", help="A new folder.  [default: under ./runs]")
@click.pass_obj
def refit(registry: Registry, /, **given: Any) -> None:
    """Grade another fitter on what a whatworked run measured."""
    with benchproof.progress() as listeners:
        run = _refit.refit(registry=registry, listeners=listeners, **given)
    benchproof.render([run], out=sys.stdout, registry=registry)
    if run.report.statuses["infrastructure_error"]:
        sys.exit(1)


def _at_commas(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> list[str]:
    words = (word.strip() for part in given for word in part.split(","))
    return list(dict.fromkeys(filter(None, words)))


def _budgets(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> list[int]:
    try:
        return sorted(set(map(int, _at_commas(ctx, param, given))))
    except ValueError:
        raise click.BadParameter("write whole numbers, such as 4,8.") from None


@click.command()
@click.option(
    "--fitter", "fitters", multiple=True, required=True, metavar="A,B", callback=_at_commas
)
@click.option(
    "--budget",
    "budgets",
    multiple=True,
    metavar="M,N",
    callback=_budgets,
    help="[default: those of the suite in the paper]",
)
@click.option("--suite", type=click.Choice([*SUITES, LARGE], case_sensitive=False))
@click.option("--rules", is_flag=True, help="Tell the fitters the rules.")
@click.option("--corpus", type=_PATH, metavar="DIR", help="A folder of tables.")
@click.option(
    "--format", "format_", default="text", show_default=True, help="See 'list reporters'."
)
@benchproof.run_flags
@_jobs
@click.pass_obj
def curves(
    registry: Registry,
    /,
    fitters: Sequence[str],
    budgets: Sequence[int],
    format_: str,
    out: Path | None,
    **given: Any,
) -> None:
    """Tabulate fitters over budgets on whatworked, with a run for each."""
    options = {name: given.pop(name) for name in ("suite", "rules", "corpus")}
    if not budgets and options["suite"] == LARGE:
        raise UsageError("Give --budget with the budgets to try, such as 24,48,96.")
    if not budgets and options["suite"] is None:
        raise UsageError("Give --suite, or --budget with the budgets to try.")
    budgets = budgets or SUITES[options["suite"]].curve
    registry.load("reporters", format_, Reporter)
    fitters = [registry.add_file(name) if name.endswith(".py") else name for name in fitters]
    for fitter in fitters:
        load_fitter(registry, fitter)
    out = out or Path("runs", f"{datetime.now():%Y%m%d-%H%M%S}-curves")
    runs = {}
    # The largest first, so that one that is too large is refused before anything is played.
    for budget in reversed(budgets):
        for fitter in fitters:
            folder = out / re.sub(r"[^\w.-]", "_", f"{fitter}-{budget}")
            with benchproof.progress() as listeners:
                runs[fitter, budget] = benchproof.run(
                    "whatworked",
                    f"control:{fitter}",
                    options=options | {"budget": budget},
                    out=folder,
                    registry=registry,
                    listeners=listeners,
                    **given,
                )
    ordered = [runs[fitter, budget] for fitter in fitters for budget in budgets]
    benchproof.render(ordered, format_, out=sys.stdout, registry=registry)
    if any(run.report.statuses["infrastructure_error"] for run in ordered):
        sys.exit(1)
