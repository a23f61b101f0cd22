"""The table that a refit grades, and how it is kept in the trace."""

from typing import NamedTuple

from benchproof import Fitter, Json, Trace
from benchproof_whatworked._episode import read_play
from benchproof_whatworked._fitting import FIRST_SEED, fitted_table
from benchproof_whatworked._masks import anchors, space_of
from benchproof_whatworked._table import TruthTable


def observed_in(trace: Trace, table: TruthTable) -> dict[str, float]:
    masks = (*anchors(table.shape), *read_play(trace).purchased)
    return {mask: table.truth[mask] for mask in masks}


class Refit(NamedTuple):
    fitter: str
    rules: bool

    def derive(self, fitter: Fitter, table: TruthTable, trace: Trace) -> Json:
        """Fit to an episode's observations, and return what `trace.derived` is to hold."""
        space = table.space if self.rules else space_of(table.shape)
        fitted = fitted_table(fitter, space, observed_in(trace, table), FIRST_SEED)
        return {**self._asdict(), "table": fitted}

    def kept_in(self, trace: Trace) -> dict[str, float] | None:
        """Return the stored table, unless there is none or another refit made it."""
        kept = trace.derived
        if isinstance(kept, dict) and (kept.get("fitter"), kept.get("rules")) == self:
            table: dict[str, float] = kept["table"]
            return table
        return None
