"""The promises of the protocol are tested with those of the other fitters."""

import numpy as np
import pytest

import benchproof
from benchproof import Factor, Observations, Registry, Space
from benchproof_surface import edges, grid, positions


@pytest.fixture
def fitter(require):
    installed = any(plugin.name == "botorch" for plugin in Registry().plugins("fitters"))
    require(installed, "BoTorch is not installed: run 'make botorch'")
    return Registry().load("fitters", "botorch")()


def test_it_learns_which_factors_matter_and_bounds_their_effects(fitter):
    space = Space(
        factors=[Factor(name="a", levels=["x", "y", "z"]), *(Factor(name=n) for n in "bcd")]
    )
    cells, pairs, weights = grid(space), edges(space), np.array([-1.0, 1.0])
    truth = 1e-10 * (np.array([0, 3, 1])[cells[:, 0]] + 2 * cells[:, 1])
    rows = np.random.default_rng(0).permutation(24)[:16]
    surface = fitter.fit(space, Observations(cells[rows], truth[rows]), seed=0)
    assert np.abs(surface.predict(cells) - truth).mean() < 0.05 * np.ptp(truth)
    low, high = surface.interval(pairs, weights, 0.9)
    effects = truth[positions(space, pairs)] @ weights
    assert np.mean((low <= effects) & (effects <= high)) > 0.85
    assert (low[effects > 2.5e-10] > 0).all()


@pytest.mark.usefixtures("fitter")
def test_it_plays_as_a_control():
    scope = {"tasks": ["airfoil", "co2", "scifact"]}
    scores = [
        benchproof.run("whatworked", f"control:{name}", **scope).report.score.mean
        for name in ("botorch", "mean")
    ]
    assert scores[0] > scores[1] + 0.2
