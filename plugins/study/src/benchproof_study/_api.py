"""An analysis as programs get it."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from threadpoolctl import threadpool_limits

from benchproof import Registry
from benchproof_study._analysis.findings import Findings
from benchproof_study._analysis.fitter import DEFAULT
from benchproof_study._analysis.outcome import findings_of
from benchproof_study._analysis.trade_offs import trade_offs
from benchproof_study._output.exports import export
from benchproof_study._reading.results import Results

if TYPE_CHECKING:
    import pandas as pd

_NEXT_RUNS = 5


class Analysis(Findings):
    """What worked."""

    def to_frame(self) -> "pd.DataFrame":
        """Return the effects, a row each. With several outcomes, a column says whose they are."""
        import pandas as pd

        return pd.DataFrame(
            effect.model_dump(exclude={"reversal"})
            | ({"outcome": each.outcome} if self.others else {})
            for each in (self, *self.others)
            for effect in each.effects
        )

    def export(self, format: str = "text") -> str:
        """Write it as text, markdown, latex, csv, json or html."""
        return export(self, format)

    def __str__(self) -> str:
        return self.export()


def analyze(
    results: "str | os.PathLike[str] | pd.DataFrame",
    outcome: str | Sequence[str],
    *,
    factors: Sequence[str] | None = None,
    where: Mapping[str, object] | str | Sequence[str] | None = None,
    sheet: str | None = None,
    minimize: bool = False,
    baseline: Mapping[str, object] | str | Sequence[str] = (),
    steps: bool | None = None,
    rows: Literal["last", "best", "all"] | None = None,
    log: str | Sequence[str] = (),
    ranges: str | Sequence[str] = (),
    levels: str | Sequence[str] = (),
    deviation: str | None = None,
    repeats: int | str | None = None,
    standard_errors: bool = False,
    deterministic: bool = False,
    fitter: str = DEFAULT,
    seed: int = 0,
    registry: Registry | None = None,
) -> Analysis:
    """Say what worked, from a file or a data frame with a row for each run.

    The arguments are the flags of `benchproof study analyze`, whose help describes them. `where`
    may also map a column to the value that it must have, or to a list of such values.
    """
    from benchproof_study._reading.table import read_results

    if isinstance(where, Mapping):
        where = [
            f"{column}={value}"
            for column, wanted in where.items()
            for value in (wanted if isinstance(wanted, list | tuple | set) else [wanted])
        ]
    runs = read_results(
        Path(results) if isinstance(results, str | os.PathLike) else results,
        outcome,
        factors=factors,
        where=where or (),
        sheet=sheet,
        minimize=minimize,
        baseline=baseline,
        steps=steps,
        rows=rows,
        log=log,
        ranges=ranges,
        levels=levels,
        deviation=deviation,
        repeats=repeats,
        standard_errors=standard_errors,
    )
    return analyze_results(
        runs, deterministic=deterministic, fitter=fitter, seed=seed, registry=registry
    )


def analyze_results(
    results: Results,
    *,
    deterministic: bool = False,
    fitter: str = DEFAULT,
    seed: int = 0,
    registry: Registry | None = None,
) -> Analysis:
    find = partial(
        findings_of,
        registry=registry or Registry(),
        fitter=fitter,
        seed=seed,
        deterministic=deterministic,
    )
    # Sums that are split over threads differ in their last digits, and sampling magnifies that.
    with threadpool_limits(1):
        fields = dict(find(results, runs=_NEXT_RUNS))
        if results.others:
            fields["others"] = tuple(find(other, runs=0) for other in results.others)
            fields["trade_offs"] = tuple(trade_offs(results))
    return Analysis(**fields)
