"""Seeds and folds that configurations share."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from benchproof_study import analyze


def runs(seed, *, shift=1.0, kept=1.0):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame([(a, fold) for a in (0, 1) for fold in range(8)], columns=["a", "fold"])
    shifts = shift * draw.normal(size=8)
    frame["y"] = 0.2 * frame["a"] + shifts[frame["fold"]] + draw.normal(0, 0.05, len(frame))
    return frame.sample(frac=kept, random_state=seed)


def effect_of(frame):
    [effect] = analyze(frame, "y", fitter="gp-effect").effects
    return effect.low, effect.mean, effect.high


@pytest.mark.parametrize("kept", [1, 0.8])
@pytest.mark.parametrize("seed", range(4))
def test_two_levels_give_the_paired_t_interval(seed, kept):
    frame = runs(seed, kept=kept)
    pairs = frame.pivot(index="fold", columns="a", values="y").dropna()
    low, high = scipy.stats.ttest_rel(pairs[1], pairs[0]).confidence_interval()
    assert effect_of(frame) == pytest.approx((low, (low + high) / 2, high))
    assert effect_of(frame[::-1]) == effect_of(frame)


def test_failures_on_the_hard_folds_do_not_flip_the_sign():
    off, on = [60, 70, 80, 90, 95], [None, None, 79, 89, 94]
    frame = pd.DataFrame({"a": [0] * 5 + [1] * 5, "fold": [*range(5)] * 2, "y": off + on})
    analysis = analyze(frame, "y", fitter="gp-effect")
    assert (analysis.effects[0].mean, analysis.best.setting) == (pytest.approx(-1), {"a": "off"})
    assert "Runs are paired by fold" in str(analysis)


def test_seeds_that_do_nothing_change_nothing():
    frame = runs(0, shift=0)
    assert effect_of(frame) == effect_of(frame.drop(columns="fold"))


def test_seeds_that_no_two_configurations_share_change_nothing():
    frame = runs(0).assign(fold=lambda frame: frame["fold"] // 2 + 4 * frame["a"])
    assert effect_of(frame) == effect_of(frame.drop(columns="fold"))


def test_the_best_is_as_uncertain_as_other_seeds_would_make_it():
    frame = runs(1)
    best = analyze(frame, "y", fitter="gp-effect").best
    unpaired = analyze(frame.drop(columns="fold"), "y", fitter="gp-effect").best
    assert best.high - best.low == pytest.approx(unpaired.high - unpaired.low, rel=0.15)


def test_reruns_of_one_seed_do_not_pass_for_an_absence_of_noise():
    rows = [(0, 1, 0.70)] * 3 + [(0, 2, 0.74), (0, 3, 0.68), (0, 4, 0.73)] + [(1, 1, 0.71)] * 2
    low, _, high = effect_of(pd.DataFrame(rows, columns=["a", "seed", "y"]))
    assert low < -0.01
    assert high > 0.01
