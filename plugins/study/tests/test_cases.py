"""Tables of the shapes that people really have, from the command line to the right value."""

import itertools
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats


@pytest.fixture
def analyze(cli):
    def run(content, *flags, name="runs.csv", text=False):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        Path(name).write_text(content, encoding="utf-8")
        printed = cli("study", "analyze", name, *flags, *([] if text else ["--json"])).stdout
        return " ".join(printed.split()) if text else json.loads(printed)

    return run


def effects(analysis):
    return {(each["factor"], each["from"], each["to"]): each for each in analysis["effects"]}


def means(analysis):
    return {each["to"]: pytest.approx(each["mean"], abs=1e-9) for each in analysis["effects"]}


def by_factor(records):
    return {each["factor"]: each for each in records}


def margin(effect):
    return (effect["high"] - effect["low"]) / 2


def sweep():
    """The best rate is 0.003, the decay does nothing, and lion adds 0.02."""
    draw = np.random.default_rng(5)
    frame = pd.DataFrame(
        {
            "decay": draw.uniform(0, 0.3, 36).round(4),
            "rate": 10 ** draw.uniform(-5, 0, 36),
            "solver": draw.choice(["adam", "lion"], 36),
        }
    )
    bowl = 0.03 * np.log10(frame.rate / 0.003) ** 2
    return frame.assign(value=0.8 - bowl + 0.02 * (frame.solver == "lion"))


@pytest.mark.slow
def test_a_sweep_is_explained_by_its_continuous_rate(analyze):
    frame = sweep().rename(columns=lambda name: name if name == "value" else f"params_{name}")
    analysis = analyze(frame.reset_index(names="number"), "--outcome", "value")
    assert analysis["importance"][0]["factor"] == "params_rate"
    assert analysis["importance"][0]["share"] > 0.93
    assert 0.002 < by_factor(analysis["curves"])["params_rate"]["best"] < 0.0045
    assert by_factor(analysis["effects"])["params_solver"]["mean"] == pytest.approx(0.02, abs=0.003)
    assert analysis["best"]["mean"] == pytest.approx(frame.value.max())
    assert analysis["best"]["setting"]["params_solver"] == "lion"


def test_a_sweep_of_ranges_alone(analyze):
    frame = sweep().query("solver == 'adam'").assign(Status="COMPLETED")
    analysis = analyze(frame[["Status", "value", "decay", "rate"]], "--outcome", "value")
    shares = by_factor(analysis["importance"])
    assert shares["rate"]["share"] > 0.97
    assert shares["decay"]["share"] < 0.01
    assert 0.002 < by_factor(analysis["curves"])["rate"]["best"] < 0.0045


def test_a_range_is_suggested(cli):
    factors = "flip = [false, true]\nrate = { low = 1e-4, high = 0.3, log = true }"
    Path("study.toml").write_text(f'outcome = "f1"\n[factors]\n{factors}')
    lines = cli("study", "suggest", "study.toml", "--count", 8, "--format", "jsonl").stdout
    rates = sorted(json.loads(line)["rate"] for line in lines.splitlines())
    assert 1e-4 <= rates[0] < 1e-3 < 0.03 < rates[-1] <= 0.3


def test_the_folds_of_a_search_give_a_paired_interval(analyze):
    gain = np.array([0.03, -0.02, 0.01, -0.01])
    rows = []
    for alpha, penalty in itertools.product([0.1, 1], ["l1", "l2", "both"]):
        scores = np.array([0.7, 0.8, 0.75, 0.9]) + gain * (alpha == 1) + 0.01 * len(penalty)
        rows.append(
            {"param_alpha": alpha, "param_penalty": penalty}
            | {f"split{fold}_test_score": score for fold, score in enumerate(scores)}
            | {"mean_test_score": scores.mean(), "std_test_score": scores.std()}
        )
    analysis = analyze(pd.DataFrame(rows), "--outcome", "mean_test_score")
    effect = effects(analysis)["param_alpha", "0.1", "1"]
    paired = stats.ttest_1samp(gain, 0).confidence_interval()
    assert (effect["low"], effect["high"]) == pytest.approx(paired, abs=1e-4)


