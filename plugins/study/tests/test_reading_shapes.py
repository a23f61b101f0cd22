"""Ranges, results among the settings, printed numbers, baselines, logs and conditions."""

import itertools
import math
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchproof import UsageError
from benchproof_study._reading.quantities import parse_duration
from benchproof_study._reading.results import Range
from benchproof_study._reading.table import read_results


def read(content, outcome="y", **options):
    if isinstance(content, str):
        Path("runs.csv").write_text(content.replace(" / ", "\n"), encoding="utf-8")
        content = Path("runs.csv")
    return read_results(content, outcome, **options)


def levels(results):
    return {factor.name: factor.levels for factor in results.space.factors}


def drawn(rows=40):
    draw = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "p": draw.random(rows),
            "C": 10 ** draw.uniform(-3, 3, rows),
            "trees": draw.integers(50, 500, rows),
            "kernel": draw.choice(["a", "b"], rows),
        }
    )


def test_ranges_are_found_by_their_values_even_if_one_decides_the_outcome():
    results = read(drawn().eval("y = 5 * p").assign(spent=np.random.default_rng(2).random(40)))
    kinds = {name: (each.log, each.integer) for name, each in results.ranges.items()}
    assert kinds == {"p": (False, False), "C": (True, False), "trees": (False, True)}
    assert list(results.left_out) == ["spent"]
    assert "--factors" in results.notes[0]


def test_another_score_beside_the_outcome_is_no_range_unless_it_is_named():
    frame = drawn().eval("kappa = p ** 4").eval("y = p ** 5")
    results = read(frame)
    assert list(results.ranges) == ["p", "C", "trees"]
    assert "--range 'kappa'" in results.notes[0]
    assert read(frame.drop(columns="p"), ranges="kappa:linear").ranges["kappa"].log is False


def test_ranges_may_stand_on_both_sides_of_the_outcome():
    frame = drawn().rename(columns={"p": "dropout", "C": "lr"}).eval("f = sin(9 * dropout)")
    assert list(read(frame[["dropout", "f", "trees", "lr"]], "f").ranges) == [
        "dropout",
        "trees",
        "lr",
    ]


def test_a_grid_stays_levels_however_long_its_numbers():
    grid = itertools.product(np.logspace(-4, -1, 8), np.linspace(0, 1, 7))
    frame = pd.DataFrame(grid, columns=["C", "nu"]).assign(y=range(56))
    assert (list(levels(read(frame))), read(frame).ranges) == (["C", "nu"], {})
    assert read(frame, ranges="nu").ranges == {"nu": Range(0, 1)}
    assert read(drawn().assign(y=1), levels="trees").ranges.keys() == {"p", "C"}


def test_a_word_among_the_numbers_of_a_range_is_a_choice_of_its_own():
    frame = drawn().assign(y=1).astype({"trees": object})
    frame.loc[:5, "trees"] = "auto"
    results = read(frame)
    assert levels(results)["trees (kind)"] == ("a number", "auto")
    assert [(rule.inert, rule.equals) for rule in results.space.rules] == [("trees", "auto")]
    assert len(results.values) == 40


def test_conditions_form_chains():
    results = read(
        "model,kernel,gamma,depth,y / svm,flat,,,1 / svm,rbf,1,,2 / svm,rbf,2,,3"
        " / tree,,,2,4 / tree,,,4,5"
    )
    assert {(rule.inert, rule.when, rule.equals) for rule in results.space.rules} == {
        ("kernel", "model", "tree"),
        ("gamma", "kernel", "flat"),
        ("depth", "model", "svm"),
    }


@pytest.mark.parametrize(
    ("content", "factors"),
    [
        ("memory,plan,y / 0,0,1 / 1,0,2 / 0,1,3 / 1,1,5", "memory plan"),
        ("y,memory,plan / 1,off,off / 2,on,off / 3,off,on / 5,on,on", "memory plan"),
        ("name,memory,plan,y / all,on,on,1 / m,off,on,2 / p,on,off,3", "memory plan"),
        ("cost,a,y / 1,p,1 / 10,p,2 / 100,p,3 / 1,q,1 / 10,q,2 / 100,q,3", "cost a"),
        ("a,seed,y,converged / p,1,1,True / p,2,2,False / q,1,3,True / q,2,4,True", "a"),
        ("Model,Layers,Params,y / small,6,11.7M,1 / base,12,25.6M,2 / large,24,86M,3", "Model"),
        ("a,kappa,y / p,0.4712,1 / q,0.5133,2 / r,0.2918,3", "a"),
        ("data,classes,a,y / u,2,p,1 / u,2,q,2 / v,9,p,3 / v,9,q,4 / w,2,p,5 / w,2,q,6", "data a"),
        ("pool,extra,y / max,a,0.7 / first,b,0.75 / mean,,0.79", "pool"),
        ("size,y / 7B,1 / 13B,2 / 70B,3 / 1.5B,0", "size"),
    ],
    ids=range(10),
)
def test_values_outweigh_names(content, factors):
    results = read(content)
    assert list(levels(results)) == factors.split()
    assert len(results.values) == content.count(" / ")


