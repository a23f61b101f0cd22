"""Levels, costs, and the conditions of the suite `large`."""

import inspect
import statistics
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest

from benchproof import Record, Registry
from benchproof_whatworked import TruthTable, read_tables, shipped_tables
from benchproof_workflows import SEED, Between, Condition, Option, Source, Workflow
from benchproof_workflows._catalogue import find_condition
from benchproof_workflows._compute import repeatable
from benchproof_workflows._condition import (
    build,
    card_of,
    costs_of,
    rules_of,
    run_every_mask,
    run_mask,
)
from benchproof_workflows._data import gather
from benchproof_workflows._structure import flaw_of, structure_flaw, structure_of
from benchproof_workflows._vary import worth_of_memory
from benchproof_workflows.sources.large import LARGE

CONDITIONS = {condition.id: condition for condition in LARGE}
NOTHING = Source("none", [], lambda: None)


@cache
def shipped():
    return shipped_tables(large=True)


@pytest.mark.parametrize("parent", CONDITIONS)
def test_a_sample_of_each_shipped_table_comes_out_of_the_installed_code(parent, tmp_path):
    [data] = gather([CONDITIONS[parent].source], tmp_path, None).found
    content, generator = data.read(), np.random.default_rng(0)
    tables = [table for table in shipped().values() if parent in (table.instance, table.parent)]
    assert sorted(table.split for table in tables) == ["dev", "test"]
    for table in tables:
        condition = find_condition(table.instance, CONDITIONS, shipped())
        workflow = build(condition, content)
        assert table.workflow.code == inspect.getsource(inspect.getmodule(condition.workflow))
        assert table.workflow == card_of(condition, table.workflow.summary)
        assert (table.rules, table.costs) == (rules_of(condition), costs_of(condition))
        assert table.origin.data_sha256 == data.hashes
        masks = list(table.truth)
        for index in generator.choice(len(masks), 8):
            with repeatable():
                utility = run_mask(condition, workflow, masks[index])
            # Another processor may round the sixth decimal the other way.
            assert utility == pytest.approx(table.truth[masks[index]], abs=1.5e-6)
        assert structure_flaw(structure_of(table)) is None


def test_the_suite_is_as_large_as_it_says():
    dev = [table for table in shipped().values() if table.split == "dev"]
    assert {table.instance for table in dev} == CONDITIONS.keys()
    assert len(dev) >= 16
    assert len({table.family for table in dev}) >= 5
    assert all(10 <= table.options <= 14 and max(table.shape) > 2 for table in dev)


def test_memorised_large_tables_are_worth_little():
    locked = [table for table in shipped().values() if table.split == "test"]
    recalled = [worth_of_memory(table, shipped()[table.parent])[0] for table in locked]
    assert statistics.fmean(recalled) < 0.25


def test_a_large_condition_is_replayed_described_and_listed(cli):
    printed = cli("workflows", "replay", "seasonal_elnino", "-j", 1, "--tolerance", 1.5e-6).stdout
    assert "1 of 1 stored tables agree" in printed
    printed = cli("workflows", "describe", "kernel_diabetes").stdout
    for fact in ("G 1 to 2", "F has no effect while E is 0", "levels of I multiply it by 1, 3"):
        assert fact in printed
    assert "kernel_diabetes" not in cli("workflows", "list").stdout
    printed = cli("workflows", "list", "--suite", "large").stdout
    assert f"{len(LARGE)} conditions in 6 families" in printed
    assert "Installed, for" not in printed


def test_large_test_tables_are_locked(cli, monkeypatch):
    monkeypatch.delenv("BENCHPROOF_UNLOCK_TEST", raising=False)
    name = next(name for name, table in shipped().items() if table.split == "test")
    whole = ["--suite", "large", "--split", "test"]
    for route in (["describe", name], ["replay", name], ["list", *whole], ["replay", *whole]):
        assert "BENCHPROOF_UNLOCK_TEST=1" in cli("workflows", *route, exits=2).stderr


class Scale(Record):
    scale: Annotated[float, Between(0.5, 1.0)] = 1.0


class Levels(Workflow):
    family, utility, Settings = "toy", "a sum", Scale
    options = (
        Option("depth", "none", "one", further=("{scale} twice",), costs=(1, 2, 4)),
        Option("deep", "off", "on", needs="depth"),
        Option("flat", "off", "on", overridden_by="depth"),
    )

    def run(self, on):
        assert (type(on.depth), type(on.deep)) == (int, bool)
        return self.settings.scale * (on.depth * (1 + on.deep) if on.depth else on.flat) / 7


def installing(*conditions):
    registry = Registry()
    registry.add("workflows", "toy", list(conditions))
    return registry


def workflows(cli, registry, *arguments, exits=0):
    return cli("workflows", *arguments, "-j", 1, registry=registry, exits=exits)


