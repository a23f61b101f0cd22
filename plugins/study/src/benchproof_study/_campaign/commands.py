"""The commands that work on a study.toml."""

import csv
import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

import benchproof
from benchproof import Registry
from benchproof_study._output.flags import Output, output_flags

if TYPE_CHECKING:
    from benchproof_study._campaign.campaign import Campaign

_MAX_JOBS = 128
_ROWS_NAMED = 10

_study_file = click.argument("path", metavar="STUDY.toml", type=click.Path(path_type=Path))
_table_format = click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "csv", "jsonl"], case_sensitive=False),
    default="text",
    show_default=True,
)


def _open(path: Path, registry: Registry) -> "Campaign":
    from benchproof_study._campaign.campaign import Campaign

    return Campaign.open(path, registry)


def _say(line: str) -> None:
    click.echo(benchproof.printable(line), err=True)


def _print_table(columns: Mapping[str, Sequence[object]], format_: str) -> None:
    from benchproof_study._campaign.keys import spell

    rows = list(zip(*columns.values(), strict=True))
    if format_ == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerows(map(benchproof.csv_cell, row) for row in [list(columns), *rows])
    elif format_ == "jsonl":
        for row in rows:
            click.echo(json.dumps(dict(zip(columns, row, strict=True))))
    elif rows:
        cells = [["" if cell is None else spell(cell) for cell in row] for row in rows]
        benchproof.write_text([benchproof.Table(list(columns), cells, len(columns))], sys.stdout)


@click.command()
@_study_file
@click.option(
    "--jobs", type=click.IntRange(1, _MAX_JOBS), default=1, metavar="N", help="Runs at a time."
)
@click.option("--executor", metavar="SPEC", help="Where runs run, such as dask:ADDRESS.")
@click.option("--retry-failed", is_flag=True, help="Let failed runs be chosen again.")
@output_flags
@click.pass_obj
def run(
    registry: Registry,
    /,
    path: Path,
    jobs: int,
    executor: str | None,
    retry_failed: bool,
    output: Output,
) -> None:
    """Run the most informative configurations, and say what worked.

    Give the same command again to go on after a stop.
    """
    from benchproof_study._campaign.running import run_study

    campaign = _open(path, registry)
    output.spare(campaign.files())
    workers = benchproof.Executor.named(executor, jobs, registry) if executor else None
    run_study(campaign, jobs, retry_failed, _say, workers)
    output.show(campaign.analyze(campaign.runs()))


@click.command()
@_study_file
@click.option("--count", type=click.IntRange(1), default=1, show_default=True, metavar="N")
@_table_format
@click.pass_obj
def suggest(registry: Registry, /, path: Path, count: int, format_: str) -> None:
    """Say what to run next, by hand or on a cluster.

    The runs are pending until they are told or released, and are not suggested again.
    """
    from benchproof_study._campaign.budget import why_spent
    from benchproof_study._campaign.plan import SECONDS

    campaign = _open(path, registry)
    plan, asked = campaign.plan, campaign.ask(count)
    columns = campaign.table(asked, finished=False, for_people=format_ == "text")
    wanted = dict.fromkeys([*plan.outcomes, *([SECONDS] if plan.budget_seconds else [])])
    if format_ != "text":
        columns |= {name: [None] * len(asked) for name in wanted}
    _print_table(columns, format_)
    if len(asked) < count:
        spent = why_spent(plan, campaign.runs())
        why = f"the {spent}" if spent else "every allowed one is taken"
        _say(f"No {'further ' if asked else ''}run to suggest: {why}.")
    if asked and format_ == "text":
        words = " ".join([f"study_run={asked[0].number}", *(f"{name}=VALUE" for name in wanted)])
        _say(f"Record a result with: benchproof study tell {path} {words}")


@click.command()
@_study_file
@click.argument("words", metavar="FILE | NAME=VALUE...", nargs=-1, required=True)
@click.option("--sheet", metavar="NAME", help="Of a workbook.")
@click.option("--replace", is_flag=True, help="Correct numbered runs that have a result.")
@click.pass_obj
def tell(
    registry: Registry, /, path: Path, words: Sequence[str], sheet: str | None, replace: bool
) -> None:
    """Record results, from a table or from the arguments.

    A result has the outcome, which may be "failed", and either study_run or every factor.
    """
    from benchproof_study._campaign.rows import from_file, from_words

    campaign = _open(path, registry)
    plan = campaign.plan
    is_file = len(words) == 1 and ("=" not in words[0] or Path(words[0]).exists())
    told = from_file(plan, Path(words[0]), sheet) if is_file else from_words(plan, words)
    recorded = campaign.tell(told, replace=replace, repeats=not is_file)
    for note in told.notes:
        _say(note)
    for row in told.left_out[:_ROWS_NAMED]:
        _say(f"Left out {row.where}: {row.reason}.")
    failed = sum(run.status == "failed" for run in recorded)
    counts = {
        "recorded": len(recorded) - failed,
        "recorded as failed": failed,
        "known already": len(told.rows) - len(recorded),
        "left out": len(told.left_out),
    }
    click.echo(", ".join(f"{count} {what}" for what, count in counts.items() if count) + ".")


@click.command()
@_study_file
@click.argument("numbers", metavar="[RUN]...", type=click.IntRange(1), nargs=-1)
@click.pass_obj
def release(registry: Registry, /, path: Path, numbers: Sequence[int]) -> None:
    """Give up pending runs, or all of them, so that they may be chosen again."""
    click.echo(f"{len(_open(path, registry).release_pending(numbers))} released.")


@click.command()
@_study_file
@output_flags
@click.pass_obj
def show(registry: Registry, /, path: Path, output: Output) -> None:
    """Say what worked in a study so far, running nothing."""
    campaign = _open(path, registry)
    output.spare(campaign.files())
    output.show(campaign.analyze(campaign.runs()))


@click.command()
@_study_file
@_table_format
@click.pass_obj
def runs(registry: Registry, /, path: Path, format_: str) -> None:
    """List a study's runs: finished, failed and pending."""
    campaign = _open(path, registry)
    columns = campaign.table(campaign.runs(), finished=True, for_people=format_ == "text")
    _print_table(columns, format_)


COMMANDS: list[click.Command] = [run, suggest, tell, release, show, runs]
