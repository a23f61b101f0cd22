"""Asking and telling, on the command line and in Python."""

import csv
import io
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchproof import UsageError
from benchproof_study import Study

PLAN = """
outcome = "score"
fitter = "gp-effect"
rules = [{ inert = "width", when = "filter", equals = false }]
[factors]
filter = [false, true]
width = [-1, 0.5]
norm = ["None", "=l2"]
"""


@pytest.fixture
def study(cli):
    Path("study.toml").write_text(PLAN)
    return lambda verb, *words, exits=0: cli("study", verb, "study.toml", *words, exits=exits)


def runs():
    return Study.open("study.toml").runs()


def test_suggestions_are_pending_until_released(study):
    def suggested(count):
        lines = study("suggest", "--count", count, "--format", "jsonl").stdout.splitlines()
        return [tuple(json.loads(line).values())[1:4] for line in lines]

    first, second = suggested(2), suggested(9)
    assert first == [(False, -1, "None"), (True, 0.5, "=l2")]
    assert len({*first, *second}) == len(first + second) == 6
    assert "every allowed one is taken" in study("suggest").stderr
    assert study("release", 2).stdout == "1 released.\n"
    assert "Not pending: run 2" in study("release", 2, exits=2).stderr
    assert suggested(9) == first[1:]
    assert study("release").stdout == "6 released.\n"


def test_a_sheet_is_filled_in_bit_by_bit_and_counts_once(study):
    printed = study("suggest", "--count", 3, "--format", "csv").stdout
    assert printed.startswith("study_run,filter,width,norm,score\n1,false,-1,None,\n")
    assert "2,true,0.5,'=l2,\n" in printed
    header, *lines = printed.splitlines()

    def tell(*scores, flags=(), exits=0):
        Path("done.csv").write_text("\n".join([header, *map(str.__add__, lines, scores)]))
        return study("tell", "done.csv", *flags, exits=exits)

    assert tell("-1.5", "", "").stdout == "1 recorded, 2 left out.\n"
    assert tell("-1.5", "2", "OOM").stdout == "1 recorded, 1 recorded as failed, 1 known already.\n"
    assert tell("-1.5", "2", "OOM").stdout == "3 known already.\n"
    assert "run 2 already has score=2.0" in tell("-1.5", "7", "4", exits=2).stderr
    assert list(runs().study_status) == ["ok", "ok", "failed"]
    tell("-1.5", "7", "4", flags=["--replace"])
    exported = study("runs", "--format", "csv").stdout
    assert [row["score"] for row in csv.DictReader(io.StringIO(exported))] == ["-1.5", "7.0", "4.0"]
    Path("all.csv").write_text(exported)
    assert study("tell", "all.csv").stdout == "3 known already.\n"


def test_a_growing_log_without_numbers_keeps_its_replicates(study):
    study("suggest")
    log = "Ablation\n\nFilter;Width;Norm;Score\noff;;none;0,5\nOFF;;None;0,5\n"
    Path("log.csv").write_text(log, encoding="utf-8-sig")
    assert study("tell", "log.csv").stdout == "2 recorded.\n"
    Path("log.csv").write_text(log + "yes;0,50;=l2;75%\n")
    assert study("tell", "log.csv").stdout == "1 recorded, 2 known already.\n"
    assert list(runs().score) == [0.5, 0.5, 0.75]


def test_bad_rows_are_all_named_and_nothing_is_recorded(study):
    rows = ["filter,width,norm,score", "0,-1,None,1", "1,7,None,1", "1,,None,1", "0,-1,None,0.8x"]
    Path("bad.csv").write_text("\n".join(rows))
    refused = study("tell", "bad.csv", exits=2).stderr
    assert "line 3: width has no level '7', only -1, 0.5" in refused
    assert "line 4: width is not given" in refused
    assert "line 5: score is '0.8x'" in refused
    assert runs().empty
    assert "No run has a result yet" in study("show", exits=2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("study_run=1 scor=1", "did you mean 'score'"),
        ("study_run=1 score=", "give score=NUMBER"),
        ("study_run=9 score=1", "there is no run 9"),
        ("study_run=1 filter=on score=1", "run 1 is filter=false"),
        ("filter=on width=-1 score=1", "norm is not given"),
        ("absent.csv", "No such file"),
    ],
)
def test_bad_arguments_record_nothing(study, words, message):
    study("suggest")
    assert message in study("tell", *words.split(), exits=2).stderr
    assert list(runs().study_status) == ["pending"]


def test_arguments_count_each_time_unless_they_name_the_run(study):
    assert "study_run=1 score=VALUE" in study("suggest").stderr
    for _ in range(2):
        study("tell", "study_run=1", "score=3")
        study("tell", "filter=off", "norm==l2", "score=4")
    assert list(runs().score) == [3, 4, 4]


def test_many_may_ask_and_tell_at_the_same_moment(study):
    studies = [Study.open("study.toml") for _ in range(6)]

    def work(each):
        each.tell(each.ask().assign(score=lambda asked: asked.index))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, studies))
    assert list(runs().score) == [1, 2, 3, 4, 5, 6]
    assert not runs().duplicated(["filter", "width", "norm"]).any()


