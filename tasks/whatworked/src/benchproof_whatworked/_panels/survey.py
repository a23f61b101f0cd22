"""What the panels of a run need from its traces, gathered in one pass."""

import itertools
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from benchproof import Episode, Registry, Run, UsageError
from benchproof_whatworked._panels.predictions import Prediction, Predictions
from benchproof_whatworked._play import purchases

MAX_PURCHASES = 64
_MAX_TASKS = 200


def purchase_tag(order: int, size: int) -> str:
    """Spell a purchase by its place in its episode, and by how many options it had on."""
    return f"[{order}:{size}]"


class _Gathered(NamedTuple):
    bought: Counter[tuple[int, int]]
    tags: dict[tuple[str, int], str]
    first_repeats: list[Prediction]
    ungraded: int
    skipped: int
    fault: UsageError | None


class Survey:
    def __init__(self, run: Run, registry: Registry) -> None:
        self.run = run
        self.predictions = Predictions(run, registry)
        self._labels = {task.id: task.labels for task in run.manifest.tasks}

    def purchases(self, episode: Episode) -> dict[str, float]:
        """Needs no table, which may be locked or gone."""
        labels = self._labels[episode.task]
        options = int(labels["options"])
        return purchases(episode.trace, ["0" * options, labels.get("last_levels", "1" * options)])

    @property
    def bought(self) -> Counter[tuple[int, int]]:
        """Counts by a purchase's place in its episode, and by how many options it had on."""
        return self._gathered.bought

    @property
    def tags(self) -> dict[tuple[str, int], str]:
        """What `bought` counts, for each task and repeat."""
        return self._gathered.tags

    @property
    def first_repeats(self) -> list[Prediction]:
        if self._gathered.fault:
            raise self._gathered.fault
        return self._gathered.first_repeats

    @property
    def scope(self) -> str:
        """Say which tasks `first_repeats` holds, and why it lacks the others."""
        tasks, gathered = len(self.run.manifest.tasks), self._gathered
        shown = len(gathered.first_repeats)
        counted = f"all {tasks:,} tasks" if shown == tasks else f"{shown:,} of {tasks:,} tasks"
        words = f"From {'the first repeat of ' * (self.run.manifest.repeats > 1)}{counted}."
        reasons = {
            "with no graded table": gathered.ungraded,
            "past what a page draws": gathered.skipped,
            "not played yet": tasks - shown - gathered.ungraded - gathered.skipped,
        }
        if left_out := [f"{count:,} {why}" for why, count in reasons.items() if count]:
            words += f" Left out: {' and '.join(left_out)}."
        return words

    @cached_property
    def _gathered(self) -> _Gathered:
        bought: Counter[tuple[int, int]] = Counter()
        first_repeats: list[Prediction] = []
        tags = {}
        fault, ungraded, skipped = None, 0, 0
        listed = {(result.task, result.repeat) for result in self.run.report.episodes}
        for episode in self.run.episodes():
            # The journal of a run in progress has grown since its report was made.
            if (episode.task, episode.repeat) not in listed:
                continue
            masks = itertools.islice(self.purchases(episode), MAX_PURCHASES)
            sizes = list(enumerate((len(mask) - mask.count("0") for mask in masks), 1))
            bought.update(sizes)
            tags[episode.task, episode.repeat] = " ".join(itertools.starmap(purchase_tag, sizes))
            # Purchases can be shown without the truth, so the pass goes on after a fault.
            if episode.repeat or fault:
                continue
            if len(first_repeats) == _MAX_TASKS:
                skipped += 1
                continue
            try:
                prediction = self.predictions.of(episode)
            except UsageError as error:
                fault = error
            else:
                first_repeats += filter(None, [prediction])
                ungraded += prediction is None
        return _Gathered(bought, tags, first_repeats, ungraded, skipped, fault)
