"""Several runs: what to call each, their order, and which differences are resolved."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import benchproof
from benchproof import Run, UsageError
from benchproof_html._ledger import Ledger
from benchproof_html._overview import player, settings
from benchproof_html._panels import Interval, Intervals

MAX_CROSSED = 12


class Entry(NamedTuple):
    number: int
    """Its place among the runs that were given."""
    name: str
    ledger: Ledger

    @property
    def run(self) -> Run:
        return self.ledger.run

    @property
    def folder(self) -> str:
        return self.run.path.resolve().name

    @property
    def tasks(self) -> frozenset[str]:
        return frozenset(task.id for task in self.run.manifest.tasks)


@dataclass(frozen=True)
class Pair:
    """A run's score less that of one ranked above it, paired by task."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None
    resolved: bool = False
    caveats: tuple[str, ...] = ()


class Board:
    """Runs of one family, profile and split. Those that can be ranked come first, from the best.

    A run cannot be if it has no score, lacks some of the tasks, or was scored on under half as
    many as another was.
    """

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.tasks = max(len(entry.run.manifest.tasks) for entry in entries)
        scores = {each.number: score.mean for each in entries if (score := each.run.report.score)}
        scored = sorted(
            (entry for entry in entries if entry.number in scores),
            key=lambda entry: -scores[entry.number],
        )
        most = max((entry.ledger.scored_tasks for entry in scored), default=0)
        self.ranked = [
            entry
            for entry in scored
            if len(entry.run.manifest.tasks) == self.tasks and 2 * entry.ledger.scored_tasks >= most
        ]
        self.partial = [entry for entry in scored if entry not in self.ranked]
        self.entries = [*self.ranked, *self.partial]
        self.entries += [entry for entry in entries if entry.number not in scores]
        self.crossed = self.ranked[:MAX_CROSSED]
        self.identity = entries[0].run.report.identity
        self.metrics = entries[0].run.manifest.profile.show
        self.pairs = {
            (above, below): _pair(self.entries[above].run, self.entries[below].run)
            for below in range(len(scored) if self.ranked else 0)
            for above in range(below)
            if above == 0 or below < len(self.crossed)
        }

    def warnings(self) -> Iterator[str]:
        manifests = [entry.run.manifest for entry in self.ranked]
        if len({frozenset(task.digest for task in each.tasks) for each in manifests}) > 1:
            yield (
                "These runs have tasks of the same names, but their briefs, tools or truth differ. "
                "A difference in score need not be the agents' own."
            )
        scored = {frozenset(each.task for each in entry.ledger.counted) for entry in self.ranked}
        if len(scored) > 1:
            yield (
                "The profile excludes other tasks from each run, so the scores are over different "
                "tasks. Each difference is over the tasks that both runs were scored on."
            )

    @property
    def runs(self) -> list[Run]:
        return [entry.run for entry in self.entries]

    @property
    def verdict(self) -> str:
        if len(self.ranked) < 2:
            return ""
        leader = self.ranked[0].name
        others = [self.pairs[0, below] for below in range(1, len(self.ranked))]
        # Paired on the tasks that both have, the run ranked lower can be the better one.
        beaten = sum(pair.resolved and (pair.mean or 0) < 0 for pair in others)
        if beaten == len(others):
            return f"{leader} leads, and its lead over every other ranked run is resolved."
        rest = "the next run" if len(others) == 1 else f"{len(others) - beaten} of the others"
        return f"{leader} ranks first, but its lead over {rest} is not established."

    def figure(self) -> Intervals:
        scores = [(each, score) for each in self.ranked if (score := each.run.report.score)]
        return Intervals(
            title="Scores with 95% intervals",
            caption="Of the ranked runs. These can overlap where a paired difference is resolved.",
            intervals=[
                Interval(
                    label=entry.name,
                    value=score.mean,
                    low=score.low,
                    high=score.high,
                    where={"run": entry.name},
                )
                for entry, score in scores
            ],
            axis="score",
            limits=(0, 1),
        )


def _pair(above: Run, below: Run) -> Pair:
    try:
        comparison = benchproof.compare(above, below)
    except UsageError as error:
        return Pair(caveats=(str(error),))
    difference = comparison.difference
    caveats = tuple(caveat.detail for caveat in comparison.caveats)
    return Pair(difference.mean, difference.low, difference.high, comparison.resolved, caveats)


def boards(ledgers: Sequence[Ledger]) -> list[Board]:
    alike: defaultdict[tuple[str, ...], dict[int, Ledger]] = defaultdict(dict)
    for number, ledger in enumerate(ledgers):
        identity = ledger.report.identity
        alike[identity.family, identity.profile, identity.split][number] = ledger
    names: dict[int, str] = {}
    for group in alike.values():
        names |= zip(group, _names([ledger.run for ledger in group.values()]), strict=True)
    names = _told_apart(names, [ledger.run for ledger in ledgers])
    return [
        Board(entries)
        for group in alike.values()
        for entries in _by_tasks([Entry(n, names[n], ledger) for n, ledger in group.items()])
    ]


def _by_tasks(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Group runs of the same tasks. One that is alone joins any group that has all of its tasks."""
    same: defaultdict[frozenset[str], list[Entry]] = defaultdict(list)
    for entry in entries:
        same[entry.tasks].append(entry)
    groups: dict[frozenset[str], list[Entry]] = {}
    for tasks in sorted(same, key=len, reverse=True):
        wider = next((other for other in groups if tasks < other), tasks)
        groups.setdefault(wider if len(same[tasks]) == 1 else tasks, []).extend(same[tasks])
    return list(groups.values())


def _names(runs: Sequence[Run]) -> list[str]:
    """Name each run by its player and by what sets it apart from the rest."""
    described = [settings(run) for run in runs]
    differing = set()
    for name in {name for own in described for name in own}:
        values = {
            own.get(name)
            for run, own in zip(runs, described, strict=True)
            # That another adapter lacks an option says nothing new.
            if name in own or name in run.manifest.options or name in run.manifest.adapter.options
        }
        if len(values) > 1:
            differing.add(name)
    names = []
    for run, own in zip(runs, described, strict=True):
        variant = run.report.identity.variant
        parts = [player(run), *([variant] if variant else [])]
        said = (variant or "").split()
        parts += [
            f"{key} {value}" for key, value in own.items() if key in differing and value not in said
        ]
        names.append(", ".join(parts))
    return names


def _told_apart(names: dict[int, str], runs: Sequence[Run]) -> dict[int, str]:
    for suffixes in ([run.path.resolve().name for run in runs], range(1, len(runs) + 1)):
        counts = Counter(names.values())
        names = {
            number: f"{name} ({suffixes[number]})" if counts[name] > 1 else name
            for number, name in names.items()
        }
    return names
