"""The shared solver against the textbook formulas that it rearranges."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import RidgeCV

from benchproof import Factor, Observations, Registry, Space
from benchproof_fitters._design import first_best, most_informative
from benchproof_fitters._kriging import Kriging
from benchproof_surface import edges, grid, positions

SPACE = Space(factors=[Factor(name=name) for name in "abcde"])
CELLS = grid(SPACE)


def kernel(left, right):
    return np.exp(-(left[:, None] != right).sum(axis=2) / 2)


def observe(seed, count):
    generator = np.random.default_rng(seed)
    return Observations(generator.permutation(CELLS)[:count], generator.random(count))


@settings(max_examples=30)
@given(st.integers(0, 1000), st.integers(2, 20), st.sampled_from([1e-6, 0.03, 0.3]))
def test_kriging_equals_the_bordered_system(seed, count, nugget):
    seen = observe(seed, count)
    gram = kernel(seen.configurations, seen.configurations) + nugget * np.eye(count)
    inverse = np.linalg.inv(np.block([[gram, np.ones((count, 1))], [np.ones(count), 0]]))
    weights = inverse @ np.append(seen.values, 0)
    loadings = np.column_stack([kernel(CELLS, seen.configurations), np.ones(len(CELLS))])
    kriging = Kriging(kernel, seen)
    assert kriging.mean(CELLS, nugget) == pytest.approx(loadings @ weights)
    assert kriging.leave_one_out_loss(nugget) == pytest.approx(
        np.mean((weights[:-1] / inverse.diagonal()[:-1]) ** 2)
    )
    np.testing.assert_allclose(
        kriging.covariance(CELLS, CELLS, nugget),
        kernel(CELLS, CELLS) - loadings @ inverse @ loadings.T,
        atol=1e-10,
    )


@pytest.mark.parametrize("seed", range(5))
def test_main_ridge_equals_scikit_learns(seed):
    seen = observe(seed, 12)
    seen = seen._replace(values=seen.values * seed / 5 + seen.configurations @ np.arange(5) / 10)
    reference = RidgeCV(alphas=[1e-5, 1e-3, 0.1, 1, 10]).fit(
        2 * seen.configurations - 1, seen.values
    )
    surface = Registry().load("fitters", "ridge-main")().fit(SPACE, seen, seed=0)
    assert surface.predict(CELLS) == pytest.approx(reference.predict(2 * CELLS - 1), abs=1e-8)


def test_a_batch_equals_conditioning_on_each_pick_in_turn():
    seen, nugget, targets = observe(0, 4), 0.03, observe(1, 9).configurations
    covariance = Kriging(kernel, seen).covariance
    batch = most_informative(
        covariance(targets, CELLS, nugget),
        covariance(CELLS, CELLS, nugget) + nugget * np.eye(32),
        4,
    )
    for done, pick in enumerate(batch):
        points = np.concatenate([seen.configurations, CELLS[batch[:done]]])
        covariance = Kriging(kernel, Observations(points, np.zeros(len(points)))).covariance
        gains = (covariance(targets, CELLS, nugget) ** 2).sum(axis=0)
        assert pick == first_best(gains / (covariance(CELLS, CELLS, nugget).diagonal() + nugget))


def test_round_off_does_not_break_a_tie():
    assert first_best(np.array([0.5, 1.0, 1.0 + 1e-12])) == 1
    assert first_best(np.array([0.5, 1.0, 1.0 + 1e-8])) == 2
    assert first_best(np.array([-2.0, -1.0, -1.0 + 1e-12])) == 1


def test_gp_intervals_cover_effects_drawn_from_its_own_prior():
    generator, pairs = np.random.default_rng(0), edges(SPACE)
    root, covered = np.linalg.cholesky(kernel(CELLS, CELLS)), []
    for _ in range(60):
        truth = 7 * root @ generator.normal(size=32)
        rows = generator.permutation(32)[:16]
        fitter = Registry().load("fitters", "gp-effect")()
        surface = fitter.fit(SPACE, Observations(CELLS[rows], truth[rows]), seed=0)
        low, high = surface.interval(pairs, np.array([-1.0, 1.0]), 0.9)
        effects = truth[positions(SPACE, pairs)] @ [-1, 1]
        covered.append(np.mean((low <= effects) & (effects <= high)))
    assert 0.8 < np.mean(covered) < 0.97
