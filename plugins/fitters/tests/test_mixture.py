"""The mixture's own maths, and what it should learn."""

import numpy as np
import pytest
import scipy.stats

from benchproof import Factor, Observations, Space, UsageError
from benchproof_fitters._mixture import Mixture, belief, fitter, kernel, moves
from benchproof_fitters._mixture.belief import _pooled_bounds
from benchproof_fitters._mixture.cells import Cells
from benchproof_fitters._mixture.guess import Guess
from benchproof_fitters._mixture.inputs import Layout
from benchproof_fitters._mixture.kernel import Model, ProductEvidence, ProductKernel
from benchproof_fitters._mixture.prior import Prior
from benchproof_surface import edges, grid, positions, sample

EFFECT = np.array([-1.0, 1.0])


@pytest.fixture(autouse=True)
def _gated_members_on_small_grids_too(monkeypatch):
    monkeypatch.setattr(fitter, "_PLAIN_GRID_CELLS", 0)


def make_space(*shape):
    levels = [[str(level) for level in range(count)] for count in shape]
    return Space(factors=[Factor(name=str(n), levels=each) for n, each in enumerate(levels)])


def make_model(space, prior):
    """With every part in play: gates, and a guess."""
    layout = Layout(space.shape, frozenset({(1, 0, 1), (2, 1, 0)}))
    return Model(prior, layout, Guess(space, lambda x: x[:, 0] * x[:, 1] + x[:, 2]))


@pytest.mark.parametrize("shape", [(2, 2, 2), (2, 3, 2), (4, 2, 3)])
def test_the_gradient_equals_finite_differences(shape):
    generator, space = np.random.default_rng(0), make_space(*shape)
    model = make_model(space, Prior(nugget=-3))
    cells = Cells.pool(space, Observations(sample(space, 16, generator), generator.random(16)))
    assert cells.counts.max() > 1
    latent = generator.normal(size=(1, sum(model.block_sizes))) / 2
    smooth = latent.shape[1] - len(model.layout.gates)
    latent[:, smooth:] = model.layout.gates.hinted
    evidence, nudges = ProductEvidence(model, cells), 1e-5 * np.eye(latent.shape[1])[:smooth]
    up, down = (evidence.log_likelihood(latent + each) for each in (nudges, -nudges))
    gradient, expected = evidence.gradient(latent)[0, :smooth], (up - down) / 2e-5
    assert gradient == pytest.approx(expected, rel=1e-4, abs=1e-5)


def test_the_likelihood_of_pooled_replicates_equals_that_of_the_raw_differences():
    generator, space = np.random.default_rng(0), make_space(2, 2, 2)
    model = make_model(space, Prior(nugget=-2, warp_spread=0))
    rows, values = sample(space, 11, generator), generator.random(11)
    latent = generator.normal(size=(5, sum(model.block_sizes)))
    latent[:, -len(model.layout.gates) :] = model.layout.gates.draw(5, generator)
    kernels = ProductKernel(model, latent)
    evidence = ProductEvidence(model, Cells.pool(space, Observations(rows, values)))
    grams, members = kernels.across(rows, rows), kernels.members
    np.testing.assert_allclose(kernels.within(rows[None])[:, 0], grams, atol=1e-12)
    same, contrasts = (rows[:, None] == rows).all(axis=2), np.diff(np.eye(11), axis=0)
    direct = []
    for gram, nugget, share in zip(grams, members.nugget, members.noise_share, strict=True):
        raw = gram.reshape(11, 11) + nugget * ((1 - share) * same + share * np.eye(11))
        covariance, differences = contrasts @ raw @ contrasts.T, contrasts @ values
        misfit = differences @ np.linalg.solve(covariance, differences)
        direct.append(-(np.linalg.slogdet(covariance)[1] + 10 * np.log(misfit)) / 2)
    assert np.diff(evidence.log_likelihood(latent)) == pytest.approx(np.diff(direct), abs=1e-6)


def test_bounds_of_one_member_are_students_and_of_two_are_pooled():
    bounds = _pooled_bounds(np.array([[3.0]]), np.array([[4.0]]), 0.9, 5)
    assert bounds[:, 0] == pytest.approx(scipy.stats.t.interval(0.9, 5, loc=3, scale=2))
    bounds = _pooled_bounds(np.array([[0.0], [100.0]]), np.ones((2, 1)), 0.5, 1e9)
    assert bounds[:, 0] == pytest.approx([0, 100], abs=1e-5)


