"""What the analysis says of data whose truth is known."""

import itertools

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st

from benchproof import Factor, Registry, Rule, Space
from benchproof_study import analyze
from benchproof_study._api import analyze_results
from benchproof_study._reading.results import Results
from benchproof_surface import grid


def factorial(repeats=1, **levels):
    return pd.DataFrame(list(itertools.product(*levels.values())) * repeats, columns=list(levels))


def binary(names, repeats=1):
    return factorial(repeats, **dict.fromkeys(names, (0, 1)))


def quickly(frame, **arguments):
    factors = [name for name in frame if name != "y"]
    return analyze(frame, "y", **{"factors": factors, "fitter": "gp-effect"} | arguments)


def by_factor(analysis):
    return {effect.factor: effect for effect in analysis.effects}


@settings(max_examples=15)
@given(st.lists(st.integers(2, 3), min_size=1, max_size=3), st.integers(1, 3), st.integers(0, 99))
def test_on_a_complete_balanced_grid_an_effect_is_a_difference_of_means(shape, repeats, seed):
    frame = factorial(repeats, **{f"f{n}": list("abc"[:size]) for n, size in enumerate(shape)})
    frame["y"] = np.random.default_rng(seed).normal(size=len(frame))
    analysis = quickly(frame)
    assert len(analysis.effects) == sum(shape) - len(shape)
    for effect in analysis.effects:
        means = frame.groupby(effect.factor)["y"].mean()
        assert effect.mean == pytest.approx(means[effect.to] - means[effect.from_])
    assert (analysis.best_predicted, analysis.next_runs) == (None, ())
    assert quickly(frame.sample(frac=1, random_state=0)) == analysis


def test_replicates_give_the_interval_of_a_t_test():
    frame = pd.DataFrame({"arm": list("aaabbbb"), "y": [1.0, 1.4, 0.9, 2.0, 2.6, 1.7, 2.2]})
    [effect] = quickly(frame).effects
    expected = scipy.stats.ttest_ind(frame.y[3:], frame.y[:3]).confidence_interval()
    assert (effect.low, effect.high) == pytest.approx(tuple(expected))


def test_unequal_replicates_do_not_tilt_the_average():
    frame = binary("ab")
    frame = pd.concat([frame, frame.tail(1), frame.tail(1)])
    frame["y"] = frame.a + 10 * frame.b
    assert by_factor(quickly(frame))["a"].mean == pytest.approx(1)


def test_a_reversal_is_told_in_words_and_follows_the_direction():
    frame = binary("abc")
    frame["y"] = frame.a * (3 - 5 * frame.b) + 4 * frame.b + 6 * frame.c + frame.b * frame.c / 2
    analysis = quickly(frame, deterministic=True)
    effect = by_factor(analysis)["a"]
    assert (effect.mean, effect.low, effect.least, effect.greatest) == (0.5, 0.5, -2, 3)
    off, on = analysis.factors["a"]
    words = f"a {off} to {on} helps (+3.0000) when b = {off}, but hurts (-2.0000) when b = {on}."
    assert f"Sign reversal (measured): {words}" in str(analysis)
    assert by_factor(analysis)["c"].reversal is None
    assert [(each.factors, each.mean) for each in analysis.interactions] == [
        (("a", "b"), -5),
        (("b", "c"), 0.5),
    ]
    assert (analysis.best.setting, analysis.best.mean) == ({"a": off, "b": on, "c": on}, 10.5)
    cost = quickly(frame, deterministic=True, minimize=True)
    assert f"helps (-2.0000) when b = {on}" in str(cost)
    assert cost.best.mean == 0


def test_a_reversal_in_a_single_background_is_found():
    frame = binary("abcd")
    frame["y"] = frame.a * (1 - 2 * frame.b * frame.c * frame.d)
    reversal = by_factor(quickly(frame, deterministic=True))["a"].reversal
    assert (reversal.lowers.mean, list(reversal.lowers.when)) == (-1, ["b", "c", "d"])
    assert len(set(reversal.lowers.when.values())) == 1


