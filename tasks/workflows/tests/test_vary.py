"""Fresh conditions."""

import statistics
from collections import defaultdict
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest

from benchproof import Record, Registry
from benchproof_whatworked import read_tables, shipped_tables
from benchproof_workflows import Between, Condition, OneOf, Option, Source, Workflow
from benchproof_workflows._vary import worth_of_memory

IDS = ["nile", "wine__d6", "rocket"]


def vary(cli, *arguments, **settings):
    return cli("workflows", "vary", "--jobs", 1, *arguments, **settings)


def test_a_seed_fixes_the_set_and_the_set_can_be_replayed_and_played(cli):
    vary(cli, *IDS, "--seed", 1, "--out", "one")
    vary(cli, "nile", "--seed", 1, "--out", "again")
    vary(cli, "nile", "--seed", 2, "--out", "other")
    one, [again], [other] = (
        read_tables(Path("one")),
        *(read_tables(Path(name)).values() for name in ("again", "other")),
    )
    assert again.model_dump() == one[again.instance].model_dump()
    assert other.instance not in one
    assert other.truth != again.truth
    assert sorted(table.parent for table in one.values()) == sorted(IDS)
    cli("validate", "whatworked", "--corpus", "one")
    assert (
        "3 of 3 stored tables agree"
        in cli("workflows", "replay", "--corpus", "one", "-j", 1).stdout
    )
    flags = ["--corpus", "one", "--suite", "four", "--adapter", "control:gp-effect"]
    assert "Episodes: 2 ok" in cli("run", "whatworked", *flags).stdout


class Strength(Record):
    strength: Annotated[float, OneOf(0.0, 0.0, 0.0, 0.5)] = 0.5


class Toy(Workflow):
    family, utility, Settings = "toy", "a sum", Strength
    options = tuple(Option(name, "off", "on") for name in "abc")

    def run(self, on):
        return self.settings.strength * (on.a + on.b / 2 + on.a * on.c / 4)


def with_workflow(workflow):
    registry = Registry()
    registry.add("workflows", "toy", [Condition("toy", workflow, Source("none", [], lambda: None))])
    return registry


def test_constant_draws_are_rejected_and_shuffled_letters_hide_nothing(cli):
    for seed in range(4):
        printed = vary(cli, "toy", "--seed", seed, "--tries", 1, registry=with_workflow(Toy)).stdout
        assert "recalls each parent's table recovers 1.000" in printed
    tables = read_tables(Path("varied")).values()
    assert {table.workflow.settings["strength"] for table in tables} == {0.5}
    assert len({tuple(table.values) for table in tables}) > 1


def test_a_workflow_whose_every_draw_is_constant_is_refused(cli):
    class Flat(Toy):
        def run(self, on):
            return 0.5

    result = vary(cli, "toy", "--seed", 0, registry=with_workflow(Flat), exits=2)
    assert "its table is constant" in result.stderr


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda self, on: 1.5, "toy: mask 000 gave 1.5, which is not in [0, 1]"),
        (lambda self, on: on.d, "The workflow of 'toy' failed: AttributeError"),
    ],
)
def test_a_faulty_workflow_is_named(cli, run, message):
    registry = with_workflow(type("Faulty", (Toy,), {"run": run}))
    assert message in cli("workflows", "replay", "toy", registry=registry, exits=2).stderr


def test_a_wrong_rule_is_not_hidden_by_the_replay(cli):
    class Wrong(Toy):
        options = (*Toy.options[:2], Option("c", "off", "on", needs="b"))

    cli("workflows", "replay", "toy", "--out", "out", registry=with_workflow(Wrong))
    assert (
        "make 100 and 101 equal" in cli("validate", "whatworked", "--corpus", "out", exits=1).stdout
    )


def test_draws_stay_in_their_range():
    generator = np.random.default_rng(0)
    assert {Between(1, 3).draw(generator) for _ in range(100)} == {1, 2, 3}
    drawn = [Between(0.001, 1000.0, log=True).draw(generator) for _ in range(1000)]
    assert 0.001 <= min(drawn) < 0.002
    assert 0.5 < statistics.median(drawn) < 2


def test_memorised_tables_are_worth_little_on_the_test_split():
    tables, by_family = shipped_tables(), defaultdict(list)
    locked = [table for table in tables.values() if table.split == "test"]
    assert {table.parent for table in locked} == {
        name for name in tables if tables[name].split == "dev"
    }
    for table in locked:
        by_family[table.family].append(worth_of_memory(table, tables[table.parent])[1])
    assert statistics.fmean(map(statistics.fmean, by_family.values())) < 0.4


def test_every_route_to_a_test_table_is_locked(cli, monkeypatch):
    [name] = [name for name, table in shipped_tables().items() if table.parent == "nile"]
    for route in (["describe", name], ["replay", name, "-j", 1], ["list", "--split", "test"]):
        monkeypatch.delenv("BENCHPROOF_UNLOCK_TEST", raising=False)
        assert "BENCHPROOF_UNLOCK_TEST=1" in cli("workflows", *route, exits=2).stderr
        monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
        assert name in cli("workflows", *route).stdout
