"""The tool `fit` of `--assist`: what a fitter makes of the observations so far."""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np
from pydantic import Field

from benchproof import Hints, Json, Reply, Surface, Tool, UsageError
from benchproof_surface import conditional_effects, grid, representatives, sample
from benchproof_whatworked._fitting import Fitting, off_the_loop, one_thread
from benchproof_whatworked._laboratory import Laboratory
from benchproof_whatworked._masks import (
    Values,
    all_masks,
    as_configurations,
    as_masks,
    letters,
    space_of,
)
from benchproof_whatworked._metrics import EQUAL, select
from benchproof_whatworked._play import refuse
from benchproof_whatworked._prior import WithAPrior, named

FIT = "fit"
MAX_CALLS = 16
_MAX_RUNS = 16
_CONFIDENCE = 0.9
_BACKGROUNDS_OF_AN_INTERVAL = 16
_INTERACTIONS_SHOWN = 6
_DIGITS = 4


class Fit(WithAPrior):
    """Rules and a formula are optional. The fitter learns how far to trust them."""

    runs: int | None = Field(
        default=None, ge=0, le=_MAX_RUNS, description="How many runs to propose. By default 4."
    )


class Assistant:
    def __init__(self, laboratory: Laboratory, fitters: Mapping[str, Fitting]) -> None:
        self._laboratory = laboratory
        self._fitters = fitters
        self._usual = "mixture" if "mixture" in fitters else next(iter(fitters))
        self._calls_left = MAX_CALLS

    def tool(self) -> Tool:
        description = (
            f"Fit {self._usual}, or another fitter, to what you have observed. It costs no credit. "
            "For each level against level 0, `effects` has the mean change, the half-width of its "
            f"{_CONFIDENCE:.0%} interval, and the least and the most over backgrounds. "
            "`interactions` are the largest mean ones, of last levels against first. `next_runs` "
            f"are what the fitter would observe next. At most {MAX_CALLS} calls."
        )
        return Tool(FIT, description, Fit, self._fit)

    async def _fit(self, request: Fit) -> Reply:
        if not self._calls_left:
            return refuse(f"All {MAX_CALLS} calls of {FIT} are used.")
        runs = 4 if request.runs is None else request.runs
        try:
            fitting = named(self._fitters, request.fitter or self._usual)
            fitting = fitting._replace(hints=request.hints(self._laboratory.shape))
            findings = await off_the_loop(lambda: self._findings(fitting, runs))
        except UsageError as error:
            return refuse(f"Not fitted: {error}")
        self._calls_left -= 1
        return Reply(data=findings | {"calls_left": self._calls_left})

    def _findings(self, fitting: Fitting, runs: int) -> dict[str, Json]:
        observed, shape = self._laboratory.observed, self._laboratory.shape
        with one_thread():
            surface = fitting.surface(observed)
            table = fitting.table(observed, surface)
            return {
                "effects": dict(_effects(fitting, surface, table)),
                "interactions": _interactions(table.reshape(shape)),
                "best_predicted": all_masks(shape)[select(table, shape)],
                "next_runs": self._next_runs(surface, runs),
                **_against_the_observations(fitting.hints, observed, shape),
            }

    def _next_runs(self, surface: Surface, count: int) -> list[str]:
        """Propose only what the remaining credit buys, all together."""
        laboratory = self._laboratory
        cells = grid(space_of(laboratory.shape))
        affordable = cells[laboratory.prices.of(cells) <= laboratory.remaining]
        if not count or not len(affordable):
            return []
        proposed = surface.propose(count, affordable)
        return as_masks(proposed[laboratory.prices.of(proposed).cumsum() <= laboratory.remaining])


def _effects(fitting: Fitting, surface: Surface, table: Values) -> Iterator[tuple[str, Json]]:
    space, count = fitting.space, _BACKGROUNDS_OF_AN_INTERVAL
    changes = [(at, level) for at, levels in enumerate(space.shape) for level in range(1, levels)]
    backgrounds = sample(space, count, np.random.default_rng(fitting.seed))
    contrasts = np.tile(backgrounds, (len(changes), 2, 1))
    for contrast, (option, level) in zip(contrasts, changes, strict=True):
        contrast[:, option] = np.repeat([0, level], count)
    bounds = surface.interval(contrasts, np.repeat([-1 / count, 1 / count], count), _CONFIDENCE)
    for row, (option, level) in enumerate(changes):
        effects = conditional_effects(space, table, option, 0, level)
        doubt = None if bounds is None else _short((bounds[1][row] - bounds[0][row]) / 2)
        summary = {"mean": _short(effects.mean()), "plus_minus": doubt}
        summary |= {"least": _short(effects.min()), "most": _short(effects.max())}
        yield f"{space.factors[option].name}={level}", summary


def _interactions(cube: Values) -> dict[str, float]:
    found, names = {}, letters(cube.ndim)
    for first, second in itertools.combinations(range(cube.ndim), 2):
        means = cube.mean(axis=tuple({*range(cube.ndim)} - {first, second}))
        size = means[-1, -1] - means[-1, 0] - means[0, -1] + means[0, 0]
        found[f"{names[first]}*{names[second]}"] = _short(size)
    largest = sorted(found, key=lambda pair: -abs(found[pair]))[:_INTERACTIONS_SHOWN]
    return {pair: found[pair] for pair in largest if found[pair]}


def _against_the_observations(
    hints: Hints, observed: Mapping[str, float], shape: tuple[int, ...]
) -> dict[str, Json]:
    seen, values = as_configurations(observed), np.array(list(observed.values()))
    checks: dict[str, Json] = {}
    if hints.guess is not None:
        checks["formula_mean_error"] = _short(np.abs(hints.guess(seen) - values).mean())
    for rule in hints.rules:
        classes = as_masks(representatives(space_of(shape, (rule,)), seen))
        one_of_each = dict(zip(classes, values, strict=True))
        if np.abs([one_of_each[each] for each in classes] - values).max() > EQUAL:
            checks.setdefault("refuted_rules", []).append(rule.model_dump())
    return checks


def _short(number: float) -> float:
    return round(float(number), _DIGITS) + 0.0
