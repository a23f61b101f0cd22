"""Reading study.toml, filling in the command, and reading its score."""

from pathlib import Path

import pytest

from benchproof import Registry, UsageError
from benchproof_study._campaign.placeholders import fill
from benchproof_study._campaign.planning import make_plan, read_plan
from benchproof_study._campaign.scores import read_score


def plan(**keys):
    return make_plan({"outcome": "y", "factors": {"a": [1, 2]}} | keys, Registry(), "study.toml")


def test_all_mistakes_are_named_at_once(cli):
    Path("study.toml").write_text("""
        outcome = "y"
        buget = 3
        precision = -1
        fitter = "forest"
        command = ["train", "{widht}", "{filter}"]
        rules = [{ inert = "width", when = "filter", equals = "maybe" }]
        forbidden = [{ depth = 1 }]
        [factors]
        filter = [true, "on"]
        width = [1]
    """)
    printed = cli("study", "run", "study.toml", exits=2).stderr
    for expected in [
        "buget: unknown key (did you mean 'budget'?)",
        "precision: Input should be greater than 0",
        "fitter: 'forest' is none of",
        "{widht} is no factor",
        "has {width}, so no run would vary it",
        "rules[1].when: filter has no level 'maybe'",
        "forbidden[1]: there is no factor 'depth'",
        "'true' and 'on' are the same level",
        "factors.width: give two or more levels",
    ]:
        assert expected in printed
    assert not Path("study.runs").exists()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"command": "train --a {a}"}, "list the arguments"),
        ({"factors": {"a": [1, 2], "budget": 5}}, "factors.budget: move this key above"),
        ({"factors": {"a": [1, float("nan")]}}, r"factors.a\[2\]: write this level as text"),
        ({"factors": {"a": [[1], [2]]}}, "a level is true, false"),
        ({"factors": {"Y": [1, 2]}}, "could not tell this name"),
        ({"factors": {"study_run": [1, 2]}}, "reserved"),
        ({"factors": {f"f{n}": [0, 1] for n in range(65)}}, "limit is 64 factors"),
        ({"forbidden": [{"a": [1, 2]}]}, "rules out every configuration"),
        ({"deterministic": True, "replicates": 2}, "drop one of the keys"),
        ({"budget": True}, "budget: Input should be a valid integer"),
        ({"budget": 2001}, "less than or equal to 2000"),
    ],
)
def test_a_mistake_is_refused(keys, message):
    with pytest.raises(UsageError, match=message):
        plan(**keys)


@pytest.mark.parametrize(
    "command",
    [
        ["sh", "-c", "train {a}"],
        ["srun", "/bin/bash", "-o", "pipefail", "-lc", "train {a}"],
        ["python3.12", "-u", "-c", "print({a})"],
        ["sbatch", "--wait", "--wrap=train {a}"],
        ["ssh", "node", "train", "{a}"],
    ],
)
def test_a_level_never_becomes_code(command):
    with pytest.raises(UsageError, match="as code"):
        plan(command=command)


@pytest.mark.parametrize(
    "keys",
    [
        {"command": ["sh", "-c", 'train "$1" ${HOME}', "sh", "{a}"]},
        {"command": ["sh", "-c", 'train "$A"'], "environment": {"A": "{a}", "THREADS": 1}},
        {"command": ["python", "-u", "train.py", "-c", "{a}.yaml"]},
        {"command": ["python", "-m", "train", "-c", "{a}.yaml"]},
    ],
)
def test_a_level_may_reach_a_script_as_text(keys):
    assert plan(**keys).command == keys["command"]


def test_only_placeholders_are_filled():
    filled = fill('{"a": {a}, "b": "{{b}} ${a} {b}"}', {"a": "{b}", "b": "2"})
    assert filled == '{"a": {b}, "b": "{b} ${a} 2"}'


def test_a_file_from_notepad_is_read():
    path = Path("study.toml")
    path.write_bytes('outcome = "précision"\r\n[factors]\r\na = [1, 2]\r\n'.encode("utf-8-sig"))
    assert read_plan(path, Registry()).score == "précision"
    path.write_bytes('outcome = "y"'.encode("utf-16"))
    with pytest.raises(UsageError, match="not UTF-8"):
        read_plan(path, Registry())


@pytest.mark.parametrize(
    "printed",
    [
        "epoch 1\n-0.25\n\n",
        "y=1\ny: -2.5e-1\ndone in 3.2 s\n",
        '{"y": -0.25, "z": 3}\n{"z": 4}\n',
        "50%\r100%\r-.25",
        "{'y': 1}\n{'loss': 0.3, 'y': -0.25}",
        "y: -25%",
        "test y: -0.25, val_y: 3, train/y=4.",
        "train y: 9\ny=-0.25\nFinal y: -0.2",
    ],
)
def test_the_score_is_found(printed):
    assert read_score(printed, "y") == -0.25


@pytest.mark.parametrize(
    "printed", ["", "done in 3.2 s", "y=1\ny=nan", '{"y": null}', '{"y": true}', "1e999", "3\nbye"]
)
def test_nothing_else_passes_for_a_score(printed):
    with pytest.raises(ValueError, match=r"not a finite number|no line y=NUMBER"):
        read_score(printed, "y")


@pytest.mark.parametrize("printed", ["y: 0.1\nFinal y: 0.91", "train y=0.1 test y=0.91"])
def test_a_score_that_a_later_one_contradicts_is_refused(printed):
    with pytest.raises(ValueError, match=r"gives y as 0\.1 and later as 0\.91"):
        read_score(printed, "y")
