"""Ranges and conditional spaces, in the analysis and in the choice of runs."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchproof import Factor, Registry, Rule, Space
from benchproof_study import Analysis, analyze
from benchproof_study._analysis.next_runs import Adviser
from benchproof_study._api import analyze_results
from benchproof_study._reading.results import Range, Results
from benchproof_surface import grid


def sweep(runs, seed):
    """The variances are 1.42 for the rate, 0.25 for the optimiser, and 0 for the dropout."""
    generator = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "rate": 10 ** generator.uniform(-5, -1, runs),
            "dropout": generator.uniform(0, 0.5, runs),
            "optimiser": generator.choice(["adam", "sgd"], runs),
        }
    )
    frame["y"] = -((np.log10(frame.rate) + 3) ** 2) + (frame.optimiser == "sgd")
    return frame.assign(y=frame.y + generator.normal(0, 0.05, runs))


def test_a_sweep_gives_shares_curves_and_effects():
    frame = sweep(60, 0)
    analysis = analyze(frame, "y", fitter="gp-effect")
    assert [each.factor for each in analysis.importance] == ["rate", "optimiser", "dropout"]
    assert [each.share for each in analysis.importance] == pytest.approx([0.85, 0.15, 0], abs=0.03)
    [effect] = analysis.effects
    assert effect.low < 1 < effect.high < effect.low + 0.2
    curve = next(each for each in analysis.curves if each.factor == "rate")
    assert curve.best_low < 1e-3 < curve.best_high < 10 * curve.best_low
    truths = [0.5 - (np.log10(point.value) + 3) ** 2 for point in curve.points]
    assert [point.mean for point in curve.points] == pytest.approx(truths, abs=0.25)
    assert sum(p.low < t < p.high for p, t in zip(curve.points, truths, strict=True)) >= 14
    assert float(analysis.best.setting["rate"]) == pytest.approx(frame.rate[frame.y.idxmax()])
    assert all(1e-5 < float(each["rate"]) < 0.1 for each in analysis.next_runs)
    assert "gp-effect takes no ranges, so gp-range takes its place" in str(analysis)
    assert "crowd" not in str(analysis)
    assert r"rate & 8" in analysis.export("latex")
    assert Analysis.model_validate_json(analysis.export("json")) == analysis


@pytest.mark.slow
def test_the_order_of_rows_changes_nothing_and_crowded_runs_are_called_so():
    frame = sweep(300, 1)
    frame = pd.concat([frame[:8], frame[8:].query("rate > 0.01 and dropout < 0.2")])
    analysis = analyze(frame, "y")
    assert "The runs crowd into part of the space" in str(analysis)
    assert analyze(frame[::-1], "y") == analysis


@pytest.mark.slow
def test_two_ranges_that_matter_only_together():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (80, 2)), columns=["a", "b"])
    analysis = analyze(frame.assign(y=frame.a * frame.b), "y", ranges=["a", "b"])
    assert all(each.share < 0.02 and each.total > 0.95 for each in analysis.importance)
    [interaction] = analysis.interactions
    assert interaction.mean == pytest.approx(1, abs=0.15)


def test_models_with_settings_of_their_own_are_compared():
    generator = np.random.default_rng(0)
    own = generator.uniform(0, 1, (2, 25))
    parts = [
        {"model": "bayes", "y": np.full(3, 0.2)},
        {"model": "net", "decay": own[0], "y": own[0]},
        {"model": "tree", "pruning": own[1], "y": 1.5 - own[1]},
    ]
    analysis = analyze(
        pd.concat(map(pd.DataFrame, parts)), "y", factors=["model", "decay", "pruning"]
    )
    middles = (own.min(axis=1) + own.max(axis=1)) / 2
    truths = [middles[0] - 0.2, 1.3 - middles[1]]
    assert [each.mean for each in analysis.effects] == pytest.approx(truths, abs=0.02)
    for curve in analysis.curves:
        truths = [p.value if curve.factor == "decay" else 1.5 - p.value for p in curve.points]
        assert [point.mean for point in curve.points] == pytest.approx(truths, abs=0.03)
    assert list(analysis.best.setting) == ["model", "pruning"]
    assert {tuple(each) for each in analysis.next_runs} <= {
        ("model", "decay"),
        ("model", "pruning"),
    }


def test_a_model_whose_own_settings_cannot_be_separated_is_compared_as_it_was_run():
    frame = pd.DataFrame(
        [("a", None, None, 1), ("a", None, None, 1.2), ("b", "p", "x", 3), ("b", "q", "y", 4)] * 2
        + [("b", "r", "y", 8)],
        columns=["model", "one", "two", "y"],
    )
    effect = analyze(frame, "y", factors=["model", "one", "two"], fitter="gp-effect").effects[0]
    assert (effect.mean, effect.basis) == (pytest.approx(3.9), "measured")
    assert "as they were run" in effect.caveat


@pytest.mark.parametrize("outcomes", [[1], [1, 2], [1, 1, 1, 1], [1, 5, 2], [1e-200, 3e-200, 0]])
def test_a_handful_of_runs_along_a_range_give_an_answer(outcomes):
    space = Space(factors=[Factor(name="size", levels=["1", "2", "5", "9"])])
    ranges = {"size": Range(1, 9, log=True, integer=True)}
    results = Results("y", space, grid(space)[: len(outcomes)], np.array(outcomes, float), ranges)
    analysis = analyze_results(results)
    assert analysis.best.mean == max(outcomes)
    assert {each["size"] for each in analysis.next_runs} <= set("23456789")
    assert analysis.export("html")


def no_runs(space, **fields):
    return Results("y", space, grid(space)[:0], np.zeros(0), **fields)


def test_first_runs_are_spread_along_ranges_and_leave_inert_settings_out():
    space = Space(
        factors=[Factor(name="decay"), Factor(name="rate", levels=["1e-05", "0.1"])],
        rules=[Rule(inert="rate", when="decay", equals="0")],
    )
    results = no_runs(space, ranges={"rate": Range(1e-5, 0.1, log=True)})
    adviser = Adviser(Registry(), "mixture", 0)
    first = adviser.suggest(results, 4)
    settings = first + adviser.suggest(results, 5, pending=first)
    assert settings.count({"decay": "0"}) == 1
    exponents = np.sort([np.log10(float(each["rate"])) for each in settings if "rate" in each])
    assert 0.1 < np.diff(exponents).min() < np.diff([-5, *exponents, -1]).max() < 1.2


def test_a_few_runs_are_repeated_for_the_noise_and_more_once_nothing_is_new():
    space = Space(factors=[Factor(name=name) for name in "abcde"])
    points, adviser = grid(space), Adviser(Registry(), "mean", 0)
    chosen = []
    while True:
        results = replace(no_runs(space), configurations=points[chosen], values=np.sqrt(chosen))
        if not (settings := adviser.suggest(results, 2, most_runs=2)):
            break
        chosen += [int("".join(each.values()), 2) for each in settings]
    assert len(set(chosen[:8])) == 8
    assert len(set(chosen[:30])) == 27
    assert Counter(chosen) == dict.fromkeys(range(32), 2)
    half = replace(results, configurations=points[:30], values=np.arange(30.0))
    assert len(adviser.suggest(half, 9)) == 2


@pytest.mark.slow
def test_the_shares_of_a_sweep_are_also_given_without_its_diverged_runs():
    frame = sweep(50, 2)
    frame.loc[[3, 9], "y"] = [-400, -3e6]
    analysis = analyze(frame, "y", factors=["rate", "dropout", "optimiser"])
    assert [each.value for each in analysis.diverged] == [-400, -3e6]
    shares = {each.factor: each.without_diverged for each in analysis.importance}
    assert shares == pytest.approx({"rate": 0.85, "optimiser": 0.15, "dropout": 0}, abs=0.05)
    assert "Without them, the shares of variance are: rate 8" in str(analysis)
    assert analysis.effects[0].without_diverged == pytest.approx(1, abs=0.1)