def test_a_fitter_that_has_fitted_before_gives_the_same_surface():
    generator, space, used = np.random.default_rng(0), make_space(*[2] * 8), Mixture()
    cells, values = generator.permutation(grid(space))[:12], generator.random(12)
    for count, seed in [(5, 0), (6, 0), (9, 0), (12, 0), (8, 0), (12, 1), (12, 1)]:
        seen = Observations(cells[:count], values[:count])
        fresh, again = Mixture().fit(space, seen, seed=seed), used.fit(space, seen, seed=seed)
        assert np.array_equal(again.predict(cells), fresh.predict(cells))
        values[2] += 0.1 * (count == 9)


def test_working_in_blocks_changes_nothing(monkeypatch):
    generator, space = np.random.default_rng(0), make_space(2, 3, 3)
    seen = Observations(sample(space, 8, generator), generator.random(8))
    whole = Mixture().fit(space, seen, seed=0).interval(edges(space), EFFECT, 0.9)
    monkeypatch.setattr(belief, "VALUES_AT_A_TIME", 5000)
    monkeypatch.setattr(kernel, "_VALUES_IN_CACHE", 500)
    in_blocks = Mixture().fit(space, seen, seed=0).interval(edges(space), EFFECT, 0.9)
    np.testing.assert_allclose(in_blocks, whole, atol=1e-6)


@pytest.mark.parametrize(
    "formula",
    [
        lambda x: x @ [0.3, -0.2, 0.1, 0.05, 0.02, 0],
        lambda x: 0.5 * x[:, 0] + x[:, 0] * (x[:, 1] - x[:, 2] / 2),
        lambda x: -np.exp(x @ [-1.5, -1, -0.7, 0.5, 0.3, -0.2]),
    ],
    ids=["additive", "gated", "saturating"],
)
def test_simple_shapes_are_learnt_from_a_third_of_the_grid(formula):
    space, mixture, rows = make_space(*[2] * 6), Mixture(), [0, 63]
    cells, truth = grid(space), formula(grid(space))
    for _ in range(20):
        surface = mixture.fit(space, Observations(cells[rows], truth[rows]), seed=0)
        rows += positions(space, surface.propose(1)).tolist()
    pairs = positions(space, edges(space))
    errors = (surface.predict(cells) - truth)[pairs] @ EFFECT
    assert np.abs(errors).mean() < 0.05 * np.abs(truth[pairs] @ EFFECT).mean()


def test_replicates_give_the_noise_and_intervals_that_hold():
    space, covered, gains = make_space(3, 2, 2), [], []
    cells, pairs = grid(space), edges(space)
    truth = np.array([0, 2, 0.5])[cells[:, 0]] + cells[:, 1] * (1 + cells[:, 0] / 2)
    effects = truth[positions(space, pairs)] @ EFFECT
    for seed in range(12):
        values = np.tile(truth, 3) + np.random.default_rng(seed).normal(0, 0.4, 36)
        surface = Mixture().fit(space, Observations(np.tile(cells, (3, 1)), values), seed=seed)
        low, high = surface.interval(pairs, EFFECT, 0.9)
        covered.append(np.mean((low <= effects) & (effects <= high)))
        plain_error = np.abs(values.reshape(3, -1).mean(axis=0) - truth).mean()
        gains.append(np.abs(surface.predict(cells) - truth).mean() / plain_error)
    assert 0.82 < np.mean(covered) < 0.97
    assert np.mean(gains) < 0.95


def test_more_cells_than_the_shape_is_learnt_from(monkeypatch):
    monkeypatch.setattr(moves, "_MAX_CELLS", 128)
    generator, space = np.random.default_rng(0), make_space(*[2] * 12)
    cells = generator.permutation(grid(space))[:500]
    truth = cells[:, 0] * (1 + cells[:, 1]) + cells[:, 2] / 2
    seen = Observations(cells[:400], truth[:400] + generator.normal(0, 0.2, 400))
    assert (
        np.abs(Mixture().fit(space, seen, seed=0).predict(cells[400:]) - truth[400:]).mean() < 0.06
    )


def test_limits_are_refused():
    space = make_space(*[2] * 12)
    with pytest.raises(UsageError, match="at most 2,048 different configurations"):
        Mixture().fit(space, Observations(grid(space), np.zeros(4096)), seed=0)


@pytest.mark.parametrize("seed", range(3))
def test_an_exact_fit_keeps_its_variances_above_round_off(seed):
    space = make_space(*[2] * 6)
    cells = np.random.default_rng(seed).permutation(grid(space))
    truth = cells @ [3, -2, 1, 0.5, -0.4, 0.3] + cells[:, 0] * cells[:, 1]
    surface = Mixture().fit(space, Observations(cells[:24], truth[:24]), seed=seed)
    _, covariances, _ = surface._thorough.moments(cells[24:, None])
    assert covariances.min() > 0
    assert len(np.unique(surface.propose(40), axis=0)) == 40
