"""The cap on what a run may cost."""

from benchproof._base.errors import BenchproofError, UsageError
from benchproof._engine.building import RunPlugins
from benchproof._scoring.tally import Tally, cost_of


def require_prices(plugins: RunPlugins, max_cost: float | None) -> None:
    if max_cost is not None and not any(player.knows_cost for player in plugins.players):
        raise UsageError(
            "--max-cost cannot be kept, as the adapter does not know what it spends. "
            "For a model, add its price to the prices file."
        )


class Spending:
    """Says whether another episode may start. Those under way finish, as they are part paid."""

    def __init__(self, tally: Tally, max_cost: float | None) -> None:
        self._max_cost = max_cost
        self._spent = cost_of(tally.bill())

    def add(self, dollars: float | None) -> None:
        self._spent = None if dollars is None or self._spent is None else self._spent + dollars

    def allows_more(self) -> bool:
        return self._max_cost is None or (self._spent is not None and self._spent < self._max_cost)

    def refusal(self) -> BenchproofError:
        if self._spent is None:
            return BenchproofError(
                "--max-cost cannot be kept, as an episode's cost is unknown: its usage was not "
                "reported, or has no price. A resume without that flag has no cap."
            )
        return BenchproofError(
            f"The run has cost ${self._spent:.4f}, which reaches --max-cost {self._max_cost:g}. "
            "A resume has no cap unless you give it a higher one."
        )
