"""The table that a refit grades, and how it is kept in the trace."""

from typing import NamedTuple

from benchproof import Fitter, Json, Trace
from benchproof_whatworked._fitting import FIRST_SEED, Fitting
from benchproof_whatworked._masks import Shape, Values, space_of
from benchproof_whatworked._play import as_values, observed_in
from benchproof_whatworked._table import TruthTable


class Refit(NamedTuple):
    fitter: str
    rules: bool

    def fit(self, fitter: Fitter, table: TruthTable, trace: Trace) -> Values:
        space = table.space if self.rules else space_of(table.shape)
        return Fitting(fitter, space, FIRST_SEED).table(observed_in(trace, table))

    def to_keep(self, values: Values) -> Json:
        """Return what `trace.derived` is to hold."""
        return {**self._asdict(), "table": values.tolist()}

    def kept_in(self, trace: Trace, shape: Shape) -> Values | None:
        """Return the stored table, unless there is none or another refit made it."""
        kept = trace.derived
        if isinstance(kept, dict) and (kept.get("fitter"), kept.get("rules")) == self:
            return as_values(kept["table"], shape)
        return None
