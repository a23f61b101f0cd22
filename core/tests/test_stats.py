"""Intervals: their arithmetic, their coverage and what they treat as sampled."""

import random
import statistics

import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st

from benchproof._scoring.stats import interval, t_quantile

SCORES = st.lists(st.floats(0, 1), min_size=2, max_size=12)
POPULATIONS = {
    "uniform": (lambda draw: draw.random(), 1 / 2),
    "bell": (lambda draw: draw.betavariate(5, 5), 1 / 2),
    "both ends": (lambda draw: draw.betavariate(0.5, 0.5), 1 / 2),
    "leaning": (lambda draw: draw.betavariate(2, 5), 2 / 7),
    "mostly low": (lambda draw: draw.betavariate(0.5, 3), 1 / 7),
    "mostly high": (lambda draw: draw.betavariate(3, 0.5), 6 / 7),
    "pass or fail": (lambda draw: float(draw.random() < 0.3), 0.3),
}


def coverage(population, groups, method, trials):
    sample, truth = POPULATIONS[population]
    draw = random.Random(groups)
    bounds = (interval([sample(draw) for _ in range(groups)], method) for _ in range(trials))
    return statistics.fmean(low <= truth <= high for low, high, _ in bounds)


@pytest.mark.parametrize("groups", [2, 6, 8, 22])
@pytest.mark.parametrize("population", POPULATIONS)
def test_the_default_interval_covers_the_true_mean(population, groups):
    assert coverage(population, groups, "auto", trials=3000) >= 0.93


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 5, 7, 21, 100, 10_001])
def test_t_quantiles_equal_scipys(freedom):
    for probability in (0.5, 0.6, 0.975, 0.9995):
        expected = scipy.stats.t.ppf(probability, freedom)
        assert t_quantile(probability, freedom) == pytest.approx(expected, rel=1e-9, abs=1e-9)


def test_the_t_interval_equals_scipys():
    values = [0.4, 0.5, 0.45, 0.62, 0.58]
    expected = scipy.stats.ttest_1samp(values, 0).confidence_interval()
    assert interval(values, "t")[:2] == pytest.approx(tuple(expected))


def test_the_bootstrap_of_a_coin_gives_the_binomial_quantiles():
    assert interval([0.0, 1.0] * 5, "bootstrap")[:2] == pytest.approx((0.2, 0.8))


@given(SCORES)
def test_the_default_holds_the_t_interval_and_the_mean(values):
    low, high, _ = interval(values, "auto")
    t_low, t_high, _ = interval(values, "t")
    assert 0 <= low <= statistics.fmean(values) <= high <= 1
    assert low <= t_low + 1e-11
    assert high >= t_high - 1e-11


@settings(max_examples=30)
@given(SCORES, st.sampled_from(["auto", "t", "bootstrap"]))
def test_intervals_ignore_order_and_stay_within_0_and_1(values, method):
    low, high, _ = found = interval(values, method)
    assert found == interval(values[::-1], method)
    assert 0 <= low <= high <= 1


@pytest.mark.parametrize(
    ("tasks", "repeats", "unit", "basis"),
    [
        (["t0", "t1", "t3"], 2, "group", "Student's t over 2 groups"),
        (["t0", "t3"], 2, "task", "Student's t over 2 tasks, as there is only one group"),
        (["t0"], 3, "repeat", "Student's t over 3 repeats, as there is only one task"),
        (["t0"], 1, None, "no interval from a single episode"),
    ],
)
def test_one_group_falls_back_to_the_level_below(run, tasks, repeats, unit, basis):
    score = run(tasks=tasks, repeats=repeats, interval="t").report.score
    assert (score.unit, score.basis) == (unit, basis)
    assert (score.low is None) == (score.high is None) == (unit is None)


@pytest.mark.parametrize("method", [None, "t", "bootstrap"])
def test_a_reports_interval_is_that_of_its_groups(run, method):
    report = run(**{"interval": method} if method else {}).report
    expected = interval(list(report.groups.values()), method or "auto")
    assert (report.score.low, report.score.high, report.score.method) == expected
