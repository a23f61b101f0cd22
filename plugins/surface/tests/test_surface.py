import itertools
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import benchproof_surface as surface
from benchproof import Factor, Observations, Rule, Space, UsageError


def make_space(*shape, rules=()):
    return Space(
        factors=[
            Factor(name=str(number), levels=[str(level) for level in range(levels)])
            for number, levels in enumerate(shape)
        ],
        rules=[Rule(inert=str(a), when=str(b), equals=str(level)) for a, b, level in rules],
    )


@st.composite
def spaces(draw, cycles):
    shape = draw(st.lists(st.integers(2, 3), min_size=2, max_size=4))
    pairs = itertools.permutations if cycles else itertools.combinations
    chosen = draw(st.lists(st.sampled_from(list(pairs(range(len(shape)), 2))), max_size=4))
    rules = [(a, b, draw(st.integers(0, shape[b] - 1))) for a, b in chosen]
    return make_space(*shape, rules=rules)


def true_classes(space):
    """Join the configurations that one rule makes equal, by brute force."""
    graph = nx.empty_graph([tuple(cell) for cell in surface.grid(space).tolist()])
    for cell, rule in itertools.product(list(graph), space.rules):
        if cell[int(rule.when)] == int(rule.equals):
            inert = int(rule.inert)
            graph.add_edge(cell, (*cell[:inert], 0, *cell[inert + 1 :]))
    return list(nx.connected_components(graph))


def found_classes(space):
    cells = surface.grid(space)
    classes = {}
    for cell, representative in zip(cells, surface.representatives(space, cells), strict=True):
        classes.setdefault(tuple(representative), set()).add(tuple(cell))
    return list(classes.values())


@given(spaces(cycles=False))
def test_representatives_find_exactly_the_classes_that_rules_imply(space):
    assert sorted(map(sorted, found_classes(space))) == sorted(map(sorted, true_classes(space)))


@given(spaces(cycles=True))
def test_rules_in_a_cycle_never_join_what_may_differ(space):
    truth = true_classes(space)
    assert all(any(found <= real for real in truth) for found in found_classes(space))


@given(spaces(cycles=False))
def test_edges_are_all_pairs_that_differ_in_one_factor(space):
    cells = [tuple(cell) for cell in surface.grid(space).tolist()]
    expected = [
        (a, b) for a, b in itertools.combinations(cells, 2) if np.not_equal(a, b).sum() == 1
    ]
    assert sorted((tuple(a), tuple(b)) for a, b in surface.edges(space).tolist()) == expected
    assert surface.positions(space, surface.grid(space)).tolist() == list(range(len(cells)))


def test_sampled_edges_are_uniform_when_factors_have_unequal_levels():
    space = make_space(2, 4)
    drawn = surface.sample_edges(space, 32_000, np.random.default_rng(0))
    counts = Counter(map(bytes, drawn))
    assert counts.keys() == set(map(bytes, surface.edges(space)))
    assert list(counts.values()) == pytest.approx([2000] * 16, rel=0.08)


def test_a_huge_grid_is_counted_and_sampled_but_not_listed():
    space = make_space(*[2] * 70)
    assert surface.grid_size(space) == 2**70
    assert surface.sample(space, 3, np.random.default_rng(0)).shape == (3, 70)
    with pytest.raises(UsageError, match="at most 1,048,576"):
        surface.grid(space)


def test_effects_and_reversals():
    space, table = make_space(2, 2), np.array([0.0, 0.3, 0.5, 0.4])
    assert surface.conditional_effects(space, table, 0) == pytest.approx([0.5, 0.1])
    assert surface.conditional_effects(space, table, 1) == pytest.approx([0.3, -0.1])
    assert surface.reversing_factors(space, table, 0.05) == [1]
    assert surface.reversing_factors(space, table, 0.15) == []


def test_projection_prefers_an_observation_to_the_mean_of_a_class():
    space = make_space(2, 2, 2, rules=[(2, 0, 0)])
    table = np.array([0.1, 0.3, 0.4, 0.8, 0.5, 0.6, 0.7, 0.9])
    seen = Observations(np.array([[0, 0, 1]]), np.array([0.25]))
    projected = surface.project(space, table, seen)
    assert projected == pytest.approx([0.25, 0.25, 0.6, 0.6, 0.5, 0.6, 0.7, 0.9])
    assert surface.violated_edges(space, table, 0.3).tolist() == [[[0, 1, 0], [0, 1, 1]]]
    assert len(surface.violated_edges(space, projected, 0)) == 0


def test_unobserved_keeps_one_member_of_each_open_class_in_order():
    space = make_space(2, 2, rules=[(1, 0, 0)])
    candidates = np.array([[1, 1], [0, 1], [0, 0], [1, 0], [1, 1]])
    assert surface.unobserved(space, candidates, np.array([[1, 0]])).tolist() == [[1, 1], [0, 1]]
    assert surface.unobserved(space, candidates, np.array([[0, 0]])).tolist() == [[1, 1], [1, 0]]


def test_a_range_is_sampled_along_its_line_and_not_by_its_levels():
    rate = Factor(name="rate", levels=list("abcd"), positions=[0, 0.1, 0.2, 1])
    drawn = surface.sample(
        Space(factors=[rate, Factor(name="b")]), 20_000, np.random.default_rng(0)
    )
    assert np.bincount(drawn[:, 0]) / 20_000 == pytest.approx([0.05, 0.1, 0.45, 0.4], abs=0.01)
    assert drawn[:, 1].mean() == pytest.approx(0.5, abs=0.01)


def test_a_setting_is_inert_wherever_its_guard_is():
    rules = [Rule(inert="b", when="a", equals="0"), Rule(inert="c", when="b", equals="1")]
    space = Space(factors=[Factor(name=name) for name in "abc"], rules=rules)
    marks = surface.inert(space, np.array([[0, 0, 1], [1, 0, 1], [1, 1, 1]]))
    assert marks.astype(int).tolist() == [[0, 1, 1], [0, 0, 0], [0, 0, 1]]
