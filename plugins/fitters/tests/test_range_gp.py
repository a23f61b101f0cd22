"""The mathematics of the fitter for ranges."""

import numpy as np
import pytest

from benchproof import Factor, Observations, Space
from benchproof_fitters._ranges import RangeGP
from benchproof_fitters._ranges.features import Layout
from benchproof_fitters._ranges.shape import Prior, matern
from benchproof_fitters._ranges.solution import Data, Solution
from benchproof_surface import sample

LINE = np.linspace(0, 1, 101)
SPACE = Space(
    factors=[
        Factor(name="rate", levels=map(str, LINE), positions=LINE),
        Factor(name="kind", levels=["a", "b", "c"]),
        Factor(name="depth", levels=["8", "2", "4"]),
    ]
)


def test_the_gradient_is_that_of_the_likelihood():
    generator, layout = np.random.default_rng(0), Layout(SPACE)
    features = layout.features(sample(SPACE, 20, generator))
    prior, data = Prior(layout), Data(features, generator.random(20), generator.uniform(0.5, 1, 20))
    latent = generator.standard_normal(prior.size)
    by_differences = [
        np.diff(
            [Solution(prior.shape(latent + way * step), data).log_likelihood for way in (-1, 1)]
        )
        for step in 1e-5 * np.eye(prior.size)
    ]
    gradient = prior.pull_back(Solution(prior.shape(latent), data).gradient())
    assert gradient == pytest.approx(np.ravel(by_differences) / 2e-5, abs=1e-4)


def test_the_drawn_waves_have_the_kernels_covariance():
    generator, layout = np.random.default_rng(0), Layout(SPACE)
    prior = Prior(layout)
    shape = prior.shape(np.zeros(prior.size))
    places = 3 * shape.coordinates(layout.features(sample(SPACE, 8, generator)))
    covariances = [
        np.cos((places - places[0]) @ frequencies) @ strengths**2
        for frequencies, strengths in (shape.frequencies(generator) for _ in range(200))
    ]
    assert np.mean(covariances, axis=0) == pytest.approx(matern(places, places)[0][0], abs=0.02)


def test_it_follows_a_cliff_and_measures_next_where_it_knows_least():
    generator = np.random.default_rng(0)
    points = sample(SPACE, 110, generator)
    unseen, points = points[:30], points[30:][points[30:, 0] < 70]

    def truth(rows):
        return np.tanh((rows[:, 0] - 30 - 5 * rows[:, 1]) / 8)

    surface = RangeGP().fit(SPACE, Observations(points, truth(points)), seed=0)
    near = unseen[unseen[:, 0] < 70]
    assert surface.predict(near) == pytest.approx(truth(near), abs=0.1)
    low, high = surface.interval(near[:, None], np.ones(1), 0.95)
    assert np.mean((low <= truth(near)) & (truth(near) <= high)) > 0.85
    expected, deviations = surface.draws(np.stack([near] * 4), 6)
    assert expected.shape == deviations.shape == (4, 6, len(near))
    assert expected.mean(axis=(0, 1)) == pytest.approx(surface.predict(near), abs=0.05)

    straight = RangeGP().fit(SPACE, Observations(points, np.sin(points[:, 0] / 15)), seed=0)
    assert straight.propose(1)[0, 0] > 70


@pytest.mark.parametrize("positions", [(0,), (0.5, 0.2), (0, 2)])
def test_positions_must_rise_from_0_to_1_with_one_for_each_level(positions):
    with pytest.raises(ValueError, match="position"):
        Factor(name="rate", positions=positions)