def test_levels_costs_and_rules_follow_their_options_into_a_variation(cli):
    registry = installing(Condition("toy", Levels, NOTHING))
    workflows(cli, registry, "replay", "toy", "--out", "out")
    workflows(cli, registry, "vary", "toy", "--seed", 6, "--tries", 1, "--out", "out")
    tables = read_tables(Path("out"))
    toy = tables.pop("toy")
    assert (toy.shape, toy.costs, toy.truth["210"]) == ((3, 2, 2), {"A": (1, 2, 4)}, 4 / 7)
    assert toy.workflow.options[0].further == ("1.0 twice",)
    assert [(rule.inert, rule.equals) for rule in toy.rules] == [("B", "0"), ("C", "1"), ("C", "2")]
    [varied] = tables.values()
    assert varied.shape != toy.shape
    assert worth_of_memory(varied, toy)[1] > 0.98
    assert varied.costs == {"ABC"[varied.shape.index(3)]: (1, 2, 4)}
    cli("validate", "whatworked", "--corpus", "out")
    assert "2 of 2 stored" in workflows(cli, registry, "replay", "--corpus", "out").stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([Option("a", "0", "1", costs=(1, 2, 3))], "a positive cost for each level"),
        ([Option("a", "0", "1", costs=(0, 1))], "a positive cost for each level"),
        ([Option("a", "0", "1", further="two")], "a tuple of up to 8 further levels"),
        ([Option("a", "0", "1", further=tuple("234567890"))], "a tuple of up to 8 further levels"),
        ([Option(name, "0", "1", further=("2",)) for name in "abcdefghijk"], "at most 131,072"),
    ],
)
def test_wrong_levels_and_costs_are_refused_before_anything_runs(options, message):
    with pytest.raises(ValueError, match=message):
        Condition("toy", type("Wrong", (Levels,), {"options": tuple(options)}), NOTHING)


def test_large_conditions_run_only_on_request(cli, monkeypatch):
    small = Condition("small", Levels, NOTHING)
    only = {"small": small, "big": replace(small, id="big", large=True)}
    monkeypatch.setattr("benchproof_workflows._cli.installed_conditions", lambda _: only)
    registry = Registry()
    workflows(cli, registry, "replay", "--out", "plain")
    workflows(cli, registry, "replay", "--suite", "large", "--out", "large")
    assert list(read_tables(Path("plain"))) == ["small"]
    [big] = read_tables(Path("large")).values()
    assert (big.instance, big.truth["210"]) == ("big", 0.571429)
    assert "big" not in workflows(cli, registry, "vary", "--seed", 1).stdout
    refused = workflows(cli, registry, "vary", "--suite", "large", "--seed", 1, exits=2)
    assert "one option carries its score" in refused.stderr


SIGNS = 2 * np.indices((2,) * 8).reshape(8, -1) - 1
PAIRS = (SIGNS * np.roll(SIGNS, 1, axis=0)).sum(axis=0)


def table_of(values):
    scaled = (values - values.min()) / np.ptp(values)
    return TruthTable(instance="t", family="toy", levels=(2,) * 8, truth=scaled.tolist())


@pytest.mark.parametrize(
    ("values", "flaw"),
    [
        (PAIRS, None),
        (PAIRS + 20 * SIGNS[0], "one option carries its score"),
        (PAIRS - 500 * (SIGNS.sum(axis=0) == 8), "a few effects carry its score"),
        (SIGNS.sum(axis=0), "main effects explain it"),
        (SIGNS.prod(axis=0), "it is too rough to be learnt"),
    ],
)
def test_the_screen_names_what_is_wrong_with_a_table(values, flaw):
    assert structure_flaw(structure_of(table_of(values))) == flaw


class Noise(Record):
    noise_seed: Annotated[int, SEED] = 0
    seeded: bool = False


class Ring(Workflow):
    """Neighbouring options interact, with signs that may come from the seed."""

    family, utility, Settings = "toy", "a sum", Noise
    options = tuple(Option(name, "off", "on") for name in "abcdefgh")

    def run(self, on):
        seed = self.settings.noise_seed * self.settings.seeded
        weights = np.random.default_rng(seed).choice([-1, 1], 8)
        signs = 2 * np.array(list(vars(on).values())) - 1
        return 0.5 + weights @ (signs * np.roll(signs, 1)) / 16


@pytest.mark.parametrize("seeded", [False, True])
def test_the_screen_refuses_a_table_that_its_seed_decides(seeded):
    condition = Condition("ring", Ring, NOTHING, settings={"seeded": seeded}, large=True)
    truth = run_every_mask(condition, build(condition, None), share=True)
    table = TruthTable(instance="ring", family="toy", truth=truth)
    assert flaw_of(condition, table, None) == (
        "it depends on the seed of its noise" if seeded else None
    )
