"""What the fitter protocol promises, for every installed fitter of ours."""

import numpy as np
import pytest

from benchproof import Factor, Observations, Registry, Rule, Space, UsageError
from benchproof_surface import grid, representatives, sample

NAMES = [
    plugin.name
    for plugin in Registry().plugins("fitters")
    if plugin.distribution in ("benchproof-fitters", "benchproof-botorch")
]
SPACE = Space(
    factors=[Factor(name="a"), Factor(name="b", levels=["x", "y", "z"]), Factor(name="c")],
    rules=[Rule(inert="c", when="b", equals="y")],
)
SEEN = Observations(
    np.array([[0, 0, 0], [1, 2, 1], [0, 1, 1], [1, 0, 0], [0, 2, 0]]),
    np.array([0.2, 0.9, 0.4, 0.35, 0.6]),
)


@pytest.fixture(params=NAMES)
def fitter(request):
    return Registry().load("fitters", request.param)()


def classes(configurations):
    return [tuple(row) for row in representatives(SPACE, configurations).tolist()]


def test_equal_arguments_give_an_equal_surface_and_stay_unchanged(fitter):
    mine = Observations(SEEN.configurations.copy(), SEEN.values.copy())
    first, second = fitter.fit(SPACE, mine, seed=3), fitter.fit(SPACE, SEEN, seed=3)
    assert np.array_equal(mine.values, SEEN.values)
    assert np.array_equal(mine.configurations, SEEN.configurations)
    mine.values[:], mine.configurations[:] = 0, 0
    assert np.array_equal(first.predict(grid(SPACE)), second.predict(grid(SPACE)))
    assert np.array_equal(first.propose(3), second.propose(3))


def test_predictions_obey_the_rules(fitter):
    surface, cells = fitter.fit(SPACE, SEEN, seed=0), grid(SPACE)
    assert surface.predict(cells) == pytest.approx(surface.predict(representatives(SPACE, cells)))


def test_predictions_and_proposals_do_not_depend_on_the_units(fitter):
    plain = fitter.fit(SPACE, SEEN, seed=0)
    scaled = fitter.fit(SPACE, SEEN._replace(values=1000 + 64 * SEEN.values), seed=0)
    assert (scaled.predict(grid(SPACE)) - 1000) / 64 == pytest.approx(plain.predict(grid(SPACE)))
    assert np.array_equal(scaled.propose(2), plain.propose(2))


def test_a_batch_holds_each_open_class_once_and_ends_when_none_is_left(fitter):
    proposed = classes(fitter.fit(SPACE, SEEN, seed=0).propose(100))
    assert sorted(proposed + classes(SEEN.configurations)) == sorted(set(classes(grid(SPACE))))
    everything = Observations(grid(SPACE), representatives(SPACE, grid(SPACE)).sum(axis=1) / 4)
    assert fitter.fit(SPACE, everything, seed=0).propose(1).shape == (0, 3)


def test_proposals_come_from_the_candidates(fitter):
    candidates = np.array([[0, 0, 0], [1, 1, 1], [0, 1, 0], [0, 0, 1]])
    proposed = fitter.fit(SPACE, SEEN, seed=0).propose(5, candidates)
    assert sorted(proposed.tolist()) == [[0, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize("count", [1, 2, 5])
def test_equal_observations_give_a_flat_surface(fitter, count):
    seen = Observations(SEEN.configurations[:count], np.full(count, 0.7))
    surface = fitter.fit(SPACE, seen, seed=0)
    assert surface.predict(grid(SPACE)) == pytest.approx(np.full(12, 0.7))
    assert len(surface.propose(2)) == 2


def test_replicates_are_averaged(fitter):
    seen = Observations(np.zeros((3, 3), dtype=int), np.array([0.1, 0.2, 0.6]))
    assert fitter.fit(SPACE, seen, seed=0).predict(seen.configurations[:1]) == pytest.approx(0.3)


def test_thirty_factors_need_no_grid(fitter):
    space = Space(factors=[Factor(name=str(number)) for number in range(30)])
    configurations = sample(space, 40, np.random.default_rng(0))
    surface = fitter.fit(space, Observations(configurations, configurations[:, 0] / 2), seed=0)
    rows = np.concatenate([configurations, surface.propose(4)])
    assert len(np.unique(rows, axis=0)) == 44
    assert np.isfinite(surface.predict(rows)).all()


@pytest.mark.parametrize("name", ["gp-effect", "ridge-pair"])
def test_too_many_observations_are_refused(name):
    seen = Observations(np.zeros((2049, 3), dtype=int), np.zeros(2049))
    with pytest.raises(UsageError, match="at most 2,048 observations"):
        Registry().load("fitters", name)().fit(SPACE, seen, seed=0).predict(grid(SPACE))
