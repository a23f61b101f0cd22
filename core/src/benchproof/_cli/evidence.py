"""The commands that weigh stored runs as evidence."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import benchproof
from benchproof._base.text import Table, printable, write_text
from benchproof._cli import flags
from benchproof._cli.flags import PATH
from benchproof._cli.inspecting import show_checks
from benchproof._plugins.registry import Registry

if TYPE_CHECKING:
    from benchproof._evidence.compare import Comparison
    from benchproof._evidence.reliability import Robustness, Scorecard

_TASKS_SHOWN = 20
_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command()
@click.argument("a", metavar="RUN_A", type=PATH)
@click.argument("b", metavar="RUN_B", type=PATH)
@click.option("--fail-on-regression", is_flag=True, help="Exit 1 if B is resolved to be worse.")
@_as_json
def compare(a: Path, b: Path, fail_on_regression: bool, as_json: bool) -> None:
    """Say whether two runs differ, paired by task."""
    comparison = benchproof.compare(a, b)
    if as_json:
        click.echo(json.dumps(comparison.model_dump(mode="json"), indent=1))
    else:
        write_text(_comparison(comparison), sys.stdout)
    if fail_on_regression and comparison.resolved and comparison.difference.mean < 0:
        sys.exit(1)


def _comparison(comparison: "Comparison") -> Iterator[str | Table]:
    yield from (f"Take care ({each.about}): {each.detail}" for each in comparison.caveats)
    rows = []
    for label, side in (("A", comparison.a), ("B", comparison.b)):
        yield f"{label}: {side.identity}"
        rows.append([label, *side.score.cells()])
    difference = comparison.difference
    rows.append(["B - A", *difference.cells()])
    yield Table([f"{comparison.tasks} tasks", "score", "95% interval"], rows)
    verdict = "Unresolved"
    if comparison.resolved:
        verdict = f"Resolved: B is {'better' if difference.mean > 0 else 'worse'}"
    yield f"{verdict} ({difference.basis})."
    if comparison.detectable:
        yield f"The smallest difference these runs could have shown is {comparison.detectable:.3f}."
    if moves := comparison.moved:
        rows = [
            [each.task, f"{each.a:.3f}", f"{each.b:.3f}", f"{each.b - each.a:+.3f}"]
            for each in moves
        ]
        yield Table(["moved most", "A", "B", "B - A"], rows)


@click.command()
@click.argument("path", metavar="RUN", type=PATH)
@_as_json
def robustness(path: Path, as_json: bool) -> None:
    """Show pass^k, pass@k and the spread over a run's repeats."""
    found = benchproof.robustness(path)
    if as_json:
        click.echo(json.dumps(found.model_dump(mode="json"), indent=1))
    else:
        write_text(_robustness(found), sys.stdout)


def _robustness(found: "Robustness") -> Iterator[str | Table]:
    yield str(found.identity)
    yield f"An episode passes with {found.pass_threshold:g} or more."
    rows = [
        [str(each.k), f"{each.all_pass:.3f}", f"{each.any_pass:.3f}", str(each.tasks)]
        for each in found.chances
    ]
    yield Table(["k", "pass^k", "pass@k", "tasks"], rows, 0)
    if len(found.chances) < 2:
        yield "No task was repeated. Run with --repeats to see how steady the agent is."
        return
    rows = [
        [each.task, f"{each.passes}/{each.repeats}"]
        + [f"{value:.3f}" for value in (each.mean, each.deviation, each.least, each.greatest)]
        for each in found.tasks[:_TASKS_SHOWN]
    ]
    yield Table(["task", "passes", "mean", "deviation", "least", "greatest"], rows)
    if len(found.tasks) > _TASKS_SHOWN:
        yield f"These are the least steady of {len(found.tasks)} tasks. --json has all."


@click.command()
@click.argument("paths", metavar="RUN...", nargs=-1, required=True, type=PATH)
@click.option(
    "-k", type=click.IntRange(1), default=1, show_default=True, help="Reliability is pass^k."
)
@_as_json
def clear(paths: Sequence[Path], k: int, as_json: bool) -> None:
    """Score cost, latency, efficacy, assurance and reliability."""
    cards = benchproof.clear(paths, k=k)
    if as_json:
        click.echo(json.dumps([card.model_dump(mode="json") for card in cards], indent=1))
    else:
        write_text(_scorecards(cards), sys.stdout)


def _scorecards(cards: "Sequence[Scorecard]") -> Iterator[str | Table]:
    from benchproof._evidence.reliability import AXES

    def cell(value: float | None, form: str = ".3f") -> str:
        return "absent" if value is None else format(value, form)

    yield from (f"{card.run}: {card.identity}" for card in cards)
    rows = [
        [card.run, cell(card.dollars, ".3g"), cell(card.seconds, ".3g")]
        + [cell(getattr(card, axis)) for axis in (*AXES, "clear")]
        for card in cards
    ]
    yield Table(["run", "$ each", "s each", *AXES, "CLEAR"], rows)
    shared = [axis for axis in AXES if all(getattr(card, axis) is not None for card in cards)]
    yield f"CLEAR is the mean of {', '.join(shared)}."
    yield "Cost and latency are relative to these runs: 1 is the best of them, and 0 the worst."


@click.command()
@click.argument("path", metavar="RUN", type=PATH)
def verify(path: Path) -> None:
    """Check a run's digests and totals, running nothing."""
    show_checks(benchproof.verify(path))


@click.command()
@click.argument("report", type=PATH)
@flags.out
@click.option("--corpus", type=PATH, metavar="DIR", help="Where the report's corpus is here.")
@click.option("--replay", is_flag=True, help="Replay the journal, even if the adapter could play.")
@click.option("--yes", is_flag=True, help="Run the commands that the report names, unasked.")
@flags.jobs
@flags.isolated
@click.pass_obj
def reproduce(registry: Registry, /, corpus: Path | None, yes: bool, **given: Any) -> None:
    """Make a report again, and list what differs."""

    def agree(action: str) -> bool:
        question = printable(f"The report asks to {action}. Do you agree?")
        return yes or (sys.stdin.isatty() and click.confirm(question, err=True))

    options = {"corpus": corpus} if corpus else None
    with benchproof.progress() as listeners:
        run, method, mismatches = benchproof.reproduce(
            options=options, agree=agree, registry=registry, listeners=listeners, **given
        )
    how = {"played": "Played again", "replayed": "Replayed the recorded calls and rescored them"}
    click.echo(printable(f"{how[method]}, in {run.path}."))
    if not run.report.repeatable:
        click.echo("Where an environment is not repeatable, its record was only scored again.")
    for mismatch in mismatches:
        click.echo(json.dumps(mismatch.model_dump(mode="json")))
    if mismatches:
        sys.exit(1)
    click.echo("reports are semantically equivalent")
