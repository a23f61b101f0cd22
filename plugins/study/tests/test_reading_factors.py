"""Which columns are proposed as factors, in published files and in trackers' exports."""

from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest

from benchproof_study._reading.table import read_results


def names(results):
    return [factor.name for factor in results.space.factors]


def difference(results, name, start, end):
    place = names(results).index(name)
    labels = np.array(results.space.factors[place].levels)[results.configurations[:, place]]
    return results.values[labels == end].mean() - results.values[labels == start].mean()


@pytest.fixture
def saved(shared):
    return shared / "surfaces" / "as-saved"


def test_a_full_factorial(saved):
    results = read_results(saved / "golf.csv", "y")
    assert names(results) == ["H", "N", "C", "T"]
    assert results.space.factors[2].levels == ("Callaway", "Titleist")
    assert difference(results, "C", "Callaway", "Titleist") == 30.375


def test_a_cumulative_ablation(saved):
    results = read_results(saved / "sam_fast_results.csv", "img_s(avg)")
    assert set(names(results)) == {
        *("sam_model_type", "batch_size", "use_compile", "use_nested_tensor"),
        *("compress", "sam_commit_name"),
    }
    assert "follows from sam_commit_name" in results.left_out["use_half"]
    assert difference(results, "use_nested_tensor", "off", "on") == pytest.approx(18.3589, abs=1e-4)


def test_one_change_at_a_time(saved):
    path = saved / "hlb_cifar10_ablation_results.csv"
    results = read_results(path, "val_acc", where=["epoch=11"])
    assert (names(results), results.space.factors[0].levels[0]) == (["ablation"], "baseline")
    assert difference(results, "ablation", "baseline", "no_flip") == pytest.approx(-0.0025)
    assert read_results(path, "val_acc").values.tolist() == results.values.tolist()


def test_a_wandb_export(saved):
    results = read_results(saved / "burn_cnn_wandb_export.csv", "accuracy_val")
    assert set(names(results)) == {
        *("kernel_size", "batch_size", "conv_layers", "dense_layers", "dropout_rate", "strides"),
        *("dense_units_1", "filters_layer_1", "filters_layer_2", "filters_layer_3"),
    }
    assert difference(results, "kernel_size", "3", "5") == pytest.approx(-0.123457, abs=1e-6)


def test_an_optuna_export():
    def objective(trial):
        rate = trial.suggest_float("lr", 1e-4, 1, log=True)
        depth = trial.suggest_int("depth", 1, 3)
        trial.suggest_categorical("loss", ["hinge", "log"])
        trial.set_user_attr("host", f"node{trial.number % 2}")
        if trial.number == 3:
            trial.report(0.1, step=0)
            raise optuna.TrialPruned
        if trial.number == 5:
            raise ArithmeticError
        return rate * depth

    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed=0))
    study.optimize(objective, n_trials=30, catch=(ArithmeticError,))
    study.trials_dataframe().to_csv("trials.csv")
    for source in (Path("trials.csv"), study.trials_dataframe()):
        results = read_results(source, "value")
        assert names(results) == ["params_depth", "params_loss", "params_lr"]
        assert [run.reason for run in results.skipped] == [
            "its state is PRUNED",
            "its state is FAIL",
        ]
        assert list(results.ranges) == ["params_lr"]
        assert results.ranges["params_lr"].log


def test_an_mlflow_export():
    frame = pd.DataFrame(
        {
            "run_id": [f"{run}ab" for run in range(5)],
            "experiment_id": [1, 1, 2, 2, 2],
            "status": ["FINISHED"] * 4 + ["RUNNING"],
            "artifact_uri": [f"runs/{run}/artifacts" for run in range(5)],
            "start_time": pd.date_range("2025-01-01", periods=5, tz="UTC"),
            "metrics.rmse": [0.5, 0.4, 0.3, 0.2, 0.9],
            "metrics.trees": [10, 10, 20, 20, 20],
            "params.max_depth": ["None", "3", "None", "3", "3"],
            "params.random_state": [1, 1, 2, 2, 2],
            "tags.mlflow.user": ["ana", "bo", "bo", "ana", "bo"],
        }
    )
    results = read_results(frame, "RMSE")
    assert (results.outcome, names(results)) == ("metrics.rmse", ["params.max_depth"])
    assert [run.where for run in results.skipped] == ["row 5"]


