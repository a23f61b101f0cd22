"""The `benchproof workflows` commands."""

import contextlib
import os
import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, TypeVar

import click
import numpy as np

import benchproof
from benchproof import Registry, Table, UsageError
from benchproof_whatworked import TruthTable, read_tables, shipped_tables
from benchproof_workflows import _compute, _describe, _vary
from benchproof_workflows._catalogue import find_condition, installed_conditions, unknown
from benchproof_workflows._condition import Condition
from benchproof_workflows._data import Gathered, LocalData, gather
from benchproof_workflows._tables import prepare_folder, write_table_file

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Split = Literal["dev", "test"]

_PATH = click.Path(path_type=Path)
_SPLIT = click.Choice(["dev", "test"], case_sensitive=False)

_ids = click.argument("ids", metavar="[ID]...", nargs=-1)
_corpus = click.option(
    "--corpus", type=_PATH, metavar="DIR", help="A folder of tables, instead of the shipped one."
)
_suite = click.option(
    "--suite",
    type=click.Choice(["large"], case_sensitive=False),
    help="The large conditions, which are otherwise left out unless they are named.",
)
_data = click.option(
    "--data", type=_PATH, metavar="DIR", help="Take raw data from here, and download nothing."
)
_mirror = click.option(
    "--mirror",
    envvar="BENCHPROOF_MIRROR",
    show_envvar=True,
    metavar="URL",
    help="Download URL/HOST/PATH in place of https://HOST/PATH.",
)
_executor = click.option("--executor", metavar="SPEC", help="Such as dask or dask:ADDRESS.")
_jobs = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1),
    default=lambda: min(8, os.cpu_count() or 1),
    metavar="N",
    help="Processes.  [default: the cores, up to 8]",
)


@click.group()
def workflows() -> None:
    """Run the real workflows behind the whatworked tables."""


@workflows.command("list")
@_corpus
@_suite
@click.option("--split", type=_SPLIT, default="dev", show_default=True)
@click.pass_obj
def list_conditions(
    registry: Registry, corpus: Path | None, suite: str | None, split: Split
) -> None:
    """Sum up the catalogue of conditions."""
    tables = _tables(corpus, suite)
    _show(_describe.summarise([tables[name] for name in _of_split(tables, split)]))
    if corpus:
        return
    if uncomputed := sorted(_of_suite(installed_conditions(registry), suite) - tables.keys()):
        _show([f"Installed, for 'workflows replay' to compute: {', '.join(uncomputed)}."])
    if not suite:
        _show(["'--suite large' lists the conditions with ten options or more."])


@workflows.command()
@click.argument("name", metavar="ID")
@_corpus
@click.pass_obj
def describe(registry: Registry, name: str, corpus: Path | None) -> None:
    """Show a condition's options, effects and credit."""
    tables = _tables(corpus, None, [name])
    if name not in tables:
        if name not in installed_conditions(registry):
            raise unknown(name, tables)
        raise UsageError(
            f"There is no table of {name!r} here. Compute it with 'benchproof workflows replay "
            f"{name} --out DIR', then add '--corpus DIR'."
        )
    _guard(tables, [name])
    _show(_describe.describe(tables[name]))