def test_format_1_opens_and_a_later_one_is_refused(study):
    journal = Path("study.runs/journal.jsonl")
    journal.parent.mkdir()
    line = (
        '{"format":1,"study":{"outcome":"score","factors":{"filter":["false","true"],'
        '"width":["-1","0.5"],"norm":["None","=l2"]},"command":[],"command_digest":"",'
        '"environment_digests":{}},"runs":[{"number":1,"settings":{"filter":"true","width":"0.5",'
        '"norm":"None"},"replicate":1,"source":"told","status":"ok","value":2.5,"error":null,'
        '"stderr":null,"seconds":null}]}\n'
    )
    journal.write_text(line)
    assert list(runs().loc[1])[:4] == [True, 0.5, "None", 2.5]
    Path("study.toml").write_text(PLAN.replace("norm =", "loss ="))
    refused = study("runs", exits=2).stderr
    assert "'loss' is new" in refused
    assert "'norm' is gone" in refused
    journal.write_text(line.replace('"format":1', '"format":99'))
    assert "Upgrade benchproof" in study("runs", exits=2).stderr


def test_a_corrected_file_of_results_in_hand_takes_effect(study):
    Path("study.toml").write_text('results = "old.csv"' + PLAN)
    for score in (1, 2):
        Path("old.csv").write_text(f"filter,width,norm,score\n0,-1,None,{score}\n")
        assert study("tell", "old.csv").stdout == "1 known already.\n"
        assert list(runs().score) == [score]


def test_the_loop_in_python_keeps_types_and_writes_nothing():
    factors = {"depth": [None, 3], "rate": np.array([0.1, 1.0]), "bias": (False, True)}
    study = Study(factors, "loss", minimize=True, fitter="gp-effect")
    while len(asked := study.ask(3)):
        for row in asked.to_dict("records"):
            assert type(row["depth"]) in (int, type(None))
            assert (type(row["rate"]), type(row["bias"])) == (float, bool)
        asked["loss"] = [(run.depth or 0) + run.rate - run.bias for run in asked.itertuples()]
        study.tell(asked)
        study.tell(asked.reset_index(drop=True))
    analysis = study.analyze()
    assert [effect.mean for effect in analysis.effects] == pytest.approx([3, 0.9, -1])
    assert (analysis.runs, analysis.best.mean) == (8, pytest.approx(-0.9))
    assert not list(Path().iterdir())


def test_nan_is_a_failure_and_the_budget_ends_the_loop():
    study = Study({"a": range(4)}, "y", budget=3, fitter="gp-effect")
    study.tell(study.ask(9).assign(y=[1, np.nan, 2]))
    assert list(study.runs().study_status) == ["ok", "failed", "ok"]
    assert study.ask().empty
    assert [each.where for each in study.analyze().skipped] == ["run 2"]
    with pytest.raises(UsageError, match="a has no level '7'"):
        study.tell(pd.DataFrame({"a": [7], "y": [1]}))


def test_a_space_too_large_to_list_is_sampled():
    study = Study({f"f{n}": [0, 1] for n in range(40)}, "y", fitter="gp-effect")
    for _ in range(2):
        study.tell(study.ask(4).assign(y=lambda asked: asked.f0 + 2 * asked.f1))
    assert len(study.runs().drop_duplicates([f"f{n}" for n in range(40)])) == 8


def test_listing_the_commands_imports_nothing_heavy():
    code = "import sys, benchproof_study._cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("verb", ["run", "show"])
@pytest.mark.parametrize("out", ["old.csv", "train.py", "data.json", "study.runs/journal.jsonl"])
def test_out_spares_the_files_of_a_study(study, verb, out):
    command = '["python", "train.py", "--data=data.json", "{filter}", "{width}", "{norm}"]'
    Path("study.toml").write_text(f'results = "old.csv"\nbudget = 1\ncommand = {command}\n{PLAN}')
    for name in ("old.csv", "train.py", "data.json"):
        Path(name).write_text("filter,width,norm,score\nfalse,-1,None,1\n")
    study("tell", "filter=on", "width=-1", "norm=None", "score=2")
    before = Path(out).read_bytes()
    assert "would overwrite" in study(verb, "--out", out, exits=2).stderr
    assert Path(out).read_bytes() == before


def test_equal_scores_of_other_seeds_are_other_runs(study):
    def tell(column, *seeds):
        rows = [f"WAHR,-1,None,{seed},0.9" for seed in seeds]
        Path("log.csv").write_text("\n".join([f"filter,width,norm,{column},score", *rows]))
        return study("tell", "log.csv").stdout

    assert tell("seed", 1, 2) == "2 recorded.\n"
    assert tell("Seed", 3, "2.0") == "1 recorded, 1 known already.\n"
    assert tell("comment", 7, 8, 9, 10) == "1 recorded, 3 known already.\n"


def test_the_list_of_runs_is_analysed_as_the_study_is(study, cli):
    Path("study.toml").write_text(f"replicates = 3\n{PLAN}")
    live = Study.open("study.toml")
    asked, noise = live.ask(18), np.random.default_rng(0).normal(0, 0.01, 18)
    live.tell(asked.assign(score=asked["filter"].astype(int) + asked["study_replicate"] + noise))
    Path("all.csv").write_text(study("runs", "--format", "csv").stdout)
    shown = json.loads(study("show", "--json").stdout)
    words = ["all.csv", "--outcome", "score", "--fitter", "gp-effect", "--json"]
    read = json.loads(cli("study", "analyze", *words).stdout)
    assert list(read["factors"]) == ["filter", "width", "norm"]
    assert read["trust"]["noise"] == pytest.approx(shown["trust"]["noise"])
    assert shown["trust"]["noise"] < 0.02
