"""The ask-and-tell loop in Python."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

import pandas as pd

from benchproof import Registry
from benchproof_study._api import Analysis
from benchproof_study._campaign.campaign import Campaign
from benchproof_study._campaign.plan import NUMBER, SECONDS
from benchproof_study._campaign.planning import make_plan
from benchproof_study._campaign.rows import from_frame


class Study:
    """A study that says what to run next, and learns from the results.

    The arguments are the keys of study.toml. A study that is made so lives in memory.
    """

    def __init__(
        self,
        factors: Mapping[str, Iterable[object] | Mapping[str, object]],
        outcome: str | Sequence[str],
        *,
        minimize: bool = False,
        deterministic: bool = False,
        rules: Sequence[Mapping[str, object]] = (),
        forbidden: Sequence[Mapping[str, object]] = (),
        budget: int | None = None,
        budget_seconds: float | None = None,
        replicates: int = 1,
        seed: int = 0,
        fitter: str = "mixture",
        registry: Registry | None = None,
    ) -> None:
        keys = {
            "factors": factors,
            "outcome": outcome,
            "minimize": minimize,
            "deterministic": deterministic,
            "rules": rules,
            "forbidden": forbidden,
            "budget": budget,
            "budget_seconds": budget_seconds,
            "replicates": replicates,
            "seed": seed,
            "fitter": fitter,
        }
        registry = registry or Registry()
        self._campaign = Campaign(make_plan(keys, registry, "This study"), registry)

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, registry: Registry | None = None) -> Self:
        """Open a study.toml. Its runs are kept on disk, and shared with `benchproof study`."""
        study = cls.__new__(cls)
        study._campaign = Campaign.open(Path(path), registry or Registry())
        return study

    def ask(self, count: int = 1) -> pd.DataFrame:
        """Give the most informative runs, a row each, with their numbers as the index.

        They are pending until they are told or released. There are fewer than `count` once the
        budget or the configurations are used up.
        """
        return self._frame(self._campaign.table(self._campaign.ask(count), finished=False))

    def tell(self, results: pd.DataFrame, *, replace: bool = False) -> None:
        """Record rows that have the factors and the outcome, which is NaN for a failed run.

        A row that was told before counts once. `replace` corrects runs that have a result.
        """
        self._campaign.tell(from_frame(self._campaign.plan, results), replace=replace)

    def release(self, *numbers: int) -> None:
        """Give up these pending runs, or all, so that they may be asked for again."""
        self._campaign.release_pending(numbers)

    def runs(self) -> pd.DataFrame:
        """Give all runs, with their outcomes, their status and the reasons for failures."""
        self._campaign.ledger.refresh()
        frame = self._frame(self._campaign.table(self._campaign.runs(), finished=True))
        return frame.astype(dict.fromkeys([*self._campaign.plan.outcomes, SECONDS], float))

    def analyze(self) -> Analysis:
        """Say what worked, from the results so far."""
        self._campaign.ledger.refresh()
        return self._campaign.analyze(self._campaign.runs())

    def _frame(self, columns: dict[str, list[object]]) -> pd.DataFrame:
        index = pd.Index(columns.pop(NUMBER), name=NUMBER, dtype="Int64")
        # As objects, a row keeps 3 beside 0.1 from becoming 3.0, and None from becoming NaN.
        return pd.DataFrame(columns, index=index, dtype=object)
