"""What a report needs of a journal, without its traces: results, and what was spent on them."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from benchproof._contracts.records import Episode, Result, Usage, compact, spent_on_judges

Key: TypeAlias = tuple[str, int]
"""A task's id and a repeat."""
Bill: TypeAlias = dict[str, Usage]
"""What was spent on each payee: the agent, the judges, and each role."""

AGENT = "agent"
JUDGES = "judges"
ROLE = "role "


def joined(bills: Iterable[Bill]) -> Bill:
    together: Bill = {}
    for bill in bills:
        for payee, usage in bill.items():
            together[payee] = usage + together.get(payee)
    return together


def by_role(bill: Bill) -> dict[str, Usage]:
    return {payee.removeprefix(ROLE): bill[payee] for payee in sorted(bill) if ROLE in payee}


def cost_of(bill: Bill) -> float | None:
    """Return the dollars, or None if any part is unknown."""
    costs = [usage.cost for usage in bill.values() if usage.cost is not None]
    return math.fsum(costs) if len(costs) == len(bill) else None


def spent_on_play(episode: Episode) -> Bill:
    roles = {ROLE + name: usage for name, usage in episode.role_usage.items()}
    return {AGENT: episode.usage, **roles} if episode.usage else roles


class Tally:
    """The last attempt at an episode counts for the score, and every attempt for the cost."""

    def __init__(self) -> None:
        self.results: dict[Key, Result] = {}
        self.unrepeatable: set[Key] = set()
        self.timings: defaultdict[str, float] = defaultdict(float)
        self.judging: dict[Key, Usage] = {}
        self.unfinished: dict[Key, Bill] = {}
        """What was spent on attempts that are not in the journal yet."""
        self._play: Bill = {}
        self._costs: defaultdict[str, list[float]] = defaultdict(list)

    def in_order(self) -> tuple[Result, ...]:
        return tuple(self.results[key] for key in sorted(self.results))

    def add(self, episode: Episode) -> float | None:
        """Count an attempt. Return the dollars that it adds to the bill, or None if unknown."""
        key = (episode.task, episode.repeat)
        self.results[key] = compact(episode)
        (self.unrepeatable.discard if episode.trace.repeatable else self.unrepeatable.add)(key)
        self.timings["episodes"] += episode.seconds
        for step in episode.trace.steps:
            for name, seconds in step.timings.items():
                self.timings[name] += seconds
        now, before = spent_on_play(episode), self.unfinished.pop(key, {})
        for payee, usage in now.items():
            self._play[payee] = usage + self._play.get(payee)
            self._costs[payee].append(usage.cost or 0.0)
        if judging := spent_on_judges(episode):
            if key in self.judging:
                before = joined([before, {JUDGES: self.judging[key]}])
            now[JUDGES] = self.judging[key] = judging
        dollars = cost_of(now)
        return None if dollars is None else dollars - (cost_of(before) or 0.0)

    def bill(self, *, with_unfinished: bool = True) -> Bill:
        # A plain sum would depend on the order of the episodes in its last digit.
        play = {
            payee: usage
            if usage.cost is None
            else usage.model_copy(update={"cost": math.fsum(self._costs[payee])})
            for payee, usage in self._play.items()
        }
        judging = ({JUDGES: usage} for _, usage in sorted(self.judging.items()))
        return joined([play, *judging, *(self.unfinished.values() if with_unfinished else ())])
