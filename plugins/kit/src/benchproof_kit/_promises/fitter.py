"""What a fitter promises."""

import itertools

import numpy as np

from benchproof import Factor, Observations, Rule, Space, Surface
from benchproof_kit._subject import NotApplicable, Subject, require

_SPACE = Space(
    factors=(Factor(name="a"), Factor(name="b", levels=("x", "y", "z")), Factor(name="c")),
    rules=(Rule(inert="c", when="b", equals="y"),),
)
_GRID = np.array(list(itertools.product(*map(range, _SPACE.shape))))


def _seen() -> Observations:
    configurations = [[0, 0, 0], [1, 2, 1], [0, 1, 1], [1, 0, 0], [0, 2, 0], [0, 0, 0]]
    return Observations(np.array(configurations), np.array([0.2, 0.9, 0.4, 0.35, 0.6, 0.22]))


def _fit(subject: Subject, seen: Observations | None = None) -> Surface:
    surface: Surface = subject.load()().fit(_SPACE, seen or _seen(), seed=3)
    return surface


def _classes(configurations: np.ndarray) -> list[tuple[int, int, int]]:
    return [(a, b, 0 if b == 1 else c) for a, b, c in np.asarray(configurations).tolist()]


def predicts_every_configuration(subject: Subject) -> None:
    configurations, values = _seen()
    for count in (1, len(values)):
        seen = Observations(configurations[:count], values[:count])
        predicted = np.asarray(_fit(subject, seen).predict(_GRID))
        require(predicted.shape == (len(_GRID),), f"12 rows give the shape {predicted.shape}")
        require(np.isfinite(predicted).all(), f"from {count} observations, some are not finite")


def same_seed_same_result(subject: Subject) -> None:
    first, second = _fit(subject), _fit(subject)
    require(np.array_equal(first.predict(_GRID), second.predict(_GRID)), "predictions differ")
    require(np.array_equal(first.propose(4), second.propose(4)), "proposals differ")


def inputs_unchanged(subject: Subject) -> None:
    seen, asked = _seen(), _GRID.copy()
    surface = _fit(subject, seen)
    surface.predict(asked)
    surface.propose(2, asked)
    require(all(map(np.array_equal, seen, _seen())), "it changes the observations")
    require(np.array_equal(asked, _GRID), "it changes the configurations that it is asked about")


def proposes_what_is_unknown(subject: Subject) -> None:
    surface, known = _fit(subject), {*_classes(_seen().configurations)}
    for candidates in (None, _GRID[6:]):
        unknown = {*_classes(_GRID if candidates is None else candidates)} - known
        proposed = _classes(surface.propose(100, candidates))
        fault = "asked for all that is left, it does not give each unobserved class once"
        require(sorted(proposed) == sorted(unknown), fault)
    require(len(surface.propose(2)) == 2, "asked for two, it gives another number")


def intervals_are_ordered(subject: Subject) -> None:
    surface = _fit(subject)
    narrow, wide = (surface.interval(_GRID[:, None], np.ones(1), level) for level in (0.5, 0.95))
    if narrow is None or wide is None:
        raise NotApplicable("it gives no intervals")
    steps = np.diff([wide[0], narrow[0], narrow[1], wide[1]], axis=0)
    require((steps >= -1e-9).all(), "a 50% interval is not inside the 95% one")


PROMISES = [
    predicts_every_configuration,
    same_seed_same_result,
    inputs_unchanged,
    proposes_what_is_unknown,
    intervals_are_ordered,
]
