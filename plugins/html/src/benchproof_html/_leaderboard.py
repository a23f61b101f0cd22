"""Several runs: what to call each, their order, and which differences are resolved."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import benchproof
from benchproof import Run, UsageError
from benchproof_html._overview import player, settings
from benchproof_html._panels import Interval, Intervals

MAX_CROSSED = 12


class Entry(NamedTuple):
    number: int
    """Its place among the runs that were given."""
    name: str
    run: Run


@dataclass(frozen=True)
class Pair:
    """A run's score less that of one ranked above it, paired by task."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None
    resolved: bool = False
    caveats: tuple[str, ...] = ()


class Board:
    """Runs of one family, profile and split, the best first and those without a score last."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        scores = {each.number: score.mean for each in entries if (score := each.run.report.score)}
        self.entries = sorted(entries, key=lambda entry: -scores.get(entry.number, -1))
        self.ranked = self.entries[: len(scores)]
        self.crossed = self.ranked[:MAX_CROSSED]
        self.identity = entries[0].run.report.identity
        self.metrics = entries[0].run.manifest.profile.show
        self.pairs = {
            (above, below): _pair(self.ranked[above].run, self.ranked[below].run)
            for below in range(len(self.ranked))
            for above in range(below)
            if above == 0 or below < MAX_CROSSED
        }
        self.same_tasks = (
            len({frozenset(task.digest for task in each.run.manifest.tasks) for each in entries})
            == 1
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
            return f"{leader} leads, and its lead over every other run is resolved."
        rest = "the other run" if len(others) == 1 else f"{len(others) - beaten} of the others"
        return f"{leader} has the highest score, but its lead over {rest} is not established."

    def figure(self) -> Intervals:
        scores = [(each.name, score) for each in self.ranked if (score := each.run.report.score)]
        return Intervals(
            title="Scores with 95% intervals",
            caption="These intervals can overlap where the paired difference is resolved.",
            intervals=[
                Interval(label=name, value=score.mean, low=score.low, high=score.high)
                for name, score in scores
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


def boards(runs: Sequence[Run]) -> list[Board]:
    alike: defaultdict[tuple[str, ...], dict[int, Run]] = defaultdict(dict)
    for number, run in enumerate(runs):
        identity = run.report.identity
        alike[identity.family, identity.profile, identity.split][number] = run
    return [
        Board(list(map(Entry, group, _names(list(group.values())), group.values())))
        for group in alike.values()
    ]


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
    for suffixes in ([run.path.resolve().name for run in runs], range(1, len(runs) + 1)):
        counts = Counter(names)
        names = [
            f"{name} ({suffix})" if counts[name] > 1 else name
            for name, suffix in zip(names, suffixes, strict=True)
        ]
    return names
