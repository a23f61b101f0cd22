"""The best configuration that was run, and a better one that the model expects."""

import numpy as np

from benchproof_study._analysis.backgrounds import Backgrounds, with_levels
from benchproof_study._analysis.findings import Best
from benchproof_study._analysis.model import Model
from benchproof_study._analysis.ranges import setting_of, stops
from benchproof_study._reading.results import Configurations, Results, Values

_MOST_CLIMBS = 20
_MOST_CLIMBS_ALONG_RANGES = 3
_LARGEST_LOGARITHM = 700


def best_measured(results: Results, model: Model) -> Best:
    cell = int(np.argmax(_merit(results, model.cells.means)))
    return _best(results, model, model.cells.points[cell], int(model.cells.counts[cell]))


def best_predicted(results: Results, model: Model, backgrounds: Backgrounds | None) -> Best | None:
    """Search the grid, or climb from the best in sight where it is too large."""
    champion = model.cells.points[np.argmax(_merit(results, model.cells.means))]
    rivals = backgrounds.permitted_points() if backgrounds else _neighbours(results, champion)
    for climb in range(_MOST_CLIMBS if backgrounds else _MOST_CLIMBS_ALONG_RANGES):
        points = np.concatenate([champion[None], rivals])
        place = int(np.argmax(_merit(results, model.values(points))))
        champion = points[place]
        if (backgrounds and not backgrounds.sampled) or (climb and not place):
            break
        rivals = _neighbours(results, champion)
    return _best(results, model, champion, 0) if model.cells.find(champion[None])[0] < 0 else None


def _merit(results: Results, values: Values) -> Values:
    return -values if results.minimize else values


def _neighbours(results: Results, point: Configurations) -> Configurations:
    changed = [
        with_levels(point[None, None], number, *stops(factor)[0])[0]
        for number, factor in enumerate(results.space.factors)
    ]
    points = np.concatenate(changed)
    return points if results.allowed is None else points[results.allowed(points)]


def _best(results: Results, model: Model, point: Configurations, runs: int) -> Best:
    fields = model.estimate(point[None, None], np.ones(1)).model_dump()
    if results.log:
        known = [name for name in ("mean", "low", "high") if fields[name] is not None]
        fields |= {name: np.exp(min(fields[name], _LARGEST_LOGARITHM)) for name in known}
    return Best(setting=setting_of(model.space, point), runs=runs, **fields)