def test_noise_alone_seldom_gives_a_reversal_or_an_effect():
    frame, claims = binary("abcd"), []
    for seed in range(40):
        frame["y"] = np.random.default_rng(seed).normal(size=16)
        effects = quickly(frame).effects
        claims += [(each.reversal is not None, each.low * each.high > 0) for each in effects]
    reversals, effects = np.mean(claims, axis=0)
    assert reversals < 0.03
    assert effects < 0.08


def test_factors_that_move_together_get_no_number():
    frame = binary("ac", repeats=2)
    frame["b"] = 1 - frame.a
    frame["y"] = frame.a + 2 * frame.c + np.arange(8) / 100
    analysis = quickly(frame)
    a, b, c = (by_factor(analysis)[name] for name in "abc")
    assert (a.basis, a.mean, a.low, a.confounded_with) == ("confounded", None, None, ("b",))
    assert b.confounded_with == ("a",)
    assert (c.mean, c.matched_pairs) == (pytest.approx(2, abs=0.7), 2)
    assert "confounded with b" in str(analysis)
    assert analysis.best_predicted is None


def test_one_change_at_a_time_gives_the_measured_differences_without_error_bars():
    frame = pd.DataFrame({"a": [1, 0, 1, 1], "b": [1, 1, 0, 1], "c": [1, 1, 1, 0]})
    frame["y"] = [9, 7, 8.5, 9.25]
    effects = quickly(frame).effects
    assert [(each.mean, each.low, each.basis) for each in effects] == [
        (difference, None, "one run only") for difference in (2, 0.5, -0.25)
    ]
    assert "in one background only" in effects[0].caveat


def test_a_setting_that_is_blank_while_its_feature_is_off_is_inert_there():
    frame = pd.DataFrame({"filter": ["off", "on", "on"] * 2, "width": [None, 3, 5] * 2})
    frame["y"] = [1, 2, 4] * 2
    analysis = quickly(frame)
    assert [(each.factor, each.mean) for each in analysis.effects] == [("filter", 2), ("width", 2)]
    assert "width is blank exactly when filter is" in analysis.notes[-1]


def test_forbidden_configurations_are_neither_averaged_nor_proposed():
    factors = [Factor(name=name) for name in "abc"]
    space = Space(factors=factors, rules=[Rule(inert="c", when="a", equals="0")])
    points = np.array([[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 0, 1]])

    def allowed(rows):
        return (rows[:, 0] == 0) | (rows[:, 1] == 0)

    results = Results("y", space, points, np.array([0.0, 5, 1, 3]), allowed=allowed)
    analysis = analyze_results(results, fitter="gp-effect", deterministic=True)
    assert [(each.mean, each.basis) for each in analysis.effects] == [
        (mean, "measured") for mean in (2, 5, 2)
    ]
    assert (analysis.next_runs, analysis.best_predicted) == ((), None)


def test_a_fraction_of_the_grid_finds_the_effects_and_a_best_that_was_not_run():
    frame = binary("abcdef")
    frame["y"] = frame.to_numpy() @ [3, -2, 1, 0.5, -0.4, 0.3] + frame.a * frame.b
    best = frame.y.idxmax()
    analysis = quickly(frame.drop(best).sample(24, random_state=0), fitter="mixture")
    for effect, truth in zip(analysis.effects, [3.5, -1.5, 1, 0.5, -0.4, 0.3], strict=True):
        assert effect.basis == "predicted"
        assert effect.low < truth < effect.high < effect.low + 0.5
    assert analysis.best_predicted.mean == pytest.approx(frame.y[best], abs=0.05)
    assert (analysis.best_predicted.measured, analysis.best.measured) == (False, True)
    assert analysis.trust.error < analysis.trust.error_of_guessing / 4
    assert len(analysis.next_runs) == 5