def test_a_measures_name_may_belong_to_a_series():
    frame = pd.DataFrame(np.random.default_rng(0).random((30, 6))).add_prefix("r")
    assert "r2" in read(frame, "r5").ranges


def test_versions_are_not_numbers():
    versions = "python,y / 3.10,1 / 3.9,2 / 3.1,3 / 3.12,4"
    assert levels(read(versions)) == {"python": ("3.1", "3.9", "3.10", "3.12")}
    assert read(versions, where=["python=3.10", "python=3.9"]).values.tolist() == [1, 2]
    doubtful = "v,y / 0.1,1 / 0.10,2 / 0.2,3"
    assert "--levels v" in read(doubtful).notes[0]
    assert levels(read(doubtful, levels="v")) == {"v": ("0.1", "0.2", "0.10")}


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1h\N{NO-BREAK SPACE}2m 3s", "350ms"], [3723, 0.35]),
        (["1 day, 0:00:01.5", "2-00:00:00"], [86_401.5, 172_800]),
        (["PT1M30S", "1:30"], [90, 90]),
        (["75.5†", "72.0 (+2.0)"], [75.5, 72]),
        (["12 GB", "8.5 GB"], [12, 8.5]),
        (["85 ± 2%", "80% +/- 1"], [0.85, 0.8]),
        (["1.5 ± 0.1 min", "20 s ± 2 s"], [90, 20]),
    ],
)
def test_printed_numbers(cells, values):
    assert read(pd.DataFrame({"a": ["p", "q"], "y": cells})).values.tolist() == values


@given(st.integers(0, 10**12))
def test_durations_as_python_and_pandas_print_them(microseconds):
    length = timedelta(microseconds=microseconds)
    for text in (str(length), str(pd.Timedelta(length)), pd.Timedelta(length).isoformat()):
        assert parse_duration(text) == pytest.approx(length.total_seconds(), abs=1e-7)


@settings(max_examples=30)
@given(st.floats(-100, 100), st.floats(0, 10), st.integers(2, 50))
def test_a_rows_runs_have_its_mean_and_deviation(mean, deviation, count):
    frame = pd.DataFrame({"a": ["p", "q"], "y": [mean, 0], "y_std": [deviation, None]})
    *runs, other = read(frame, repeats=count).values
    assert (len(runs), other) == (count, 0)
    assert (np.mean(runs), np.std(runs, ddof=1)) == pytest.approx((mean, deviation), abs=1e-9)


def test_a_deviation_without_a_count_or_within_runs_gives_no_runs():
    uncounted = read("a,y / p,1 ± 0.1 / q,2 ± 0.2")
    assert (len(uncounted.values), "--repeats N" in uncounted.notes[0]) == (2, True)
    assert (
        len(read("a,seed,y,y_std,n / p,1,1,9,50 / p,2,2,9,50 / q,1,3,9,50 / q,2,4,9,50").values)
        == 4
    )


def test_a_column_for_each_seed():
    results = read("a,seed 1,seed 2,seed 3,y / p,1,2,3,2 / q,2,3,5,3.33")
    assert (results.values.tolist(), list(levels(results))) == ([1, 2, 3, 2, 3, 5], ["a"])
    assert results.seeds["seed"].tolist() == [0, 1, 2] * 2


@pytest.mark.parametrize(
    "labels",
    [
        "full | baseline | no_aug | no_ema",
        "Ours (full) | Another | Ours \N{MINUS SIGN} gating",
        "zeta | - dropout | - norm",
        "ResNet | ResNet + SE | ResNet + CBAM | DenseNet",
        "Baseline (2020) | Aug | Mix",
        "control | base-large | alpha",
    ],
)
def test_the_default_baseline_is_the_same_in_any_order(labels):
    labels = labels.split(" | ")
    for order in (labels, labels[::-1]):
        assert levels(read(pd.DataFrame({"arm": order, "y": 1})))["arm"][0] == labels[0]


