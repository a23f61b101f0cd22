"""The commands that only read: `list` and `validate`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

import benchproof
from benchproof._base.errors import PluginError, UsageError
from benchproof._base.stderr import show_traceback
from benchproof._base.text import Table, printable, spell_setting, write_table
from benchproof._cli import flags
from benchproof._cli.family_flags import FamilyCommand
from benchproof._plugins.registry import Registry, taking_files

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
    """List installed plugins, a family's tasks, or stored runs."""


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


@list_command.command("options")
@click.argument("adapter", shell_complete=flags.names_of("adapters"))
@click.pass_obj
def list_options(registry: Registry, adapter: str) -> None:
    """List the options that an adapter takes with -o NAME=VALUE."""
    with taking_files(registry.copy()) as registry:
        model = registry.load("adapters", adapter.partition(":")[0], benchproof.Adapter).Options
    defaults = model.model_construct().__dict__
    rows = [
        [name, _spell_default(defaults.get(name, "required")), field.description or ""]
        for name, field in model.model_fields.items()
    ]
    write_table(Table(["option", "default", "meaning"], rows, 3), sys.stdout)


def _spell_default(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return spell_setting([*value] if isinstance(value, tuple | set | frozenset) else value)


@list_command.command("runs")
@click.argument(
    "folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
def list_runs(folder: Path) -> None:
    """List the runs under a folder, or under this one, oldest first."""
    dated = []
    for path in benchproof.find_runs(folder):
        try:
            run = benchproof.load(path)
        except UsageError as error:
            click.echo(f"Warning: {printable(str(error))}", err=True)
        else:
            dated.append((run.manifest.created, _about_run(run)))
    if not dated:
        click.echo(printable(f"There are no runs under {folder.resolve()}."), err=True)
        return
    header = ["run", "started", "family", "adapter", "state", "episodes", "score", "cost"]
    write_table(Table(header, [row for _, row in sorted(dated)], 5), sys.stdout)


def _about_run(run: "benchproof.Run") -> list[str]:
    from benchproof._builtin.standings import spell_cost

    report = run.report
    state = "running" if run.running else "finished" if report.completed else "stopped"
    state += ", with errors" if report.statuses["infrastructure_error"] else ""
    return [
        str(run.path),
        f"{run.manifest.created.astimezone():%Y-%m-%d %H:%M}",
        report.identity.family + (" (subset)" if run.manifest.subset_of else ""),
        report.identity.adapter,
        state,
        f"{len(report.episodes)}/{report.requested}",
        report.score.cells()[0] if report.score else "-",
        spell_cost(run),
    ]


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
