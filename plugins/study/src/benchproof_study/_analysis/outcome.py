"""Everything that the runs say of one outcome."""

import math
from collections.abc import Iterator

from benchproof import Registry
from benchproof_study._analysis import diverged
from benchproof_study._analysis.best import best_measured, best_predicted
from benchproof_study._analysis.curves import curves
from benchproof_study._analysis.effects import Effects
from benchproof_study._analysis.findings import Findings
from benchproof_study._analysis.fitter import DEFAULT
from benchproof_study._analysis.importance import importance
from benchproof_study._analysis.model import MAX_CELLS_WITH_RANGES, MAX_FITTED_CELLS, Model
from benchproof_study._analysis.next_runs import next_runs
from benchproof_study._analysis.ranges import setting_of, with_positions
from benchproof_study._reading.results import Results
from benchproof_tables import parse_number

_CELLS_FOR_EACH_TERM = 2


def findings_of(
    results: Results, registry: Registry, fitter: str, seed: int, *, deterministic: bool, runs: int
) -> Findings:
    """Analyse the first outcome alone, and propose this many runs."""

    def fit(some: Results) -> tuple[Model, Effects]:
        model = Model(some, registry, fitter, seed, deterministic=deterministic)
        return model, Effects(some, model, seed)

    results = with_positions(results)
    model, effects = fit(results)
    averages, shares = effects.averages, importance(model, effects)
    far = diverged.far_out(results)
    if len(far):
        calm_model, calm = fit(diverged.without(results, far))
        averages = tuple(diverged.marked(averages, calm.averages))
        if model.ranged or any(each.without_diverged is not None for each in averages):
            rest = {each.factor: each.share for each in importance(calm_model, calm)}
            shares = tuple(
                each.model_copy(update={"without_diverged": rest.get(each.factor)})
                for each in shares
            )
        else:
            far = far[:0]
    separable = all(each.mean is not None for each in averages)
    proposed = next_runs(results, model.surface, runs, seed) if runs and not effects.all_run else ()
    return Findings(
        format=2,
        outcome=results.outcome,
        minimize=results.minimize,
        unit=results.unit,
        log=results.log,
        runs=len(results.values),
        configurations=len(model.cells),
        all_run=effects.all_run,
        factors={
            factor.name: (factor.levels[0], factor.levels[-1])
            if factor.positions
            else factor.levels
            for factor in results.space.factors
        },
        effects=averages,
        importance=shares,
        curves=tuple(curves(results, effects.slices)) if model.ranged else (),
        interactions=effects.interactions(),
        diverged=diverged.named(results, far),
        best=best_measured(results, model),
        best_predicted=best_predicted(results, model, effects.backgrounds) if separable else None,
        trust=model.trust,
        next_runs=tuple(setting_of(results.space, each) for each in proposed),
        skipped=tuple(results.skipped),
        left_out=dict(results.left_out),
        notes=(
            *results.notes,
            *_of_the_runs(results, model, effects),
            *_of_the_fit(model, effects, fitter),
        ),
    )


def _of_the_runs(results: Results, model: Model, effects: Effects) -> Iterator[str]:
    (first, *others), cells, needed = model.space.factors, model.cells, effects.confounding.needed
    if not others and len(first.levels) > 2 and not model.ranged and not results.steps:
        yield (
            f"Each level of {first.name} is compared with {first.levels[0]}, unless --baseline "
            "names another. These are effects at that baseline only: nothing here shows how two "
            "changes would combine."
        )
    if len(cells) < needed:
        numeric = [] if results.designed else _numeric_levels(results)
        yield (
            f"Separating these factors takes at least {needed} different "
            f"configurations, and there are {len(cells)}."
            + (f" Fewer will do with --range for each of {', '.join(numeric)}." if numeric else "")
        )
    elif len(cells) < _CELLS_FOR_EACH_TERM * needed and not effects.all_run:
        yield (
            f"{len(cells)} different configurations are few for {needed - 1} effects, so an "
            "effect that is not found may still be large."
            + (" New configurations would teach more than repeats." if cells.spare_runs else "")
        )
    if cells.by_fold is not None:
        yield (
            f"Every configuration was scored on the same {cells.by_fold.shape[1]} folds, so an "
            "effect's interval comes from how it differs between them."
        )
    elif pairing := cells.pairing:
        yield (
            f"Runs are paired by {pairing.name}, which shifts the outcome by "
            f"{pairing.shifts.min():+.3g} to {pairing.shifts.max():+.3g}. Those shifts are taken "
            "out of every number here."
        )
    if model.trust.noise and cells.noise is not None and cells.spare_runs < 3:
        yield "Few runs are repeated, so the noise is poorly known and intervals are wide."


def _numeric_levels(results: Results) -> list[str]:
    return [
        factor.name
        for factor in results.space.factors
        if factor.name not in results.ranges and len(factor.levels) > 2
        if not any(math.isnan(parse_number(level)) for level in factor.levels)
    ]


def _of_the_fit(model: Model, effects: Effects, fitter: str) -> Iterator[str]:
    if effects.backgrounds and effects.backgrounds.sampled:
        yield (
            "There are too many backgrounds to list, so averages and ranges are over a sample of "
            f"{len(effects.backgrounds.points):,}. The intervals allow for that."
        )
    if model.approximate:
        yield (
            f"With over {MAX_FITTED_CELLS:,} different configurations, an approximation takes the "
            f"fitter's place: {model.trust.model}."
        )
    if model.ranged and effects.slices.crowded:
        yield (
            "The runs crowd into part of the space, as an optimiser's do. Shares, curves and "
            "effects are averages over all of it, so they rest on the few runs elsewhere, and "
            "their intervals are widened. Runs at random settings would narrow them most."
        )
    if model.ranged and fitter not in (DEFAULT, model.trust.model):
        yield f"The fitter {fitter} takes no ranges, so {model.trust.model} takes its place."
    if model.ranged and len(model.cells) > MAX_CELLS_WITH_RANGES:
        yield (
            f"The model is fitted to {MAX_CELLS_WITH_RANGES:,} of the {len(model.cells):,} "
            "configurations, drawn at random. The best measured is the best of all."
        )