CONDITIONAL = """number,value,params_learner,params_k,params_vote,params_c,params_kernel,state
0,0.50,dummy,,,,,COMPLETE
1,0.52,dummy,,,,,COMPLETE
2,0.90,knn,3,equal,,,COMPLETE
3,0.92,knn,5,equal,,,COMPLETE
4,0.96,knn,5,near,,,COMPLETE
5,0.91,knn,9,near,,,COMPLETE
6,0.88,knn,7,equal,,,COMPLETE
7,0.70,svm,,,0.0213,poly,COMPLETE
8,0.66,svm,,,0.4177,rbf,COMPLETE
9,0.68,svm,,,7.315,poly,COMPLETE
"""


def test_models_with_settings_of_their_own_are_compared(analyze):
    analysis = analyze(CONDITIONAL, "--outcome", "value")
    assert effects(analysis)["params_learner", "dummy", "svm"]["mean"] == pytest.approx(
        0.17, abs=0.01
    )
    assert analysis["best"]["setting"] == {
        "params_learner": "knn",
        "params_k": "5",
        "params_vote": "near",
    }
    own = {"dummy": set(), "knn": {"params_k", "params_vote"}, "svm": {"params_c", "params_kernel"}}
    assert analysis["next_runs"]
    for setting in analysis["next_runs"]:
        assert set(setting) == {"params_learner", *own[setting["params_learner"]]}
    # 3 to 5 is +0.02 in its one matched pair, and +0.04 between the plain means of knn's runs.
    assert 0.015 < effects(analysis)["params_k", "3", "5"]["mean"] < 0.045
    assert "+0.2" not in str(effects(analysis)["params_k", "3", "5"]["caveat"])


def test_a_bold_row_among_ticks_counts(analyze):
    page = """| Crop | Flip | Dice |
|:-:|:-:|--:|
| | | 60.0 |
| ✓ | | 63.0 |
| | ✓ | 61.0 |
| ✓ | ✓ | **66.0** |
"""
    analysis = analyze(page, "--outcome", "Dice", name="table.md")
    assert [each["mean"] for each in analysis["effects"]] == [4, 2]
    assert (analysis["runs"], analysis["best"]["mean"], analysis["next_runs"]) == (4, 66, [])


def test_a_table_in_a_readme_with_a_second_number_in_brackets(analyze):
    page = "# Parser\n\nFast, small, free.\n\n| System | F1 |\n| --- | --- |\n"
    page += "| baseline | 88.5 (80.1) |\n| no beam | 87.0 (79.0) |\n"
    analysis = analyze(page, "--outcome", "F1", name="README.md")
    assert means(analysis) == {"no beam": -1.5}
    assert "--deviation brackets" in analysis["notes"][0]


def test_json_as_a_list_and_by_name(analyze):
    records = [
        {"crop": crop, "flip": flip, "dice": 60 + 3 * crop + flip}
        for crop, flip in itertools.product([False, True], repeat=2)
    ]
    analysis = analyze(json.dumps(records, indent=2), "--outcome", "dice", name="runs.json")
    assert [each["mean"] for each in analysis["effects"]] == [3, 1]
    named = {"no_crop": {"dice": 61}, "baseline": {"dice": 64}, "no_flip": {"dice": 63}}
    analysis = analyze(json.dumps(named, indent=2), "--outcome", "dice", name="runs.json")
    assert means(analysis) == {"no_crop": -3, "no_flip": -1}


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("arm,f1_mean,f1_std,n_runs\nw/o beam,87,0.5,4\nfull,88.5,0.3,4\n", "--outcome f1_mean"),
        ("arm,f1\nw/o beam,87 ± 0.5\nfull,88.5±0.3\n", "--outcome f1 --repeats 4"),
        ("arm,f1,sem,n\nw/o beam,87,0.25,4\nfull,88.5,0.15,4\n", "--outcome f1"),
        (
            "arm;f1\nw/o beam;87,0 (0,5)\nfull;88,5 (0,3)\n",
            "--outcome f1 --repeats 4 --deviation brackets",
        ),
    ],
)
def test_a_mean_with_its_deviation_gives_the_pooled_interval(analyze, content, flags):
    [effect] = analyze(content, *flags.split())["effects"]
    assert (effect["from"], effect["mean"]) == ("full", pytest.approx(-1.5))
    assert margin(effect) == pytest.approx(stats.t.ppf(0.975, 6) * np.sqrt((0.25 + 0.09) / 4))


