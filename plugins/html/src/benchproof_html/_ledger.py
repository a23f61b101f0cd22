"""The records of one run that a page is made of. Its sentences and its table both read these."""

import math
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from benchproof import Episode, Journal, Result, Run, Usage, UsageError

JOURNAL = "episodes.jsonl"
PASSED, NOT_PASSED, EXCLUDED, CRASHED = "passed", "not passed", "excluded", "agent crashed"
_CRASH = "agent_crashed"


class Stored(NamedTuple):
    """Where an episode is in its journal, and what only the journal knows of it."""

    offset: int
    seconds: float
    calls: int
    tokens: int | None
    cost: float | None


class Cost(NamedTuple):
    """What the agent cost. `gap` says why that is less than all of it, if it is."""

    dollars: float | None
    gap: str = ""


class Ledger:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.report = run.report
        self.results = run.report.episodes
        self._journal = Journal(run.path / JOURNAL, Episode)

    def outcome(self, result: Result) -> str:
        """Name how an episode ended, as the column `result` does."""
        if result.failure and result.failure.kind == _CRASH:
            return CRASHED
        if result.status != "ok":
            return result.status.replace("_", " ")
        if not self.run.manifest.profile.counts(result):
            return EXCLUDED
        return PASSED if result.passed else NOT_PASSED

    @cached_property
    def outcomes(self) -> Counter[str]:
        return Counter(map(self.outcome, self.results))

    @cached_property
    def counted(self) -> list[Result]:
        """The episodes that enter the averages."""
        return list(filter(self.run.manifest.profile.counts, self.results))

    @cached_property
    def scored_tasks(self) -> int:
        return len({result.task for result in self.counted})

    @property
    def cut_short(self) -> int:
        return len(self.results) - self.report.statuses["ok"]

    @cached_property
    def numbers(self) -> dict[tuple[str, int], int]:
        """Each episode's place in `results`, by task and repeat."""
        return {(each.task, each.repeat): number for number, each in enumerate(self.results)}

    @property
    def stored(self) -> list[Stored | None]:
        """The last attempt at each of `results`."""
        return self._index[0]

    @property
    def fault(self) -> str:
        """Why the journal cannot be read, if it cannot."""
        return self._index[1]

    def episode(self, stored: Stored) -> Episode:
        return self._journal.read_at(stored.offset)

    @cached_property
    def cost(self) -> Cost:
        billed = self.report.usage.cost if self.report.usage else None
        known = [each.cost for each in self.stored if each and each.cost is not None]
        if known and len(known) < len(self.results):
            gap = f"known for {len(known):,} of {len(self.results):,} episodes"
            return Cost(math.fsum(known) if billed is None else billed, gap)
        if billed is not None and not self.report.completed:
            return Cost(billed, "the run is unfinished")
        if billed is not None and self.fault and self.cut_short:
            return Cost(billed, "episodes that were cut short may have reported none")
        return Cost(billed)

    @cached_property
    def _index(self) -> tuple[list[Stored | None], str]:
        stored: list[Stored | None] = [None] * len(self.results)
        try:
            self._require_the_reports_journal()
            for offset, episode in self._journal.read():
                if (number := self.numbers.get((episode.task, episode.repeat))) is not None:
                    stored[number] = _store(offset, episode)
        except UsageError as error:
            return [None] * len(stored), str(error)
        return stored, ""

    def _require_the_reports_journal(self) -> None:
        if self.report.completed and self._journal.digest() != self.report.journal_digest:
            raise UsageError(
                "Its journal is not the one that the report was written from."
                if self._journal.path.exists()
                else "Only its report is here, without the journal."
            )


def _store(offset: int, episode: Episode) -> Stored:
    # Not episode.usage, which is nothing if the last attempt only judged.
    usages = [step.usage for step in episode.trace.steps if step.usage]
    usage = sum(usages[1:], usages[0]) if usages else Usage()
    tokens = None
    if usage.input_tokens is not None and usage.output_tokens is not None:
        tokens = usage.input_tokens + usage.output_tokens
    return Stored(offset, episode.seconds, len(episode.trace.calls), tokens, usage.cost)
