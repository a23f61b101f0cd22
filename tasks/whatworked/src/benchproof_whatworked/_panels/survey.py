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


class _Gathered(NamedTuple):
    bought: Counter[tuple[int, int]]
    first_repeats: list[Prediction]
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
    def first_repeats(self) -> list[Prediction]:
        if self._gathered.fault:
            raise self._gathered.fault
        return self._gathered.first_repeats

    @property
    def scope(self) -> str:
        if len(self.first_repeats) == _MAX_TASKS:
            return f"the first repeat of {_MAX_TASKS} tasks"
        return "each task's first repeat"

    @cached_property
    def _gathered(self) -> _Gathered:
        bought: Counter[tuple[int, int]] = Counter()
        first_repeats: list[Prediction] = []
        fault = None
        for episode in self.run.episodes():
            masks = itertools.islice(self.purchases(episode), MAX_PURCHASES)
            bought.update(
                (order, len(mask) - mask.count("0")) for order, mask in enumerate(masks, 1)
            )
            if episode.repeat == 0 and len(first_repeats) < _MAX_TASKS and fault is None:
                # Purchases can be shown without the truth, so the pass goes on.
                try:
                    first_repeats += filter(None, [self.predictions.of(episode)])
                except UsageError as error:
                    fault = error
        return _Gathered(bought, first_repeats, fault)
