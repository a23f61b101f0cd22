"""Trackers' and tuners' exports. Those that are not made here have the columns of real ones."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from benchproof import UsageError
from benchproof_study._reading.table import read_results


def read(frame, outcome, **options):
    frame.to_csv("runs.csv")
    return read_results(Path("runs.csv"), outcome, **options)


def names(results):
    return [factor.name for factor in results.space.factors]


def rules(results):
    return {(rule.inert, rule.when, rule.equals) for rule in results.space.rules}


@pytest.fixture
def runs():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "nu": 10 ** draw.uniform(-4, 0, 30),
            "shift": draw.choice([-9.0, 1.0], 30),
            "solver": draw.choice(["adam", "lion"], 30),
        }
    )
    return frame.assign(fit=np.log(frame.nu) ** 2 - frame["shift"], stops=draw.integers(3, size=30))


def tuned(storage=None):
    def objective(trial):
        if trial.suggest_categorical("solver", ["adam", "sgd"]) == "sgd":
            trial.suggest_float("momentum", 0, 1)
        trial.set_user_attr("stops", trial.number % 2)
        return -trial.suggest_float("units", 8, 512, log=True)

    sampler = optuna.samplers.TPESampler(seed=1)
    study = optuna.create_study(storage=storage, study_name="s", sampler=sampler)
    study.optimize(objective, n_trials=40)
    return study


def assert_tuned(results):
    assert names(results) == ["params.momentum", "params.solver", "params.units"]
    assert rules(results) == {("params.momentum", "params.solver", "adam")}
    # The trials crowd at the top of the range, so only the first show its scale.
    assert [each.log for each in results.ranges.values() if each.high > 1] == [True]
    assert len(results.values) == 40


def test_optuna_with_two_rows_of_names():
    frame = tuned().trials_dataframe(multi_index=True)
    assert_tuned(read_results(frame, "value"))
    assert_tuned(read(frame.iloc[::-1], "value"))


@pytest.mark.slow
@pytest.mark.parametrize("format_", ["json", "table"])
def test_optunas_command(format_):
    tuned("sqlite:///s.db")
    flags = ["--storage", "sqlite:///s.db", "--study-name", "s", "-f", format_]
    command = [sys.executable, "-c", "from optuna.cli import main; main()", "trials", *flags]
    Path("trials").write_bytes(subprocess.run(command, capture_output=True, check=True).stdout)
    results = read_results(Path("trials"), "value")
    assert sorted(names(results)) == ["params.momentum", "params.solver", "params.units"]


def test_a_grid_search_gives_a_run_for_each_fold():
    grids = [
        {"kernel": ["linear"], "C": [0.1, 1]},
        {"kernel": ["rbf"], "C": [0.1, 1], "gamma": [0.1, "scale"]},
    ]
    search = GridSearchCV(SVC(), grids, cv=3, return_train_score=True).fit(
        *load_iris(return_X_y=True)
    )
    frame = pd.DataFrame(search.cv_results_)
    results = read(frame, "mean_test_score")
    assert names(results) == ["param_C", "param_kernel", "param_gamma"]
    assert rules(results) == {("param_gamma", "param_kernel", "linear")}
    assert results.values[results.folds == 2].tolist() == frame.split2_test_score.tolist()


def test_the_page_of_wandb(runs):
    own = pd.DataFrame({"Name": [f"calm-sweep-{n}" for n in range(30)], "State": "finished"})
    logged = {"Runtime": range(30), "epoch": runs.stops + 7, "grad_norm": runs.fit.diff() ** 2}
    logged |= {"logit_scale": runs.fit % 1, "steps_per_second": runs.fit % 2, "tag": runs.solver}
    results = read(own.join(runs).assign(**logged), "fit")
    assert (names(results), list(results.ranges)) == (["nu", "shift", "solver"], ["nu"])
    assert results.places[3] == "line 5 (calm-sweep-3)"


@pytest.mark.parametrize("spell", [repr, json.dumps])
def test_the_api_of_wandb(runs, spell):
    summaries = [
        {"fit": r.fit, "stops": r.stops, "_wandb": {"runtime": r.Index}} for r in runs.itertuples()
    ]
    configs = [{"nu": r.nu, "net": {"solver": r.solver}, "clip": None} for r in runs.itertuples()]
    frame = pd.DataFrame({"summary": map(spell, summaries), "config": map(spell, configs)})
    results = read(frame.assign(name=[f"run-{n}" for n in range(30)]), "fit")
    assert names(results) == ["config.nu", "config.net.solver"]
    assert results.values.tolist() == runs.fit.tolist()
    frame.loc[2, "config"] = "{'nu': 0.1, ..."
    with pytest.raises(UsageError, match=r"line 4, column 'config'.* is no dictionary"):
        read(frame, "fit")


def test_the_page_of_mlflow(runs):
    own = pd.DataFrame({"Run ID": [f"{n**3:x}f" for n in range(30)], "Status": "FINISHED"})
    page = own.assign(Duration=[f"{n}.5min" for n in range(30)]).join(runs)
    page["shift"] = runs["shift"].map({-9.0: "'-9.0", 1.0: "1.0"})
    page["fit"] = [f"'{-value}" if value > 0 else -value for value in runs.fit]
    results = read(page.assign(estimator_class="pkg." + runs.solver), ["fit", "Duration"])
    assert names(results) == ["nu", "shift", "solver"]
    assert results.values.tolist() == (-runs.fit).tolist()
    assert (results.others[0].values[1], results.others[0].minimize) == (90, True)


def test_ax_whose_metrics_come_first():
    draw = np.random.default_rng(0)
    points = pd.DataFrame(draw.random((40, 4)), columns=["x1", "x2", "x3", "x4"])
    frame = pd.DataFrame(
        {
            "trial_index": range(40),
            "arm_name": [f"{n}_0" for n in range(40)],
            "trial_status": ["ABANDONED", "EARLY_STOPPED", *["COMPLETED"] * 38],
            "generation_node": ["Sobol"] * 10 + ["MBM"] * 30,
            "hartmann": np.sin(9 * points.x1),
            "l2norm": np.linalg.norm(points, axis=1),
        }
    )
    results = read(frame.join(points), "hartmann")
    assert (list(results.ranges), len(results.skipped)) == (names(results), 2)
    assert names(results) == list(points)


def test_ray_tune_with_every_report_or_only_the_last(runs):
    reports = pd.DataFrame(
        {
            "fit": run.fit * (step == run.stops + 2),
            "done": step == run.stops + 2,
            "training_iteration": step,
            "trial_id": f"6f07e_{run.Index:05}",
            "time_total_s": step * run.nu,
            "pid": 100 + run.Index % 2,
            "iterations_since_restore": step,
            "config/nu": run.nu,
            "config/solver": run.solver,
        }
        for run, step in itertools.product(runs.itertuples(), range(1, 5))
        if step <= run.stops + 2
    )
    for frame in (reports, reports[reports.done]):
        results = read(frame, "fit")
        assert names(results) == ["config/nu", "config/solver"]
        assert results.values.tolist() == runs.fit.tolist()