@workflows.command()
@_ids
@_data
@click.option("--out", type=_PATH, metavar="DIR", help="Write each table here, as ID.json.")
@_corpus
@_suite
@click.option("--split", type=_SPLIT, help="Every replayable table of this split.")
@click.option(
    "--tolerance",
    type=click.FloatRange(0),
    default=1e-9,
    show_default=True,
    help="The largest difference that counts as agreement.",
)
@click.option("--no-sharing", is_flag=True, help="Run each mask from scratch.")
@_mirror
@_jobs
@_executor
@click.pass_obj
def replay(
    registry: Registry,
    ids: Sequence[str],
    data: Path | None,
    out: Path | None,
    corpus: Path | None,
    suite: str | None,
    split: Split | None,
    tolerance: float,
    no_sharing: bool,
    mirror: str | None,
    jobs: int,
    executor: str | None,
) -> None:
    """Compute tables from raw data, and compare them with the stored ones.

    Without ID, --split or --corpus, every installed condition but the large ones. Exits 1 if a
    table differs, and 2 if some raw data could not be had.
    """
    stored, installed = _tables(corpus, suite, ids), installed_conditions(registry)
    if not ids and (corpus or split):
        unreplayable = {each.stands_in_for for each in installed.values()}
        ids = [name for name in _of_split(stored, split or "dev") if name not in unreplayable]
    _guard(stored, ids)
    names = dict.fromkeys(ids or sorted(_of_suite(installed, suite)))
    conditions = [find_condition(name, installed, stored) for name in names]
    groups, gathered = _by_source(conditions, data, mirror)
    if out:
        prepare_folder(out, [condition.id for condition in conditions])
    work = [_compute.Replay(local, group, not no_sharing) for local, group in groups]
    rows = []
    for tables in _in_parallel(registry, _compute.replay, work, jobs, executor):
        for table in tables:
            old = stored.get(table.instance)
            if old is not None:
                table = table.model_copy(update={"parent": old.parent, "split": old.split})
            if out:
                write_table_file(out, table)
            rows.append([table.instance, table.family, *_compare(table, old, tolerance)])
    verdicts = [verdict for _, _, verdict, _ in rows]
    compared = len(verdicts) - verdicts.count("not stored")
    _show([Table(["id", "family", "stored table", "largest difference"], sorted(rows), 3)])
    _show([f"{verdicts.count('agrees')} of {compared} stored tables agree within {tolerance:g}."])
    for condition in conditions:
        if condition.stands_in_for and condition.id in installed:
            _show(
                [f"{condition.stands_in_for} cannot be replayed; {condition.id} stands in for it."]
            )
    gathered.require_all()
    if "differs" in verdicts:
        sys.exit(1)


def _compare(new: TruthTable, old: TruthTable | None, tolerance: float) -> tuple[str, str]:
    if old is None:
        return "not stored", "-"
    if old.options != new.options:
        return "differs", f"it has {old.options} options"
    if old.shape != new.shape:
        return "differs", "its options have other levels"
    difference = float(np.abs(new.values - old.values).max())
    return "agrees" if difference <= tolerance else "differs", f"{difference:.2g}"


@workflows.command()
@_ids
@_suite
@click.option(
    "--seed",
    type=click.IntRange(0),
    required=True,
    metavar="N",
    help="For a private set, a large number that you keep secret.",
)
@_data
@click.option("--out", type=_PATH, metavar="DIR", default="varied", show_default=True)
@click.option("--split", type=_SPLIT, default="dev", show_default=True, help="test is locked.")
@click.option(
    "--tries",
    type=click.IntRange(1, 100),
    default=12,
    show_default=True,
    metavar="N",
    help="Draws of each condition, in search of one that is unlike its parent.",
)
@_mirror
@_jobs
@_executor
@click.pass_obj
def vary(
    registry: Registry,
    ids: Sequence[str],
    suite: str | None,
    seed: int,
    data: Path | None,
    out: Path,
    split: Split,
    tries: int,
    mirror: str | None,
    jobs: int,
    executor: str | None,
) -> None:
    """Make fresh conditions, which nobody has memorised.

    Each has other data, other strengths and other letters than its parent. Without ID, it varies
    every installed condition but the large ones.
    """
    shipped, installed = _tables(None, suite, ids), installed_conditions(registry)
    by_parent = {each.stands_in_for or name: each for name, each in installed.items()}
    if strangers := set(ids) - by_parent.keys() - installed.keys():
        raise unknown(min(strangers), by_parent)
    wanted = set(ids) or _of_suite(installed, suite)
    chosen = {name: each for name, each in by_parent.items() if {name, each.id} & wanted}
    fresh_ids = [_vary.varied_id(name, seed) for name in chosen]
    _guard(shipped, fresh_ids)
    groups, gathered = _by_source(chosen.values(), data, mirror)
    prepare_folder(out, fresh_ids)
    work = [
        _vary.Vary(local, each, shipped.get(each.stands_in_for or each.id), seed, tries, split)
        for local, group in groups
        for each in group
    ]
    results = []
    for varied in _in_parallel(registry, _vary.vary, work, jobs, executor):
        write_table_file(out, varied.table)
        results.append(varied)
    rows = [
        [each.table.instance, each.table.family, f"{each.recalled:.3f}", f"{each.rescaled:.3f}"]
        for each in results
    ]
    recalled = _family_mean((each.table.family, each.recalled) for each in results)
    rescaled = _family_mean((each.table.family, each.rescaled) for each in results)
    flags = f"--corpus {out}" + (" --split test" if split == "test" else "")
    _show(
        [
            Table(["id", "family", "recalled", "rescaled"], sorted(rows), 2),
            f"An agent that recalls each parent's table recovers {recalled:.3f}, "
            f"or {rescaled:.3f} if it is also told the best scale for it.",
            f"Play them with 'benchproof run whatworked {flags} --adapter SPEC'.",
        ]
    )
    gathered.require_all()


