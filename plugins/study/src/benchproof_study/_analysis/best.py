"""The best configuration that was run, and a better one that the model expects."""

import numpy as np

from benchproof import Space
from benchproof_study._analysis.backgrounds import Backgrounds, with_levels
from benchproof_study._analysis.findings import Best, Setting
from benchproof_study._analysis.model import Model
from benchproof_study._reading.results import Configurations, Results

_MOST_CLIMBS = 20


def setting_of(space: Space, configuration: Configurations) -> Setting:
    pairs = zip(space.factors, configuration, strict=True)
    return {factor.name: factor.levels[level] for factor, level in pairs}


def best_measured(model: Model, sign: float) -> Best:
    cell = int(np.argmax(sign * model.cells.means))
    return _best(model, model.cells.points[cell], int(model.cells.counts[cell]))


def best_predicted(
    results: Results, model: Model, backgrounds: Backgrounds, sign: float
) -> Best | None:
    """Search the grid, or climb from the best in sight where it is too large."""
    champion = model.cells.points[np.argmax(sign * model.cells.means)]
    points = np.concatenate([champion[None], backgrounds.permitted_points()])
    for _ in range(_MOST_CLIMBS):
        place = int(np.argmax(sign * model.values(points)))
        champion = points[place]
        points = np.concatenate([champion[None], _neighbours(results, champion)])
        if not backgrounds.sampled or np.argmax(sign * model.values(points)) == 0:
            break
    return _best(model, champion, 0) if model.cells.find(champion[None])[0] < 0 else None


def _neighbours(results: Results, point: Configurations) -> Configurations:
    changed = [
        with_levels(point[None, None], factor, *range(levels))[0]
        for factor, levels in enumerate(results.space.shape)
    ]
    points = np.concatenate(changed)
    return points if results.allowed is None else points[results.allowed(points)]


def _best(model: Model, point: Configurations, runs: int) -> Best:
    estimate = model.estimate(point[None, None], np.ones(1))
    return Best(setting=setting_of(model.space, point), runs=runs, **estimate.model_dump())
