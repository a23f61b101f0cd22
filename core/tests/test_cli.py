"""Flags, listings and messages of the command line."""

import os
from pathlib import Path

import pytest
import toy

import benchproof as bp

RUN = ["run", "toy", "--adapter", "perfect"]


def test_a_familys_options_are_flags_wherever_they_stand(toy_cli):
    toy_cli(
        *["run", "--size", 2, "--order", "down", "toy", "--adapter", "perfect", "--sessions"],
        *["--tags", "b", "--tags", "a", "--out", "run"],
    )
    assert bp.load("run").manifest.options == {
        "size": 2,
        "corpus": None,
        "order": "down",
        "judged": False,
        "sessions": True,
        "tags": ["a", "b"],
        "extras": [],
    }
    assert "How many dev tasks.  [default: 6]" in toy_cli("run", "toy", "--help").stdout


def test_an_option_that_clashes_with_a_flag_is_named(toy_cli, registry):
    class Family(toy.Family):
        class Options(bp.Record):
            seed: int = 0

    registry.add("families", "toy", Family)
    assert "has an option that clashes with --seed" in toy_cli(*RUN, exits=2).stderr


def test_adapter_options_are_parsed_and_pinned(toy_cli, registry):
    class Tuned(toy.Perfect):
        class Options(bp.Record):
            top_p: float = 1

    registry.add("adapters", "perfect", Tuned)
    toy_cli(*RUN, "-o", "top-p=0.5", "--out", "run")
    assert bp.load("run").manifest.adapter.options == {"top_p": 0.5}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run", "tyo", "--adapter", "async"], "No family is named 'tyo'. Did you mean 'toy'?"),
        (["run", "toy", "--adapter", "Perfect"], "Did you mean 'perfect'?"),
        (["run", "toy", "--adapter", "script"], "script:FILE"),
        (["run", "toy", "--adapter", "script:none"], "none: No such file"),
        (["run", "toy", "--adapter", "direct_qa:x"], "takes nothing after its name"),
        (["run", "toy"], "Missing option '--adapter'"),
        (["run", "--adapter", "perfect"], "Missing argument 'FAMILY'"),
        ([*RUN, "--task", "t11"], "No task is named 't11' under these options. Did you mean 't1'?"),
        ([*RUN, "--profile", "none"], "No profile is named 'none'"),
        ([*RUN, "--size", 0], "size: Input should be greater than or equal to 1"),
        ([*RUN, "--repeats", 0], "repeats: Input should be greater"),
        ([*RUN, "--repeats", 10**6], "at most 1,000,000 episodes"),
        ([*RUN, "--jobs", 0], "jobs: Input should be greater"),
        ([*RUN, "--seed", -1], "seed: Input should be greater"),
        ([*RUN, "--max-seconds", "nan"], "seconds"),
        ([*RUN, "-o", "heat=1"], "has no option 'heat'"),
        ([*RUN, "-o", "heat"], "NAME=VALUE"),
    ],
)
def test_wrong_usage_exits_2_with_the_cause_and_leaves_nothing(toy_cli, words, cause):
    result = toy_cli(*words, exits=2)
    assert cause in result.stderr
    assert result.stdout == ""
    assert list(Path().iterdir()) == []


def test_list_tasks(toy_cli):
    lines = toy_cli("list", "tasks", "toy", "--size", 1, "--split", "test").stdout.splitlines()
    assert lines[0].split() == ["id", "group", "split", "parity"]
    assert [line.split() for line in lines[2:]] == [
        ["t1", "g1", "test", "odd"],
        ["t2", "g2", "test", "even"],
    ]


def test_validate_exits_1_and_names_what_failed(toy_cli, registry):
    class Family(toy.Family):
        def validate(self):
            yield bp.Check(name="solvable", subject="t1", outcome="failed", detail="no\x1bway")

    assert toy_cli("validate", "toy").stdout.splitlines()[2].split() == ["loads", "8", "0", "0"]
    registry.add("families", "toy", Family)
    assert "Failed: t1: solvable: no\\x1bway" in toy_cli("validate", "toy", exits=1).stdout


def test_a_task_listed_twice_is_refused(toy_cli, registry):
    class Family(toy.Family):
        def tasks(self):
            return super().tasks() * 2

    registry.add("families", "toy", Family)
    assert "lists the task 't0' twice" in toy_cli("validate", "toy", exits=2).stderr


def test_a_reader_that_leaves_is_not_a_plugins_fault(run, spawn):
    finished = run("perfect")
    reading, writing = os.pipe()
    os.close(reading)
    process = spawn(
        "report", finished.path, stdout=writing, env=os.environ | {"PYTHONUNBUFFERED": "1"}
    )
    os.close(writing)
    assert process.communicate() == (None, "")


def test_an_adapters_options_are_listed(cli):
    assert "How many masks" in cli("list", "options", "control:mean").stdout
