"""Flags that several commands share, a plugin's too."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import benchproof
from benchproof._cli import players
from benchproof._plugins.registry import Registry

PATH = click.Path(path_type=Path)
INTERVALS = click.Choice(["auto", "t", "bootstrap"])


def names_of(kind: str) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Complete the name of a plugin in a shell."""

    def complete(ctx: click.Context, param: click.Parameter, begun: str) -> list[str]:
        plugins = ctx.ensure_object(Registry).plugins(kind)
        return [plugin.name for plugin in plugins if plugin.name.startswith(begun)]

    return complete


family = click.argument("family", shell_complete=names_of("families"))
jobs = click.option("--jobs", "-j", default=1, show_default=True, help="Episodes at a time.")
executor = click.option(
    "--executor", metavar="SPEC", help="Where episodes run, such as dask or dask:ADDRESS."
)
out = click.option(
    "--out", type=PATH, metavar="DIR", help="A new folder for the run.  [default: under ./runs]"
)
profile = click.option(
    "--profile",
    metavar="NAME",
    shell_complete=names_of("profiles"),
    help="A scoring profile, or a .toml file.",
)
# The main command looks for it, and hands the whole line to the plugin that isolates.
isolated = click.option(
    "--isolated",
    is_flag=True,
    expose_value=False,
    help="Work offline and confined. See 'benchproof isolated --help'.",
)
max_cost = click.option(
    "--max-cost",
    type=float,
    metavar="DOLLARS",
    help="Start no more episodes once the whole run has cost this much.",
)

_SCOPE_AND_SCORING = [
    click.option(
        "--split",
        type=click.Choice(["dev", "test"], case_sensitive=False),
        help="test needs BENCHPROOF_UNLOCK_TEST=1.  [default: dev]",
    ),
    click.option(
        "--task",
        "tasks",
        multiple=True,
        metavar="PATTERN",
        help="Only this task, or those that match, as in `sort-*`. Repeatable.",
    ),
    click.option(
        "--where",
        "labels_wanted",
        cls=players.YieldingOption,
        multiple=True,
        metavar="LABEL=VALUE",
        help="Only tasks with this label or group. Repeat a label to allow several values.",
    ),
    click.option(
        "--limit",
        "tasks_at_most",
        cls=players.YieldingOption,
        type=click.IntRange(1),
        metavar="N",
        help="Only N tasks, drawn by the seed from each group in turn.",
    ),
    profile,
    players.judges,
    players.judge_options,
    players.roles,
    players.role_options,
    click.option("--repeats", default=1, show_default=True, help="Episodes of each task."),
    click.option(
        "--seed", default=0, show_default=True, help="Every episode's seed derives from it."
    ),
    click.option(
        "--max-seconds",
        type=click.FloatRange(0, 1e9, min_open=True),
        metavar="S",
        help="Time for each step.  [default: the family's]",
    ),
    click.option(
        "--max-calls",
        type=click.IntRange(0),
        metavar="N",
        help="Tool calls in each step.  [default: the family's]",
    ),
    click.option(
        "--interval",
        type=INTERVALS,
        default="auto",
        show_default=True,
        help="How to bound the score.",
    ),
    out,
    click.option("--resume", is_flag=True, help="Finish the run that these flags left in --out."),
]


def _with_scope(given: dict[str, Any]) -> dict[str, Any]:
    """Pass `where` and `limit` only when they are used, as an older callback takes neither."""
    given = dict(given)
    if limit := given.pop("tasks_at_most", None):
        given["limit"] = limit
    for pair in given.pop("labels_wanted", ()):
        label, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter("write it as LABEL=VALUE.", param_hint="--where")
        given.setdefault("where", {}).setdefault(label.strip(), []).append(value)
    return given


def run_flags(callback: Callable[..., None]) -> Callable[..., None]:
    """Give a click command the flags of `run` that choose tasks, scoring, limits and the folder.

    The callback gets them as keyword arguments that `benchproof.run` takes.
    """

    @functools.wraps(callback)
    def with_limits(
        *arguments: Any, max_seconds: float | None, max_calls: int | None, **given: Any
    ) -> None:
        try:
            limits = benchproof.Limits(seconds=max_seconds, calls=max_calls)
        except ValueError as error:
            raise click.UsageError(benchproof.explain(error)) from error
        if given["resume"] and given["out"] is None:
            raise click.UsageError("--resume needs --out.")
        callback(*arguments, limits=limits, **players.with_players(_with_scope(given)))

    command: Callable[..., None] = with_limits
    for flag in reversed(_SCOPE_AND_SCORING):
        command = flag(command)
    return command
