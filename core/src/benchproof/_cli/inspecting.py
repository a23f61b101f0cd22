"""The commands that only read: `list`, `validate` and `report`."""

import io
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

import benchproof
from benchproof._base.errors import PluginError, UsageError
from benchproof._base.stderr import show_traceback
from benchproof._base.text import Table, printable, write_table
from benchproof._cli import flags
from benchproof._cli.family_flags import FamilyCommand
from benchproof._plugins.registry import Registry

_PROTOCOLS = {
    "families": "TaskFamily",
    "adapters": "Adapter",
    "fitters": "Fitter",
    "profiles": "ScoringProfile",
    "reporters": "Reporter",
    "executors": "Executor",
}


class _Kinds(click.Group):
    """Also lists the kinds that plugins define, such as `workflows`."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands and ctx.ensure_object(Registry).plugins(cmd_name):
            return _listing(cmd_name)
        return super().get_command(ctx, cmd_name)


@click.group("list", cls=_Kinds)
def list_command() -> None:
    """List installed plugins, or a family's tasks."""


def _listing(kind: str) -> click.Command:
    @click.command(kind, help=f"List the installed {kind}.")
    @click.option("--check", is_flag=True, help="Import each one, and exit 1 if any is broken.")
    @click.pass_obj
    def listing(registry: Registry, check: bool) -> None:
        plugins = registry.plugins(kind)
        rows = [[plugin.name, plugin.distribution, plugin.version] for plugin in plugins]
        write_table(Table(["name", "distribution", "version"], rows, 3), sys.stdout)
        faults = list(faults_of(registry, kind, load=check))
        for fault in faults:
            click.echo(f"Warning: {printable(str(fault))}", err=True)
        if check and faults:
            sys.exit(1)

    return listing


def faults_of(registry: Registry, kind: str, *, load: bool) -> Iterator[PluginError]:
    for name in dict.fromkeys(plugin.name for plugin in registry.plugins(kind)):
        try:
            registry.find(kind, name)
            if load:
                registry.load(kind, name, getattr(benchproof, _PROTOCOLS.get(kind, ""), object))
        except PluginError as error:
            show_traceback(error)
            yield error


for _kind in _PROTOCOLS:
    list_command.add_command(_listing(_kind))


@list_command.command("tasks", cls=FamilyCommand)
@flags.family
@click.option("--split", type=click.Choice(["dev", "test"]), help="Only this split.")
@click.pass_obj
def list_tasks(registry: Registry, family: str, split: str | None, options: Any) -> None:
    """List a family's tasks."""
    tasks = benchproof.list_tasks(family, options=options, registry=registry)
    labels = list(dict.fromkeys(label for task in tasks for label in task.labels))
    rows = [
        [task.id, task.group, task.split, *(task.labels.get(label, "") for label in labels)]
        for task in tasks
        if split in (None, task.split)
    ]
    header = ["id", "group", "split", *labels]
    write_table(Table(header, rows, len(header)), sys.stdout)


@click.command(cls=FamilyCommand)
@flags.family
@click.pass_obj
def validate(registry: Registry, family: str, options: Any) -> None:
    """Check a family's corpus."""
    checks = benchproof.validate(family, options=options, registry=registry)
    show_checks(checks)


def show_checks(checks: "Sequence[benchproof.Check]") -> None:
    """Count the checks and name the failures. Exit 1 if there are any."""
    counts: Counter[tuple[str, str]] = Counter((check.name, check.outcome) for check in checks)
    outcomes = ["passed", "failed", "skipped"]
    rows = [
        [name, *(str(counts[name, outcome]) for outcome in outcomes)]
        for name in dict.fromkeys(check.name for check in checks)
    ]
    write_table(Table(["check", *outcomes], rows), sys.stdout)
    failed = [check for check in checks if check.outcome == "failed"]
    for check in failed:
        click.echo(printable(f"Failed: {check.subject}: {check.name}: {check.detail}"))
    if failed:
        sys.exit(1)


@click.command()
@click.argument("paths", metavar="RUN...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--format",
    "format_",
    default="text",
    show_default=True,
    shell_complete=flags.names_of("reporters"),
    help="See 'list reporters'.",
)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.pass_obj
def report(registry: Registry, paths: tuple[Path, ...], format_: str, out: Path | None) -> None:
    """Show one stored run, or several side by side."""
    from benchproof._store.folder import is_part_of_a_run

    runs = [benchproof.load(path) for path in paths]
    if out is None:
        benchproof.render(runs, format_, out=sys.stdout, registry=registry)
    elif is_part_of_a_run(out):
        raise UsageError(f"{out} belongs to a run, which is never changed. Choose another --out.")
    else:
        with benchproof.atomic_file(out) as file:
            text = io.TextIOWrapper(file, "utf-8", newline="")
            benchproof.render(runs, format_, out=text, registry=registry)
            text.detach()
    if unfinished := [str(run.path) for run in runs if not run.report.completed]:
        warning = f"Warning: not evidence until finished: {', '.join(unfinished)}"
        click.echo(printable(warning), err=True)
        sys.exit(1)
