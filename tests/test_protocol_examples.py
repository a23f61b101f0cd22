"""The examples in the protocols' docstrings."""

import doctest

import pytest

import benchproof

PROTOCOLS = [
    "TaskFamily",
    "LiveEnvironment",
    "Adapter",
    "Fitter",
    "ScoringProfile",
    "Reporter",
    "Executor",
]


@pytest.mark.parametrize("name", PROTOCOLS)
def test_an_example_does_what_it_shows(name):
    [example] = doctest.DocTestFinder(recurse=False).find(getattr(benchproof, name))
    failed, tried = doctest.DocTestRunner().run(example)
    assert (failed, tried > 0) == (0, True)