def _family_mean(values: Iterable[tuple[str, float]]) -> float:
    by_family = defaultdict(list)
    for family, value in values:
        by_family[family].append(value)
    return statistics.fmean(map(statistics.fmean, by_family.values()))


def _tables(
    corpus: Path | None, suite: str | None, ids: Sequence[str] = ()
) -> dict[str, TruthTable]:
    """Read a folder, or else the shipped tables of the suite and of any conditions named."""
    if corpus and suite:
        raise UsageError("--suite chooses among the shipped tables. Leave it out with --corpus.")
    if corpus:
        return read_tables(corpus)
    tables = shipped_tables(large=bool(suite))
    if not tables.keys() >= set(ids):
        tables |= shipped_tables(large=not suite)
    return tables


def _of_suite(conditions: Mapping[str, Condition], suite: str | None) -> set[str]:
    return {name for name, each in conditions.items() if each.large == bool(suite)}


def _of_split(tables: dict[str, TruthTable], split: Split) -> list[str]:
    names = [name for name, table in tables.items() if table.split == split]
    if not names:
        raise UsageError(f"There are no {split} tables here.")
    _guard(tables, names)
    return names


def _guard(tables: dict[str, TruthTable], names: Iterable[str]) -> None:
    """These commands show the truth, so they keep to the lock on the test split."""
    if any(name in tables and tables[name].split == "test" for name in names):
        benchproof.require_unlocked()


def _by_source(
    conditions: Iterable[Condition], data: Path | None, mirror: str | None
) -> tuple[list[tuple[LocalData, list[Condition]]], Gathered]:
    groups = defaultdict(list)
    for condition in conditions:
        groups[id(condition.source)].append(condition)
    gathered = gather([group[0].source for group in groups.values()], data, mirror)
    pairs = zip(gathered.found, groups.values(), strict=True)
    at_hand = [(local, group) for local, group in pairs if local]
    # The largest first, so that no long job starts last.
    at_hand.sort(key=lambda pair: -sum(path.stat().st_size for path in pair[0].paths))
    return at_hand, gathered


def _in_parallel(
    registry: Registry,
    function: Callable[[Item], Outcome],
    work: Sequence[Item],
    jobs: int,
    executor: str | None,
) -> Iterator[Outcome]:
    jobs = min(jobs, len(work))
    if jobs > 1 or (jobs and executor):
        workers = benchproof.Executor.named(executor or "process", jobs, registry)
        outcomes = workers.map(function, work)
    else:
        outcomes = (function(item) for item in work)
    bar = click.progressbar(
        outcomes, len(work), "Running workflows", show_pos=True, file=sys.stderr
    )
    with contextlib.closing(outcomes), bar:
        yield from bar


def _show(blocks: Iterable[str | Table]) -> None:
    benchproof.write_text(blocks, sys.stdout)
