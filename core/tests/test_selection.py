"""Running only some of a family's tasks."""

from collections import Counter

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

import benchproof as bp
from benchproof._engine.selection import sample

RUN = ("run", "toy", "--adapter", "perfect", "--size", 12, "--out", "r")


def ids(folder="r"):
    return [task.id for task in bp.load(folder).manifest.tasks]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--task", "t1*"], ["t1", "t10", "t11"]),
        (["--task", "t[23]", "--task", "t2", "--task", "t7"], ["t2", "t3", "t7"]),
        (["--where", "parity=odd", "--where", "group=g0"], ["t3", "t9"]),
        (
            ["--where", "Group=G0", "--where", "Group=g1", "--task", "t?"],
            ["t0", "t1", "t3", "t4", "t6", "t7", "t9"],
        ),
    ],
)
def test_patterns_and_labels_choose_tasks_and_the_report_says_so(toy_cli, flags, expected):
    printed = toy_cli(*RUN, *flags).stdout
    assert ids() == expected
    assert f"A subset: {len(expected)} of the split's 12 tasks." in printed
    assert "equivalent" in toy_cli("reproduce", "r", "--out", "again").stdout
    assert bp.load("again").manifest.subset_of == 12


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--task", "t13*"], "No dev task matches 't13*'"),
        (["--where", "parit=odd"], "Did you mean 'parity'?"),
        (["--where", "parity=prime"], "They have: even, odd."),
        (["--where", "odd"], "LABEL=VALUE"),
        (["--limit", "0"], "--limit"),
    ],
)
def test_a_choice_of_nothing_names_its_cause(toy_cli, flags, message):
    assert message in toy_cli(*RUN, *flags, exits=2).stderr


def test_all_of_a_split_is_no_subset(toy_cli):
    assert "subset" not in toy_cli(*RUN, "--limit", 99, "--task", "*").stdout
    assert len(ids()) == 12
    assert bp.load("r").manifest.format == 1


def test_an_id_that_looks_like_a_pattern_is_an_id(run, tmp_path):
    (tmp_path / "more.json").write_text('{"t[0]": 5}')

    class AllDev(toy.Family):
        def tasks(self):
            return [task.model_copy(update={"split": "dev"}) for task in super().tasks()]

    done = run(family=AllDev, options={"corpus": "more.json"}, tasks=["t[0]"])
    assert ids(done.path) == ["t[0]"]


def test_a_sample_depends_on_the_seed_alone(run):
    def drawn(player, seed):
        return ids(run(player, options={"size": 30}, limit=6, seed=seed).path)

    assert drawn("async", 1) == drawn("perfect", 1) != drawn("async", 2)


@given(st.lists(st.integers(0, 5), min_size=1, max_size=40), st.integers(1, 45), st.integers(0, 9))
def test_a_sample_is_even_across_groups_and_holds_each_smaller_one(groups, limit, seed):
    tasks = [bp.Task(id=str(n), group=str(group), digest="") for n, group in enumerate(groups)]
    chosen = sample(tasks, limit, seed)
    assert len(chosen) == min(limit, len(tasks))
    assert {task.id for task in chosen} <= {
        task.id for task in sample(tasks[::-1], limit + 1, seed)
    }
    taken, sizes = Counter(task.group for task in chosen), Counter(map(str, groups))
    assert all(taken[group] >= min(size, max(taken.values()) - 1) for group, size in sizes.items())


def test_a_familys_own_limit_keeps_its_meaning(toy_cli, registry):
    class Older(toy.Family):
        class Options(toy.Family.Options):
            limit: int = 0

    registry.add("families", "toy", Older)
    toy_cli(*RUN, "--limit", 2)
    assert (len(ids()), bp.load("r").manifest.options["limit"]) == (12, 2)