GRID = {"a": list("ppppqqqq"), "b": list("rrssrrss"), "y": range(8)}


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("notes", [""] * 8, "empty"),
        ("data_seed", [1, 2] * 4, "replicates"),
        ("Run ID", list("abcdefgh"), "identifies"),
        ("name", list("ccddeeff"), "identifies"),
        ("variant", list("ccddeeff"), "names combinations of a, b"),
        ("took", [f"2025-01-0{day}" for day in (1, 2) * 4], "time"),
        ("Duration", [f"{run}.5min" for run in range(8)], "time"),
        ("valLoss", [1, 2, 2, 2] * 2, "measurement"),
        ("n_params", [10] * 4 + [20] * 4, "measurement"),
        ("rank_test_score", range(8), "measurement"),
        ("viscosity", np.linspace(1, 2, 8), "hardly repeat"),
        ("num_batches", [10] * 4 + [20] * 4, "follows from a"),
        ("learning_rate", [0.1, 0.01] * 4, None),
        ("loss_weight", [0.1, 0.5] * 4, None),
        ("loss", ["l1", "l2"] * 4, None),
        ("precision", [16, 32] * 4, None),
        ("time", [30, 60] * 4, None),
        ("runtime", ["onnx", "torch"] * 4, None),
        ("state", ["Ohio", "Utah"] * 4, None),
        ("name", ["ours", "theirs"] * 4, None),
        ("num_samples", [10, 20] * 4, None),
        ("f1", [-1, 1] * 4, None),
        ("k", [8, 8, 8, 8, 1, 2, 4, 16], None),
        ("confounded", list("uuuuvvvv"), None),
    ],
)
def test_a_column_is_a_factor_or_has_a_reason(name, cells, reason):
    results = read_results(pd.DataFrame(GRID | {name: cells}), "y")
    assert names(results) == (["a", "b"] if reason else ["a", "b", name])
    assert reason is None or reason in results.left_out[name]


@pytest.mark.parametrize(
    ("name", "cells"),
    [("Name", ["full", "no aug", "no ema", "relu"]), ("k", [1, 3, 5, 7]), ("lr", [1, 2, 3, 4])],
)
def test_the_only_setting_is_a_factor_even_with_one_row_each(name, cells):
    frame = pd.DataFrame({name: cells, "loss": [4, 2, 3, 1], "y": [1, 2, 3, 4]})
    assert names(read_results(frame, "y")) == [name]


def test_results_that_are_named_like_settings_are_no_factors():
    draw = np.random.default_rng(3)
    frame = pd.DataFrame({"gate": draw.choice(["on", "off"], 20), "lr": draw.choice([1, 2], 20)})
    frame["train_kappa"], frame["val_kappa"] = draw.random((2, 20))
    frame["epochs_trained"] = draw.integers(20, 50, 20)
    assert names(read_results(frame, "val_kappa")) == ["gate", "lr"]


def test_a_named_range_takes_the_place_of_the_names_that_spell_it():
    sizes = [340, 681, 1021, 1362, 1702, 340, 681]
    frame = pd.DataFrame({"samples": sizes, "acc": np.log(sizes)})
    frame["name"] = [f"with_{size}" for size in sizes]
    assert names(read_results(frame, "acc", ranges="samples")) == ["samples"]


def test_runs_are_said_to_be_pooled_only_if_they_are():
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "acc": [1.0, 2.0, 4.0, 3.0]})
    frame["variant"] = ["plain", "with b", "with a", "both"]
    assert "pooled" in " ".join(read_results(frame, "acc", factors=["a"]).notes)
    assert "pooled" not in " ".join(read_results(frame, "acc", factors=["variant"]).notes)
