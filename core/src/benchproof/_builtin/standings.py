"""Runs as a table for a paper: a row for each agent, and a column for each benchmark."""

from collections.abc import Hashable, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from benchproof import Run


class Standings(NamedTuple):
    benchmarks: list[str]
    agents: list[tuple[str, list[Run | None]]]
    """Each with its run on each benchmark."""

    def has_cost(self, column: int) -> bool:
        return any(run.report.usage for _, runs in self.agents if (run := runs[column]))


def standings(runs: Sequence[Run]) -> Standings:
    """Two runs share a column only if their scores can be compared."""
    columns = _named({_benchmark(run): _about_benchmark(run) for run in runs})
    rows = _named({_agent(run): _about_agent(run) for run in runs})
    cells: dict[tuple[Hashable, int], dict[Hashable, Run]] = {}
    for run in runs:
        # An agent's second run on a benchmark starts a row of its own.
        agent, benchmark, again = _agent(run), _benchmark(run), 1
        while benchmark in cells.setdefault((agent, again), {}):
            again += 1
        cells[agent, again][benchmark] = run
    return Standings(
        list(columns.values()),
        [
            (rows[agent] + (f", run {again}" if again > 1 else ""), list(map(row.get, columns)))
            for (agent, again), row in cells.items()
        ],
    )


def spell_cost(run: Run | None) -> str:
    if run is None or run.report.usage is None:
        return "-"
    dollars = run.report.usage.cost
    return "unknown" if dollars is None else f"${dollars:,.{2 if dollars >= 1 else 4}f}"


class _About(NamedTuple):
    name: str
    details: Mapping[str, str]
    """Shown only where they tell it from another of the same name."""


def _benchmark(run: Run) -> Hashable:
    manifest = run.manifest
    tasks = tuple((task.id, task.digest) for task in manifest.tasks)
    return manifest.profile_digest, tasks, tuple(_about_benchmark(run).details.items())


def _about_benchmark(run: Run) -> _About:
    manifest, identity = run.manifest, run.report.identity
    name = identity.family
    if corpus := manifest.options.get("corpus"):
        name += f" {PurePath(str(corpus)).stem}"
    if identity.split != "dev":
        name += f", {identity.split}"
    if identity.variant:
        name += f", {identity.variant}"
    if manifest.subset_of:
        name += f", {len(manifest.tasks):,} of {manifest.subset_of:,} tasks"
    settings = manifest.settings()
    shared = {*manifest.options, "max seconds", "max calls", "judges"} - {"corpus"}
    details = {key: value for key, value in settings.items() if key in shared or "role " in key}
    details |= {"family": name, "profile": identity.profile, "tasks": str(len(manifest.tasks))}
    return _About(name, details)


def _agent(run: Run) -> Hashable:
    about = _about_agent(run)
    return run.manifest.adapter.spec, about.name, tuple(about.details.items())


def _about_agent(run: Run) -> _About:
    manifest, identity = run.manifest, run.report.identity
    name = identity.adapter
    if identity.model and identity.model not in name:
        name += f" {identity.model}"
    settings = manifest.settings()
    details = {
        option: settings[key]
        for option in manifest.adapter.options
        if (key := f"adapter's {option}" if option in manifest.options else option) in settings
    }
    return _About(name, details)


def _named(things: Mapping[Hashable, _About]) -> dict[Hashable, str]:
    """Give each the shortest name that no other has."""
    names: dict[Hashable, str] = {}
    for key, about in things.items():
        namesakes = [other.details for other in things.values() if other.name == about.name]
        telling = [
            f"{detail} {value}"
            for detail, value in about.details.items()
            if any(other.get(detail) != value for other in namesakes)
        ]
        name, number = ", ".join([about.name, *telling]), 1
        while (numbered := name + (f" ({number})" if number > 1 else "")) in names.values():
            number += 1
        names[key] = numbered
    return names
