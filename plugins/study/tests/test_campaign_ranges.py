"""Studies with ranges, conditional settings, several outcomes, seconds and repeats."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchproof import Registry, UsageError
from benchproof_study import Study
from benchproof_study._campaign.placeholders import fill_in
from benchproof_study._campaign.planning import make_plan
from benchproof_study._campaign.scores import read_score

FACTORS = """[factors]
model = ["tree", "net"]
depth = { low = 2, high = 12, when = { model = "tree" } }
rate = { low = 1e-5, high = 0.1, log = true, when = { model = "net" } }
act = { levels = ["relu", "tanh"], when = { model = "net" } }
"""


@pytest.fixture
def study(cli):
    Path("study.toml").write_text(f'outcome = ["y", "cost:min"]\n{FACTORS}')
    return lambda verb, *words, exits=0: cli("study", verb, "study.toml", *words, exits=exits)


def edit(old, new):
    path = Path("study.toml")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_suggestions_have_only_their_models_settings_and_come_back_by_them(study):
    Path("todo.csv").write_text(study("suggest", "--count", 8, "--format", "csv").stdout)
    todo = pd.read_csv("todo.csv")
    trees, nets = todo[todo.model == "tree"], todo[todo.model == "net"]
    assert len(trees) > 1 < len(nets)
    assert trees.depth.isin(range(2, 13)).all()
    assert nets.rate.between(1e-5, 0.1).all()
    assert trees[["rate", "act"]].isna().all(axis=None)
    assert nets.depth.isna().all()
    done = todo.drop(columns="study_run").assign(y=range(8), cost="1m 30s")
    done.to_csv("done.csv", index=False, sep=";", decimal=",")
    assert study("tell", "done.csv").stdout == "8 recorded.\n"
    runs = Study.open("study.toml").runs()
    assert (list(runs.y), set(runs.cost)) == (list(range(8)), {90})
    assert json.loads(Path("study.runs/journal.jsonl").read_text().splitlines()[0])["format"] == 2


def test_a_study_of_levels_is_still_stored_in_format_1(study):
    Path("study.toml").write_text('outcome = "y"\n[factors]\na = [0, 1]')
    study("tell", "a=1", "y=2")
    entry = json.loads(Path("study.runs/journal.jsonl").read_text())
    assert entry["format"] == 1
    assert {"ranges", "others"}.isdisjoint([*entry["study"], *entry["runs"][0]])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("model=tree depth=40 y=1", "depth=40 is outside its range of 2 to 12"),
        ("model=tree depth=2.5 y=1", "not a whole number"),
        ("model=net act=relu y=1", "rate is not given"),
        ("model=tree depth=3 y=1 cost=high", "cost is 'high', not a number"),
        ("model=tree depth=3 y=1 study_seconds=-1", "study_seconds is below 0"),
    ],
)
def test_a_wrong_result_is_refused(study, words, message):
    assert message in study("tell", *words.split(), exits=2).stderr


def test_a_further_outcome_may_be_told_later_but_not_changed(study):
    study("suggest")
    study("tell", "study_run=1", "y=1")
    study("tell", "study_run=1", "y=1", "cost=5")
    assert "has y=1.0 cost=5.0" in study("tell", "study_run=1", "y=1", "cost=6", exits=2).stderr
    assert list(Study.open("study.toml").runs().cost) == [5]


def test_a_range_may_be_narrowed_but_a_condition_not_dropped(study):
    for depth in (2, 3, 11):
        study("tell", "model=tree", f"depth={depth}", f"y={depth}")
    edit("high = 12", "high = 6")
    analysis = json.loads(study("show", "--json").stdout)
    assert analysis["skipped"] == [
        {"where": "run 3", "reason": "depth=11 is outside its range of 2 to 6"}
    ]
    assert "No run has given cost." in analysis["notes"]
    edit(', when = { model = "net" } }\nact', " }\nact")
    assert "run 1 had no rate, and would now have one" in study("runs", exits=2).stderr


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"factors": {"a": {"low": 2, "high": 1}}}, "factors.a: low must be below high"),
        ({"factors": {"a": {"low": 0, "high": 1, "log": True}}}, "low must be above 0"),
        ({"factors": {"a": {"low": "1e-5", "high": 1}}}, "factors.a.low: an end of a range is"),
        ({"factors": {"a": {"low": 1, "hihg": 2}}}, "did you mean 'high'"),
        ({"factors": {"a": {"low": 1, "high": 2, "levels": [1, 2]}}}, "not both"),
        ({"factors": {"a": {"levels": [1, 2], "when": {"a": 1}}}}, "cannot depend on itself"),
        ({"factors": {"a": {"levels": [1, 2], "when": {"b": 1}}}}, "there is no factor 'b'"),
        ({"factors": {"a": {"low": 1, "high": 9}}, "forbidden": [{"a": 1}]}, "a is a range"),
        ({"budget": "2h"}, 'write budget_seconds = "2h"'),
        ({"budget_seconds": "soon"}, "give a number of seconds"),
        ({"outcome": ["y", "y:min"]}, "each once"),
    ],
)
def test_a_mistake_in_the_plan_is_named(keys, message):
    with pytest.raises(UsageError) as raised:
        make_plan({"outcome": "y", "factors": {"a": [0, 1]}} | keys, Registry(), "plan")
    assert message in str(raised.value)


def test_the_ends_of_a_range_give_its_type():
    ends = {"whole": (1, 9), "share": (0, 1), "real": (1.0, 9)}
    factors = {name: {"low": low, "high": high} for name, (low, high) in ends.items()}
    asked = Study(factors | {"python": ["3.1", "3.10"]}, "y").ask(4)
    assert [type(value) for value in asked.iloc[0]] == [int, float, float, str]
    assert set(asked.python) == {"3.1", "3.10"}


def test_a_command_is_not_given_the_options_of_absent_factors():
    command = ["run", "--a={a}", "--b", "{b}", "b={b}", "{b}", "--both={a},{b}"]
    factors = {"a": [0, 1], "b": {"levels": [2, 3], "when": {"a": 1}}}
    keys = {"outcome": "y", "factors": factors, "command": command, "environment": {"B": "{b}"}}
    plan = make_plan(keys, Registry(), "plan")
    assert fill_in(plan, {"a": "0"}) == (["run", "--a=0", "", "--both=0,"], {"B": ""})
    whole = ["run", "--a=1", "--b", "3", "b=3", "3", "--both=1,3"]
    assert fill_in(plan, {"a": "1", "b": "3"}) == (whole, {"B": "3"})


def test_several_outcomes_are_read_by_name():
    printed = "y=0.5 cost=250ms\n7"
    assert [read_score(printed, name, is_alone=False) for name in ("y", "cost")] == [0.5, 0.25]


def test_a_budget_in_seconds_counts_pending_runs_as_usual_ones():
    study = Study({"a": range(9)}, "y", budget_seconds=100, fitter="gp-effect")
    study.tell(study.ask(2).assign(y=[1, 2], study_seconds=[10, 30]))
    assert (len(study.ask(2)), len(study.ask(5)), len(study.ask())) == (2, 1, 0)


def test_a_run_ends_when_its_seconds_are_spent_and_gives_trade_offs(study):
    Path("study.toml").write_text(
        'outcome = ["y", "cost:min"]\nbudget_seconds = 0.0001\nfitter = "gp-effect"\n'
        'command = ["echo", "y={a}", "cost={a}{b}"]\n[factors]\na = [1, 2]\nb = [1, 2]'
    )
    assert "budget of 0.0001 seconds is spent" in study("run").stderr
    assert len(Study.open("study.toml").runs()) == 1
    edit("0.0001", '"1h"')
    best = json.loads(study("run", "--json").stdout)["trade_offs"]
    assert sorted(each["outcomes"]["cost"] for each in best) == [11, 21]


def test_most_runs_go_to_new_configurations_while_there_are_any():
    factors, noise = {name: [0, 1] for name in "abcdefg"}, np.random.default_rng(0)
    study = Study(factors, "y", budget=24, replicates=3, fitter="gp-effect")
    while len(asked := study.ask(6)):
        study.tell(asked.assign(y=asked.a + noise.normal(0, 0.1, len(asked))))
    assert 20 <= len(study.runs().drop_duplicates(list(factors))) < 24


def test_an_inert_factor_takes_a_level_that_is_allowed():
    rules, forbidden = [{"inert": "b", "when": "a", "equals": 0}], [{"a": 0, "b": 0}]
    asked = Study({"a": [0, 1], "b": [0, 1]}, "y", rules=rules, forbidden=forbidden).ask(9)
    assert sorted(map(tuple, asked.to_numpy())) == [(0, 1), (1, 0), (1, 1)]


@pytest.mark.slow
def test_a_study_finds_the_best_rate():
    factors = {"rate": {"low": 1e-5, "high": 1, "log": True}, "idle": {"low": 0, "high": 1}}
    study = Study(factors, "loss", minimize=True, budget=20)
    while len(asked := study.ask(5)):
        study.tell(asked.assign(loss=np.log10(asked.rate.astype(float) / 0.01) ** 2))
    analysis = study.analyze()
    assert (analysis.importance[0].factor, analysis.curves[0].factor) == ("rate", "rate")
    assert 0.005 < analysis.curves[0].best < 0.02
