"""An analysis as programs get it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from benchproof import Registry
from benchproof_study._analysis.backgrounds import Backgrounds
from benchproof_study._analysis.best import best_measured, best_predicted, setting_of
from benchproof_study._analysis.confounding import with_blanks_as_rules
from benchproof_study._analysis.effects import Effects
from benchproof_study._analysis.findings import Findings
from benchproof_study._analysis.model import MAX_FITTED_CELLS, Model
from benchproof_study._analysis.next_runs import next_runs
from benchproof_study._output.exports import export
from benchproof_study._reading.results import Results

if TYPE_CHECKING:
    import pandas as pd

_NEXT_RUNS = 5


class Analysis(Findings):
    """What worked."""

    def to_frame(self) -> "pd.DataFrame":
        """Return the effects, a row each."""
        import pandas as pd

        return pd.DataFrame([each.model_dump(exclude={"reversal"}) for each in self.effects])

    def export(self, format: str = "text") -> str:
        """Write it as text, markdown, latex, csv, json or html."""
        return export(self, format)

    def __str__(self) -> str:
        return self.export()


def analyze(
    results: "str | os.PathLike[str] | pd.DataFrame",
    outcome: str,
    *,
    factors: Sequence[str] | None = None,
    where: Mapping[str, object] | None = None,
    sheet: str | None = None,
    minimize: bool = False,
    deterministic: bool = False,
    fitter: str = "mixture",
    seed: int = 0,
    registry: Registry | None = None,
) -> Analysis:
    """Say what worked, from a file or a data frame with a row for each run.

    Without `factors` they are proposed. `where` keeps rows by a column's value, or by any of a
    list. `deterministic` says that a repeated run would give the same outcome.
    """
    from benchproof_study._reading.table import read_results

    conditions = [
        f"{column}={value}"
        for column, wanted in (where or {}).items()
        for value in (wanted if isinstance(wanted, list | tuple | set) else [wanted])
    ]
    source = Path(results) if isinstance(results, str | os.PathLike) else results
    return analyze_results(
        read_results(source, outcome, factors=factors, where=conditions, sheet=sheet),
        minimize=minimize,
        deterministic=deterministic,
        fitter=fitter,
        seed=seed,
        registry=registry,
    )


def analyze_results(
    results: Results,
    *,
    minimize: bool = False,
    deterministic: bool = False,
    fitter: str = "mixture",
    seed: int = 0,
    registry: Registry | None = None,
) -> Analysis:
    results, sign = with_blanks_as_rules(results), -1.0 if minimize else 1.0
    # Sums that are split over threads differ in their last digits, and sampling magnifies that.
    with threadpool_limits(1):
        model = Model(results, registry or Registry(), fitter, seed, deterministic=deterministic)
        backgrounds = Backgrounds(results, model, seed)
        effects = Effects(model, backgrounds, designed=results.designed)
        separable = all(effect.mean is not None for effect in effects.averages)
        proposed = next_runs(results, model.surface, _NEXT_RUNS, seed)
        return Analysis(
            outcome=results.outcome,
            minimize=minimize,
            runs=len(results.values),
            configurations=len(model.cells),
            factors={factor.name: factor.levels for factor in results.space.factors},
            effects=effects.averages,
            interactions=effects.interactions(),
            best=best_measured(model, sign),
            best_predicted=best_predicted(results, model, backgrounds, sign) if separable else None,
            trust=model.trust,
            next_runs=tuple(setting_of(results.space, each) for each in proposed),
            skipped=tuple(results.skipped),
            left_out=dict(results.left_out),
            notes=(*results.notes, *_notes(model, backgrounds, effects)),
        )


def _notes(model: Model, backgrounds: Backgrounds, effects: Effects) -> Iterator[str]:
    factors = model.space.factors
    if len(factors) == 1 and len(factors[0].levels) > 2:
        yield (
            f"Each level of {factors[0].name} is compared with {factors[0].levels[0]}. These are "
            "effects at that baseline only: nothing here shows how two changes would combine."
        )
    if len(model.cells) < effects.confounding.needed:
        yield (
            f"Separating these factors takes at least {effects.confounding.needed} different "
            f"configurations, and there are {len(model.cells)}."
        )
    if pairing := model.cells.pairing:
        yield (
            f"Runs are paired by {pairing.name}, which shifts the outcome by "
            f"{pairing.shifts.min():+.3g} to {pairing.shifts.max():+.3g}. Those shifts are taken "
            "out of every number here."
        )
    if backgrounds.sampled:
        yield (
            "There are too many backgrounds to list, so averages and ranges are over a sample of "
            f"{len(backgrounds.points):,}. The intervals allow for that."
        )
    if model.approximate:
        yield (
            f"With over {MAX_FITTED_CELLS:,} different configurations, an approximation takes the "
            f"fitter's place: {model.trust.model}."
        )
    if model.trust.noise and model.cells.noise is not None and model.cells.spare_runs < 3:
        yield "Few runs are repeated, so the noise is poorly known and intervals are wide."