def test_cumulative_rows_are_steps(analyze):
    ladder = "system,bleu\nPlain,20\n+ Subwords,23\n+ Beam,23.5\n+ Averaging,23.25\n"
    analysis = analyze(ladder, "--outcome", "bleu")
    assert means(analysis) == {"+ Subwords": 3, "+ Beam": 0.5, "+ Averaging": -0.25}
    alone = analyze(ladder, "--outcome", "bleu", "--no-steps")
    assert means(alone) == {"+ Subwords": 3, "+ Beam": 3.5, "+ Averaging": 3.25}


def test_the_reference_is_what_the_others_take_from_unless_it_is_named(analyze):
    scores = {"Linear probe": 60, "ZetaNet w/o mask": 67, "ZetaNet": 70, "ZetaNet w/o pool": 69}
    rows = [(name, seed, at + seed / 4) for name, at in scores.items() for seed in (0, 1, 2)]
    frame = pd.DataFrame(rows, columns=["variant", "seed", "auc"])
    found = means(analyze(frame, "--outcome", "auc"))
    assert found == {"Linear probe": -10, "ZetaNet w/o mask": -3, "ZetaNet w/o pool": -1}
    assert means(analyze(frame, "--outcome", "auc", "--baseline", "linear probe"))["ZetaNet"] == 10


def test_a_number_that_follows_from_a_factor_is_none(analyze):
    rows = [
        (f"h{heads}d{drop}", heads, drop, round(16 / heads, 6), 50 + heads - 10 * drop)
        for heads, drop in itertools.product([3, 6, 14], [0, 0.1, 0.2])
    ]
    frame = pd.DataFrame(rows, columns=["Name", "heads", "drop", "shrink_ratio_heads", "test_acc"])
    analysis = analyze(frame, "--outcome", "test_acc")
    assert means(analysis) == {"6": 3, "14": 11, "0.1": -1, "0.2": -2}
    assert analysis["next_runs"] == []


def test_columns_that_go_one_to_one_are_never_split(analyze):
    rows = [(4, 8, "a", 1), (4, 8, "b", 2), (8, 16, "a", 3), (8, 16, "b", 5), (4, 8, "c", 2)]
    frame = pd.DataFrame(rows, columns=["rank", "alpha", "data", "y"])
    assert analyze(frame, "--outcome", "y")["next_runs"] == [
        {"rank": "8", "alpha": "16", "data": "c"}
    ]


TIMED = """number,value,duration,params_cache,params_width,state
0,0.5,0 days 00:02:00.000000,False,narrow,COMPLETE
1,0.7,0 days 00:06:00.000000,False,wide,COMPLETE
2,0.5,0 days 00:01:30.000000,True,narrow,COMPLETE
3,0.7,0 days 00:05:00.000000,True,wide,COMPLETE
"""


def test_a_duration_is_read_in_seconds_beside_another_outcome(analyze):
    assert means(analyze(TIMED, "--outcome", "duration", "--minimize")) == {"on": -45, "wide": 225}
    both = analyze(TIMED, "--outcome", "duration", "--outcome", "value")
    [other] = both["others"]
    assert (both["minimize"], means(both)) == (True, {"on": -45, "wide": 225})
    assert (other["minimize"], means(other)) == (False, {"on": 0, "wide": 0.2})
    assert {each["setting"]["params_cache"] for each in both["trade_offs"]} == {"on"}


def test_runs_that_stopped_early_count_by_their_last_or_best_row(analyze):
    curves = {"baseline": [5, 7, 9, 8], "no_decay": [5, 6, 6.5], "no_noise": [4, 8, 7, 7.5, 7]}
    rows = [
        (name, seed, epoch, score + seed / 8)
        for name, curve in curves.items()
        for seed in (1, 2)
        for epoch, score in enumerate(curve, start=1)
    ]
    frame = pd.DataFrame(rows, columns=["variant", "seed", "epoch", "val_f1"]).sample(
        frac=1, random_state=0
    )
    assert means(analyze(frame, "--outcome", "val_f1")) == {"no_decay": -1.5, "no_noise": -1}
    best = analyze(frame, "--outcome", "val_f1", "--rows", "best")
    assert means(best) == {"no_decay": -2.5, "no_noise": -1}


