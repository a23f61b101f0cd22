"""The commands under `benchproof hpc`."""

import json
import re
import sys
from collections.abc import Sequence
from datetime import UTC, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import click

import benchproof
from benchproof import Registry
from benchproof_hpc._format.corpus import (
    HASHES,
    SUITES,
    as_json,
    build_bundles,
    hashes_of,
    read_corpus,
    write_corpus,
)
from benchproof_hpc._format.source import Bundle
from benchproof_hpc._format.spec import needs_judge

_PATH = click.Path(path_type=Path)
_SEED = click.IntRange(min=0)
_out = click.option("--out", type=_PATH, required=True, metavar="DIR", help="A new folder.")


@click.group()
def hpc() -> None:
    """Make corpora for the hpc family, and break its runs down."""


def _write(bundles: Sequence[Bundle], out: Path) -> None:
    write_corpus(bundles, out)
    specs = [spec for bundle in bundles for spec in bundle.tasks]
    in_prose = sum(map(needs_judge, specs))
    judged = f", of which {in_prose} are played only with --judge" if in_prose else ""
    clusters = f"{len(bundles)} clusters" if len(bundles) > 1 else "one cluster"
    wrote = f"Wrote {len(specs)} tasks on {clusters}{judged}."
    click.echo(benchproof.printable(f"{wrote} Use: --corpus {out}"))


@hpc.command()
@click.option("--seed", type=_SEED, default=0, help="0 gives the embedded corpus.")
@click.option(
    "--suite", type=click.Choice(list(SUITES)), default="basic", help="hard has large clusters."
)
@click.option("--with-test", is_flag=True, help="Write the test split too, which must be unlocked.")
@_out
@click.pass_obj
def generate(registry: Registry, seed: int, suite: str, with_test: bool, out: Path) -> None:
    """Write a synthetic corpus. A seed that you keep to yourself makes it private."""
    benchproof.require_vacant(out)
    if with_test:
        benchproof.require_unlocked()
    bundles = build_bundles(registry, SUITES[suite], seed)
    _write([each for each in bundles if with_test or each.tasks[0].benchmark_split == "dev"], out)


def _zone(ctx: click.Context, param: click.Parameter, name: str) -> tzinfo:
    try:
        return UTC if name.upper() == "UTC" else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise click.BadParameter("name a zone such as Europe/Rome.") from None


def _name(ctx: click.Context, param: click.Parameter, name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise click.BadParameter("use up to 64 letters, digits, dots and hyphens.")
    return name


@hpc.command("import")
@click.argument("log", type=_PATH)
@click.option("--name", default="site", show_default=True, callback=_name, help="Of the cluster.")
@click.option(
    "--timezone", default="UTC", show_default=True, callback=_zone, help="That of sacct's times."
)
@click.option("--seed", type=_SEED, default=0, help="Chooses the jobs to ask about.")
@click.option(
    "--tasks",
    type=click.IntRange(1, 10_000),
    default=100,
    show_default=True,
    metavar="N",
    help="Make this many, if the log has enough to ask about.",
)
@click.option("--nodes", type=_PATH, help="The output of 'scontrol show nodes' or of 'sinfo'.")
@_out
def import_(
    log: Path, name: str, timezone: tzinfo, seed: int, tasks: int, nodes: Path | None, out: Path
) -> None:
    """Make a corpus from sacct's output or a Standard Workload Format log.

    Users and accounts get pseudonyms, and job names are dropped.
    """
    from benchproof_hpc._site.importing import import_log

    benchproof.require_vacant(out)
    bundle, jobs, warnings = import_log(log, name, timezone, seed, tasks, nodes)
    for warning in warnings:
        click.echo(benchproof.printable(f"Warning: {warning}"), err=True)
    click.echo(f"Jobs read: {jobs:,}")
    _write([bundle], out)
    click.echo(
        f"Questions: {', '.join(sorted({str(each.question_kind) for each in bundle.tasks}))}"
    )


@hpc.command()
@click.argument("corpus", type=_PATH)
def pin(corpus: Path) -> None:
    """Record a corpus's hashes as they are now, after you have edited it on purpose."""
    hashes = hashes_of(read_corpus(corpus))
    with benchproof.atomic_file(corpus / HASHES) as file:
        file.write(as_json(hashes))
    click.echo(benchproof.printable(f"Wrote {corpus / HASHES}"))


@hpc.command()
@click.argument("path", metavar="RUN", type=_PATH)
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
def breakdown(path: Path, as_json: bool) -> None:
    """Show a run's scores by role and by category, and why episodes failed."""
    from benchproof_hpc._output.breakdown import breakdown as parts_of
    from benchproof_hpc._output.breakdown import tables

    run = benchproof.load(path, finished=True)
    parts = parts_of(run)
    if as_json:
        click.echo(json.dumps(parts, indent=2))
    else:
        notes = [f"Note: {note}" for note in run.manifest.profile.notes]
        blocks: list[str | benchproof.Table] = [
            str(run.report.identity),
            *tables(parts),
            *notes,
        ]
        benchproof.write_text(blocks, sys.stdout)
