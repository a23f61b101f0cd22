"""`benchproof usages draw`."""

import contextlib
import importlib.util
import os
import shlex
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from benchproof import UsageError, printable
from benchproof_usages._draw.languages import LANGUAGES

_SECONDS_BETWEEN_LINES = 10
_MOST_DEFAULT_JOBS = 8


@click.command()
@click.argument("project", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--language", type=click.Choice(list(LANGUAGES), case_sensitive=False), required=True)
@click.option(
    "--cases", type=click.IntRange(1, 100_000), default=100, show_default=True, metavar="N"
)
@click.option(
    "--check",
    metavar="CMD",
    help="A shell command that fails if the project is broken. By default its compiler or pytest.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Of the draw.")
@click.option("--no-labels", is_flag=True, help="Run no check. The cases serve only 'usages diff'.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help=f"Checks at a time. By default one for each core, up to {_MOST_DEFAULT_JOBS}.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="The longest that one check may take.",
)
@click.option(
    "--share",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="A further file or folder that the check may read. May be repeated.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    metavar="CORPUS",
    help="A new folder, or that of a draw to go on with.",
)
def draw(
    project: Path,
    language: str,
    cases: int,
    check: str | None,
    seed: int,
    no_labels: bool,
    jobs: int | None,
    timeout: float,
    share: tuple[Path, ...],
    out: Path,
) -> None:
    """Draw cases from a real project, and label them with its compiler or tests."""
    if not all(map(importlib.util.find_spec, ("tree_sitter", f"tree_sitter_{language}"))):
        raise UsageError(
            "Drawing cases needs tree-sitter and its grammars, which are missing. "
            "Install them in benchproof's checkout: pip install './tasks/usages[draw]'"
        )
    from benchproof_usages._draw.drawing import Checking, Draw, default_check
    from benchproof_usages._draw.project import Project

    if no_labels and check:
        raise click.UsageError("--no-labels runs no check, so leave out --check.")
    source, chosen = Project(project, out), LANGUAGES[language]
    jobs = min(cases, jobs or min(os.cpu_count() or 1, _MOST_DEFAULT_JOBS))
    checking = Checking(check or default_check(source, chosen), jobs, timeout, share)
    with _progress(cases) as report:
        drawing = Draw(
            source,
            chosen,
            out,
            cases=cases,
            seed=seed,
            checking=None if no_labels else checking,
            report=report,
        )
        try:
            attempts = drawing.run()
        except KeyboardInterrupt:
            click.echo("Interrupted. The same command goes on from here.", err=True)
            raise
    written = sum(attempt.case is not None for attempt in attempts)
    short = "" if written == cases else f", as the project has no more of the {cases} asked for"
    lines = [f"Wrote {written} {'unlabelled' if no_labels else 'labelled'} cases{short}."]
    for reason, count in Counter(each.reason for each in attempts if each.reason).most_common():
        lines.append(f"Declarations passed over because {reason}: {count}")
    if not drawing.settings.source.licence:
        lines.append(
            "No licence was found. The corpus holds the project's code: ask before sharing."
        )
    lines.append(f"Use: benchproof run usages --corpus {shlex.quote(str(out))} --adapter ADAPTER")
    for line in lines:
        click.echo(printable(line))


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[str, int, int], None]]:
    """Show a bar on a terminal, and a line now and then in a log."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

        columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}")
        with Progress(*columns, console=Console(stderr=True), transient=True) as display:
            bar = display.add_task("", total=total)
            yield lambda doing, cases, tried: display.update(
                bar, completed=cases, description=f"{tried} declarations tried" if tried else doing
            )
        return
    printed = time.monotonic()

    def report(doing: str, cases: int, tried: int) -> None:
        nonlocal printed
        if not tried:
            click.echo(doing, err=True)
        elif time.monotonic() - printed > _SECONDS_BETWEEN_LINES:
            click.echo(f"{cases} of {total} cases, from {tried} declarations", err=True)
            printed = time.monotonic()

    yield report