def test_a_diverged_run_is_named_with_the_effect_without_it(analyze):
    grid = itertools.product([0, 1], [0, 1], [1, 2, 3])
    rows = [(tie, ema, seed, 3 - 0.5 * tie + 0.01 * ((seed + ema) % 3)) for tie, ema, seed in grid]
    frame = pd.DataFrame(rows, columns=["tie", "ema", "seed", "loss"])
    frame.loc[7, "loss"] = 950.0
    analysis = analyze(frame, "--outcome", "loss", "--minimize")
    assert analysis["diverged"] == [{"where": "line 9", "value": 950}]
    assert analysis["effects"][0]["without_diverged"] == pytest.approx(-0.5, abs=0.01)
    without = analyze(frame, "--outcome", "loss", "--minimize", "--where", "loss<10")
    assert without["effects"][0]["mean"] == pytest.approx(-0.5, abs=0.01)


def test_few_configurations_with_many_repeats_are_warned_of(analyze):
    draw = np.random.default_rng(1)
    points = np.repeat(draw.integers(2, size=(14, 8)), 3, axis=0)
    frame = pd.DataFrame(points, columns=list("abcdefgh")).assign(seed=[1, 2, 3] * 14)
    frame["y"] = 4 * frame.a * frame.b - 3 * frame.c * frame.d + frame.e + draw.normal(0, 1, 42)
    text = analyze(frame, "--outcome", "y", "--fitter", "gp-effect", text=True)
    assert "14 different configurations are few" in text
    assert "is the model's, not measured" in text


def test_each_run_gets_a_seed_of_its_own(cli):
    Path("study.toml").write_text(
        'outcome = "y"\nbudget = 4\nreplicates = 2\ncommand = ["echo", "{flip}", "y={study_run}"]\n'
        "[factors]\nflip = [false, true]"
    )
    cli("study", "run", "study.toml", "--jobs", 3)
    lines = cli("study", "runs", "study.toml", "--format", "jsonl").stdout.splitlines()
    assert [(run["study_run"], run["y"]) for run in map(json.loads, lines)] == [
        (number, number) for number in (1, 2, 3, 4)
    ]


def test_an_epoch_that_is_logged_twice_starts_no_new_run(analyze):
    rows = [
        (model, epoch, start + 0.01 * epoch)
        for model, start in [("big", 0.8), ("small", 0.7)]
        for epoch in range(1, 8)
    ]
    rows.insert(7, ("big", 7, 0.85))
    rows.append(("small", 7, 0.72))
    analysis = analyze(pd.DataFrame(rows, columns=["model", "epoch", "f1"]), "--outcome", "f1")
    assert analysis["runs"] == 2
    assert means(analysis) == {"small": -0.13}
    assert "two rows for one epoch, the later counts" in " ".join(analysis["notes"])


@pytest.mark.parametrize(
    ("name", "flags", "is_noted"),
    [
        ("val_loss", ["val_loss"], True),
        ("val_loss", ["val_loss", "--minimize"], False),
        ("val_loss", ["val_loss:max"], False),
        ("neg_log_loss", ["neg_log_loss"], False),
        ("accuracy", ["accuracy"], False),
    ],
)
def test_a_loss_that_is_maximised_unasked_is_pointed_out(analyze, name, flags, is_noted):
    analysis = analyze(f"gate,{name}\non,0.3\noff,0.5\n", "--outcome", *flags)
    assert any("give --minimize" in note for note in analysis["notes"]) == is_noted


def test_of_two_labels_the_one_with_the_baseline_stays(analyze):
    content = "experiment,description,acc\nwide,Alpha,73\nbaseline,Plain one,70\ndeep,Beta,71\n"
    assert means(analyze(content, "--outcome", "acc")) == {"wide": 3, "deep": 1}


def test_ticks_that_build_on_the_row_above_give_the_tables_own_differences(analyze):
    content = "a,b,c,d,acc\n-,-,-,-,60\n✓,-,-,-,64\n✓,✓,-,-,64.5\n✓,✓,✓,-,67\n✓,✓,✓,✓,68\n"
    found = by_factor(analyze(content, "--outcome", "acc")["effects"])
    assert [found[name]["mean"] for name in "abcd"] == pytest.approx([4, 0.5, 2.5, 1])


def test_too_few_runs_for_numeric_levels_point_to_ranges(analyze):
    content = "width,depth,acc\n8,1,60\n16,2,64\n32,3,65\n8,3,62\n"
    notes = analyze(content, "--outcome", "acc", "--factors", "width,depth")["notes"]
    assert "--range for each of width, depth" in " ".join(notes)
