"""From a user's table to runs: spellings, selection, failures and limits."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchproof import UsageError
from benchproof_study._reading.levels import find_levels, level_key
from benchproof_study._reading.results import BLANK
from benchproof_study._reading.table import read_results

CLEAN = """modèle,augment,lr,val acc
Café net,True,0.001,0.853
Café net,False,0.01,0.75
None,True,0.01,0.905
None,False,0.001,0.61
Café net,True,0.01,0.7
"""
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def read(content, outcome="val acc", **options):
    Path("runs.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_results(Path("runs.csv"), outcome, **options)


def levels(results):
    return {factor.name: factor.levels for factor in results.space.factors}


def assert_clean(results):
    assert levels(results) == {
        "modèle": ("None", "Café net"),
        "augment": ("off", "on"),
        "lr": ("0.001", "0.01"),
    }
    assert results.configurations.T.tolist() == [[1, 1, 0, 0, 1], [1, 0, 1, 0, 1], [0, 1, 1, 0, 1]]
    assert results.values.tolist() == [0.853, 0.75, 0.905, 0.61, 0.7]
    assert (results.outcome, results.skipped) == ("val acc", ())


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS.encode("utf-8-sig"),
        SEMICOLONS.encode("cp1252"),
        "Ablation, March\n\n" + CLEAN.replace("\n", "\n,,,\n"),
        CLEAN.replace("True", "yes", 1).replace("True", "1.0", 1).replace("False", "OFF", 1),
        CLEAN.replace("Café net", " CAFÉ  NET", 1).replace("0.001", "1e-3", 1),
        SEMICOLONS.replace("0,853", "85,3%").replace("0,75", "75 %"),
        CLEAN + "Mean,,,0.7636\n",
    ],
    ids=range(8),
)
def test_every_spelling_gives_the_same_results(content):
    assert_clean(read(content, "Val_Acc"))


def test_every_format_gives_the_same_results():
    read(CLEAN)
    frame = pd.read_csv("runs.csv", keep_default_na=False)
    frame.to_excel("runs.xlsx")
    frame.to_parquet("runs.parquet")
    frame.to_json("runs.jsonl", orient="records", lines=True)
    for source in (frame, *map(Path, ("runs.xlsx", "runs.parquet", "runs.jsonl"))):
        assert_clean(read_results(source, "val acc"))


def test_notes_say_how_the_outcome_was_read():
    assert "85% is 0.85" in read("a,y\np,85%\nq,90%", "y").notes[0]
    assert "line 4, which sums up" in read("a,y\np,1\nq,2\nTotal,3", "y").notes[0]
    solved = read("a,y\np,yes\nq,False", "y")
    assert (solved.values.tolist(), solved.notes) == ([1, 0], ("In y, true is 1 and false is 0.",))


def test_runs_without_an_outcome_are_named_and_give_no_level():
    results = read("a,state,y\np,ok,1\nq,ok,\nr,ok,NaN\ns,Crashed,0\n\nt,ok,inf\nu,ok,0", "y")
    assert [(run.where, run.reason) for run in results.skipped] == [
        ("line 3", "y is blank"),
        ("line 4", "y is 'NaN', not a number"),
        ("line 5", "its state is Crashed"),
        ("line 7", "y is 'inf', not a number"),
    ]
    assert (levels(results), results.values.tolist()) == ({"a": ("p", "u")}, [1, 0])


@pytest.mark.parametrize(
    ("where", "values"),
    [
        (["Augment=true"], [0.853, 0.905, 0.7]),
        (["lr = 1e-2", "modele=café NET"], [0.75, 0.7]),
        (["lr=0,01", "lr=0.001"], [0.853, 0.75, 0.905, 0.61, 0.7]),
    ],
)
def test_where_selects_by_value(where, values):
    assert read(SEMICOLONS, where=where).values.tolist() == values


def test_given_factors_keep_their_order_and_say_what_is_pooled():
    results = read(CLEAN, factors=["LR", "augment"], where=["augment=on"])
    assert list(levels(results)) == ["lr"]
    assert list(results.left_out) == ["modèle", "augment"]
    assert results.notes[0] == "augment is left out: it has the same value in every run."
    assert "differ in modèle are pooled as replicates" in results.notes[1]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (CLEAN, {"outcome": "val ac"}, "Did you mean 'val acc'?"),
        (CLEAN, {"factors": ["augmnt"]}, "Did you mean 'augment'?"),
        (CLEAN, {"factors": ["val_acc"]}, "is the outcome"),
        (CLEAN, {"where": ["lr"]}, "COLUMN=VALUE"),
        (CLEAN, {"where": ["lr=0.1"]}, "no row has lr=0.1. Values: 0.001, 0.01."),
        (CLEAN, {"where": ["modèle=None", "lr=0.01", "augment=no"]}, "together"),
        (CLEAN, {"outcome": "modèle"}, "At line 2, modèle is 'Café net', not a number"),
        (CLEAN, {"sheet": "runs"}, "only a workbook has sheets"),
        ("a,val acc\np,85%\nq,90", {}, "line 3, column 'val acc': '90' has no % sign"),
        ("a,val acc\np,1\np,2", {}, "no other column varies"),
        ("seed,val acc\n1,1\n2,2", {}, "Name them with --factors. Left out: seed"),
    ],
    ids=range(11),
)
def test_a_refusal_names_its_cause(content, options, cause):
    with pytest.raises(UsageError) as raised:
        read(content, **options)
    assert cause in str(raised.value)


def test_limits():
    switches = pd.DataFrame(np.random.default_rng(0).integers(2, size=(30, 66))).add_prefix("f")
    with pytest.raises(UsageError, match="65 factors, more than the limit of 64"):
        read_results(switches, "f0")
    words = pd.DataFrame({"word": [f"w{number}" for number in range(2000)], "y": 1})
    with pytest.raises(UsageError, match="2,000 levels, more than the limit of 400"):
        read_results(words, "y", factors=["word"])
    with pytest.raises(UsageError, match="limit of 1,000,000 rows"):
        read_results(pd.DataFrame({"y": np.zeros(1_000_001)}), "y")


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["10", "", "1.0", "9", "1", "-0", "-2"], ("-2", "0", "1", "9", "10", BLANK)),
        (["adam", "Baseline", "None"], ("Baseline", "None", "adam")),
        (["r101", "r50", "R 50", "r50"], ("r50", "r101")),
        (["max", "False"], ("False", "max")),
        (["1", "", "no"], ("off", "on", BLANK)),
        (["64,32", "64"], ("64", "64,32")),
    ],
)
def test_the_order_of_levels(cells, labels):
    assert find_levels(cells, ".").labels == labels


SPELLINGS = st.sampled_from(["on", "True", "NO", "None", "1e0", BLANK]) | st.text(
    "aA 01.,%", max_size=4
)


@given(st.lists(SPELLINGS.map(str.strip), min_size=1), st.randoms())
def test_levels_keep_their_keys_whatever_the_order_of_rows(cells, random):
    found = find_levels(cells, ".")
    assert len(set(found.labels)) == len(found.labels)
    assert [level_key(found.labels[code]) for code in found.codes] == list(map(level_key, cells))
    random.shuffle(cells)
    assert find_levels(cells, ".").labels == found.labels


@pytest.mark.parametrize("absent", ["", "-", "\N{BALLOT X}"])
def test_ticks_are_switches(absent):
    content = f"attention,aug,val acc\n{absent},0,1\n\N{CHECK MARK},0,2\n{absent},1,3\n"
    results = read(content)
    assert levels(results)["attention"] == ("off", "on")
    assert results.configurations[:, 0].tolist() == [0, 1, 0]
    assert read(content, where=["attention=off"]).values.tolist() == [1, 3]


def test_a_spreadsheet_in_german_is_read_alike():
    german = SEMICOLONS.replace("True", "WAHR").replace("False", "FALSCH")
    assert_clean(read(f"{german}Mittelwert;;;0,7636\n"))
