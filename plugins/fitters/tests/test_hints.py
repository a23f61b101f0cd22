"""The mixture gains from true hints, survives false ones, and finds rules that it was not told."""

import numpy as np
import pytest

from benchproof import Factor, Hints, Observations, Rule, Space, UsageError
from benchproof_fitters._mixture import Mixture, fitter
from benchproof_fitters._mixture.guess import Guess
from benchproof_surface import edges, grid, positions

EFFECT = np.array([-1.0, 1.0])
SPACE = Space(
    factors=[*(Factor(name=name) for name in "abcdef"), Factor(name="g", levels=[*"012"])]
)
CELLS = grid(SPACE)
PAIRS = positions(SPACE, edges(SPACE))
TRUE_RULES = (Rule(inert="b", when="a", equals="0"), Rule(inert="d", when="c", equals="0"))
FALSE_HINTS = Hints(
    (Rule(inert="b", when="a", equals="1"), Rule(inert="e", when="f", equals="1")),
    lambda x: x[:, 1] * x[:, 3] - x[:, 2] * x[:, 4] + x[:, 6],
)


def formula(cells, weights=(1, -1.2, 0.8, 0.9)):
    a, b, c, d, e, f, g = cells.T
    return np.stack([a * b * e, c * d * (1 - f), (g == 1) * e * f, a * (g == 2)], axis=1) @ weights


def fit(hints, runs=20, seed=0):
    rows = np.random.default_rng(seed).permutation(CELLS)[:runs]
    return Mixture().fit_with_hints(SPACE, Observations(rows, formula(rows)), hints, seed=seed)


def error(surface):
    errors = (surface.predict(CELLS) - formula(CELLS))[PAIRS] @ EFFECT
    return np.abs(errors).mean() / np.abs(formula(CELLS)[PAIRS] @ EFFECT).mean()


def test_no_hints_is_the_plain_fit():
    seen = Observations(CELLS[::30], formula(CELLS[::30]))
    plain = Mixture().fit(SPACE, seen, seed=0)
    hinted = Mixture().fit_with_hints(SPACE, seen, Hints(), seed=0)
    assert np.array_equal(hinted.predict(CELLS), plain.predict(CELLS))


def test_a_guess_of_the_right_form_narrows_errors_and_intervals_and_steers_the_design():
    plain, hinted = fit(Hints()), fit(Hints(guess=lambda x: formula(x, (0.5, -2, 1, 0.4))))
    assert error(hinted) < error(plain) / 2
    widths = [np.ptp(each.interval(edges(SPACE), EFFECT, 0.9), axis=0) for each in (plain, hinted)]
    assert widths[1].mean() < widths[0].mean() / 2
    assert not np.array_equal(plain.propose(3), hinted.propose(3))


@pytest.mark.parametrize(("scale", "offset"), [(-3, 50), (1e200, 0), (1e-9, 0.5)])
def test_a_guess_may_have_any_scale_and_offset(scale, offset):
    assert error(fit(Hints(guess=lambda x: offset + scale * formula(x)))) < 0.15


def test_true_rules_are_followed():
    def leak(surface):
        """The size of the effects of b where a is off."""
        table = surface.predict(CELLS).reshape(SPACE.shape)
        return np.abs(table[0, 1] - table[0, 0]).mean()

    assert leak(fit(Hints(TRUE_RULES), runs=30)) < 0.01


@pytest.mark.slow
@pytest.mark.parametrize("hints", [FALSE_HINTS, Hints()], ids=["hinted", "suggested by ties"])
def test_false_rules_are_usually_overruled(hints):
    # One fit's path depends on how the processor rounds, and a few stay with their false rules.
    surfaces = [fit(hints, runs=100, seed=seed) for seed in range(5)]
    assert np.median([error(each) for each in surfaces]) < 0.2
    # Where a and e are on, b adds 1.
    tables = [each.predict(CELLS).reshape(SPACE.shape) for each in surfaces]
    effects = [(table[1, 1, :, :, 1] - table[1, 0, :, :, 1]).mean() for table in tables]
    assert np.median(effects) == pytest.approx(1, abs=0.2)


def test_a_rule_is_found_without_a_hint(monkeypatch):
    monkeypatch.setattr(fitter, "_PLAIN_GRID_CELLS", 0)
    generator, space = np.random.default_rng(0), Space(factors=SPACE.factors[:5])
    cells, rough = grid(space), generator.random(space.shape)
    rough[0, 1] = rough[0, 0]
    # Six of the eight pairs that the rule makes equal are seen whole, and half of each other one.
    rows = np.arange(2, 32)
    surface = Mixture().fit(space, Observations(cells[rows], rough.ravel()[rows]), seed=0)
    assert surface.predict(cells[:2]) == pytest.approx(rough.ravel()[:2], abs=0.03)


def test_a_guess_is_taken_apart_into_its_terms():
    regressors = Guess(SPACE, formula).regressors(CELLS)
    assert np.ptp(regressors[:, 0] - regressors[:, 1:].sum(axis=1)) < 0.1
    other = formula(CELLS, (3, 1, -1, 0))
    terms = np.column_stack([np.ones(len(CELLS)), regressors[:, 1:]])
    assert terms @ np.linalg.lstsq(terms, other)[0] == pytest.approx(other, abs=1e-6)


@pytest.mark.parametrize("runs", [1, 2])
@pytest.mark.parametrize("guess", [formula, lambda x: np.zeros(len(x))], ids=["true", "constant"])
def test_hints_work_from_the_first_observation(runs, guess):
    surface = fit(Hints(TRUE_RULES, guess), runs)
    assert np.isfinite(surface.predict(CELLS)).all()
    assert len(surface.propose(2)) == 2


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        (Hints((Rule(inert="z", when="a", equals="0"),)), "two different factors"),
        (Hints((Rule(inert="b", when="a", equals="2"),)), "no level '2'"),
        (Hints(guess=lambda x: np.where(x[:, 0], np.nan, 1)), "one finite number"),
        (Hints(guess=lambda x: np.ones(3)), "one finite number"),
    ],
)
def test_bad_hints_are_refused(hints, message):
    with pytest.raises(UsageError, match=message):
        fit(hints)