def test_many_configurations_get_a_named_approximation_and_sampled_backgrounds():
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(
        generator.integers(2, size=(4000, 20)), columns=[f"f{n}" for n in range(20)]
    )
    frame["y"] = frame.f0 * (2 - 3 * frame.f1) + frame.f2 + generator.normal(0, 0.5, 4000)
    analysis = quickly(frame)
    truths = [0.5, -1.5, 1] + [0] * 17
    assert [each.mean for each in analysis.effects] == pytest.approx(truths, abs=0.08)
    assert sum(e.low < t < e.high for e, t in zip(analysis.effects, truths, strict=True)) >= 17
    assert analysis.effects[0].high - analysis.effects[0].low < 0.1
    assert list(analysis.effects[0].reversal.lowers.when) == ["f1"]
    assert analysis.interactions[0].mean == pytest.approx(-3, abs=0.15)
    assert "over a sample of" in analysis.notes[-2]
    assert "least squares on main effects and pairs" in analysis.notes[-1]


@pytest.mark.parametrize("rows", [1, 2, 3, 8])
def test_constant_outcomes_and_a_handful_of_runs_give_an_answer(rows):
    space = Space(factors=[Factor(name=name) for name in "abc"])
    analysis = analyze_results(Results("y", space, grid(space)[:rows], np.full(rows, 0.5)))
    assert {each.mean for each in analysis.effects} <= {0, None}
    assert len(analysis.next_runs) == min(5, 8 - rows)
    assert "Best measured: 0.5" in str(analysis)


@pytest.mark.parametrize(("seed", "given"), [(2**32 - 1, 2**32 - 1), (2**32 + 5, 5)])
def test_a_fitters_seed_has_32_bits(seed, given):
    registry, seeds = Registry(), set()

    class Watched(registry.load("fitters", "mean")):
        def fit(self, space, seen, *, seed):
            seeds.add(seed)
            return super().fit(space, seen, seed=seed)

    registry.add("fitters", "watched", Watched)
    quickly(binary("ab").assign(y=[1, 2, 4, 3]), fitter="watched", seed=seed, registry=registry)
    assert seeds == {given}


def test_a_study_keeps_to_a_fitters_first_revision():
    registry = Registry()

    class Changed(registry.load("fitters", "mean")):
        earlier = (registry.load("fitters", "ridge-main"),)

    registry.add("fitters", "changed", Changed)
    runs = binary("abc").assign(y=[1, 2, 4, 3, 6, 5, 9, 8])[:6]
    found = [
        quickly(runs, fitter=it, registry=registry).effects for it in ("changed", "ridge-main")
    ]
    assert found[0] == found[1] != quickly(runs, fitter="mean").effects


@settings(max_examples=10)
@given(st.lists(st.integers(2, 3), min_size=2, max_size=3), st.integers(0, 99))
def test_on_a_complete_grid_shares_are_those_of_an_analysis_of_variance(shape, seed):
    frame = factorial(**{f"f{n}": list("abc"[:size]) for n, size in enumerate(shape)})
    names = list(frame)
    frame["y"] = np.random.default_rng(seed).normal(size=len(frame))
    importance = quickly(frame, fitter="mean", deterministic=True).importance
    assert [each.share for each in importance] == sorted(
        (e.share for e in importance), reverse=True
    )
    for each in importance:
        others = [name for name in names if name != each.factor]
        alone, rest = (frame.groupby(by).y.transform("mean").var() for by in (each.factor, others))
        assert each.low == each.share == each.high == pytest.approx(alone / frame.y.var())
        assert each.total == pytest.approx(1 - rest / frame.y.var())


def test_the_intervals_of_shares_allow_for_noise():
    frame, covered = binary("abc", repeats=3), []
    for seed in range(20):
        frame["y"] = 2 * frame.a + frame.b + np.random.default_rng(seed).normal(0, 0.5, 24)
        for each in quickly(frame, fitter="mean").importance:
            covered.append(each.low <= {"a": 0.8, "b": 0.2, "c": 0}[each.factor] <= each.high)
            assert each.high - each.low < 0.7
    assert np.mean(covered) > 0.9