def test_a_baseline_is_a_level_or_a_run():
    table = "name,a,b,y / one,1,1,1 / two,1,2,2 / three,2,1,3 / four,2,2,4"
    assert levels(read(table, baseline="b=2.0")) == {"a": ("1", "2"), "b": ("2", "1")}
    results = read(table, baseline="three")
    assert levels(results) == {"a": ("2", "1"), "b": ("1", "2")}
    assert results.configurations[2].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("labels", "steps", "expected"),
    [
        ("Z,Z+B,Z+B+A", None, True),
        ("Z,+B,+A,+A+B", None, False),
        ("Z,+B,+A,Full", None, False),
        ("fp32,bf16,compiled", True, True),
    ],
)
def test_steps(labels, steps, expected):
    results = read(pd.DataFrame({"arm": labels.split(","), "y": 1}), steps=steps)
    if expected:
        assert (results.steps, levels(results)["arm"]) == (("arm",), tuple(labels.split(",")))
    else:
        assert (results.steps, "--steps" in results.notes[0]) == ((), True)


def test_a_log_without_seeds_and_with_a_schedule():
    rows = [
        (solver, rate, epoch, rate * 0.9**epoch, (epoch + end) % 3 == 0, end + epoch / 10)
        for solver, rate, end in itertools.product("ab", [0.1, 0.01], [5, 7])
        for epoch in range(end + 1)
    ]
    results = read(pd.DataFrame(rows, columns=["solver", "start", "epoch", "lr", "is_best", "y"]))
    assert (list(levels(results)), results.values.tolist()) == (["solver", "start"], [5.5, 7.7] * 4)


@pytest.mark.parametrize("nan", ["nan", ""])
def test_a_run_that_ends_in_nan_does_not_count_by_its_last_number(nan):
    ends = {"p": "3", "q": nan, "r": "4"}
    log = "".join(
        f" / {a},1, / {a},2,1 / {a},3,2 / {a},4,2 / {a},5,2 / {a},6,{end}"
        for a, end in ends.items()
    )
    results = read(f"a,epoch,y{log}")
    assert (results.values.tolist(), [run.where for run in results.skipped]) == (
        [3, 4],
        ["line 13"],
    )


def test_iterations_are_repeats_unless_the_outcome_follows_them():
    frame = pd.DataFrame(itertools.product("pq", range(10)), columns=["a", "iteration"])
    assert len(read(frame.eval("y = iteration ** 0.5")).values) == 2
    repeats = read(frame.assign(y=np.random.default_rng(0).random(20)))
    assert (len(repeats.values), "--rows last" in repeats.notes[0]) == (20, True)


def test_the_epoch_at_which_each_run_ended_makes_no_log():
    ends = np.random.default_rng(0).integers(10, 40, 12)
    assert len(read(pd.DataFrame({"a": list("pq") * 6, "epoch": ends, "y": 1})).values) == 12


TIMED = "a,day,took,y / p,2025-01-01,50s,1 / q,2025-01-02T10:00,2min,2 / r,2025-01-03,1h,4"


@pytest.mark.parametrize(
    ("where", "values"),
    [
        ("y>1", [2, 4]),
        ("y <= 2", [1, 2]),
        ("a!=q", [1, 4]),
        ("took<3min", [1, 2]),
        ("day<=2025-01-02", [1, 2]),
    ],
)
def test_where_compares(where, values):
    assert read(TIMED, where=where).values.tolist() == values


def test_outcomes_have_their_own_direction_and_scale():
    results = read(TIMED, ["y:min", "took:max"], log="y")
    assert (results.minimize, results.others[0].minimize) == (True, False)
    assert results.values.tolist() == pytest.approx([0, math.log(2), math.log(4)])
    assert read("a,FID ↓ / p,1 / q,2", "FID").minimize


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("a,y / p,1 / q,0", {"log": "y"}, "line 3, column 'y': 0 has no logarithm"),
        (TIMED, {"log": "a"}, "--log takes an outcome"),
        (TIMED, {"where": "a>1"}, "a has no numbers to compare"),
        (TIMED, {"baseline": "z"}, "is no level of a factor. Levels of a: p, q, r"),
        (TIMED, {"repeats": 3}, "no deviation of y was found"),
        (TIMED, {"ranges": "a"}, "a cannot be a range"),
        ("a,b,y / 1,1,1 / 1,2,2 / 2,1,3", {"baseline": "2"}, "as in --baseline a=2"),
        ("a,y / p,5s / q,6s / r,7", {}, "line 4, column 'y': '7' has no unit of time"),
        ("a,y / p,5 GB / q,600 MB", {}, "Use one unit"),
        ("a;y / p;1,250 ± 100 / q;2,500 ± 100", {}, "may mark decimals or thousands"),
    ],
    ids=range(10),
)
def test_a_refusal_names_its_cause(content, options, cause):
    with pytest.raises(UsageError) as raised:
        read(content, **options)
    assert cause in str(raised.value)