def test_folds_give_the_paired_t_interval():
    scores = np.random.default_rng(0).normal(size=(4, 5))
    space = Space(factors=[Factor(name="a"), Factor(name="b")])
    folds = np.tile(np.arange(5), 4)
    results = Results("y", space, grid(space).repeat(5, axis=0), scores.ravel(), folds=folds)
    effect = analyze_results(results, fitter="mean").effects[0]
    paired = scipy.stats.ttest_rel(scores[2:].mean(axis=0), scores[:2].mean(axis=0))
    assert (effect.low, effect.high) == pytest.approx(tuple(paired.confidence_interval()))


def test_a_predicted_range_across_backgrounds_holds_the_interval_and_says_whose_it_is():
    frame = binary("abcde")
    frame["y"] = frame.a * (1 + 4 * frame.b * frame.c) + frame.d
    analysis = quickly(frame.sample(12, random_state=1))
    for effect in analysis.effects:
        assert effect.least <= effect.low < effect.high <= effect.greatest
    assert "the model's, not measured" in str(analysis)


def test_a_narrow_interval_is_not_rounded_to_no_width():
    frame = pd.DataFrame(
        {"arm": list("aaabbb"), "y": [0, 1e-5, 2e-5, 1000, 1000.00001, 1000.00002]}
    )
    assert "+999.99998 to +1000.00002" in str(quickly(frame))


@pytest.mark.parametrize(("repeats", "wild"), [(1, 400.0), (3, 400.0), (3, -30.0)])
def test_a_diverged_run_is_named_with_the_effect_that_the_rest_give(repeats, wild):
    frame = binary("abcd", repeats)
    frame["y"] = 2 - 0.3 * frame.a + np.random.default_rng(0).normal(0, 0.002, len(frame))
    assert quickly(frame).diverged == ()
    frame.loc[5, "y"] = wild
    analysis = quickly(frame)
    [run] = analysis.diverged
    assert run.value == wild
    assert by_factor(analysis)["a"].without_diverged == pytest.approx(-0.3, abs=0.02)
    assert f"driven by {run.where}" in str(analysis)


def test_a_configuration_that_fails_every_time_is_a_result_and_has_not_diverged():
    frame = binary("abcd", repeats=3)
    noise = np.random.default_rng(0).normal(0, 0.01, len(frame))
    frame["y"] = 1 - frame.prod(axis=1) + noise
    assert quickly(frame).diverged == ()


def test_on_a_log_scale_effects_are_ratios_and_the_best_is_in_the_outcomes_units():
    frame = binary("ab")
    frame["y"] = 5 * 2.0**frame.a * 10.0**frame.b
    analysis = quickly(frame, log="y", deterministic=True)
    assert analysis.best.mean == pytest.approx(100)
    assert "\N{MULTIPLICATION SIGN}10 " in str(analysis)
    assert r"$\times 2$" in analysis.export("latex")


@settings(max_examples=10)
@given(st.integers(0, 99))
def test_the_trade_offs_are_the_configurations_that_none_beats(seed):
    frame = binary("abcd")
    frame[["y", "cost"]] = np.random.default_rng(seed).integers(6, size=(16, 2))
    analysis = analyze(frame, ["y", "cost:min"], factors=list("abcd"), fitter="mean")
    pairs = list(zip(frame.y, frame.cost, strict=True))
    unbeaten = [
        p for p in pairs if not any(q != p and q[0] >= p[0] and q[1] <= p[1] for q in pairs)
    ]
    assert [tuple(each.outcomes.values()) for each in analysis.trade_offs] == sorted(unbeaten)[::-1]
    assert [(each.outcome, each.minimize) for each in analysis.others] == [("cost", True)]
